/* A controller's certificate authority and what it signs. Keys are P-256, and all text is PEM. */
#pragma once

#include "base/err.h"
#include "base/str.h"

/* The name that clients verify, whichever address they dial. */
#define API_SERVER_NAME "juju-apiserver"

/* A client that asks for this name must show a member's certificate. */
#define MEMBER_SERVER_NAME "geas-member"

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

/* Its SHA-256, as 0A:1B:...; NULL if the text holds no certificate. */
char *cert_fingerprint(struct arena *a, const char *pem);

/* What the members of a cluster show each other. No other certificate is valid for a client. */
MUST_USE bool cert_make_member(struct arena *a, const struct key_pair *authority, int64_t now,
			       struct key_pair *made, struct err *e);
