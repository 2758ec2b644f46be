#include "agent/host/tool_server.h"

#include <sys/socket.h>
#include <unistd.h>

#include "agent/host/charms.h"
#include "agent/host/layout.h"
#include "agent/host/local_exec.h"
#include "agent/tools/frames.h"
#include "agent/tools/request.h"

struct caller {
	uv_pipe_t pipe;
	LIST_ENTRY(caller) link;
	struct tool_server *server;
	struct buf received;
	const char *context_id; /* NULL until the call has come */
	bool executing;         /* the core may have its juju-exec */
	struct tool_request request;
};

struct reply {
	uv_write_t write;
	struct buf frames;
};

static void on_closed(uv_handle_t *handle)
{
	struct caller *c = handle->data;
	tool_request_free(&c->request);
	buf_free(&c->received);
	free(c);
}

static void hang_up(struct caller *c)
{
	if (uv_is_closing((uv_handle_t *)&c->pipe))
		return;
	if (c->executing)
		agent_exec_abandon(c->server->runner->core, &c->request);
	LIST_REMOVE(c, link);
	uv_close((uv_handle_t *)&c->pipe, on_closed);
}

static void on_allocate(uv_handle_t *handle, UNUSED size_t suggested, uv_buf_t *space)
{
	struct caller *c = handle->data;
	size_t room = KIB + c->received.len;
	*space = uv_buf_init(buf_reserve(&c->received, room), (unsigned)room);
}

static bool is_own_user(const struct caller *c)
{
	struct ucred peer;
	socklen_t size = sizeof peer;
	uv_os_fd_t fd;
	return uv_fileno((const uv_handle_t *)&c->pipe, &fd) == 0 &&
	       getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

/* In a hook it would wait for the lock that the hook holds. */
static bool serve_exec(struct caller *c, bool in_hook, struct err *e)
{
	c->executing = !in_hook && is_own_user(c);
	if (c->executing)
		return local_exec_serve(c->server->runner->core, &c->request, e);
	return err_set(e, ERR_UNAUTHORIZED, EXEC_TOOL " %s",
		       in_hook ? "cannot be called from within a hook" : "must be run as root");
}

static bool serve(struct caller *c, struct err *e)
{
	struct hook_context *context = runner_find_context(c->server->runner, c->context_id);
	if (str_eq(c->request.words.items[0], EXEC_TOOL))
		return serve_exec(c, context != NULL, e);
	if (!context)
		return err_set(e, ERR_NOT_VALID,
			       "the hook that JUJU_CONTEXT_ID names is not running");
	tool_request_run(&c->request, context);
	return true;
}

static bool take_frame(struct caller *c, struct tool_frame frame)
{
	struct tool_request *request = &c->request;
	if (frame.kind == FRAME_INPUT && request->wanted_path) {
		tool_request_supply(request, frame.payload, frame.length);
		return true;
	}
	if (frame.kind != FRAME_CALL || c->context_id)
		return false;

	struct strings words;
	frame.payload = arena_strndup(&request->arena, frame.payload, frame.length);
	if (!frame_decode_words(&request->arena, frame, &words) || words.count < 2)
		return false;
	c->context_id = words.items[0];
	request->words = (struct strings){ words.items + 1, words.count - 1 };
	return true;
}

static void on_read(uv_stream_t *stream, ssize_t length, UNUSED const uv_buf_t *space)
{
	struct caller *c = stream->data;
	if (length < 0) {
		hang_up(c);
		return;
	}
	buf_extend(&c->received, (size_t)length);

	struct tool_frame frame;
	enum frame_status status = frame_decode(c->received.data, c->received.len, &frame);
	if (status == FRAME_PARTIAL)
		return;
	if (status == FRAME_OVERSIZED || !take_frame(c, frame)) {
		hang_up(c);
		return;
	}
	buf_free(&c->received);
	struct err e;
	if (!serve(c, &e))
		tool_request_finish(&c->request, &e);
	/* The core holds the request now, so the caller's end must go unnoticed until the reply. */
	if (c->request.awaits_controller)
		uv_read_stop(stream);
}

static void on_written(uv_write_t *write, UNUSED int status)
{
	struct reply *reply = CONTAINER_OF(write, struct reply, write);
	buf_free(&reply->frames);
	free(reply);
}

static void send_frames(struct tool_request *request, struct buf *frames)
{
	struct caller *c = CONTAINER_OF(request, struct caller, request);
	uv_stream_t *stream = (uv_stream_t *)&c->pipe;
	struct reply *reply = xalloc(sizeof *reply);
	reply->frames = *frames;
	*frames = (struct buf){ 0 };

	uv_buf_t bytes = uv_buf_init(reply->frames.data, (unsigned)reply->frames.len);
	int status = uv_write(&reply->write, stream, &bytes, 1, on_written);
	if (status != 0)
		on_written(&reply->write, status);
	uv_read_start(stream, on_allocate, on_read);
}

static void log_for_tool(struct tool_request *request, const char *unit, enum log_level level,
			 const char *message)
{
	struct caller *c = CONTAINER_OF(request, struct caller, request);
	logs_write_charm(c->server->logs, unit, level, request->words.items[0], message);
	if (level >= LOG_ERROR)
		runner_note_error(c->server->runner, c->context_id, message);
}

static void fetch_for_tool(struct tool_request *request, const char *unit, const char *name,
			   const json_t *resource, struct context_waiter waiter)
{
	struct caller *c = CONTAINER_OF(request, struct caller, request);
	charms_fetch_resource(c->server->charms, unit, name, resource, waiter);
}

static void on_connection(uv_stream_t *listener, int status)
{
	if (status != 0)
		return;
	struct caller *c = xalloc(sizeof *c);
	c->server = listener->data;
	c->request.send = send_frames;
	c->request.log = log_for_tool;
	c->request.fetch = fetch_for_tool;
	uv_pipe_init(listener->loop, &c->pipe, false);
	c->pipe.data = c;
	LIST_INSERT_HEAD(&c->server->callers, c, link);

	uv_stream_t *stream = (uv_stream_t *)&c->pipe;
	if (uv_accept(listener, stream) != 0 || uv_read_start(stream, on_allocate, on_read) != 0)
		hang_up(c);
}

bool tool_server_start(struct tool_server *server, uv_loop_t *loop, struct err *e)
{
	uv_pipe_init(loop, &server->listener, false);
	server->listener.data = server;
	unlink(AGENT_SOCKET_PATH);

	int status = uv_pipe_bind(&server->listener, AGENT_SOCKET_PATH);
	/* A hook may run a tool as another user. The context's id is what admits a caller. */
	if (status == 0)
		status = uv_pipe_chmod(&server->listener, UV_READABLE | UV_WRITABLE);
	if (status == 0)
		status = uv_listen((uv_stream_t *)&server->listener, SOMAXCONN, on_connection);
	return status == 0 || err_set(e, ERR_INTERNAL, "cannot listen on %s: %s", AGENT_SOCKET_PATH,
				      uv_strerror(status));
}

void tool_server_stop(struct tool_server *server)
{
	while (!LIST_EMPTY(&server->callers)) {
		LIST_FIRST(&server->callers)->executing = false;
		hang_up(LIST_FIRST(&server->callers));
	}
	uv_close((uv_handle_t *)&server->listener, NULL);
}
