/* Errors. Callers branch on the code; people read the message. */
#pragma once

#include "base/attrs.h"

enum err_code {
	ERR_NONE,
	ERR_INTERNAL,
	ERR_NOT_FOUND,
	ERR_MODEL_NOT_FOUND,
	ERR_ALREADY_EXISTS,
	ERR_NOT_VALID,
	ERR_REFUSED, /* the caller's fault, where Juju gives no code */
	ERR_BAD_REQUEST,
	ERR_UNAUTHORIZED,
	ERR_NO_CREDENTIALS,     /* a login that names nobody */
	ERR_DISCHARGE_REQUIRED, /* another controller's macaroon will not do */
	ERR_FORBIDDEN,          /* the offering model does not admit a subnet */
	ERR_NOT_SUPPORTED,
	ERR_NOT_IMPLEMENTED,
	ERR_INCOMPATIBLE_BASE,
	ERR_HAS_UNITS,
	ERR_HAS_CONTAINERS,
	ERR_HAS_STORAGE, /* a removal must say what becomes of it */
	ERR_STORAGE_ATTACHED,
	ERR_LIMIT,       /* a documented limit was passed */
	ERR_TRY_AGAIN,   /* nothing changed, and the same request may succeed later */
	ERR_TIMEOUT,     /* a wait ran out */
	ERR_UNREACHABLE, /* no connection, or it broke: the outcome is unknown */
	ERR_NOT_OWNED,   /* the cloud's mark does not match our record */
	ERR_STOPPED,     /* the watcher has ended */
	ERR_BLOCKED,     /* by disable-command */
	ERR_USAGE,       /* bad flags or arguments: exit status 2 */
	ERR_WAIT,        /* the request must wait for the model to change; the message says why */
};

struct err {
	enum err_code code;
	char msg[1024];
};

/* These return false, so that a failure is one statement. Arguments may point into e->msg. */
PRINTF(3, 4) bool err_set(struct err *e, enum err_code code, const char *fmt, ...);
/* Prepends "context: " and keeps the code. */
PRINTF(2, 3) bool err_wrap(struct err *e, const char *fmt, ...);
/* "context: strerror(errno)". ENOENT gives ERR_NOT_FOUND. */
PRINTF(2, 3) bool err_errno(struct err *e, const char *fmt, ...);
/* As err_set, for a function that gives a pointer. */
#define err_null(...) (err_set(__VA_ARGS__), NULL)

/* Juju's name for the code on the wire; "" where it has none. */
const char *err_code_name(enum err_code code);
/* ERR_INTERNAL for NULL or an unknown name. */
enum err_code err_code_parse(const char *name);

/* The analyser sees one file at a time, so it must be told that these return false. */
#if defined(__clang_analyzer__) && !defined(ERR_DEFINITIONS)
#define err_set(...) (err_set(__VA_ARGS__), false)
#define err_wrap(...) (err_wrap(__VA_ARGS__), false)
#define err_errno(...) (err_errno(__VA_ARGS__), false)
#endif
