/* remove-space. */
#include "cli/client/session.h"
#include "cli/cmd/space/args.h"
#include "cli/command_list.h"
#include "cli/prompt.h"
#include "cli/render/output.h"
#include "cli/render/reshape.h"

struct remove_options {
	bool force;
};

static const struct {
	const char *key, *role;
} uses[] = {
	{ "constraints", "is used as a constraint on" },
	{ "bindings", "is used as a binding on" },
	{ "exposures", "has access to" },
};

/* A line for each kind of thing that uses the space; "" if nothing does. */
static const char *users_in(struct session *s, const char *space, const json_t *result)
{
	struct arena *a = s->arena;
	struct strings lines = { 0 };

	for (size_t i = 0; i < COUNT_OF(uses); i++) {
		const json_t *entities = json_object_get(result, uses[i].key);
		struct strings names = { 0 };

		JSON_EACH (entity, entities)
			if (str_after(json_get_text(entity, "tag"), "application-"))
				strings_add(a, &names, reshape_untag(entity, "tag"));
		if (names.count)
			strings_add(a, &lines,
				    arena_printf(a, "- \"%s\" %s: %s", space, uses[i].role,
						 strings_join(a, names, ", ")));
		if (names.count < json_array_size(entities))
			strings_add(a, &lines,
				    arena_printf(a, "- \"%s\" is used as a model constraint: %s",
						 space, s->target.model));
	}
	if (json_get_bool(result, "default-space"))
		strings_add(a, &lines,
			    arena_printf(a, "- \"%s\" is the model's default-space", space));
	return strings_join(a, lines, "\n");
}

/* Gives what keeps it from going, or NULL. */
static const char *send_removal(struct session *s, const char *space, bool force, bool dry_run,
				struct err *e)
{
	json_t *item = json_pack("{s:{s:s}, s:b}", "space", "tag", space_tag(s->arena, space),
				 "force", force);

	if (dry_run)
		json_put_bool(item, "dry-run", true);

	const json_t *result = session_call_one(s, "Spaces.RemoveSpace",
						json_pack("{s:[o]}", "space-param", item), e);
	return result ? users_in(s, space, result) : NULL;
}

static bool confirm(struct session *s, const char *space, struct err *e)
{
	const char *users = send_removal(s, space, false, true, e);

	if (!users)
		return false;
	if (*users)
		output_warning(s->in, "This command will remove the space, which is in use:\n%s",
			       users);
	else
		output_warning(s->in, "This command will remove the space, which nothing uses.");
	return prompt_confirm(s->in, e) || err_wrap(e, "space removal");
}

static bool remove_space(struct invocation *in, struct err *e)
{
	const struct remove_options *o = in->options;
	const char *space = in->args.items[0];
	struct session *s = space_arg_check(space, e) ? session_open_model(in, e) : NULL;
	bool asks = o->force && !in->no_prompt && !in->dry_run;

	if (!s)
		return false;

	const char *users =
		!asks || confirm(s, space, e) ? send_removal(s, space, o->force, false, e) : NULL;
	if (!users)
		return space_failed(e, "remove", space);
	if (*users)
		return err_set(e, ERR_REFUSED,
			       "Cannot remove space \"%s\"\n\n%s\n\nUse --force to remove space\n",
			       space, users);
	output_info(in, "removed space \"%s\"", space);
	return true;
}

static const struct flag remove_flags[] = {
	{ "force", 0, "Even if it is in use", AT(struct remove_options, force) },
	{ 0 },
};

const struct command cmd_remove_space = {
	.name = "remove-space",
	.usage = "<name>",
	.summary = "Remove a network space.",
	.help = "Its subnets go to alpha. A space that a binding, a constraint, expose or\n"
		"default-space names needs --force, which takes it out of each: an endpoint that\n"
		"was bound to it is then bound as its application's default is.\n",
	.min_args = 1,
	.max_args = 1,
	.missing = "invalid arguments specified: space name is required",
	.shared = WITH_MODEL | WITH_PROMPT | WITH_PREVIEW,
	OPTIONS(struct remove_options, remove_flags),
	.run = remove_space,
};
