/* Requests to the web at large: through the site's proxies, and after redirects. They block. */
#pragma once

#include "base/json.h"
#include "net/http_client.h"
#include "net/url.h"

#define WEB_MAX_REDIRECTS 10

/* Each may be empty. */
struct proxies {
	const char *http, *https; /* [http://][USER:PASSWORD@]HOST[:PORT] */
	const char *except;       /* hosts, domains, IPv4 networks or *, separated by commas */
};

/* http_proxy, https_proxy and no_proxy, in lower or upper case. */
struct proxies proxies_from_environment(void);
/* From a model's settings, which may be NULL. Juju's own outrank the general ones, as a set. */
struct proxies proxies_from_model(const json_t *config);
/* The first, unless it names no proxy. */
struct proxies proxies_or(struct proxies first, struct proxies second);
/* For http_fetch, where redirects are not to be followed. */
MUST_USE bool proxies_choose(struct arena *a, const struct proxies *proxies, const struct url *url,
			     struct http_proxy *proxy, struct err *e);

/* As http_fetch. A redirect from https to http is refused. */
MUST_USE bool web_fetch(struct arena *a, const struct proxies *proxies, struct http_fetch request,
			struct http_reply *reply, struct err *e);
