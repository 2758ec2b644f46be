/* URLs, query strings and Basic authentication. No I/O. */
#pragma once

#include "base/base64.h"
#include "base/buf.h"
#include "base/err.h"
#include "base/str.h"

struct url {
	bool secure;
	const char *authority; /* as written: the Host header */
	const char *host;
	int port;
	const char *target; /* the path and query */
};

/* http and https only. */
MUST_USE bool url_parse(struct arena *a, const char *text, struct url *url, struct err *e);

/* Percent-encodes everything but RFC 3986's unreserved characters. */
char *url_escape(struct arena *a, const char *text);
/* The reverse. NULL unless the result is text. */
char *url_unescape(struct arena *a, const char *text);
/* Appends ?key=value or &key=value, escaped. */
void url_add_query(struct buf *url, const char *key, const char *value);

struct query_pair {
	const char *key, *value;
};

struct query {
	struct query_pair *items;
	size_t count;
};

/* `text` is what follows the question mark. */
MUST_USE bool query_parse(struct arena *a, const char *text, struct query *query, struct err *e);
const char *query_get(struct query query, const char *key); /* the first, or NULL */
struct strings query_get_all(struct arena *a, struct query query, const char *key);

/* Each * of the pattern takes one or more characters other than a slash, into `captures`. */
bool path_match(struct arena *a, const char *pattern, const char *path, struct strings *captures);

/* The value of an Authorization header. */
char *basic_auth_encode(struct arena *a, const char *user, const char *password);
MUST_USE bool basic_auth_decode(struct arena *a, const char *header, const char **user,
				const char **password);
