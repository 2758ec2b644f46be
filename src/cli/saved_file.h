/* A file that the user named, of which nothing appears until it is whole. */
#pragma once

#include <sys/types.h>

#include "base/err.h"
#include "base/str.h"

struct saved_file {
	const char *path; /* NULL for standard output */
	char *partial;
	int fd; /* the content goes here */
	bool replaces;
};

/*
 * Only a regular file is replaced. A link, a pipe or a device, such as /dev/stdout, is written
 * through, and stays what it is.
 */
MUST_USE bool saved_file_begin(struct arena *a, struct saved_file *file, const char *path,
			       struct err *e);
/* A new file gets `mode`, less the umask. */
MUST_USE bool saved_file_finish(struct saved_file *file, mode_t mode, struct err *e);
/* For SCOPED. Removes what was not finished. */
void saved_file_close(struct saved_file *file);
