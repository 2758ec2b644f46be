/* Levels of access, to a model and to the controller. */
#pragma once

#include "base/enum.h"
#include "base/err.h"

#define ADMIN_USER "admin"
#define EVERYONE "everyone@external"

/* Each includes those before it. */
#define MODEL_ACCESS_VALUES(X)         \
	X(MODEL_ACCESS_READ, "read")   \
	X(MODEL_ACCESS_WRITE, "write") \
	X(MODEL_ACCESS_ADMIN, "admin")
ENUM_WITH_TEXTS(model_access, MODEL_ACCESS_NONE, MODEL_ACCESS_VALUES);

/* To the controller. Each includes those before it. */
#define CONTROLLER_ACCESS_VALUES(X)         \
	X(CONTROLLER_ACCESS_LOGIN, "login") \
	X(CONTROLLER_ACCESS_SUPERUSER, "superuser")
ENUM_WITH_TEXTS(controller_access, CONTROLLER_ACCESS_NONE, CONTROLLER_ACCESS_VALUES);

/* To an offer. Each includes those before it. */
#define OFFER_ACCESS_VALUES(X)             \
	X(OFFER_ACCESS_READ, "read")       \
	X(OFFER_ACCESS_CONSUME, "consume") \
	X(OFFER_ACCESS_ADMIN, "admin")
ENUM_WITH_TEXTS(offer_access, OFFER_ACCESS_NONE, OFFER_ACCESS_VALUES);

/* These refuse an unknown name. */
MUST_USE bool model_access_require(const char *name, enum model_access *access, struct err *e);
MUST_USE bool controller_access_require(const char *name, enum controller_access *access,
					struct err *e);
