/* The only file that knows which library parses HTTP. */

#include <http_parser.h>
#include <limits.h>

#include "net/http.h"

struct http_reader {
	http_parser parser;
	struct arena *arena;
	enum http_kind kind;
	struct http_head head;

	/* The parser hands over text in pieces. */
	struct buf target, name, value;
	bool in_value;
	size_t head_bytes;

	bool has_head, has_ended;
	enum http_event event;
	struct bytes body;
};

/* The parser stops after each event, so that the caller can act before it goes on. */
static int report(http_parser *parser, enum http_event event)
{
	struct http_reader *reader = parser->data;
	reader->event = event;
	http_parser_pause(parser, 1);
	return 0;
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

static bool response_has_no_body(const struct http_reader *reader)
{
	int status = reader->head.status;
	return reader->kind == HTTP_READ_RESPONSE_TO_HEAD || status < HTTP_OK ||
	       status == HTTP_STATUS_NO_CONTENT || status == HTTP_STATUS_NOT_MODIFIED;
}

static int on_headers_complete(http_parser *parser)
{
	struct http_reader *reader = parser->data;
	struct http_head *head = &reader->head;
	finish_header(reader);
	reader->has_head = true;
	if (parser->content_length != ULLONG_MAX)
		head->content_length = parser->content_length > INT64_MAX
					       ? INT64_MAX
					       : (int64_t)parser->content_length;
	report(parser, HTTP_GOT_HEAD);

	if (reader->kind == HTTP_READ_REQUEST) {
		head->method = http_method_str(parser->method);
		head->target = arena_strdup(reader->arena, buf_text(&reader->target));
		return 0;
	}
	head->status = (int)parser->status_code;
	return response_has_no_body(reader);
}

static int on_body(http_parser *parser, const char *data, size_t length)
{
	struct http_reader *reader = parser->data;
	reader->body = (struct bytes){ data, length };
	return report(parser, HTTP_GOT_BODY);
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
	http_parser_init(&reader->parser, kind == HTTP_READ_REQUEST ? HTTP_REQUEST : HTTP_RESPONSE);
	reader->parser.data = reader;
	return arena_defer(a, release_reader, reader);
}

/*
 * When it pauses, the parser leaves the last byte of a head or body unconsumed, and ends the
 * message on seeing it again. So the input is never empty while an event is still to come.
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
	size_t used = http_parser_execute(&reader->parser, &settings, input->data, input->length);
	bytes_skip(input, used);
	if (in_head)
		reader->head_bytes += used;

	enum http_errno fault = HTTP_PARSER_ERRNO(&reader->parser);
	if (fault == HPE_HEADER_OVERFLOW || reader->head_bytes > HTTP_HEAD_LIMIT) {
		err_set(e, ERR_LIMIT, "HTTP headers are larger than the limit of %zu KiB",
			HTTP_HEAD_LIMIT / KIB);
		return HTTP_FAILED;
	}
	if (fault != HPE_OK && fault != HPE_PAUSED) {
		err_set(e, ERR_BAD_REQUEST, "malformed HTTP: %s", http_errno_description(fault));
		return HTTP_FAILED;
	}
	/* The parser lets some control characters through. */
	if (reader->event == HTTP_GOT_HEAD && !http_head_check(&reader->head, e))
		return HTTP_FAILED;
	http_parser_pause(&reader->parser, 0);
	*body = reader->body;
	return reader->event;
}

bool http_read_eof(struct http_reader *reader)
{
	if (reader->has_head && !reader->has_ended)
		http_parser_execute(&reader->parser, &settings, NULL, 0);
	return reader->has_ended;
}

const struct http_head *http_reader_head(const struct http_reader *reader)
{
	return &reader->head;
}

const char *http_status_text(int status)
{
	const char *text = http_status_str((enum http_status)status);
	return *text == '<' ? "Unknown Status" : text;
}
