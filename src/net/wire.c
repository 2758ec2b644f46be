#include "net/wire.h"

#include <errno.h>
#include <poll.h>

#include "base/cancel.h"
#include "base/clock.h"
#include "net/address.h"

/* A frozen controller's kernel still accepts connections, so only silence shows it. */
#define FIRST_ROUND_PATIENCE 400

static bool await(const struct wire *wire, enum io wanted, int64_t deadline, struct err *e)
{
	if (cancel_await(wire->channel.fd, wanted == IO_WANT_READ ? POLLIN : POLLOUT, deadline))
		return true;
	if (errno == ECANCELED)
		return err_set(e, ERR_INTERNAL, "the request was abandoned");
	return errno == ETIMEDOUT ? err_set(e, ERR_TIMEOUT, "no answer in time")
				  : socket_failure(e, errno);
}

static bool must_wait(enum io outcome)
{
	return outcome == IO_WANT_READ || outcome == IO_WANT_WRITE;
}

static bool connect_any(struct wire *wire, const char *source, struct socket_addresses addresses,
			int64_t deadline, struct err *e)
{
	struct channel *channel = &wire->channel;

	for (size_t i = 0; i < addresses.count; i++) {
		/* One that drops packets must leave time for the others. */
		int64_t now = clock_steady();
		int64_t share = (deadline - now) / (int64_t)(addresses.count - i);
		channel->fd = socket_connect(source, &addresses.items[i], e);
		if (channel->fd >= 0 && await(wire, IO_WANT_WRITE, now + share, e) &&
		    socket_connected(channel->fd, e))
			return true;
		channel_close(channel);
	}
	return false;
}

static bool shake_hands(struct wire *wire, const struct wire_dial *dial, int64_t deadline,
			struct err *e)
{
	struct channel *channel = &wire->channel;
	SSL_CTX *context = tls_client_context(dial->trust, e);
	bool started =
		context && channel_start_client(channel, context, dial->trust, dial->host, e);
	tls_context_free(context);
	if (!started)
		return false;

	enum io outcome;
	while (must_wait(outcome = channel_handshake(channel, e))) {
		if (!await(wire, outcome, deadline, e))
			return false;
	}
	return outcome == IO_DONE;
}

static bool find_addresses(struct arena *a, const struct wire_dial *dial,
			   struct socket_addresses *found, struct err *e)
{
	if (dial->proxy.host)
		return address_resolve(a, dial->proxy.host, dial->proxy.port, found, e);
	if (!dial->unix_socket)
		return address_resolve(a, dial->host, dial->port, found, e);
	*found = (struct socket_addresses){ arena_alloc(a, sizeof *found->items), 1 };
	return address_of_path(dial->unix_socket, found->items, e);
}

static bool open_tunnel(struct arena *a, struct wire *wire, const struct wire_dial *dial,
			struct err *e)
{
	SCOPED(buf_free) struct buf text = { 0 };
	const char *target = address_join(a, dial->host, dial->port);
	struct http_head head = { "CONNECT", target, .content_length = -1 };
	struct http_reader *reader = http_reader_new(a, HTTP_READ_RESPONSE_TO_HEAD);
	struct bytes body;

	http_headers_introduce(a, &head.headers, target);
	if (dial->proxy.authorization)
		http_headers_add(a, &head.headers, "Proxy-Authorization",
				 dial->proxy.authorization);
	if (!http_head_write(&text, &head, e) ||
	    !wire_write(wire, text.data, text.len, dial->timeout, e) ||
	    wire_read_http(wire, reader, &body, dial->timeout, e) == HTTP_FAILED)
		return false;

	/* The client speaks first in TLS, so what is left is the end of the proxy's head. */
	wire->input.length = 0;
	int status = http_reader_head(reader)->status;
	return status == HTTP_OK ||
	       err_set(e, ERR_UNREACHABLE, "the proxy answered with status %d", status);
}

static void release_wire(void *object)
{
	struct wire *wire = object;
	channel_close(&wire->channel);
}

struct wire *wire_open(struct arena *a, const struct wire_dial *dial, struct err *e)
{
	int64_t deadline = clock_steady() + dial->timeout;
	struct wire *wire = wire_adopt(a, (struct channel){ .fd = -1 });

	struct socket_addresses addresses = { 0 };
	if (find_addresses(a, dial, &addresses, e) &&
	    connect_any(wire, dial->source, addresses, deadline, e) &&
	    (!dial->trust || !dial->proxy.host || open_tunnel(a, wire, dial, e)) &&
	    (!dial->trust || shake_hands(wire, dial, deadline, e)))
		return wire;

