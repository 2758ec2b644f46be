/*
 * What a hook tool and its agent say to each other over the agent's socket. A frame is one byte of
 * kind, four of length (big-endian), and the payload.
 *
 * The tool sends CALL, and obeys frames until EXIT. It opens files on the agent's behalf, so that
 * paths mean what they mean to the hook, and a slow pipe never holds up the agent.
 */
#pragma once

#include "base/buf.h"
#include "base/str.h"

/* No hook tool, but it calls as one does: with an empty context, unless it has inherited one. */
#define EXEC_TOOL "juju-exec"

enum frame_kind {
	/* From the tool. */
	FRAME_CALL = 'c',  /* the context's id, the tool's name and its arguments, as words */
	FRAME_INPUT = 'i', /* the content that READ asked for */
	/* From the agent. */
	FRAME_READ = 'r',     /* a path, or "-" for stdin, as a word */
	FRAME_REDIRECT = 'f', /* the path that STDOUT goes to from now on, as a word */
	FRAME_STDOUT = 'o',
	FRAME_STDERR = 'e',
	FRAME_EXIT = 'x', /* one byte: the exit status */
};

#define FRAME_HEADER_SIZE 5
#define FRAME_MAX_PAYLOAD (64 * MIB)
/* What all the files that one call reads may add up to. */
#define FRAME_MAX_INPUT (32 * MIB)

struct tool_frame {
	enum frame_kind kind;
	const char *payload; /* points into the bytes that were decoded */
	size_t length;
};

enum frame_status {
	FRAME_COMPLETE, /* the frame takes FRAME_HEADER_SIZE + frame->length bytes */
	FRAME_PARTIAL,
	FRAME_OVERSIZED,
};

/* Looks at the first frame. The kind is the caller's to check. */
enum frame_status frame_decode(const char *bytes, size_t length, struct tool_frame *frame);
/* Words end with a NUL each. They point into the frame. False if the last has none. */
MUST_USE bool frame_decode_words(struct arena *a, struct tool_frame frame, struct strings *words);

void frame_put(struct buf *out, enum frame_kind kind, const void *payload, size_t length);
/* Output of any length, in as many frames as it needs. */
void frame_put_stream(struct buf *out, enum frame_kind kind, const char *bytes, size_t length);
void frame_put_words(struct buf *out, enum frame_kind kind, struct strings words);
