#include "net/url.h"

#include <ctype.h>
#include <strings.h>

#include "net/address.h"

bool url_parse(struct arena *a, const char *text, struct url *url, struct err *e)
{
	const char *rest = str_after(text, "https://");
	*url = (struct url){ .secure = rest != NULL };
	if (!rest)
		rest = str_after(text, "http://");
	if (!rest)
		return err_set(e, ERR_NOT_VALID, "URL \"%s\" must start with http:// or https://",
			       text);

	size_t length = strcspn(rest, "/?#");
	url->authority = arena_strndup(a, rest, length);
	if (strchr(url->authority, '@'))
		return err_set(e, ERR_NOT_SUPPORTED, "a URL cannot hold a user name or password");
	rest += length;
	url->target =
		arena_printf(a, "%s%.*s", *rest == '/' ? "" : "/", (int)strcspn(rest, "#"), rest);

	if (!address_split(a, url->authority, url->secure ? 443 : 80, &url->host, &url->port, e))
		return err_wrap(e, "URL \"%s\"", text);
	return true;
}

static void append_escaped(struct buf *out, const char *text)
{
	for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
		if (isalnum(*c) || strchr("-._~", *c))
			buf_putc(out, (char)*c);
		else
			buf_printf(out, "%%%02X", *c);
	}
}

char *url_escape(struct arena *a, const char *text)
{
	struct buf out = { 0 };
	append_escaped(&out, text);
	return buf_finish(&out, a);
}

void url_add_query(struct buf *url, const char *key, const char *value)
{
	buf_putc(url, strchr(buf_text(url), '?') ? '&' : '?');
	append_escaped(url, key);
	buf_putc(url, '=');
	append_escaped(url, value);
}

/* NULL for a broken escape, or for anything but UTF-8 text. */
char *url_unescape(struct arena *a, const char *text)
{
	char *plain = arena_alloc(a, strlen(text) + 1);
	size_t length = 0;
	for (; *text; text++) {
		if (*text != '%') {
			plain[length++] = *text;
			continue;
		}
		if (!isxdigit((unsigned char)text[1]) || !isxdigit((unsigned char)text[2]))
			return NULL;
		plain[length++] = (char)strtol((char[]){ text[1], text[2], '\0' }, NULL, 16);
		text += 2;
	}
	return strlen(plain) == length && utf8_valid(plain, length) ? plain : NULL;
}

/* Only in a query does + stand for a space. */
static char *query_unescape(struct arena *a, const char *text)
{
	return url_unescape(a, str_replace(a, text, "+", " "));
}

bool query_parse(struct arena *a, const char *text, struct query *query, struct err *e)
{
	*query = (struct query){ 0 };
	STRINGS_EACH (piece, strings_split(a, text, "&")) {
		const char *key = piece, *value = "";
		str_cut(a, piece, '=', &key, &value);
		struct query_pair pair = { query_unescape(a, key), query_unescape(a, value) };
		if (!pair.key || !pair.value)
			return err_set(e, ERR_BAD_REQUEST,
				       "query parameter \"%s\" is badly escaped", piece);
		ARENA_PUSH(a, query->items, query->count, pair);
	}
	return true;
}

const char *query_get(struct query query, const char *key)
{
	for (size_t i = 0; i < query.count; i++) {
		if (str_eq(query.items[i].key, key))
			return query.items[i].value;
	}
	return NULL;
}

struct strings query_get_all(struct arena *a, struct query query, const char *key)
{
	struct strings values = { 0 };
	for (size_t i = 0; i < query.count; i++) {
		if (str_eq(query.items[i].key, key))
			strings_add(a, &values, query.items[i].value);
	}
	return values;
}

bool path_match(struct arena *a, const char *pattern, const char *path, struct strings *captures)
{
	struct strings found = { 0 };
	for (; *pattern; pattern++) {
		size_t length = *pattern == '*' ? strcspn(path, "/") : *pattern == *path;
		if (length == 0)
			return false;
		if (*pattern == '*')
			strings_add(a, &found, arena_strndup(a, path, length));
		path += length;
	}
	if (*path)
		return false;
	*captures = found;
	return true;
}

char *basic_auth_encode(struct arena *a, const char *user, const char *password)
{
	const char *plain = arena_printf(a, "%s:%s", user, str_or(password, ""));
	return arena_printf(a, "Basic %s", base64_encode(a, plain, strlen(plain)));
}

bool basic_auth_decode(struct arena *a, const char *header, const char **user,
		       const char **password)
{
	static const char scheme[] = "Basic ";
	if (!header || strncasecmp(header, scheme, strlen(scheme)) != 0)
		return false;
	size_t length = 0;
	const char *plain = base64_decode(a, str_trim(a, header + strlen(scheme)), &length);

	return plain && strlen(plain) == length && utf8_valid(plain, length) &&
	       str_cut(a, plain, ':', user, password);
}
