/* Files built into the binary by tools/embed. A table ends with a zero row, and is sorted. */
#pragma once

#include <stddef.h>

struct embedded_file {
	const char *name;  /* without its directory */
	const char *bytes; /* NUL-terminated */
	size_t length;
};
