/* Turns a file into a plain tar stream, beside whoever reads that stream. */
#pragma once

#include <pthread.h>

#include "base/err.h"

struct decompressor {
	int stream; /* to read from */

	int file, sink;
	size_t length; /* so far */
	pthread_t thread;
	pid_t program; /* or this does the work */
	int complaints;
	bool ok;
	struct err e;
};

/* Plain, gzip, xz, zstd, bzip2; or squashfs, which needs the host's programs. Ignore SIGPIPE. */
MUST_USE bool decompress_start(struct decompressor *d, int file, struct err *e);
/*
 * Gives the outcome of both sides. A damaged file explains the reader's failure, so its error
 * replaces the reader's.
 */
MUST_USE bool decompress_finish(struct decompressor *d, bool reader_ok, struct err *e);
