/*
 * A process's stdout or stderr, read for as long as anything can write to it.
 *
 * Each is a named pipe that the process holds open for reading as well as writing. A daemon that
 * inherits it therefore never gets SIGPIPE, and the next agent finds the pipe and reads on.
 */
#pragma once

#include <sys/queue.h>
#include <uv.h>

#include "agent/host/logs.h"
#include "base/buf.h"

/* Both streams of a command fit one frame, even if every byte needs a JSON escape. */
#define CAPTURE_LIMIT (5 * MIB)
#define TAIL_LIMIT (2 * KIB)

struct stream;

struct streams {
	uv_loop_t *loop;
	struct logs *logs;
	LIST_HEAD(, stream) all;
};

struct capture {
	struct buf bytes;
	size_t dropped; /* beyond CAPTURE_LIMIT */
};

struct stream_request {
	const char *unit;   /* NULL for the machine */
	const char *source; /* the hook's name, for the log */
	bool is_stderr;
	/* Until the stream is released, at most one of these is filled. */
	struct capture *capture; /* takes the bytes in place of the log */
	struct buf *tail;        /* the last lines that were logged */
};

/* Sets *writer to the process's end, which the caller closes. NULL on failure. */
struct stream *stream_open(struct streams *streams, const struct stream_request *request,
			   int *writer, struct err *e);
/* The process has ended: takes in what it wrote. Whatever comes later is logged. Takes NULL. */
void stream_release(struct stream *stream);

/* Takes up the pipes that an earlier agent left. */
MUST_USE bool streams_adopt(struct streams *streams, struct err *e);
/* Leaves the pipes for the next agent. Every stream must have been released. */
void streams_stop(struct streams *streams);
