/* Just enough of pip's requirements to know what a build needs. Their meaning is pip's. */
#pragma once

#include "base/err.h"
#include "base/str.h"

/* Adds the file's lines, without comments and blank lines. */
MUST_USE bool requirements_read(struct arena *a, const char *path, struct strings *lines,
				struct err *e);
/* Adds the PYDEPS of the project's charm libraries, but for packages that `lines` name. */
MUST_USE bool requirements_of_libraries(struct arena *a, const char *directory,
					struct strings lines, struct strings *found, struct err *e);
