/*
 * What a hook tool and its agent say to each other over the agent's socket. A frame is one byte of
 * kind, four of length (big-endian), and the payload.
 *
 * The tool sends CALL, and obeys frames until EXIT. It opens files on the agent's behalf, so that
 * paths mean what they mean to the hook, and a slow pipe never holds up the agent.
 */
#pragma once

#include "base/buf.h"
#include "base/err.h"
#include "base/str.h"

enum wire_kind {
	/* From the tool. */
	WIRE_CALL = 'c',  /* the context's id, the tool's name and its arguments, as words */
	WIRE_INPUT = 'i', /* the content that READ asked for */
	/* From the agent. */
	WIRE_READ = 'r',     /* a path, or "-" for stdin, as a word */
	WIRE_REDIRECT = 'f', /* the path that STDOUT goes to from now on, as a word */
	WIRE_STDOUT = 'o',
	WIRE_STDERR = 'e',
	WIRE_EXIT = 'x', /* one byte: the exit status */
};

#define WIRE_HEADER_SIZE 5
#define WIRE_MAX_PAYLOAD (64 * MIB)
/* What all the files that one call reads may add up to. */
#define WIRE_MAX_INPUT (32 * MIB)

struct wire_frame {
	enum wire_kind kind;
	const char *payload; /* points into the bytes that were decoded */
	size_t length;
};

enum wire_status {
	WIRE_COMPLETE, /* the frame takes WIRE_HEADER_SIZE + frame->length bytes */
	WIRE_PARTIAL,
	WIRE_OVERSIZED,
};

/* Looks at the first frame. The kind is the caller's to check. */
enum wire_status wire_decode(const char *bytes, size_t length, struct wire_frame *frame);
/* Words end with a NUL each. They point into the frame. False if the last has none. */
MUST_USE bool wire_decode_words(struct arena *a, struct wire_frame frame, struct strings *words);

void wire_put(struct buf *out, enum wire_kind kind, const void *payload, size_t length);
void wire_put_words(struct buf *out, enum wire_kind kind, struct strings words);
void wire_put_word(struct buf *out, enum wire_kind kind, const char *word);
