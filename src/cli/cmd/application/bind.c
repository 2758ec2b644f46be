/* bind. */
#include "cli/cmd/application/bindings.h"
#include "cli/command_list.h"
#include "cli/entity_args.h"
#include "cli/render/output.h"

struct bind_options {
	bool force;
};

static bool bind_endpoints(struct invocation *in, struct err *e)
{
	const struct bind_options *o = in->options;
	struct arena *a = in->arena;
	const char *application = in->args.items[0];
	json_t *parsed = json_keep(a, json_object());

	if (!entity_check(TAG_APPLICATION, application, e) ||
	    !bindings_put(a, strings_join(a, args_from(in, 1), " "), parsed, e))
		return false;

	const json_t *asked = json_object_get(parsed, "endpoint-bindings");
	if (!asked)
		return err_set(e, ERR_REFUSED, "no bindings specified");

	struct session *s = session_open_model(in, e);
	if (!s || !bindings_check_spaces(s, asked, e))
		return false;

	const json_t *current = session_call(s, "Application.Get",
					     json_pack("{s:s}", "application", application), e);
	const json_t *before = json_object_get(current, "endpoint-bindings");
	struct rebinding merged;
	if (!current ||
	    !bindings_merge(a, json_sorted_keys(a, before), before, asked, &merged, e) ||
	    !session_call_one(s, "Application.MergeBindings",
			      json_pack("{s:[{s:s, s:O, s:b}]}", "args", "application-tag",
					tag_format(a, TAG_APPLICATION, application), "bindings",
					merged.bindings, "force", o->force),
			      e))
		return false;
	STRINGS_EACH (line, merged.lines)
		output_info(in, "%s", line);
	return true;
}

static const struct flag bind_flags[] = {
	{ "force", 0, "Even if a machine has no address in the space",
	  AT(struct bind_options, force) },
	{ 0 },
};

const struct command cmd_bind = {
	.name = "bind",
	.usage = "<application> [<default-space>] [<endpoint>=<space> ...]",
	.summary = "Change the spaces that an application's endpoints use.",
	.help = "Each of its machines must have an address in the new space. A new default takes\n"
		"along the endpoints that were in the old one. The units run config-changed, and\n"
		"`geas rollback` undoes the change.\n"
		"\n"
		"Examples:\n"
		"    geas bind db internal\n"
		"    geas bind db internal admin=public\n",
	.min_args = 1,
	.max_args = ANY_NUMBER,
	.missing = "no application specified",
	.shared = WITH_MODEL | WITH_PREVIEW,
	OPTIONS(struct bind_options, bind_flags),
	.run = bind_endpoints,
};
