#include "controller/daemon/dialler.h"

#include "base/clock.h"
#include "base/idmap.h"
#include "net/http_client.h"
#include "net/ws_dialer.h"

/* A quiet peer is pinged after a third of this. Juju needs no more of an anonymous login. */
#define SILENCE_LIMIT MINUTE
#define MESSAGE_VALUES_MAX 2000000
#define LARGE_MESSAGE (256 * KIB)
#define DISCHARGE_PATIENCE (30 * SECOND)
#define DISCHARGE_LIMIT (64 * KIB)
#define DISCHARGE_THREADS 8
#define PARSER_THREADS 2

struct dialler {
	struct daemon *daemon;
	struct idmap connections;
	struct pool *dischargers, *parsers;
};

struct outbound {
	struct dialler *all;
	int64_t number;
	char *ca_cert, *address;
	struct ws_dialer *dialer;
	struct websocket *socket;
};

/* Work on a thread that ends in a frame. Its connection may close meanwhile. */
struct frame_job {
	struct work work;
	struct arena arena;
	struct cancel cancel;
	struct dialler *all;
	int64_t connection;
	json_t *frame;
	struct err error;

	struct buf message;
	struct http_fetch post;
	int64_t request_id;
};

static void report(const struct outbound *outbound, struct dial_report report)
{
	report.connection = outbound->number;
	engine_dial_report(outbound->all->daemon->engine, &report);
}

static void outbound_free(void *value)
{
	struct outbound *outbound = value;

	if (outbound->dialer)
		ws_dialer_cancel(outbound->dialer);
	if (outbound->socket)
		websocket_abort(outbound->socket);
	free(outbound->ca_cert);
	free(outbound->address);
	free(outbound);
}

static void lose(struct outbound *outbound, struct err why)
{
	if (outbound->address)
		err_wrap(&why, "lost the connection to %s", outbound->address);
	report(outbound, (struct dial_report){ DIAL_CLOSED, .text = why.msg });
	outbound_free(idmap_take(&outbound->all->connections, outbound->number));
}

static void deliver(struct outbound *outbound, json_t *frame, const struct err *failure)
{
	if (frame)
		report(outbound, (struct dial_report){ DIAL_RECEIVED, .frame = frame });
	else
		lose(outbound, *failure);
}

static struct frame_job *job_new(const struct outbound *outbound)
{
	struct frame_job *job = xalloc(sizeof *job);

	job->all = outbound->all;
	job->connection = outbound->number;
	return job;
}

static void on_job_done(struct work *work)
{
	struct frame_job *job = CONTAINER_OF(work, struct frame_job, work);
	struct outbound *outbound = idmap_get(&job->all->connections, job->connection);

	if (outbound && job->message.data)
		websocket_pause(outbound->socket, false);
	if (outbound)
		deliver(outbound, job->frame, &job->error);
	buf_free(&job->message);
	arena_free(&job->arena);
	free(job);
}

static void run_parsing(struct work *work)
{
	struct frame_job *job = CONTAINER_OF(work, struct frame_job, work);

	job->frame = rpc_decode_bounded(&job->arena, job->message.data, job->message.len,
					MESSAGE_VALUES_MAX, &job->error);
}

static void on_message(void *context, struct bytes text)
{
	struct outbound *outbound = context;

	if (text.length <= LARGE_MESSAGE) {
		SCOPED(arena_free) struct arena a = { 0 };
		struct err e;

		deliver(outbound, rpc_decode(&a, text.data, text.length, &e), &e);
		return;
	}

	struct frame_job *job = job_new(outbound);
	job->message = websocket_take_message(outbound->socket);
	websocket_pause(outbound->socket, true);
	pool_submit(outbound->all->parsers, &job->work, run_parsing, on_job_done);
}

static void on_closed(void *context, const struct err *why)
{
	struct outbound *outbound = context;

	outbound->socket = NULL;
	lose(outbound, *why);
}

static const struct websocket_events events = { .message = on_message, .closed = on_closed };

