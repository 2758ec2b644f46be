#include "api/rpc/facades.h"

#define LISTED(table) table,

const struct method *const method_tables[] = { METHOD_TABLES(LISTED) NULL };

bool facade_is_served(const struct facade *facade, const struct caller *caller)
{
	if (caller->via_http)
		return facade->places & OVER_HTTP;
	if (caller->anonymous)
		return facade->places &
		       (caller->model_uuid ? ANONYMOUS_ON_MODEL : ANONYMOUS_ON_CONTROLLER);
	return facade->places & (caller->model_uuid ? ON_MODEL : ON_CONTROLLER);
}
