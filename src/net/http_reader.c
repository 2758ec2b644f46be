#include <strings.h>

#include "net/http_library.h"

struct http_reader {
	http_parser parser;
	struct arena *arena;
	enum http_kind kind;
	struct http_head head;

	/* The parser hands over text in pieces. */
	struct buf target, name, value;
	bool in_value;
	size_t head_bytes;
	size_t read_ahead; /* of the input's first bytes, which the parser has seen already */

	bool has_head, has_ended;
	enum http_event event;
	struct bytes body;
};

static bool has_no_body(const struct http_reader *reader)
{
	int status = reader->head.status;
	return reader->kind != HTTP_READ_REQUEST &&
	       (reader->kind == HTTP_READ_RESPONSE_TO_HEAD || status < HTTP_OK ||
		status == HTTP_STATUS_NO_CONTENT || status == HTTP_STATUS_NOT_MODIFIED);
}

/* The parser stops after each event, so that the caller can act before it goes on. */
static int report(http_parser *parser, enum http_event event)
{
	struct http_reader *reader = parser->data;
	reader->event = event;
	return parser_pause(parser, event == HTTP_GOT_HEAD && has_no_body(reader));
}

static void finish_header(struct http_reader *reader)
{
	if (!reader->in_value)
		return;
	struct arena *a = reader->arena;
	http_headers_add(a, &reader->head.headers, arena_strdup(a, buf_text(&reader->name)),
			 str_trim(a, buf_text(&reader->value)));
	buf_clear(&reader->name);
	buf_clear(&reader->value);
	reader->in_value = false;
}

static int on_url(http_parser *parser, const char *text, size_t length)
{
	struct http_reader *reader = parser->data;
	buf_append(&reader->target, text, length);
	return 0;
}

static int on_header_field(http_parser *parser, const char *text, size_t length)
{
	struct http_reader *reader = parser->data;
	if (!reader->has_head) { /* trailers are dropped */
		finish_header(reader);
		buf_append(&reader->name, text, length);
	}
	return 0;
}

static int on_header_value(http_parser *parser, const char *text, size_t length)
{
	struct http_reader *reader = parser->data;
	if (!reader->has_head) {
		reader->in_value = true;
		buf_append(&reader->value, text, length);
	}
	return 0;
}

/* A server must take a whole URL too, as a proxy is sent it (RFC 9112, 3.2.2). */
static const char *path_and_query(struct arena *a, const char *target)
{
	if (strncasecmp(target, "http://", strlen("http://")) != 0 &&
	    strncasecmp(target, "https://", strlen("https://")) != 0)
		return arena_strdup(a, target);

	const char *authority = strchr(target, '/') + strlen("//");
	const char *rest = authority + strcspn(authority, "/?");
	return arena_printf(a, "%s%s", *rest == '/' ? "" : "/", rest);
}

static int on_headers_complete(http_parser *parser)
{
	struct http_reader *reader = parser->data;
	struct http_head *head = &reader->head;
	finish_header(reader);
	reader->has_head = true;
	if (http_header(head->headers, "Content-Length"))
		head->content_length = parser->content_length > INT64_MAX
					       ? INT64_MAX
					       : (int64_t)parser->content_length;

	if (reader->kind == HTTP_READ_REQUEST) {
		head->method = parser_method(parser);
		head->target = path_and_query(reader->arena, buf_text(&reader->target));
	} else {
		head->status = (int)parser->status_code;
	}
	return report(parser, HTTP_GOT_HEAD);
}

static int on_body(http_parser *parser, const char *data, size_t length)
{
	struct http_reader *reader = parser->data;
	reader->body = (struct bytes){ data, length };
	return length ? report(parser, HTTP_GOT_BODY) : 0;
}

static int on_message_complete(http_parser *parser)
{
	struct http_reader *reader = parser->data;
	reader->has_ended = true;
	return report(parser, HTTP_GOT_END);
}

