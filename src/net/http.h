/* HTTP/1.1 messages: bytes in, a head and pieces of body out. No I/O. */
#pragma once

#include "base/buf.h"
#include "base/err.h"
#include "base/str.h"

#define HTTP_HEAD_LIMIT (64 * KIB)

enum http_code {
	HTTP_CONTINUE = 100,
	HTTP_SWITCHING_PROTOCOLS = 101,
	HTTP_OK = 200,
	HTTP_MULTIPLE_CHOICES = 300,
	HTTP_SEE_OTHER = 303,
	HTTP_BAD_REQUEST = 400,
	HTTP_UNAUTHORIZED = 401,
	HTTP_FORBIDDEN = 403,
	HTTP_NOT_FOUND = 404,
	HTTP_METHOD_NOT_ALLOWED = 405,
	HTTP_CONFLICT = 409,
	HTTP_TOO_LARGE = 413,
	HTTP_INTERNAL_ERROR = 500,
	HTTP_NOT_IMPLEMENTED = 501,
	HTTP_UNAVAILABLE = 503,
};

struct http_header {
	const char *name, *value;
};

struct http_headers {
	struct http_header *items;
	size_t count;
};

/* The pause that Retry-After asks for, in seconds or as a date; -1 if it asks for none. */
int64_t http_retry_after(struct http_headers headers);
/* Keeps the pointers, not copies. */
void http_headers_add(struct arena *a, struct http_headers *headers, const char *name,
		      const char *value);
/* Host and User-Agent, which every request has. */
void http_headers_introduce(struct arena *a, struct http_headers *headers, const char *host);
/* The first of that name, in any case, or NULL. */
const char *http_header(struct http_headers headers, const char *name);

struct http_head {
	const char *method, *target; /* of a request */
	int status;                  /* of a response */
	struct http_headers headers;
	int64_t content_length; /* -1 if the head does not say */
};

/* Refuses text that would break a line. Every head that is read or written passes this. */
MUST_USE bool http_head_check(const struct http_head *head, struct err *e);
/* A request's head if it has a method, else a response's. */
MUST_USE bool http_head_write(struct buf *out, const struct http_head *head, struct err *e);
const char *http_status_text(int status);

struct http_proxy {
	const char *host; /* NULL: none */
	int port;
	const char *authorization; /* the header's value, or NULL */
};

enum http_kind {
	HTTP_READ_REQUEST,
	HTTP_READ_RESPONSE,
	HTTP_READ_RESPONSE_TO_HEAD,
};

enum http_event {
	HTTP_NEED_MORE,
	HTTP_GOT_HEAD,
	HTTP_GOT_BODY,
	HTTP_GOT_END, /* what is left of the input follows this message */
	HTTP_FAILED,
};

struct bytes {
	const char *data;
	size_t length;
};

static inline void bytes_skip(struct bytes *bytes, size_t count)
{
	bytes->data += count;
	bytes->length -= count;
}

/* Reads one message. The reader and its head belong to the arena. */
struct http_reader *http_reader_new(struct arena *a, enum http_kind kind);
/* Consumes from the front of `input` up to the next event. `body` points into the input. */
enum http_event http_read(struct http_reader *reader, struct bytes *input, struct bytes *body,
			  struct err *e);
/* The connection ended. True if that is where this message ends. */
MUST_USE bool http_read_eof(struct http_reader *reader);
const struct http_head *http_reader_head(const struct http_reader *reader);

/* How a controller's HTTP routes report failure: a status, and {error, error-code}. */
int http_status_for(enum err_code code);
char *http_error_body(struct arena *a, const struct err *failure);
/* The way back, for any server's body. Returns false. */
bool http_error_parse(int status, const char *body, size_t length, struct err *e);