static void on_dialed(void *context, struct stream *stream, const char *address,
		      const struct err *failure)
{
	struct outbound *outbound = context;

	outbound->dialer = NULL;
	if (!stream) {
		lose(outbound, *failure);
		return;
	}
	outbound->address = xstrdup(address);
	outbound->socket = websocket_adopt(stream, WS_CLIENT, RPC_FRAME_LIMIT, &events, outbound);
	stream_limit_silence(stream, SILENCE_LIMIT);
	report(outbound, (struct dial_report){ DIAL_OPENED, .text = address });
}

static void open_connection(struct dialler *all, const struct dial_order *order)
{
	struct outbound *outbound = xalloc(sizeof *outbound);

	*outbound = (struct outbound){ all, order->connection, xstrdup(order->endpoint.ca_cert) };
	outbound->dialer =
		ws_dialer_start(&all->daemon->loop, &order->endpoint, on_dialed, outbound);
	idmap_put(&all->connections, outbound->number, outbound);
}

/* The bakery has an error's text in `Message`, and gives a refusal no status of its own. */
static json_t *post(struct frame_job *job, struct err *e)
{
	struct http_reply reply;

	if (!http_fetch(&job->arena, &job->post, &reply, e))
		return NULL;

	json_t *body = json_parse(&job->arena, reply.body, reply.length, e);
	const char *message = json_get_or(body, "Message", http_status_text(reply.status));
	if (reply.status == 200)
		return body;
	return err_null(
		e, str_ends_with(message, "permission denied") ? ERR_UNAUTHORIZED : ERR_REFUSED,
		"%s", message);
}

static void run_discharge(struct work *work)
{
	struct frame_job *job = CONTAINER_OF(work, struct frame_job, work);
	json_t *body = post(job, &job->error);

	job->frame = json_keep(&job->arena, json_object());
	json_put_int(job->frame, "request-id", job->request_id);
	if (body) {
		json_object_set(job->frame, "response", body);
		return;
	}
	json_put_text(job->frame, "error", str_or(job->error.msg, "it was refused"));
	json_put_text(job->frame, "error-code", err_code_name(job->error.code));
}

static void start_discharge(const struct outbound *outbound, const struct dial_order *order)
{
	struct frame_job *job = job_new(outbound);
	struct arena *a = &job->arena;

	job->request_id = order->request_id;
	job->post = (struct http_fetch){
		.method = "POST",
		.url = arena_printf(a, "https://%s" DISCHARGE_LOCATION "/discharge",
				    outbound->address),
		.trust = tls_trust_controller(arena_strdup(a, outbound->ca_cert)),
		.content_type = "application/x-www-form-urlencoded",
		.body = { arena_strdup(a, order->text), strlen(order->text) },
		.reply_limit = DISCHARGE_LIMIT,
		.timeout = DISCHARGE_PATIENCE,
	};
	http_headers_add(a, &job->post.headers, "Bakery-Protocol-Version", "3");
	pool_submit_cancellable(outbound->all->dischargers, &job->work, run_discharge, on_job_done,
				&job->cancel);
}

void dialler_obey(struct dialler *all, const struct dial_order *order)
{
	struct outbound *outbound = idmap_get(&all->connections, order->connection);

	if (!outbound && order->action != DIAL_OPEN)
		return;
	switch (order->action) {
	case DIAL_OPEN:
		open_connection(all, order);
		break;
	case DIAL_SEND:
		websocket_send(outbound->socket, order->text);
		break;
	case DIAL_DISCHARGE:
		start_discharge(outbound, order);
		break;
	case DIAL_CLOSE:
		outbound_free(idmap_take(&all->connections, order->connection));
		break;
	}
}

struct dialler *dialler_new(struct daemon *daemon)
{
	struct dialler *all = xalloc(sizeof *all);

	all->daemon = daemon;
	all->dischargers = pool_new(&daemon->loop, DISCHARGE_THREADS);
	all->parsers = pool_new(&daemon->loop, PARSER_THREADS);
	return all;
}

void dialler_free(struct dialler *all)
{
	idmap_free_with(&all->connections, outbound_free);
	pool_free(all->dischargers);
	pool_free(all->parsers);
	free(all);
}
