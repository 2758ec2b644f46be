#include "agent/tools/table.h"

/* With no newline, which charmhelpers would take as part of the path. */
static void print_path(struct tool_call *call, const json_t *response)
{
	tool_print_exactly(call, json_get_or(response, "path", ""));
}

static bool resource_get(struct tool_call *call, struct err *e)
{
	const char *name = tool_arg(call, 0);

	if (!json_object_get(call->facts->resources, name))
		return err_set(e, ERR_NOT_FOUND,
			       "could not download resource: resource#%s/%s not found; if the charm"
			       " declares it, supply it with attach-resource",
			       call->facts->application, name);
	tool_fetch_resource(call, name, print_path);
	return true;
}

const struct tool tool_resource_get = {
	.name = "resource-get",
	.usage = "<name>",
	.summary = "Fetch one of the application's resources, and print its path.",
	.if_no_args = "missing required resource name",
	.max_args = 1,
	.run = resource_get,
};
