/* A controller's certificate authority and what it signs. Keys are P-256, and all text is PEM. */
#pragma once

#include "base/err.h"
#include "base/str.h"

/* The name that clients verify, whichever address they dial. */
#define API_SERVER_NAME "juju-apiserver"

struct key_pair {
	const char *cert;
	const char *key;
};

MUST_USE bool cert_make_authority(struct arena *a, const char *common_name, int64_t now,
				  struct key_pair *made, struct err *e);

/* Valid for the names that Juju's clients expect, and for `hosts`: names or IP addresses. */
MUST_USE bool cert_make_server(struct arena *a, const struct key_pair *authority,
			       struct strings hosts, int64_t now, struct key_pair *made,
			       struct err *e);
