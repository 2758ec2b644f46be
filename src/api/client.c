/* The Client facade. */

#include "api/facades.h"
#include "api/full_status.h"
#include "api/status_history.h"

struct status_params {
	struct strings patterns;
	bool storage;
};

static const struct field status_fields[] = {
	{ "patterns", AT(struct status_params, patterns) },
	{ "include-storage", AT(struct status_params, storage) },
	{ 0 },
};

static bool full_status(struct call *c, struct err *e)
{
	const struct status_params *p = c->params;

	return full_status_describe(c, p->patterns, p->storage, e);
}

const struct method client_methods[] = {
	{ "Client", "FullStatus", ACCESS_READ, full_status,
	  PARAMS(struct status_params, status_fields) },
	{ "Client", "StatusHistory", ACCESS_READ, status_history_describe,
	  PARAMS(struct history_params, history_fields), .items = "requests" },
	{ 0 },
};
