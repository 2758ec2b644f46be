#include "cli/client/target.h"
#include "cli/client/cookies.h"

#include "base/file.h"
#include "base/suggest.h"
#include "spec/names.h"

/* Fewer characters of a UUID could too easily be a mistyped name. */
#define SHORTEST_UUID_PREFIX 6

const char *model_short_name(struct arena *a, const char *model, const char *user)
{
	const char *owner;
	const char *name;

	return str_cut(a, model, '/', &owner, &name) && str_eq(owner, user) ? name : model;
}

const char *model_full_name(struct arena *a, const char *model, const char *user)
{
	return strchr(model, '/') ? model : arena_printf(a, "%s/%s", user, model);
}

/* Its controller is found, and checked, with the rest of the environment. */
const char *model_from_environment(void)
{
	const char *model = str_or(getenv("JUJU_MODEL"), "");
	const char *colon = strchr(model, ':');

	return colon ? colon + 1 : model;
}

static bool controller_from_environment(struct arena *a, const char **name, struct err *e)
{
	const char *variable = str_or(getenv("JUJU_CONTROLLER"), NULL);
	const char *prefix = NULL;
	const char *model;

	str_cut(a, str_or(getenv("JUJU_MODEL"), ""), ':', &prefix, &model);
	*name = str_or(prefix, variable);
	if (variable && !str_eq(*name, variable))
		return err_set(e, ERR_NOT_VALID,
			       "JUJU_MODEL names controller \"%s\", but JUJU_CONTROLLER is \"%s\"",
			       prefix, variable);
	return true;
}

const char *target_controller_name(struct invocation *in, const struct client_files *files,
				   const char *name, struct err *e)
{
	name = str_or(name, str_or(in->controller, NULL));
	if (!name && !controller_from_environment(in->arena, &name, e))
		return NULL;
	if (!name)
		name = client_current_controller(files);
	if (name)
		return client_controller_find(files, name, e) ? name : NULL;

	struct strings known = client_controller_names(files);

	if (known.count == 0)
		return err_null(e, ERR_NOT_FOUND, NO_CONTROLLERS);
	return err_null(e, ERR_NOT_FOUND,
			"no controller is selected; run \"geas switch\" with one of: %s",
			strings_join(in->arena, known, ", "));
}

static bool describe_controller(struct invocation *in, const struct client_files *files,
				const char *given, struct target *target, struct err *e)
{
	const char *name = target_controller_name(in, files, given, e);

	if (!name)
		return false;

	json_t *entry = client_entry(files, FILE_CONTROLLERS, name);
	json_t *account = client_entry(files, FILE_ACCOUNTS, name);
	const char *directory = client_local_directory(files, name);

	*target = (struct target){
		.controller = name,
		.endpoints = json_to_strings(in->arena, json_object_get(entry, "api-endpoints")),
		.ca_cert = json_get_text(entry, "ca-cert"),
		.user = json_get_text(account, "user"),
		.password = json_get_or(account, "password", ""),
		.local_directory = dir_exists(directory) ? directory : NULL,
	};
	if (str_empty(target->password))
		target->cookies = cookies_read(files, name);
	if (target->endpoints.count == 0)
		return err_set(e, ERR_NOT_VALID,
			       "%s/controllers.yaml has no api-endpoints for controller \"%s\"",
			       files->directory, name);
	if (str_empty(target->user))
		return err_set(e, ERR_UNAUTHORIZED,
			       "account details for controller %s not found; run \"geas login\"",
			       name);
	return true;
}

bool target_controller(struct invocation *in, const char *name, struct target *target,
		       struct err *e)
{
	struct client_files files;

	return client_files_read(in->arena, &files, e) &&
	       describe_controller(in, &files, name, target, e);
}

/* By name, or else by the start of just one UUID. */
static bool find_model(const struct client_files *files, const char *model, struct target *target)
{
	size_t matches = 0;

	target->model = model_full_name(files->arena, model, target->user);
	target->model_uuid = client_model_uuid(files, target->controller, target->model);
	if (target->model_uuid || strlen(model) < SHORTEST_UUID_PREFIX)
		return target->model_uuid != NULL;

	JSON_EACH_KEY (name, entry, client_models(files, target->controller)) {
		const char *uuid = json_get_or(entry, "uuid", "");

		if (str_after(uuid, model)) {
			target->model = name;
			target->model_uuid = uuid;
			matches++;
		}
	}
	return matches == 1;
}

