#include "net/server.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/log.h"

/* Handshakes are costly, so a crowd of newcomers is let in a few at a time. */
#define ACCEPTS_PER_TURN 16
#define RETRY_DELAY SECOND

struct server {
	uv_poll_t poll;
	uv_timer_t retry;
	int open_handles;
	struct server_options options;
	SSL_CTX *tls;
	struct exchanges exchanges;
};

static void on_listener_ready(uv_poll_t *handle, int status, int events);

static void resume_accepting(uv_timer_t *timer)
{
	struct server *server = timer->data;
	uv_poll_start(&server->poll, UV_READABLE, on_listener_ready);
}

/*
 * A quarter of the descriptors stay free for files. A new one is the lowest that is free, so its
 * number tells how many are taken. Beyond that, the oldest stranger gives way to the newest.
 */
static bool has_room_for(struct server *server, int fd)
{
	/* Not `fd` itself, which may only have filled the gap that the last to go left. */
	SCOPED(fd_close) int lowest_free = fcntl(fd, F_DUPFD_CLOEXEC, 0);
	struct rlimit files;

	return getrlimit(RLIMIT_NOFILE, &files) != 0 ||
	       (lowest_free >= 0 && (rlim_t)lowest_free < files.rlim_cur / 4 * 3) ||
	       stream_make_room(server->poll.loop);
}

static bool accept_one(struct server *server)
{
	const struct server_options *options = &server->options;
	struct channel channel = {
		.fd = accept4(options->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC),
	};
	struct err e;
	if (channel.fd < 0 && (errno == EAGAIN || errno == EINTR || errno == ECONNABORTED))
		return false;
	if (channel.fd < 0) {
		err_errno(&e, "cannot accept connections");
	} else if (!has_room_for(server, channel.fd)) {
		err_set(&e, ERR_LIMIT, "too many connections; raise the limit on open files");
	} else if (channel_start_server(&channel, server->tls, &e)) {
		exchange_accept(&server->exchanges, server->poll.loop, channel, options->routes,
				options->context, options->patience);
		return true;
	}

	/* Out of descriptors or memory. The listener stays ready, so watching it would spin. */
	channel_close(&channel);
	log_write(LOG_ERROR, "geas.server", "%s", e.msg);
	uv_poll_stop(&server->poll);
	uv_timer_start(&server->retry, resume_accepting, RETRY_DELAY, 0);
	return false;
}

static void on_listener_ready(uv_poll_t *handle, int status UNUSED, int events UNUSED)
{
	for (int count = 0; count < ACCEPTS_PER_TURN; count++) {
		if (!accept_one(handle->data))
			return;
	}
}

struct server *server_start(uv_loop_t *loop, const struct server_options *options, struct err *e)
{
	SSL_CTX *tls = tls_server_context(&options->identity, e);
	if (!tls || (options->ca_cert && !tls_show_ca(tls, options->ca_cert, e))) {
		tls_context_free(tls);
		return NULL;
	}
	if (options->admits_members)
		tls_admit_members(tls);

	struct server *server = xalloc(sizeof *server);
	int failure = uv_poll_init(loop, &server->poll, options->listener);
	if (failure) {
		err_set(e, ERR_INTERNAL, "cannot watch the listener: %s", uv_strerror(failure));
		tls_context_free(tls);
		free(server);
		return NULL;
	}
	uv_timer_init(loop, &server->retry);
	server->poll.data = server->retry.data = server;
	server->open_handles = 2;
	server->options = *options;
	server->tls = tls;
	resume_accepting(&server->retry);
	return server;
}

void server_stop(struct server *server)
{
	uv_poll_stop(&server->poll);
	uv_timer_stop(&server->retry);
	for (struct exchange *x = LIST_FIRST(&server->exchanges); x; x = LIST_NEXT(x, entry))
		exchange_disconnect(x);
}

static void on_handle_closed(uv_handle_t *handle)
{
	struct server *server = handle->data;
	if (--server->open_handles == 0)
		free(server);
}

void server_free(struct server *server)
{
	while (!LIST_EMPTY(&server->exchanges))
		exchange_end(LIST_FIRST(&server->exchanges));
	stream_abort_finished(server->poll.loop);
	tls_context_free(server->tls);
	uv_close((uv_handle_t *)&server->poll, on_handle_closed);
	uv_close((uv_handle_t *)&server->retry, on_handle_closed);
}
