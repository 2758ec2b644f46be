/* Who a caller is, and what it may do. */
#pragma once

#include "api/call.h"
#include "model/user.h"

/* Checks the password, and records who it is in c->caller. */
MUST_USE bool access_authenticate(struct call *c, const char *tag, const char *password,
				  struct err *e);
/* Loads the call's model, user and machine, and checks them against the level. */
MUST_USE bool access_check(struct call *c, enum access needed, struct err *e);

/* A model that a call names by tag. One that the user cannot read is not found. */
const struct row *access_find_model(struct call *c, const char *tag, enum model_access needed,
				    struct err *e);
/* A user that a call names by tag: the caller, or anyone for a superuser. */
const struct row *access_find_user(struct call *c, const char *tag, struct err *e);
