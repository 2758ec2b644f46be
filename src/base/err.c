#define ERR_DEFINITIONS
#include "base/err.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/str.h"

static const char *const wire_names[] = {
	[ERR_NOT_FOUND] = "not found",
	[ERR_MODEL_NOT_FOUND] = "model not found",
	[ERR_ALREADY_EXISTS] = "already exists",
	[ERR_NOT_VALID] = "not valid",
	[ERR_BAD_REQUEST] = "bad request",
	[ERR_UNAUTHORIZED] = "unauthorized access",
	[ERR_NO_CREDENTIALS] = "no credentials provided",
	[ERR_DISCHARGE_REQUIRED] = "macaroon discharge required",
	[ERR_FORBIDDEN] = "forbidden",
	[ERR_NOT_SUPPORTED] = "not supported",
	[ERR_NOT_IMPLEMENTED] = "not implemented",
	[ERR_INCOMPATIBLE_BASE] = "incompatible base",
	[ERR_HAS_UNITS] = "machine has assigned units",
	[ERR_HAS_CONTAINERS] = "machine is hosting containers",
	[ERR_STORAGE_ATTACHED] = "storage is attached",
	[ERR_HAS_STORAGE] = "controller/model has persistent storage",
	[ERR_LIMIT] = "quota limit exceeded",
	[ERR_TRY_AGAIN] = "try again",
	[ERR_STOPPED] = "stopped",
	[ERR_BLOCKED] = "operation is blocked",
	[ERR_TIMEOUT] = "deadline exceeded",
};

#define ELISION " [...] "

/*
 * Writes "formatted: cause". A long message loses its middle, since the first cause comes last. It
 * is cut between characters, so it stays valid JSON.
 */
PRINTF(3, 0) static void compose(struct err *e, const char *cause, const char *fmt, va_list args)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *text = arena_vprintf(&a, fmt, args);

	if (cause)
		text = arena_printf(&a, "%s: %s", text, cause);

	size_t length = strlen(text), half = (sizeof e->msg - sizeof ELISION) / 2;
	if (length >= sizeof e->msg)
		text = arena_printf(&a, "%.*s" ELISION "%s", (int)half, text, text + length - half);
	memcpy(e->msg, text, strlen(text) + 1);
	utf8_repair(e->msg, strlen(e->msg));
}

bool err_set(struct err *e, enum err_code code, const char *fmt, ...)
{
	va_list args;
	va_start(args, fmt);
	compose(e, NULL, fmt, args);
	va_end(args);
	e->code = code;
	return false;
}

bool err_wrap(struct err *e, const char *fmt, ...)
{
	va_list args;
	va_start(args, fmt);
	compose(e, e->msg, fmt, args);
	va_end(args);
	return false;
}

bool err_errno(struct err *e, const char *fmt, ...)
{
	int number = errno;
	char text[128];
	va_list args;
	va_start(args, fmt);
	compose(e, strerror_r(number, text, sizeof text), fmt, args);
	va_end(args);
	e->code = number == ENOENT ? ERR_NOT_FOUND : ERR_INTERNAL;
	errno = number;
	return false;
}

const char *err_code_name(enum err_code code)
{
	return code < COUNT_OF(wire_names) && wire_names[code] ? wire_names[code] : "";
}

enum err_code err_code_parse(const char *name)
{
	int code = str_index(wire_names, COUNT_OF(wire_names), name);
	return code < 0 ? ERR_INTERNAL : (enum err_code)code;
}