	channel_close(&wire->channel);
	if (e->code == ERR_TIMEOUT)
		e->code = ERR_UNREACHABLE;
	return NULL;
}

struct wire *wire_adopt(struct arena *a, struct channel channel)
{
	struct wire *wire = arena_alloc(a, sizeof *wire);

	wire->channel = channel;
	return arena_defer(a, release_wire, wire);
}

struct roaming {
	struct strings addresses;
	struct tls_trust trust;
	wire_attempt *attempt;
	void *context;
	int64_t deadline;
	bool was_cut_short; /* an attempt of this round used up its time */
};

static bool try_round(struct roaming *r, int64_t patience, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct strings causes = { 0 };

	r->was_cut_short = false;
	for (size_t i = 0; i < r->addresses.count; i++) {
		const char *address = r->addresses.items[i];
		int64_t began = clock_steady();
		int64_t share = (r->deadline - began) / (int64_t)(r->addresses.count - i);
		struct wire_dial dial = { .trust = &r->trust, .timeout = min_i64(patience, share) };

		if (address_split(&a, address, 0, &dial.host, &dial.port, e)) {
			if (r->attempt(r->context, address, &dial, e))
				return true;
			if (e->code != ERR_UNREACHABLE)
				return false;
		}
		r->was_cut_short |= patience < share && clock_steady() - began >= patience;
		strings_add(&a, &causes, arena_printf(&a, "%s: %s", address, e->msg));
	}
	return err_set(e, ERR_UNREACHABLE, "cannot connect to %s", strings_join(&a, causes, "; "));
}

bool wire_roam(const struct api_endpoint *endpoint, int64_t timeout, wire_attempt *attempt,
	       void *context, struct err *e)
{
	struct roaming r = { endpoint->addresses, tls_trust_controller(endpoint->ca_cert), attempt,
			     context, clock_steady() + timeout };

	if (r.addresses.count == 0)
		return err_set(e, ERR_UNREACHABLE, "the controller has no known address");
	for (int64_t patience = r.addresses.count > 1 ? FIRST_ROUND_PATIENCE : timeout;;
	     patience *= 2) {
		if (try_round(&r, patience, e))
			return true;
		if (e->code != ERR_UNREACHABLE || !r.was_cut_short)
			return false;
	}
}

struct opening {
	struct arena *arena;
	struct wire *wire;
	const char *address;
};

static bool try_opening(void *context, const char *address, const struct wire_dial *dial,
			struct err *e)
{
	struct opening *opening = context;

	opening->address = address;
	opening->wire = wire_open(opening->arena, dial, e);
	return opening->wire != NULL;
}

struct wire *wire_open_api(struct arena *a, const struct api_endpoint *endpoint, int64_t timeout,
			   const char **address, struct err *e)
{
	struct opening opening = { a };

	if (!wire_roam(endpoint, timeout, try_opening, &opening, e))
		return NULL;
	*address = arena_strdup(a, opening.address);
	return opening.wire;
}

bool wire_write(struct wire *wire, const void *bytes, size_t length, int64_t timeout, struct err *e)
{
	struct bytes rest = { bytes, length };
	while (rest.length > 0) {
		size_t sent;
		enum io outcome = channel_write(&wire->channel, rest.data, rest.length, &sent, e);
		if (outcome == IO_DONE)
			bytes_skip(&rest, sent);
		else if (!must_wait(outcome) || !await(wire, outcome, clock_steady() + timeout, e))
			return false;
	}
	return true;
}

enum io wire_fill(struct wire *wire, int64_t timeout, struct err *e)
{
	int64_t deadline = clock_steady() + timeout;
	while (wire->input.length == 0) {
		wire->input.data = wire->storage;
		enum io outcome = channel_read(&wire->channel, wire->storage, sizeof wire->storage,
					       &wire->input.length, e);
		if (!must_wait(outcome))
			return outcome;
		if (!await(wire, outcome, deadline, e))
			return IO_FAILED;
	}
	return IO_DONE;
}

bool wire_has_news(struct wire *wire)
{
	struct err e;
	return wire_fill(wire, 0, &e) != IO_FAILED || e.code != ERR_TIMEOUT;
}

enum http_event wire_read_http(struct wire *wire, struct http_reader *reader, struct bytes *body,
			       int64_t timeout, struct err *e)
{
	enum http_event event;
	while ((event = http_read(reader, &wire->input, body, e)) == HTTP_NEED_MORE) {
		enum io outcome = wire_fill(wire, timeout, e);
		if (outcome == IO_END && http_read_eof(reader))
			return HTTP_GOT_END;
		if (outcome != IO_DONE)
			return HTTP_FAILED;
	}
	return event;
}
