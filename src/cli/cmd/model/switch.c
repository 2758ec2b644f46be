/* switch: the current controller and model. */

#include "base/suggest.h"
#include "cli/client/target.h"
#include "cli/command_list.h"
#include "cli/render/output.h"

static const char *describe(const struct client_files *files, const char *controller)
{
	const char *model = controller ? client_current_model(files, controller) : NULL;

	if (!controller)
		return NULL;
	return model ? arena_printf(files->arena, "%s:%s", controller, model)
		     : arena_printf(files->arena, "%s (controller)", controller);
}

static bool print_current(struct invocation *in, const struct client_files *files, struct err *e)
{
	const char *controller = target_controller_name(in, files, NULL, e);

	if (!controller)
		return false;

	const char *model =
		str_or(model_from_environment(), client_current_model(files, controller));

	output_printf(in, "%s%s%s\n", controller, model ? ":" : "", str_or(model, ""));
	return true;
}

/* A controller's name outranks a model's. */
static bool find_place(struct invocation *in, const struct client_files *files, const char *name,
		       struct target *place, struct err *e)
{
	struct arena *a = in->arena;

	if (str_eq(name, "-")) {
		client_previous(files, &place->controller, &place->model);
		if (!place->controller)
			return err_set(e, ERR_NOT_FOUND, "there is nowhere to switch back to");
		return !place->model ||
		       target_model(in, arena_printf(a, "%s:%s", place->controller, place->model),
				    place, e);
	}
	if (str_ends_with(name, ":")) {
		place->controller = arena_strndup(a, name, strlen(name) - 1);
		return true;
	}
	if (client_entry(files, FILE_CONTROLLERS, name)) {
		place->controller = name;
		return true;
	}
	if (target_model(in, name, place, e))
		return true;

	const char *hint = suggest_hint(a, name, client_controller_names(files));

	if (e->code == ERR_MODEL_NOT_FOUND || (*hint && !strchr(name, ':')))
		err_set(e, ERR_NOT_FOUND, "\"%s\" is not the name of a model or controller%s", name,
			str_or(hint, str_or(strstr(e->msg, "; did you mean"), "")));
	return false;
}

/* A NULL model keeps the controller's current one. */
static bool move_to(struct invocation *in, struct target place, struct err *e)
{
	SCOPED(client_edit_end) struct client_edit edit = { 0 };

	if (!client_edit_begin(in->arena, &edit, e) ||
	    !client_controller_find(&edit.files, place.controller, e))
		return false;

	const char *before = describe(&edit.files, client_current_controller(&edit.files));

	client_switch(&edit.files, place.controller, place.model);
	if (!client_edit_commit(&edit, e))
		return false;

	const char *after = describe(&edit.files, place.controller);

	if (str_eq(before, after))
		output_info(in, "%s (no change)", after);
	else
		output_info(in, "%s -> %s", str_or(before, ""), after);
	return true;
}

static bool switch_run(struct invocation *in, struct err *e)
{
	static const char *const overrides[] = { "JUJU_CONTROLLER", "JUJU_MODEL" };
	size_t given = in->args.count + (in->model != NULL) + (in->controller != NULL);
	struct target place = { in->controller };
	struct client_files files;

	if (given > 1)
		return err_set(e, ERR_USAGE, "name one place: as an argument, with -m or with -c");
	if (!client_files_read(in->arena, &files, e))
		return false;
	if (given == 0)
		return print_current(in, &files, e);
	for (size_t i = 0; i < COUNT_OF(overrides); i++) {
		const char *value = getenv(overrides[i]);

		if (!str_empty(value))
			return err_set(e, ERR_BAD_REQUEST,
				       "cannot switch when %s is overriding the %s (set to \"%s\")",
				       overrides[i], i == 0 ? "controller" : "model", value);
	}
	if (in->model && !target_model(in, in->model, &place, e))
		return false;
	if (in->args.count && !find_place(in, &files, in->args.items[0], &place, e))
		return false;
	return move_to(in, place, e);
}

const struct command cmd_switch = {
	.name = "switch",
	.usage = "[<controller> | <model> | <controller>:[<model>] | -]",
	.summary = "Choose the current controller and model, or print them.",
	.help = "A name that is both a controller's and a model's means the controller; write\n"
		":name for the model. A dash goes back to where you were.\n"
		"\n"
		"Examples:\n"
		"    geas switch staging\n"
		"    geas switch local:default\n",
	.max_args = 1,
	.shared = WITH_MODEL | WITH_CONTROLLER,
	.run = switch_run,
};
