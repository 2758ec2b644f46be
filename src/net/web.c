#include "net/web.h"

#include "spec/cidr.h"
#include <strings.h>

static const char *either_variable(const char *lower, const char *upper)
{
	return str_or(getenv(lower), getenv(upper));
}

struct proxies proxies_from_environment(void)
{
	return (struct proxies){
		.http = either_variable("http_proxy", "HTTP_PROXY"),
		.https = either_variable("https_proxy", "HTTPS_PROXY"),
		.except = either_variable("no_proxy", "NO_PROXY"),
	};
}

struct proxies proxies_from_model(const json_t *config)
{
	struct proxies own = {
		.http = json_get_or(config, "juju-http-proxy", ""),
		.https = json_get_or(config, "juju-https-proxy", ""),
		.except = json_get_or(config, "juju-no-proxy", ""),
	};
	struct proxies general = {
		.http = json_get_or(config, "http-proxy", ""),
		.https = json_get_or(config, "https-proxy", ""),
		.except = json_get_or(config, "no-proxy", ""),
	};

	return proxies_or(own, general);
}

struct proxies proxies_or(struct proxies first, struct proxies second)
{
	return str_empty(first.http) && str_empty(first.https) ? second : first;
}

static bool in_domain(const char *host, const char *domain)
{
	domain += strspn(domain, "*.");

	size_t ours = strlen(host), theirs = strlen(domain);
	return ours >= theirs && strcasecmp(host + ours - theirs, domain) == 0 &&
	       (ours == theirs || host[ours - theirs - 1] == '.');
}

/* NULL if the host is to be dialled directly. */
static const char *proxy_for(const struct proxies *proxies, const struct url *url)
{
	SCOPED(arena_free) struct arena a = { 0 };

	STRINGS_EACH (entry, strings_split(&a, str_or(proxies->except, ""), ", "))
		if (str_eq(entry, "*") || str_eq(entry, url->authority) ||
		    in_domain(url->host, entry) || host_in_network(url->host, entry))
			return NULL;
	return str_or(url->secure ? proxies->https : proxies->http, NULL);
}

/* Errors leave the text out, since it may hold a password. */
static bool read_proxy(struct arena *a, const char *text, struct http_proxy *proxy, struct err *e)
{
	const char *rest = str_or(str_after(text, "http://"), text);
	const char *at = strrchr(rest, '@');
	struct url url;

	if (strstr(rest, "://"))
		return err_set(e, ERR_NOT_SUPPORTED, "a proxy's URL must start with http://");
	if (!url_parse(a, arena_printf(a, "http://%s", at ? at + 1 : rest), &url, e))
		return err_wrap(e, "the proxy");
	*proxy = (struct http_proxy){ url.host, url.port };
	if (!at)
		return true;

	const char *user = url_unescape(a, arena_strndup(a, rest, (size_t)(at - rest))),
		   *password = "";
	if (!user)
		return err_set(e, ERR_NOT_VALID, "the proxy's user or password has a bad escape");
	str_cut(a, user, ':', &user, &password);
	proxy->authorization = basic_auth_encode(a, user, password);
	return true;
}

static const char *resolve_location(struct arena *a, const struct url *from, const char *location)
{
	const char *scheme = from->secure ? "https" : "http";

	if (str_after(location, "http://") || str_after(location, "https://"))
		return location;
	if (str_after(location, "//"))
		return arena_printf(a, "%s:%s", scheme, location);

	const char *path = arena_strndup(a, from->target, strcspn(from->target, "?"));
	int kept = *location == '/' ? 0 : (int)(strrchr(path, '/') + 1 - path);
	return arena_printf(a, "%s://%s%.*s%s", scheme, from->authority, kept, path, location);
}

bool proxies_choose(struct arena *a, const struct proxies *proxies, const struct url *url,
		    struct http_proxy *proxy, struct err *e)
{
	const char *text = proxy_for(proxies, url);

	*proxy = (struct http_proxy){ 0 };
	return !text || read_proxy(a, text, proxy, e);
}

bool web_fetch(struct arena *a, const struct proxies *proxies, struct http_fetch request,
	       struct http_reply *reply, struct err *e)
{
	bool was_secure = false;

	for (int redirects = 0; redirects <= WEB_MAX_REDIRECTS; redirects++) {
		struct url url;
		if (!url_parse(a, request.url, &url, e))
			return false;
		if (was_secure && !url.secure)
			return err_set(e, ERR_NOT_VALID,
				       "refusing a redirect from https to http://%s",
				       url.authority);

		if (!proxies_choose(a, proxies, &url, &request.proxy, e) ||
		    !http_fetch(a, &request, reply, e))
			return false;

		const char *location = http_header(reply->headers, "Location");
		if (!location || reply->status < HTTP_MULTIPLE_CHOICES ||
		    reply->status >= HTTP_BAD_REQUEST)
			return true;
		if (reply->status == HTTP_SEE_OTHER) {
			request.method = request.content_type = NULL;
			request.body = (struct bytes){ 0 };
		}
		was_secure = url.secure;
		request.url = resolve_location(a, &url, location);
	}
	return err_set(e, ERR_LIMIT, "gave up after %d redirects", WEB_MAX_REDIRECTS);
}
