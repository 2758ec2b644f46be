/* Detached signatures, in base64. Keys are PEM: Ed25519, or ECDSA or RSA over SHA-256. */
#pragma once

#include "base/arena.h"
#include "base/err.h"

/* NULL on failure. */
char *signature_make(struct arena *a, const char *private_key, const void *bytes, size_t length,
		     struct err *e);
MUST_USE bool signature_check(const char *public_key, const char *signature, const void *bytes,
			      size_t length, struct err *e);
