#include "net/stream.h"

#include "base/clock.h"
#include "net/address.h"

/* How long a finished stream waits for a peer that takes no output, or does not hang up. */
#define LINGER (30 * SECOND)
#define QUIET_STEPS 3

enum stream_state {
	STREAM_SHAKING_HANDS,
	STREAM_OPEN,
	STREAM_FLUSHING, /* finished, with output still to send */
	/* Closing with input unread would reset the connection, and could lose our last words. */
	STREAM_LINGERING,
	STREAM_CLOSED,
};

struct stream {
	uv_poll_t poll;
	uv_timer_t timer;
	int open_handles;
	struct channel channel;
	enum stream_state state;
	const struct stream_events *events;
	void *context;

	int polled;   /* the events that libuv was last asked for */
	int awaited;  /* what the handshake or a read is waiting for */
	bool paused;  /* by the owner */
	bool pending; /* there is work that the socket will not announce */
	struct buf unread, output;
	size_t output_sent;

	int64_t silence_limit, heard_at, quiet_steps, expires_at;
};

static void on_poll(uv_poll_t *handle, int status, int events);
static void on_timer(uv_timer_t *handle);

static int64_t now_of(const struct stream *s)
{
	return (int64_t)uv_now(s->timer.loop);
}

static bool is_finished(const struct stream *s)
{
	return s->state == STREAM_FLUSHING || s->state == STREAM_LINGERING;
}

static void heard(struct stream *s)
{
	s->heard_at = now_of(s);
	s->quiet_steps = 0;
}

static int64_t next_silence_check(const struct stream *s)
{
	if (!s->silence_limit)
		return INT64_MAX;
	return s->heard_at + s->silence_limit * (s->quiet_steps + 1) / QUIET_STEPS;
}

/* Brings libuv's view into line with the stream's. */
static void watch(struct stream *s)
{
	if (s->state == STREAM_CLOSED)
		return;

	int wanted = s->awaited;
	if (s->state != STREAM_SHAKING_HANDS)
		wanted = (s->paused ? 0 : s->awaited) | (stream_queued(s) ? UV_WRITABLE : 0);
	if (wanted != s->polled)
		uv_poll_start(&s->poll, s->polled = wanted, on_poll);

	int64_t due = min_i64(next_silence_check(s), s->expires_at ? s->expires_at : INT64_MAX);
	if (!s->pending && due == INT64_MAX)
		return;
	/* A timer that fires early finds nothing to do, which is cheaper than moving it. */
	uint64_t delay = s->pending ? 0 : (uint64_t)max_i64(due - now_of(s), 0);
	if (!uv_is_active((uv_handle_t *)&s->timer) || delay < uv_timer_get_due_in(&s->timer))
		uv_timer_start(&s->timer, on_timer, delay, 0);
}

static void on_handle_closed(uv_handle_t *handle)
{
	struct stream *s = handle->data;
	if (--s->open_handles > 0)
		return;
	buf_free(&s->unread);
	buf_free(&s->output);
	free(s);
}

void stream_abort(struct stream *s)
{
	if (s->state == STREAM_CLOSED)
		return;
	s->state = STREAM_CLOSED;
	s->events = NULL;
	uv_close((uv_handle_t *)&s->poll, on_handle_closed);
	uv_close((uv_handle_t *)&s->timer, on_handle_closed);
	channel_close(&s->channel);
}

struct channel stream_release(struct stream *s)
{
	struct channel channel = s->channel;

	s->channel = (struct channel){ .fd = -1 };
	stream_abort(s);
	return channel;
}

bool stream_is_stranded(const struct stream *stream)
{
	return socket_is_stranded(stream->channel.fd);
}

bool stream_peer_is_certified(const struct stream *s)
{
	return channel_peer_is_certified(&s->channel);
}

static void fail(struct stream *s, const struct err *why)
{
	const struct stream_events *events = s->events;
	stream_abort(s);
	if (events)
		events->closed(s->context, why);
}

size_t stream_queued(const struct stream *s)
{
	return s->output.len - s->output_sent;
}