static const http_parser_settings settings = {
	.on_url = on_url,
	.on_header_field = on_header_field,
	.on_header_value = on_header_value,
	.on_headers_complete = on_headers_complete,
	.on_body = on_body,
	.on_message_complete = on_message_complete,
};

static void release_reader(void *object)
{
	struct http_reader *reader = object;
	buf_free(&reader->target);
	buf_free(&reader->name);
	buf_free(&reader->value);
}

struct http_reader *http_reader_new(struct arena *a, enum http_kind kind)
{
	struct http_reader *reader = arena_alloc(a, sizeof *reader);
	*reader = (struct http_reader){ .arena = a, .kind = kind, .head.content_length = -1 };
	parser_init(&reader->parser, kind == HTTP_READ_REQUEST ? HTTP_REQUEST : HTTP_RESPONSE,
		    &settings);
	reader->parser.data = reader;
	return arena_defer(a, release_reader, reader);
}

/*
 * The last byte of a head or body stays in the input until the next call, which may end the
 * message. So the input is never empty while an event is still to come.
 */
enum http_event http_read(struct http_reader *reader, struct bytes *input, struct bytes *body,
			  struct err *e)
{
	if (reader->has_ended)
		return HTTP_GOT_END;
	if (input->length == 0)
		return HTTP_NEED_MORE;

	bool in_head = !reader->has_head;
	reader->event = HTTP_NEED_MORE;
	bytes_skip(input, reader->read_ahead);

	size_t used;
	const char *fault = parser_run(&reader->parser, &settings, *input, &used);
	if (in_head)
		reader->head_bytes += used;
	bytes_skip(input, used);
	reader->read_ahead = reader->event == HTTP_GOT_HEAD || reader->event == HTTP_GOT_BODY
				     ? PARSER_READS_AHEAD
				     : 0;
	*input = (struct bytes){ input->data - reader->read_ahead,
				 input->length + reader->read_ahead };

	if (reader->head_bytes > HTTP_HEAD_LIMIT) {
		err_set(e, ERR_LIMIT, "HTTP headers are larger than the limit of %zu KiB",
			HTTP_HEAD_LIMIT / KIB);
		return HTTP_FAILED;
	}
	if (fault) {
		err_set(e, ERR_BAD_REQUEST, "malformed HTTP: %s", fault);
		return HTTP_FAILED;
	}
	/* The parser lets some control characters through. */
	if (reader->event == HTTP_GOT_HEAD && !http_head_check(&reader->head, e))
		return HTTP_FAILED;
	*body = reader->body;
	return reader->event;
}

bool http_read_eof(struct http_reader *reader)
{
	if (reader->has_head && !reader->has_ended)
		parser_finish(&reader->parser, &settings);
	return reader->has_ended;
}

const struct http_head *http_reader_head(const struct http_reader *reader)
{
	return &reader->head;
}

const char *http_status_text(int status)
{
	/* llhttp has only the constants' names. */
	static const char *const texts[] = {
		[100] = "Continue",
		[101] = "Switching Protocols",
		[200] = "OK",
		[301] = "Moved Permanently",
		[302] = "Found",
		[303] = "See Other",
		[304] = "Not Modified",
		[307] = "Temporary Redirect",
		[308] = "Permanent Redirect",
		[400] = "Bad Request",
		[401] = "Unauthorized",
		[403] = "Forbidden",
		[404] = "Not Found",
		[405] = "Method Not Allowed",
		[407] = "Proxy Authentication Required",
		[408] = "Request Timeout",
		[409] = "Conflict",
		[410] = "Gone",
		[412] = "Precondition Failed",
		[413] = "Payload Too Large",
		[429] = "Too Many Requests",
		[500] = "Internal Server Error",
		[501] = "Not Implemented",
		[502] = "Bad Gateway",
		[503] = "Service Unavailable",
		[504] = "Gateway Timeout",
	};
	return (size_t)status < COUNT_OF(texts) && texts[status] ? texts[status] : "Unknown Status";
}