static bool seek_model(struct invocation *in, const char *model, struct target *target,
		       struct err *e)
{
	struct arena *a = in->arena;
	struct client_files files;
	struct strings known = { 0 };

	target->model = target->model_uuid = NULL;

	struct session *controller = session_open(in, target, e);

	if (!controller || !target_refresh_models(controller, e) ||
	    !client_files_read(a, &files, e))
		return false;
	session_close(controller);
	if (find_model(&files, model, target))
		return true;

	JSON_EACH_KEY (name, entry, client_models(&files, target->controller))
		strings_add(a, &known, model_short_name(a, name, target->user));
	return err_set(e, ERR_MODEL_NOT_FOUND, "model %s:%s not found%s", target->controller,
		       model_full_name(a, model, target->user),
		       suggest_hint(a, model_short_name(a, model, target->user), known));
}

bool target_model(struct invocation *in, const char *name, struct target *target, struct err *e)
{
	const char *model = str_or(name, str_or(in->model, ""));
	const char *controller = NULL;
	struct client_files files;

	if (*model)
		str_cut(in->arena, model, ':', &controller, &model);
	else
		model = model_from_environment();
	if (!client_files_read(in->arena, &files, e) ||
	    !describe_controller(in, &files, controller, target, e))
		return false;
	if (str_empty(model))
		model = client_current_model(&files, target->controller);
	if (!model)
		return err_set(e, ERR_NOT_FOUND,
			       "no model is selected on controller \"%s\"; list them with "
			       "\"geas models\", and choose one with \"geas switch\" or -m",
			       target->controller);
	return find_model(&files, model, target) || seek_model(in, model, target, e);
}

bool target_model_refresh(struct invocation *in, struct target *target, struct err *e)
{
	return seek_model(in, target->model, target, e);
}

/* {OWNER/NAME: {name, uuid, type...}}, or NULL. */
static json_t *list_models(struct session *s, struct err *e)
{
	struct arena *a = s->in->arena;
	json_t *params = json_pack("{s:s}", "tag", tag_format(a, TAG_USER, s->target.user));
	json_t *response = session_call(s, "ModelManager.ListModels", params, e);
	json_t *models = json_keep(a, json_object());

	JSON_EACH (item, json_object_get(response, "user-models")) {
		json_t *model = json_object_get(item, "model");
		const char *owner;

		if (!tag_parse(a, json_get_text(model, "owner-tag"), TAG_USER, &owner, e))
			return NULL;
		json_object_set(models, model_full_name(a, json_get_or(model, "name", ""), owner),
				model);
	}
	return response ? models : NULL;
}

/* What another process wrote while the controller was being asked is newer than the answer. */
static void refresh_model(struct client_files *files, const struct client_files *before,
			  const char *controller, const char *name, const json_t *listed)
{
	if (!str_eq(client_model_uuid(files, controller, name),
		    client_model_uuid(before, controller, name)))
		return;
	if (!listed) {
		client_model_remove(files, controller, name);
		return;
	}
	client_model_put(files, controller, name, json_get_or(listed, "uuid", ""));
	json_put_nonempty(json_object_get(client_models(files, controller), name), "type",
			  json_get_text(listed, "type"));
}

bool target_refresh_models(struct session *controller, struct err *e)
{
	SCOPED(client_edit_end) struct client_edit edit = { 0 };
	struct arena *a = controller->in->arena;
	const char *name = controller->target.controller;
	struct client_files before;
	json_t *listed = client_files_read(a, &before, e) ? list_models(controller, e) : NULL;

	if (!listed || !client_edit_begin(a, &edit, e) ||
	    !client_controller_find(&edit.files, name, e))
		return false;
	JSON_EACH_KEY (model, entry, client_models(&before, name)) {
		if (!json_object_get(listed, model))
			refresh_model(&edit.files, &before, name, model, NULL);
	}
	JSON_EACH_KEY (model, entry, listed)
		refresh_model(&edit.files, &before, name, model, entry);
	return client_edit_commit(&edit, e);
}