static bool send_output(struct stream *s, struct err *e)
{
	enum io outcome = IO_DONE;
	while (outcome == IO_DONE && stream_queued(s)) {
		size_t sent;
		outcome = channel_write(&s->channel, s->output.data + s->output_sent,
					stream_queued(s), &sent, e);
		s->output_sent += sent;
	}
	if (s->output_sent >= stream_queued(s)) {
		buf_drop_front(&s->output, s->output_sent);
		s->output_sent = 0;
	}
	if (s->output.len == 0)
		buf_free(&s->output);
	return outcome != IO_END && outcome != IO_FAILED;
}

static void end_output_if_flushed(struct stream *s)
{
	if (s->state != STREAM_FLUSHING || stream_queued(s))
		return;
	channel_end_output(&s->channel);
	s->state = STREAM_LINGERING;
	s->expires_at = now_of(s) + LINGER;
	s->paused = false;
}

static void flush(struct stream *s)
{
	size_t before = stream_queued(s);
	if (before == 0)
		return;
	struct err e;
	if (!send_output(s, &e)) {
		fail(s, &e);
		return;
	}
	if (stream_queued(s) < before)
		heard(s);
	end_output_if_flushed(s);
	if (!stream_queued(s) && s->events && s->events->drained)
		s->events->drained(s->context);
}

static bool is_reading(const struct stream *s)
{
	return s->state != STREAM_CLOSED && !s->paused;
}

/* Keeps what a pausing owner leaves. */
static void deliver(struct stream *s, struct bytes input)
{
	while (input.length > 0 && s->state == STREAM_OPEN && !s->paused)
		s->events->received(s->context, &input);
	if (input.length > 0 && s->state == STREAM_OPEN)
		buf_append(&s->unread, input.data, input.length);
}

static void receive(struct stream *s)
{
	SCOPED(buf_free) struct buf unread = s->unread;
	s->unread = (struct buf){ 0 };
	deliver(s, (struct bytes){ unread.data, unread.len });

	char record[CHANNEL_RECORD];
	while (is_reading(s)) {
		struct err e;
		size_t got;
		enum io outcome = channel_read(&s->channel, record, sizeof record, &got, &e);
		if (outcome == IO_END && s->state == STREAM_FLUSHING)
			s->paused = true;
		else if (outcome == IO_END || outcome == IO_FAILED)
			fail(s, &e);
		s->awaited = outcome == IO_WANT_WRITE ? UV_WRITABLE : UV_READABLE;
		if (outcome != IO_DONE)
			return;

		if (s->state == STREAM_OPEN)
			heard(s);
		deliver(s, (struct bytes){ record, got });
		/* One record a turn, so that a busy peer cannot keep the loop from the others. */
		if (!channel_has_input(&s->channel))
			return;
	}
}

static void shake_hands(struct stream *s)
{
	struct err e;
	enum io outcome = channel_handshake(&s->channel, &e);
	s->awaited = outcome == IO_WANT_WRITE ? UV_WRITABLE : UV_READABLE;
	if (outcome == IO_DONE)
		s->state = STREAM_OPEN;
	else if (outcome == IO_END || outcome == IO_FAILED)
		fail(s, &e);
}

static void advance(struct stream *s)
{
	s->pending = false;
	if (s->state == STREAM_SHAKING_HANDS)
		shake_hands(s);
	if (s->state == STREAM_SHAKING_HANDS)
		return;
	if (is_reading(s))
		receive(s);
	if (s->state != STREAM_CLOSED)
		flush(s);
}

static void on_poll(uv_poll_t *handle, int status, int events UNUSED)
{
	struct stream *s = handle->data;
	if (status < 0)
		s->polled = 0; /* libuv has stopped; the next read or write tells why */
	advance(s);
	watch(s);
}

