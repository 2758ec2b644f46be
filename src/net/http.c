#include "net/http.h"

#include <inttypes.h>
#include <strings.h>
#include <time.h>

#include "base/clock.h"
#include "base/json.h"
#include "spec/version.h"

#define ERROR_EXCERPT 200

int64_t http_retry_after(struct http_headers headers)
{
	const char *text = str_or(http_header(headers, "Retry-After"), "");
	struct tm date = { 0 };
	int64_t seconds;

	if (str_to_int(text, &seconds) && seconds >= 0)
		return min_i64(seconds, INT32_MAX) * SECOND;
	if (strptime(text, "%a, %d %b %Y %H:%M:%S GMT", &date))
		return max_i64(timegm(&date) * SECOND - clock_wall(), 0);
	return -1;
}

void http_headers_add(struct arena *a, struct http_headers *headers, const char *name,
		      const char *value)
{
	ARENA_PUSH(a, headers->items, headers->count, (struct http_header){ name, value });
}

void http_headers_introduce(struct arena *a, struct http_headers *headers, const char *host)
{
	http_headers_add(a, headers, "Host", host);
	http_headers_add(a, headers, "User-Agent", arena_printf(a, "Geas/%s", version_current()));
}

const char *http_header(struct http_headers headers, const char *name)
{
	for (size_t i = 0; i < headers.count; i++) {
		if (strcasecmp(headers.items[i].name, name) == 0)
			return headers.items[i].value;
	}
	return NULL;
}

static bool fits_a_line(const char *text, const char *also_forbidden)
{
	for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
		if ((*c < ' ' && *c != '\t') || *c == '\x7f' || strchr(also_forbidden, *c))
			return false;
	}
	return true;
}

bool http_head_check(const struct http_head *head, struct err *e)
{
	if (head->method &&
	    (!fits_a_line(head->method, " \t") || !fits_a_line(head->target, " \t")))
		return err_set(e, ERR_NOT_VALID, "a URL cannot hold spaces or control characters");
	for (size_t i = 0; i < head->headers.count; i++) {
		const struct http_header *header = &head->headers.items[i];
		if (!fits_a_line(header->name, " \t:") || !fits_a_line(header->value, ""))
			return err_set(e, ERR_NOT_VALID,
				       "an HTTP header cannot hold control characters, "
				       "nor its name a space");
	}
	return true;
}

bool http_head_write(struct buf *out, const struct http_head *head, struct err *e)
{
	if (!http_head_check(head, e))
		return false;
	if (head->method)
		buf_printf(out, "%s %s HTTP/1.1\r\n", head->method, head->target);
	else
		buf_printf(out, "HTTP/1.1 %d %s\r\n", head->status, http_status_text(head->status));
	for (size_t i = 0; i < head->headers.count; i++)
		buf_printf(out, "%s: %s\r\n", head->headers.items[i].name,
			   head->headers.items[i].value);
	if (head->content_length >= 0)
		buf_printf(out, "Content-Length: %" PRId64 "\r\n", head->content_length);
	buf_puts(out, "\r\n");
	return true;
}

/* Read from the top, in either direction. */
static const struct {
	enum err_code code;
	int status;
} statuses[] = {
	{ ERR_NOT_FOUND, HTTP_NOT_FOUND },
	{ ERR_MODEL_NOT_FOUND, HTTP_NOT_FOUND },
	{ ERR_ALREADY_EXISTS, HTTP_CONFLICT },
	{ ERR_BAD_REQUEST, HTTP_BAD_REQUEST },
	{ ERR_NOT_VALID, HTTP_BAD_REQUEST },
	{ ERR_NOT_SUPPORTED, HTTP_BAD_REQUEST },
	{ ERR_INCOMPATIBLE_BASE, HTTP_BAD_REQUEST },
	{ ERR_BLOCKED, HTTP_BAD_REQUEST },
	{ ERR_UNAUTHORIZED, HTTP_UNAUTHORIZED },
	{ ERR_NOT_IMPLEMENTED, HTTP_NOT_IMPLEMENTED },
	{ ERR_LIMIT, HTTP_TOO_LARGE },
	{ ERR_TRY_AGAIN, HTTP_UNAVAILABLE },
};

int http_status_for(enum err_code code)
{
	for (size_t i = 0; i < COUNT_OF(statuses); i++) {
		if (statuses[i].code == code)
			return statuses[i].status;
	}
	return HTTP_INTERNAL_ERROR;
}

static enum err_code code_for(int status)
{
	for (size_t i = 0; i < COUNT_OF(statuses); i++) {
		if (statuses[i].status == status)
			return statuses[i].code;
	}
	return ERR_INTERNAL;
}

char *http_error_body(struct arena *a, const struct err *failure)
{
	json_t *body = json_keep(a, json_object());
	json_put_text(body, "error", failure->msg);
	json_put_nonempty(body, "error-code", err_code_name(failure->code));
	return json_text(a, body);
}

bool http_error_parse(int status, const char *body, size_t length, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	json_t *object = json_parse(&a, body, length, e);
	const char *message = json_get_text(object, "error");
	const char *code = json_get_text(object, "error-code");
	if (!str_empty(message))
		return err_set(e, code ? err_code_parse(code) : code_for(status), "%s", message);

	char *excerpt = arena_strndup(&a, body, length < ERROR_EXCERPT ? length : ERROR_EXCERPT);
	for (char *c = excerpt; *c; c++) {
		if ((unsigned char)*c < ' ')
			*c = ' ';
	}
	excerpt = str_trim(&a, excerpt);
	return err_set(e, code_for(status), "HTTP %d %s%s%s", status, http_status_text(status),
		       *excerpt ? ": " : "", excerpt);
}
