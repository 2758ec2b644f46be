/*
 * A process's stdout or stderr, read for as long as anything can write to it.
 *
 * Each is a named pipe that the process holds open for reading as well as writing. A daemon that
 * inherits it therefore never gets SIGPIPE, and the next agent finds the pipe and reads on.
 */
#pragma once

#include <sys/queue.h>
#include <uv.h>

#include "agent/host/hook_cause.h"
#include "agent/host/logs.h"
#include "base/buf.h"

/* Both streams of a command fit one frame, even if every byte needs a JSON escape. */
#define CAPTURE_LIMIT (5 * MIB)

struct output;

struct outputs {
	uv_loop_t *loop;
	struct logs *logs;
	LIST_HEAD(, output) all;
};

struct capture {
	struct buf bytes;
	size_t dropped; /* beyond CAPTURE_LIMIT */
};

struct output_request {
	const char *unit;   /* NULL for the machine */
	const char *source; /* the hook's name, for the log */
	bool is_stderr;
	/* Until the output is released, at most one of these is filled. */
	struct capture *capture;  /* takes the bytes in place of the log */
	struct hook_output *hook; /* takes each line that is logged */
};

/* Sets *writer to the process's end, which the caller closes. NULL on failure. */
struct output *output_open(struct outputs *outputs, const struct output_request *request,
			   int *writer, struct err *e);
/* Takes in what has been written so far. */
void output_catch_up(struct output *output);
/* The process has ended: takes in what it wrote. Whatever comes later is logged. Takes NULL. */
void output_release(struct output *output);

/* Takes up the pipes that an earlier agent left. */
MUST_USE bool outputs_adopt(struct outputs *outputs, struct err *e);
/* Leaves the pipes for the next agent. Every output must have been released. */
void outputs_stop(struct outputs *outputs);
