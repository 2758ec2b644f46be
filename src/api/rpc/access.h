/* Who a caller is, and what it may do. */
#pragma once

#include "api/rpc/call.h"
#include "model/access/user.h"
#include "store/feed.h"

/* What a caller offers. A user's macaroons count only where there is no password. */
struct claim {
	const char *tag, *password;
	json_t *macaroons;
};

/* Checks the claim, and records who it is in c->caller. */
MUST_USE bool access_authenticate(struct call *c, struct claim claim, struct err *e);
/* Fails for a user who is disabled, or has no access to the controller. */
MUST_USE bool access_check_standing(const struct row *user, struct err *e);
/* Loads the call's model, user and machine, and checks them against the level. */
MUST_USE bool access_check(struct call *c, enum access needed, struct err *e);
/* Loads the unit that an agent's params name. One on another machine is not found. */
MUST_USE bool access_check_unit(struct call *c, struct err *e);
/* Some things need more access than the methods that can reach them, whichever one did. */
MUST_USE bool access_allows(struct call *c, struct changes changes, struct err *e);

/* A model that a call names by tag. */
const struct row *access_find_model(struct call *c, const char *tag, enum model_access needed,
				    struct err *e);
/* A user that a call names by tag: the caller, or anyone for a superuser. */
const struct row *access_find_user(struct call *c, const char *tag, struct err *e);
/* Some of Juju's methods deny a name that they do not find. Rewords such an error; gives false. */
bool access_deny_unknown(struct err *e);
