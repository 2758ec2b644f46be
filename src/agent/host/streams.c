#include "agent/host/streams.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "agent/host/layout.h"
#include "base/file.h"
#include "spec/names.h"

#define READ_SIZE (16 * KIB)

struct stream {
	uv_poll_t poll;
	LIST_ENTRY(stream) link;
	struct streams *streams;
	struct arena arena;
	struct stream_request request;
	const char *path; /* STREAMS_DIR/RANDOM.out.TAG, or .err. */
	int fd;
	bool held; /* by a running process */
	struct buf line;
};

static void keep_tail(struct buf *tail, const char *line)
{
	buf_printf(tail, "%s%s", tail->len ? "\n" : "", line);
	if (tail->len <= TAIL_LIMIT)
		return;
	size_t excess = tail->len - TAIL_LIMIT;
	const char *line_end = strchr(tail->data + excess, '\n');
	buf_drop_front(tail, line_end ? (size_t)(line_end + 1 - tail->data) : excess);
}

static void log_line(struct stream *s)
{
	if (s->line.len == 0)
		return;
	logs_write_charm(s->streams->logs, s->request.unit,
			 s->request.is_stderr ? LOG_WARNING : LOG_DEBUG, s->request.source,
			 s->line.data);
	if (s->request.tail)
		keep_tail(s->request.tail, s->line.data);
	buf_clear(&s->line);
}

static void take(struct stream *s, const char *bytes, size_t length)
{
	struct capture *capture = s->request.capture;
	if (capture) {
		size_t kept = (size_t)min_i64(length, CAPTURE_LIMIT - capture->bytes.len);
		buf_append(&capture->bytes, bytes, kept);
		capture->dropped += length - kept;
		return;
	}
	for (size_t i = 0; i < length; i++) {
		bool ends_line = bytes[i] == '\n' || bytes[i] == '\r';
		if (!ends_line)
			buf_putc(&s->line, bytes[i] ? bytes[i] : '?');
		if (ends_line || s->line.len == LOG_MESSAGE_LIMIT)
			log_line(s);
	}
}

/* Reads about `wanted` bytes, if they are there. False once no writer is left. */
static bool drain(struct stream *s, size_t wanted)
{
	for (size_t done = 0; done < wanted;) {
		char chunk[READ_SIZE];
		ssize_t got = read(s->fd, chunk, sizeof chunk);
		if (got <= 0)
			return got < 0 && (errno == EAGAIN || errno == EINTR);
		take(s, chunk, (size_t)got);
		done += (size_t)got;
	}
	return true;
}

static void on_closed(uv_handle_t *handle)
{
	struct stream *s = handle->data;
	fd_close(&s->fd);
	buf_free(&s->line);
	arena_free(&s->arena);
	free(s);
}

static void close_stream(struct stream *s)
{
	log_line(s);
	LIST_REMOVE(s, link);
	uv_close((uv_handle_t *)&s->poll, on_closed);
}

static void read_on(struct stream *s, size_t wanted)
{
	if (drain(s, wanted))
		return;
	uv_poll_stop(&s->poll);
	if (!s->held) {
		unlink(s->path);
		close_stream(s);
	}
}

static void on_readable(uv_poll_t *poll, UNUSED int status, UNUSED int events)
{
	read_on(poll->data, READ_SIZE);
}

static struct stream *attach(struct streams *streams, const struct stream_request *request,
			     const char *path, struct err *e)
{
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	struct stream *s = xalloc(sizeof *s);
	if (fd < 0 || uv_poll_init(streams->loop, &s->poll, fd) != 0) {
		err_errno(e, "cannot read %s", path);
		fd_close(&fd);
		free(s);
		return NULL;
	}
	s->streams = streams;
	s->fd = fd;
	s->path = arena_strdup(&s->arena, path);
	s->request = *request;
	s->request.unit = arena_strdup(&s->arena, request->unit);
	s->request.source = arena_strdup(&s->arena, request->source);
	s->poll.data = s;
	uv_poll_start(&s->poll, UV_READABLE, on_readable);
	LIST_INSERT_HEAD(&streams->all, s, link);
	return s;
}

struct stream *stream_open(struct streams *streams, const struct stream_request *request,
			   int *writer, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *path = arena_printf(
		&a, STREAMS_DIR "/%" PRIx64 ".%s.%s", random_below(random_system(), UINT64_MAX),
		request->is_stderr ? "err" : "out",
		request->unit ? tag_format(&a, TAG_UNIT, request->unit) : "machine");

	*writer = mkfifo(path, 0600) == 0 ? open(path, O_RDWR | O_CLOEXEC) : -1;
	if (*writer < 0)
		err_errno(e, "cannot make the pipe %s", path);
	struct stream *s = *writer < 0 ? NULL : attach(streams, request, path, e);
	if (!s) {
		unlink(path);
		return NULL;
	}
	s->held = true;
	return s;
}

void stream_release(struct stream *s)
{
	if (!s)
		return;
	/* Only what is there now: a daemon could keep the pipe full for ever. */
	int waiting = 0;
	ioctl(s->fd, FIONREAD, &waiting);
	drain(s, (size_t)waiting);
	log_line(s);

	s->request.capture = NULL;
	s->request.tail = NULL;
	s->held = false;
	read_on(s, READ_SIZE);
}

bool streams_adopt(struct streams *streams, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct strings names;
	if (!dir_list(&a, STREAMS_DIR, &names, e))
		return false;

	for (size_t i = 0; i < names.count; i++) {
		struct strings parts = strings_split(&a, names.items[i], ".");
		if (parts.count != 3)
			continue;
		struct stream_request request = {
			.source = "workload",
			.is_stderr = str_eq(parts.items[1], "err"),
		};
		if (!tag_parse(&a, parts.items[2], TAG_UNIT, &request.unit, e))
			request.unit = NULL;
		struct stream *s =
			attach(streams, &request, path_join(&a, STREAMS_DIR, names.items[i]), e);
		if (!s)
			return false;
		/* A pipe that has no writer when it is opened never becomes readable. */
		read_on(s, READ_SIZE);
	}
	return true;
}

void streams_stop(struct streams *streams)
{
	while (!LIST_EMPTY(&streams->all))
		close_stream(LIST_FIRST(&streams->all));
}
