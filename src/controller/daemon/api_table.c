#include "controller/daemon/api_table.h"

#include <stdio.h>

#include "api/rpc/facades.h"
#include "controller/cluster/cluster.h"
#include "controller/daemon/routes.h"

static const char *const access_names[] = {
	[ACCESS_NOBODY] = "nobody",
	[ACCESS_ANYONE] = "anyone",
	[ACCESS_LOGGED_IN] = "logged in",
	[ACCESS_USER] = "user",
	[ACCESS_READ] = "read",
	[ACCESS_WRITE] = "write",
	[ACCESS_ADMIN] = "admin",
	[ACCESS_SUPERUSER] = "superuser",
	[ACCESS_AGENT] = "agent",
	[ACCESS_CONSUMER] = "consumer",
	[ACCESS_READ_OR_CONSUMER] = "read or consumer",
};

static const char *const kind_names[] = {
	[SLOT_BOOL] = "boolean",  [SLOT_INT] = "integer",      [SLOT_TEXT] = "string",
	[SLOT_STRINGS] = "array", [SLOT_DURATION] = "integer", [SLOT_OBJECT] = "object",
	[SLOT_ARRAY] = "array",
};

static json_t *describe_method(const struct method *method)
{
	json_t *described = json_pack("{s:s, s:s*}", "access", access_names[method->access],
				      "items", method->items);
	json_t *params = json_child_object(described, "params");

	for (const struct field *field = method->fields; field && field->key; field++)
		json_put(params, field->key,
			 json_pack("{s:s, s:b}", "type",
				   field->unbuilt ? "unbuilt" : kind_names[field->kind], "required",
				   field->required));
	return described;
}

static json_t *describe_facade(const struct facade *facade)
{
	json_t *described = json_pack("{s:[i, i], s:b, s:b}", "versions", facade->oldest_version,
				      facade->newest_version, "on-controller",
				      facade->places & (ON_CONTROLLER | ANONYMOUS_ON_CONTROLLER),
				      "on-model", facade->places & (ON_MODEL | ANONYMOUS_ON_MODEL));
	json_t *methods = json_child_object(described, "methods");

	for (const struct method *const *table = method_tables; *table; table++)
		for (const struct method *method = *table; method->name; method++)
			if (str_eq(method->facade, facade->name))
				json_put(methods, method->name, describe_method(method));
	return described;
}

static void describe_routes(const struct route *routes, json_t *list)
{
	for (const struct route *route = routes; route->method; route++)
		json_push(list, json_pack("[s, s]", route->method, route->pattern));
}

int api_table_main(UNUSED int argc, UNUSED char **argv)
{
	SCOPED(arena_free) struct arena a = { 0 };
	json_t *table = json_keep(&a, json_object());

	for (const struct facade *facade = facades; facade->name; facade++)
		json_put(json_child_object(table, "facades"), facade->name,
			 describe_facade(facade));
	describe_routes(daemon_routes, json_child_array(table, "routes"));
	describe_routes(member_routes, json_child_array(table, "routes"));
	return puts(json_text(&a, table)) < 0 || fflush(stdout) != 0;
}
