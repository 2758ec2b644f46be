/* Base64, in the standard alphabet and with padding. */
#pragma once

#include "base/arena.h"

/* NUL-terminated, or NULL if the text is not base64. Spaces and newlines are skipped. */
char *base64_decode(struct arena *a, const char *text, size_t *length);
char *base64_encode(struct arena *a, const void *bytes, size_t length);

/* The alphabet for URLs, without padding. The decoder takes either alphabet, padded or not. */
char *base64url_decode(struct arena *a, const char *text, size_t *length);
char *base64url_encode(struct arena *a, const void *bytes, size_t length);
