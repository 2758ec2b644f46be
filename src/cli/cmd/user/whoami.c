/* whoami. */
#include "cli/client/target.h"
#include "cli/command_list.h"
#include "cli/render/output.h"

static bool whoami(struct invocation *in, struct err *e)
{
	struct target target;
	struct client_files files;

	if (!client_files_read(in->arena, &files, e))
		return false;

	const char *name = target_controller_name(in, &files, NULL, e);
	if (!name)
		return e->code == ERR_NOT_FOUND &&
		       err_set(e, e->code,
			       "There is no current controller.\nRun geas controllers to see available controllers.");
	if (!target_controller(in, name, &target, e))
		return e->code == ERR_UNAUTHORIZED &&
		       err_set(e, e->code,
			       "You are not logged in to controller \"%s\" and model \"%s\".\nRun geas login if you want to login.",
			       name, str_or(client_current_model(&files, name), ""));

	const char *model = str_or(model_from_environment(), client_current_model(&files, name));

	if (model)
		model = model_short_name(in->arena, model, target.user);
	if (!output_is_structured(in)) {
		output_printf(in, "Controller:  %s\nModel:       %s\nUser:        %s\n",
			      target.controller, str_or(model, "<no-current-model>"), target.user);
		return true;
	}

	json_t *value = json_keep(in->arena, json_object());
	json_put_text(value, "controller", target.controller);
	json_put_nonempty(value, "model", model);
	json_put_text(value, "user", target.user);
	output_value(in, value);
	return true;
}

const struct command cmd_whoami = {
	.name = "whoami",
	.summary = "Show the current controller, model and user.",
	.formats = "tabular json yaml",
	.run = whoami,
};
