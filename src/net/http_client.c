#include "net/http_client.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "net/url.h"
#include "net/wire.h"

#define MEMORY_LIMIT ((int64_t)(64 * MIB))
#define SEND_CHUNK (256 * KIB)

struct transfer {
	struct arena *arena;
	const struct http_fetch *request;
	const char *host, *target;
	struct wire *wire;
	int64_t body_length;
	const char *proxy_authorization; /* never sent through a tunnel */
};

static int64_t timeout_of(const struct http_fetch *request)
{
	return request->timeout > 0 ? request->timeout : MINUTE;
}

static bool report(const struct transfer *t, http_progress *progress, int64_t done, int64_t total,
		   struct err *e)
{
	if (progress && !progress(t->request->context, done, total))
		return err_set(e, ERR_INTERNAL, "the request was abandoned");
	return true;
}

static bool measure_body(struct transfer *t, struct err *e)
{
	struct stat status;
	t->body_length = (int64_t)t->request->body.length;
	if (!t->request->body_fd)
		return true;
	if (fstat(*t->request->body_fd, &status) < 0)
		return err_errno(e, "reading the file to send");
	t->body_length = status.st_size;
	return true;
}

static bool send_head(struct transfer *t, struct err *e)
{
	const struct http_fetch *request = t->request;
	struct arena *a = t->arena;
	const char *method = str_or(request->method, "GET");
	bool needs_length = t->body_length > 0 || *method == 'P'; /* POST, PUT and PATCH */
	struct http_head head = {
		.method = method,
		.target = t->target,
		.content_length = needs_length ? t->body_length : -1,
	};
	http_headers_introduce(a, &head.headers, t->host);
	http_headers_add(a, &head.headers, "Connection", "close");
	if (t->proxy_authorization)
		http_headers_add(a, &head.headers, "Proxy-Authorization", t->proxy_authorization);
	if (request->content_type)
		http_headers_add(a, &head.headers, "Content-Type", request->content_type);
	if (request->user)
		http_headers_add(a, &head.headers, "Authorization",
				 basic_auth_encode(a, request->user, request->password));
	for (size_t i = 0; i < request->headers.count; i++)
		ARENA_PUSH(a, head.headers.items, head.headers.count, request->headers.items[i]);

	SCOPED(buf_free) struct buf text = { 0 };
	return http_head_write(&text, &head, e) &&
	       wire_write(t->wire, text.data, text.len, timeout_of(request), e);
}

/* Stops early, without failing, if the server answers or hangs up: its reply says why. */
static bool send_body(struct transfer *t, struct err *e)
{
	const struct http_fetch *request = t->request;
	SCOPED(buf_free) struct buf chunk = { 0 };

	for (int64_t done = 0; done < t->body_length && !wire_has_news(t->wire);) {
		int64_t count = min_i64(t->body_length - done, SEND_CHUNK);
		if (request->body_fd)
			count = pread(*request->body_fd, buf_reserve(&chunk, SEND_CHUNK),
				      (size_t)count, done);
		if (count < 0)
			return err_errno(e, "reading the file to send");
		if (count == 0)
			return err_set(e, ERR_INTERNAL, "the file shrank while it was being sent");

		const char *from = request->body_fd ? chunk.data : request->body.data + done;
		if (!wire_write(t->wire, from, (size_t)count, timeout_of(request), e))
			return e->code != ERR_TIMEOUT;
		done += count;
		if (!report(t, request->sending, done, t->body_length, e))
			return false;
	}
	return true;
}

/* Skips interim replies. NULL on failure. */
static struct http_reader *receive_head(struct transfer *t, struct err *e)
{
	bool head_only = str_eq(t->request->method, "HEAD");
	int64_t timeout = timeout_of(t->request);
	for (;;) {
		struct http_reader *reader = http_reader_new(
			t->arena, head_only ? HTTP_READ_RESPONSE_TO_HEAD : HTTP_READ_RESPONSE);
		struct bytes body;
		if (wire_read_http(t->wire, reader, &body, timeout, e) == HTTP_FAILED)
			return NULL;
		if (http_reader_head(reader)->status >= HTTP_OK)
			return reader;
		if (wire_read_http(t->wire, reader, &body, timeout, e) == HTTP_FAILED)
			return NULL;
	}
}

