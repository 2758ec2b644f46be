#include "cloud/maas/client.h"

#include "base/cancel.h"
#include "base/random.h"

#define API_PATH "/api/2.0"
#define MOST_RETRIES 3
#define LONGEST_PAUSE (10 * SECOND)
#define LONGEST_QUOTE 400
#define REPLY_LIMIT ((int64_t)(512 * MIB))
/* The first that can list the nodes without an agent name. */
#define OLDEST_VERSION "3.3"

static const char *api_url(struct arena *a, const char *endpoint)
{
	char *base = str_trim(a, endpoint);

	while (str_ends_with(base, "/"))
		base[strlen(base) - 1] = '\0';
	return arena_printf(a, "%s%s/", base, str_ends_with(base, API_PATH) ? "" : API_PATH);
}

bool maas_account_read(struct arena *a, const struct cloud_spec *cloud,
		       struct maas_account *account, struct err *e)
{
	const char *text = str_or(cloud_spec_attribute(cloud, "maas-oauth"), "");
	struct strings key = strings_split(a, str_trim(a, text), ":");
	struct strings anchors =
		json_to_strings(a, json_object_get(cloud->definition, "ca-certificates"));
	const char *api = api_url(a, str_or(cloud->endpoint, ""));
	struct url url;

	if (!url_parse(a, api, &url, e))
		return err_set(
			e, ERR_NOT_VALID,
			"the endpoint \"%s\" of cloud \"%s\" is not like http://HOST:5240/MAAS",
			str_or(cloud->endpoint, ""), cloud->name);
	if (key.count != 3)
		return err_set(e, ERR_NOT_VALID,
			       "maas-oauth in credential \"%s\" is not like CONSUMER:TOKEN:SECRET",
			       str_or(cloud->credential_name, ""));
	*account = (struct maas_account){
		.cloud = cloud->name,
		.api = api,
		.consumer = key.items[0],
		.token = key.items[1],
		.secret = key.items[2],
		.ca_cert = anchors.count ? strings_join(a, anchors, "\n") : NULL,
	};

	struct proxies proxies =
		proxies_or(proxies_from_environment(), proxies_from_model(cloud->settings));
	return proxies_choose(a, &proxies, &url, &account->proxy, e);
}

/* MAAS remembers nonces, so every request is signed afresh. */
static const char *authorization(const struct maas *m)
{
	struct arena *a = m->arena;

	return arena_printf(a,
			    "OAuth oauth_version=\"1.0\", oauth_signature_method=\"PLAINTEXT\","
			    " oauth_consumer_key=\"%s\", oauth_token=\"%s\","
			    " oauth_signature=\"%%26%s\", oauth_timestamp=\"%lld\","
			    " oauth_nonce=\"%s\"",
			    url_escape(a, m->account->consumer), url_escape(a, m->account->token),
			    url_escape(a, m->account->secret), (long long)(clock_wall() / SECOND),
			    random_secret(random_system(), a));
}

static const char *encode(struct arena *a, struct query form)
{
	struct strings pairs = { 0 };

	for (size_t i = 0; i < form.count; i++)
		strings_add(a, &pairs,
			    arena_printf(a, "%s=%s", form.items[i].key,
					 url_escape(a, str_or(form.items[i].value, ""))));
	return strings_join(a, pairs, "&");
}

/* A 409 with Retry-After is a conflict in MAAS's database, and no verdict on the request. */
static int64_t retry_after(const struct http_reply *reply)
{
	if (reply->status != HTTP_CONFLICT && reply->status != HTTP_UNAVAILABLE)
		return -1;
	return min_i64(http_retry_after(reply->headers), LONGEST_PAUSE);
}

/* It is not followed, since the key would go on crossing the network in clear. */
static bool redirected(const struct maas *m, const char *location, struct err *e)
{
	const char *api = strstr(location, API_PATH "/");
	int length = (int)(api ? (size_t)(api - location) : strcspn(location, "?"));

	return err_set(e, ERR_NOT_VALID,
		       "MAAS at %s redirects to %.*s; make that the endpoint of cloud \"%s\", and"
		       " give the cloud ca-certificates if its CA is private",
		       m->account->api, length, location, m->account->cloud);
}

static bool refused(const struct maas *m, const struct http_reply *reply, struct err *e)
{
	const struct maas_account *account = m->account;
	char *text = str_trim(m->arena, arena_printf(m->arena, "%.*s", LONGEST_QUOTE, reply->body));
	const char *location = http_header(reply->headers, "Location");

	if (location && reply->status < HTTP_BAD_REQUEST)
		return redirected(m, location, e);
	utf8_repair(text, strlen(text));
	text[strcspn(text, "\r\n")] = '\0';
	if (str_empty(text) || *text == '<')
		text = arena_printf(m->arena, "no reason from %s", account->api);
	if (reply->status == HTTP_UNAUTHORIZED)
		return err_set(e, ERR_UNAUTHORIZED,
			       "MAAS at %s refuses the key for cloud \"%s\": %s", account->api,
			       account->cloud, text);

	enum err_code code = ERR_TRY_AGAIN;
	if (reply->status == HTTP_BAD_REQUEST)
		code = ERR_NOT_VALID;
	if (reply->status == HTTP_FORBIDDEN)
		code = ERR_UNAUTHORIZED;
	return err_set(e, code, "MAAS answered %d: %s", reply->status, text);
}

