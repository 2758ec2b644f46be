#include "spec/offer_url.h"

#include "spec/cidr.h"
#include "spec/names.h"

static bool check_part(const char *part, bool (*valid)(const char *), const char *noun,
		       struct err *e)
{
	return !part || valid(part) ||
	       err_set(e, ERR_NOT_VALID, "%s name \"%s\" not valid", noun, part);
}

/* What follows a lone colon is an endpoint if an offer is before it and none is after it. */
static bool names_controller(const char *text)
{
	const char *colon = strchr(text, ':');

	return colon && (strpbrk(colon + 1, ":./") || !colon[1] ||
			 !memchr(text, '.', (size_t)(colon - text)));
}

bool offer_url_parse_partial(struct arena *a, const char *text, struct offer_url *url,
			     struct err *e)
{
	const char *rest = text;

	*url = (struct offer_url){ 0 };
	if (names_controller(text))
		str_cut(a, text, ':', &url->controller, &rest);
	str_cut(a, rest, ':', &rest, &url->endpoint);
	rest = str_after(rest, "/") ?: rest;
	str_cut(a, rest, '/', &url->owner, &rest);
	if (*text == ':' || strchr(rest, '/'))
		return err_set(e, ERR_REFUSED,
			       "application offer URL has invalid form, must be"
			       " [<user/]<model>.<appname>: \"%s\"",
			       text);
	str_cut(a, rest, '.', &rest, &url->offer);
	url->model = str_or(rest, NULL);
	url->offer = str_or(url->offer, NULL);
	return check_part(url->controller, controller_name_valid, "controller", e) &&
	       check_part(url->owner, user_name_valid, "user", e) &&
	       check_part(url->model, model_name_valid, "model", e) &&
	       check_part(url->offer, application_name_valid, "application", e) &&
	       check_part(url->endpoint, endpoint_name_valid, "endpoint", e);
}

bool offer_url_parse(struct arena *a, const char *text, struct offer_url *url, struct err *e)
{
	if (!offer_url_parse_partial(a, str_or(text, ""), url, e))
		return false;
	return (url->model && url->offer) ||
	       err_set(e, ERR_REFUSED, "application offer URL is missing %s",
		       url->model ? "application" : "model");
}

char *offer_url_path(struct arena *a, struct offer_url url)
{
	return arena_printf(a, "%s%s%s.%s", str_or(url.owner, ""), url.owner ? "/" : "", url.model,
			    url.offer);
}

char *offer_url_format(struct arena *a, struct offer_url url)
{
	return arena_printf(a, "%s%s%s%s%s", str_or(url.controller, ""), url.controller ? ":" : "",
			    offer_url_path(a, url), url.endpoint ? ":" : "",
			    str_or(url.endpoint, ""));
}

bool offer_url_covers(struct offer_url url, const char *text)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct offer_url other;

	return offer_url_parse(&a, text, &other, &(struct err){ 0 }) &&
	       (!url.controller || str_eq(url.controller, other.controller)) &&
	       (!url.owner || str_eq(url.owner, other.owner)) && str_eq(url.model, other.model) &&
	       str_eq(url.offer, other.offer);
}

bool via_check(struct strings via, struct err *e)
{
	STRINGS_EACH (text, via) {
		struct cidr range;

		if (!cidr_parse(text, &range))
			return err_set(e, ERR_NOT_VALID, "invalid CIDR address: %s", text);
		if (range.bits == 0)
			return err_set(e, ERR_NOT_VALID, "CIDR \"%s\" not allowed", text);
	}
	return true;
}