static void check_time(struct stream *s)
{
	int64_t now = now_of(s);
	bool quiet = now >= next_silence_check(s);
	if (quiet)
		s->quiet_steps++;
	/* A peer that is not listened to cannot be blamed. A ping still shows if it has gone. */
	if (s->paused && !stream_queued(s))
		heard(s);

	if (s->quiet_steps >= QUIET_STEPS || (s->expires_at && now >= s->expires_at)) {
		struct err e;
		err_set(&e, ERR_UNREACHABLE, "no answer in time");
		fail(s, &e);
	} else if (quiet && s->events && s->events->quiet) {
		s->events->quiet(s->context);
	}
}

static void on_timer(uv_timer_t *handle)
{
	struct stream *s = handle->data;
	if (s->pending)
		advance(s);
	if (s->state != STREAM_CLOSED)
		check_time(s);
	watch(s);
}

struct stream *stream_open(uv_loop_t *loop, struct channel channel,
			   const struct stream_events *events, void *context)
{
	struct stream *s = xalloc(sizeof *s);
	if (uv_poll_init(loop, &s->poll, channel.fd) < 0)
		abort(); /* only for a descriptor that is no socket, or is watched already */
	uv_timer_init(loop, &s->timer);
	s->poll.data = s->timer.data = s;
	s->open_handles = 2;
	s->channel = channel;
	s->awaited = UV_WRITABLE;
	stream_hand_over(s, events, context);
	watch(s);
	return s;
}

void stream_hand_over(struct stream *s, const struct stream_events *events, void *context)
{
	s->events = events;
	s->context = context;
}

void stream_write(struct stream *s, struct buf *bytes)
{
	if (stream_queued(s)) {
		buf_append(&s->output, bytes->data, bytes->len);
		buf_free(bytes);
		return;
	}
	s->output = *bytes;
	*bytes = (struct buf){ 0 };
	/* A failure leaves the output queued, so the loop meets it again and reports it. */
	struct err e;
	if (s->state == STREAM_OPEN)
		send_output(s, &e);
	watch(s);
}

void stream_pause(struct stream *s, bool paused)
{
	if (s->paused && !paused) {
		s->pending |= s->unread.len > 0 || channel_has_input(&s->channel);
		heard(s);
	}
	s->paused = paused;
	watch(s);
}

void stream_limit_silence(struct stream *s, int64_t limit)
{
	s->silence_limit = limit;
	heard(s);
	watch(s);
}

void stream_limit_life(struct stream *s, int64_t limit)
{
	s->expires_at = limit ? now_of(s) + limit : 0;
	watch(s);
}

void stream_finish(struct stream *s)
{
	if (s->state != STREAM_OPEN) {
		stream_abort(s);
		return;
	}
	s->state = STREAM_FLUSHING;
	s->events = NULL;
	stream_pause(s, false);
	end_output_if_flushed(s);
	stream_limit_silence(s, LINGER);
}

static void abort_if_finished(uv_handle_t *handle, void *argument UNUSED)
{
	/* A finished stream's timer always runs, and so tells it from the loop's other handles. */
	if (handle->type == UV_TIMER && ((uv_timer_t *)handle)->timer_cb == on_timer &&
	    is_finished(handle->data))
		stream_abort(handle->data);
}

void stream_abort_finished(uv_loop_t *loop)
{
	uv_walk(loop, abort_if_finished, NULL);
}

/* One that only waits for its peer to hang up goes before any other. */
static int64_t worth(const struct stream *s)
{
	if (s->state == STREAM_LINGERING)
		return 0;
	return s->state != STREAM_CLOSED && s->expires_at ? s->expires_at : INT64_MAX;
}

static void find_least_worth(uv_handle_t *handle, void *argument)
{
	struct stream **least = argument;

	if (handle->type == UV_TIMER && ((uv_timer_t *)handle)->timer_cb == on_timer &&
	    worth(handle->data) < (*least ? worth(*least) : INT64_MAX))
		*least = handle->data;
}

bool stream_make_room(uv_loop_t *loop)
{
	struct stream *least = NULL;
	struct err e;

	uv_walk(loop, find_least_worth, &least);
	if (!least)
		return false;
	err_set(&e, ERR_UNREACHABLE, "there are too many connections");
	fail(least, &e);
	return true;
}