static json_t *request(struct maas *m, const char *method, const char *path, const char *body,
		       struct err *e)
{
	struct arena *a = m->arena;
	struct http_reply reply;
	struct http_fetch fetch = {
		.method = method,
		.url = arena_printf(a, "%s%s", m->account->api, path),
		.proxy = m->account->proxy,
		.trust.ca_cert = m->account->ca_cert,
		.content_type = body ? "application/x-www-form-urlencoded" : NULL,
		.body = { body, body ? strlen(body) : 0 },
		.reply_limit = REPLY_LIMIT,
		.timeout = m->timeout ?: MAAS_LONGEST_CALL,
	};

	http_headers_add(a, &fetch.headers, "Authorization", authorization(m));
	if (!http_fetch(a, &fetch, &reply, e))
		return err_null(e, ERR_UNREACHABLE, "no answer from MAAS at %s: %s",
				m->account->api, e->msg);
	m->status = reply.status;
	m->retry_after = retry_after(&reply);
	if (reply.status < HTTP_OK || reply.status >= HTTP_MULTIPLE_CHOICES) {
		refused(m, &reply, e);
		return NULL;
	}
	if (str_eq(method, "DELETE"))
		return json_null();

	json_t *result = json_parse(a, reply.body, reply.length, e);
	if (!result)
		err_set(e, ERR_TRY_AGAIN, "the reply from %s is not JSON", m->account->api);
	return result;
}

static bool begin(struct maas *m, const char *path, struct query filter, struct err *e)
{
	m->status = 0;
	m->retry_after = -1;
	if (!path)
		return err_set(e, ERR_INTERNAL, "refusing to send MAAS a malformed ID");
	for (size_t i = 0; i < filter.count; i++)
		if (str_empty(filter.items[i].value))
			return err_set(e, ERR_INTERNAL, "refusing to send MAAS an empty %s",
				       filter.items[i].key);
	return true;
}

bool maas_pause(struct maas *m)
{
	if (m->retry_after < 0 || m->retries >= MOST_RETRIES)
		return false;
	m->retries++;
	cancel_pause(m->retry_after);
	m->retry_after = -1;
	return true;
}

json_t *maas_read(struct maas *m, const char *path, struct query filter, struct err *e)
{
	json_t *result = NULL;

	if (!begin(m, path, filter, e))
		return NULL;
	if (filter.count)
		path = arena_printf(m->arena, "%s?%s", path, encode(m->arena, filter));
	do
		result = request(m, "GET", path, NULL, e);
	while (!result && maas_pause(m));
	return result;
}

json_t *maas_list(struct maas *m, const char *path, struct query filter, struct err *e)
{
	json_t *list = maas_read(m, path, filter, e);
	bool sound = json_is_array(list);

	JSON_EACH (item, list)
		sound = sound && !str_empty(json_get_text(item, "system_id"));
	if (list && !sound)
		err_set(e, ERR_TRY_AGAIN, "the reply from %s%s is not a list of nodes",
			m->account->api, path);
	return sound ? list : NULL;
}

json_t *maas_catalogue(struct maas *m, const char *path, struct err *e)
{
	json_t *list = maas_read(m, path, (struct query){ 0 }, e);

	if (list && !json_is_array(list))
		return err_null(e, ERR_TRY_AGAIN, "the reply from %s%s is not a list",
				m->account->api, path);
	return list;
}

json_t *maas_change(struct maas *m, const char *method, const char *path, struct query form,
		    struct err *e)
{
	if (!begin(m, path, (struct query){ 0 }, e))
		return NULL;
	return request(m, method, path, form.count ? encode(m->arena, form) : NULL, e);
}

const char *maas_number(struct maas *m, const json_t *object)
{
	return arena_printf(m->arena, "%lld", (long long)json_get_int(object, "id"));
}

const char *maas_path(struct maas *m, const char *collection, const char *id, const char *rest)
{
	if (!str_made_of(id, ALPHANUMERIC "-"))
		return NULL;
	return arena_printf(m->arena, "%s/%s/%s", collection, id, rest);
}

bool maas_connect(struct arena *a, const struct maas_account *account, struct maas *m,
		  struct err *e)
{
	/* This call is quick, so an endpoint that hangs is soon reported. */
	*m = (struct maas){ .arena = a, .account = account, .timeout = MINUTE };

	const json_t *me = maas_read(m, "users/", MAAS_FORM({ "op", "whoami" }), e);
	m->timeout = 0;
	m->user = json_get_text(me, "username");
	if (me && str_empty(m->user))
		return err_set(e, ERR_TRY_AGAIN, "%s does not say whom the key belongs to",
			       account->api);
	return me != NULL;
}

bool maas_check_version(struct maas *m, struct err *e)
{
	const json_t *about = maas_read(m, "version/", (struct query){ 0 }, e);
	const char *version = json_get_or(about, "version", "");

	/* A build from source may not know its own. */
	if (*version && str_natural_compare(version, OLDEST_VERSION) < 0)
		return err_set(e, ERR_NOT_SUPPORTED,
			       "MAAS at %s is %s, and Geas needs " OLDEST_VERSION
			       " or later to prove that a node is its own",
			       m->account->api, version);
	return about != NULL;
}
