/* A relay's TCP connections. Each direction ends by itself, and a reset is passed on as one. */

#include "cloud/network/netns.h"
#include "cloud/network/relay.h"

struct end {
	uv_tcp_t tcp;
	struct end *peer;
	struct connection *connection;
	/* For what was read here, on its way to the peer. */
	uv_write_t write;
	uv_shutdown_t shutdown;
	bool is_finished;
};

struct connection {
	struct end client, server;
	uv_connect_t connect;
	int closed;
};

static void on_closed(uv_handle_t *handle)
{
	struct connection *c = CONTAINER_OF(handle, struct end, tcp)->connection;

	if (++c->closed == 2)
		free(c);
}

static void close_end(struct end *end, bool reset)
{
	uv_handle_t *handle = (uv_handle_t *)&end->tcp;
	const struct linger at_once = { .l_onoff = 1 };
	int fd;

	if (uv_is_closing(handle))
		return;
	if (reset && uv_fileno(handle, &fd) == 0)
		setsockopt(fd, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
	uv_close(handle, on_closed);
}

static void close_both(struct end *end, bool reset)
{
	close_end(end, reset);
	close_end(end->peer, reset);
}

static void resume(struct end *end);

static void on_written(uv_write_t *write, int status)
{
	struct end *end = CONTAINER_OF(write, struct end, write);

	free(write->data);
	if (status < 0)
		close_both(end, true);
	else
		resume(end);
}

static void on_shut_down(uv_shutdown_t *shutdown, int status)
{
	struct end *end = CONTAINER_OF(shutdown, struct end, shutdown);

	end->is_finished = true;
	if (status < 0 || end->peer->is_finished)
		close_both(end, false);
}

/* An idle connection holds no buffer. */
static void allocate(UNUSED uv_handle_t *handle, size_t size, uv_buf_t *buffer)
{
	*buffer = uv_buf_init(xrealloc(NULL, size), (unsigned)size);
}

static void on_read(uv_stream_t *stream, ssize_t length, const uv_buf_t *buffer)
{
	struct end *end = CONTAINER_OF(stream, struct end, tcp);
	uv_stream_t *peer = (uv_stream_t *)&end->peer->tcp;
	int status = (int)length;

	if (length > 0) {
		const uv_buf_t bytes = uv_buf_init(buffer->base, (unsigned)length);

		uv_read_stop(stream);
		end->write.data = buffer->base;
		status = uv_write(&end->write, peer, &bytes, 1, on_written);
		if (status == 0)
			return;
	} else if (length == UV_EOF) {
		status = uv_shutdown(&end->shutdown, peer, on_shut_down);
	}
	free(buffer->base);
	if (status < 0)
		close_both(end, true);
}

static void resume(struct end *end)
{
	uv_read_start((uv_stream_t *)&end->tcp, allocate, on_read);
}

static void on_connected(uv_connect_t *connect, int status)
{
	struct connection *c = CONTAINER_OF(connect, struct connection, connect);

	if (status < 0) {
		close_both(&c->client, true);
		return;
	}
	uv_tcp_nodelay(&c->client.tcp, true);
	uv_tcp_nodelay(&c->server.tcp, true);
	resume(&c->client);
	resume(&c->server);
}

static void on_connection(uv_stream_t *listener, int status)
{
	struct relay *relay = CONTAINER_OF(listener, struct relay, listener.stream);
	struct place to = route_destination(&relay->route);
	struct err e;

	if (status < 0)
		return;

	struct connection *c = xalloc(sizeof *c);
	*c = (struct connection){ .client = { .peer = &c->server, .connection = c },
				  .server = { .peer = &c->client, .connection = c } };
	uv_tcp_init(listener->loop, &c->client.tcp);
	uv_tcp_init(listener->loop, &c->server.tcp);
	if (uv_accept(listener, (uv_stream_t *)&c->client.tcp) != 0 ||
	    uv_tcp_open(&c->server.tcp, netns_socket(to.netns, AF_INET, SOCK_STREAM, 0, &e)) != 0 ||
	    uv_tcp_connect(&c->connect, &c->server.tcp, (const struct sockaddr *)&to.address,
			   on_connected) != 0)
		close_both(&c->client, true);
}

int stream_relay_start(uv_loop_t *loop, struct relay *relay, int fd)
{
	uv_tcp_init(loop, &relay->listener.tcp);
	return uv_tcp_open(&relay->listener.tcp, fd)
		       ?: uv_listen(&relay->listener.stream, SOMAXCONN, on_connection);
}
