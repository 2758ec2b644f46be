/* The public simplestreams servers of OS images, and what they call a base. */
#pragma once

#include "base/arena.h"

/* `stream` is the setting image-stream. NULL for a base that none serves. */
const char *image_server_default(const char *base, const char *stream);
/* 24.04 for ubuntu@24.04, and debian/12 for debian@12. */
const char *image_server_alias(struct arena *a, const char *base);
