/*
 * The macaroons by which another controller uses an offer. One says only whose access to use. That
 * access is checked on each call, so the macaroon needs no expiry, and is never discharged.
 */
#pragma once

#include "api/rpc/call.h"

struct macaroon_scope {
	const char *offer_uuid;
	const char *relation_token; /* NULL: the offer itself */
};

/* It belongs to the arena. The same arguments give the same one. */
json_t *offer_macaroon_new(struct call *c, struct macaroon_scope scope, const struct row *user);
/* The user it was made for, whose access the caller must still check. NULL for anything else. */
const struct row *offer_macaroon_user(struct call *c, struct macaroon_scope scope,
				      const json_t *macaroon);