static bool is_success(int status)
{
	return status >= HTTP_OK && status < HTTP_MULTIPLE_CHOICES;
}

static bool receive(struct transfer *t, struct http_reply *reply, struct err *e)
{
	const struct http_fetch *request = t->request;
	struct http_reader *reader = receive_head(t, e);
	if (!reader)
		return false;
	const struct http_head *head = http_reader_head(reader);
	*reply = (struct http_reply){ .status = head->status, .headers = head->headers };

	bool to_file = request->reply_fd && is_success(head->status);
	int64_t limit = to_file ? INT64_MAX : MEMORY_LIMIT;
	if (request->reply_limit > 0 && is_success(head->status))
		limit = request->reply_limit;

	SCOPED(buf_free) struct buf memory = { 0 };
	struct bytes piece;
	enum http_event event;
	while ((event = wire_read_http(t->wire, reader, &piece, timeout_of(request), e)) ==
	       HTTP_GOT_BODY) {
		reply->length += piece.length;
		if (max_i64((int64_t)reply->length, head->content_length) > limit)
			return err_set(e, ERR_LIMIT,
				       "the reply is larger than the limit of %" PRId64 " bytes",
				       limit);
		if (!to_file)
			buf_append(&memory, piece.data, piece.length);
		else if (!fd_write_all(*request->reply_fd, piece.data, piece.length))
			return err_errno(e, "saving the reply");
		if (!report(t, request->receiving, (int64_t)reply->length, head->content_length, e))
			return false;
	}
	reply->body = buf_finish(&memory, t->arena);
	return event == HTTP_GOT_END;
}

static bool run(struct transfer *t, struct http_reply *reply, struct err *e)
{
	return measure_body(t, e) && send_head(t, e) && send_body(t, e) && receive(t, reply, e);
}

bool http_fetch(struct arena *a, const struct http_fetch *request, struct http_reply *reply,
		struct err *e)
{
	SCOPED(arena_free) struct arena connection = { 0 };
	struct url url;
	if (!url_parse(a, request->url, &url, e))
		return false;

	struct wire_dial dial = {
		.host = url.host,
		.port = url.port,
		.source = request->source,
		.unix_socket = request->unix_socket,
		.trust = url.secure ? &request->trust : NULL,
		.timeout = timeout_of(request),
		.proxy = request->proxy,
	};
	const char *server = str_or(request->unix_socket, url.authority);
	struct transfer t = { a, request, url.authority, url.target };
	if (dial.proxy.host)
		server = arena_printf(a, "%s through the proxy %s:%d", server, dial.proxy.host,
				      dial.proxy.port);
	if (dial.proxy.host && !url.secure) {
		t.target = arena_printf(a, "http://%s%s", url.authority, url.target);
		t.proxy_authorization = dial.proxy.authorization;
	}
	t.wire = wire_open(&connection, &dial, e);

	bool ok = t.wire ? run(&t, reply, e) || err_wrap(e, "%s", server)
			 : err_wrap(e, "cannot connect to %s", server);
	reply->connected = t.wire != NULL;
	return ok;
}

struct api_fetch {
	struct transfer transfer;
	struct http_reply *reply;
	bool ok;
};

/* Once a request may have been acted on, it is not sent to another address. */
static bool try_fetching(void *context, const char *address, const struct wire_dial *dial,
			 struct err *e)
{
	SCOPED(arena_free) struct arena connection = { 0 };
	struct api_fetch *fetch = context;
	struct http_reply *reply = fetch->reply;
	struct transfer t = fetch->transfer;

	t.host = address;
	t.wire = wire_open(&connection, dial, e);
	if (!t.wire)
		return false;
	if (!run(&t, reply, e)) {
		err_wrap(e, "the controller at %s", address);
		return true;
	}

	struct http_head head = { .status = reply->status, .headers = reply->headers };
	fetch->ok = is_success(reply->status) ||
		    rpc_refusal_parse(&head, reply->body, reply->length, e);
	return fetch->ok || e->code != ERR_UNREACHABLE;
}

bool http_fetch_api(struct arena *a, const struct api_endpoint *endpoint,
		    const struct http_fetch *request, struct http_reply *reply, struct err *e)
{
	struct api_fetch fetch = { { .arena = a, .request = request, .target = request->url },
				   reply };

	return wire_roam(endpoint, timeout_of(request), try_fetching, &fetch, e) && fetch.ok;
}
