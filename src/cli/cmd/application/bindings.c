#include "cli/cmd/application/bindings.h"

#include "cli/render/output.h"
#include "spec/charm/charm.h"

#define BAD_FORM "--bind must be in the form '[<default-space>] [<endpoint-name>=<space> ...]'; "

bool bindings_put(struct arena *a, const char *text, json_t *params, struct err *e)
{
	STRINGS_EACH (word, strings_split(a, text, " \t\n")) {
		const char *endpoint = "", *space = word;

		if (str_cut(a, space, '=', &endpoint, &space) && str_empty(endpoint))
			return err_set(e, ERR_NOT_VALID,
				       BAD_FORM
				       "found \"=\" without endpoint name. Use a lone space"
				       " name to set the default.");
		if (strchr(space, '='))
			return err_set(e, ERR_NOT_VALID,
				       BAD_FORM "found multiple \"=\" in binding. Did you forget to"
						" space-separate the binding list?");
		space = strings_join(a, strings_split(a, space, "\""), "");
		if (!str_eq(space, DEFAULT_SPACE))
			return err_set(e, ERR_NOT_FOUND, "space \"%s\" not found", space);
		json_put_text(json_child_object(params, "endpoint-bindings"), endpoint, space);
	}
	return true;
}

void bindings_report(struct invocation *in, const json_t *charm, const json_t *before,
		     const json_t *asked)
{
	struct strings kept = { 0 };

	STRINGS_EACH (name, charm_bindable_endpoints(in->arena, charm)) {
		if (json_object_get(before, name))
			strings_add(in->arena, &kept, name);
		else
			output_info(in, "adding endpoint \"%s\" to %sspace \"" DEFAULT_SPACE "\"",
				    name, json_object_get(asked, name) ? "" : "default ");
	}
	if (kept.count)
		output_info(in, "no change to endpoint%s in space \"" DEFAULT_SPACE "\": %s",
			    kept.count > 1 ? "s" : "", strings_join(in->arena, kept, ", "));
}
