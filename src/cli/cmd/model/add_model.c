/* add-model. */

#include "cli/client/target.h"
#include "cli/cmd/cloud/scope.h"
#include "cli/cmd/model/models.h"
#include "cli/command_list.h"
#include "cli/render/output.h"
#include "cli/render/reshape.h"
#include "jujudata/keys.h"
#include "spec/names.h"
#include "spec/settings/arguments.h"
#include "spec/settings/model_keys.h"

struct add_options {
	struct strings config;
	const char *owner, *credential;
	bool no_switch;
};

static const json_t *find_cloud(struct session *s, const json_t *clouds, const char *name,
				struct err *e)
{
	const json_t *cloud = controller_cloud_offered(s, clouds, name);
	const struct cloud_type *type = cloud_type_get(json_get_text(cloud, "type"));

	/* Bootstrap checked only what its own cloud needs. */
	if (type->is_local && !type->shares_host && s->target.local_directory &&
	    !type->doctor.check(e))
		output_warning(s->in, "its machines may not start: %s", e->msg);
	return cloud ?: controller_cloud_named(s, clouds, name, e);
}

/* `word` may be NULL. A lone one is a cloud, unless it is the controller's region. */
static bool put_cloud(struct session *s, const char *word, const char *owner, json_t *params,
		      struct err *e)
{
	struct arena *a = s->in->arena;
	const struct add_options *options = s->in->options;
	const json_t *clouds = controller_clouds_fetch(s, e);
	const char *name = word;
	const char *region = NULL;

	if (!clouds)
		return false;
	if (word && !str_cut(a, word, '/', &name, &region) && json_object_get(clouds, word))
		word = NULL;
	JSON_EACH_KEY (own, cloud, clouds) {
		if (!json_get_bool(cloud, "is-controller-cloud"))
			continue;
		if (word && strings_contain(cloud_regions(a, cloud), word)) {
			region = word;
			name = NULL;
		}
		name = str_or(name, own);
	}
	/* A user who was granted one other cloud means that one. */
	if (!name && json_object_size(clouds) == 1)
		name = json_object_iter_key(json_object_iter((json_t *)clouds));
	if (!name)
		return true;
	name = cloud_canonical_name(clouds, name);

	const json_t *cloud = find_cloud(s, clouds, name, e);
	struct credential_id wanted = { name, owner, options->credential };
	const char *credential;
	if (!cloud || !cloud_type_check(json_get_text(cloud, "type"), e) ||
	    (region && !cloud_choose_region(a, name, cloud, region, &region, e)) ||
	    !credential_provide(s, wanted, cloud, &credential, e))
		return false;
	json_put_text(params, "cloud-tag", tag_format(a, TAG_CLOUD, name));

	/* The controller's cloud of this name may have other regions than the client's. */
	const char *usual = client_cloud_default(a, name, "default-region");
	if (!region && usual && strings_contain(cloud_regions(a, cloud), usual))
		region = usual;
	json_put_nonempty(params, "region", region);
	json_put_nonempty(params, "credential", credential);
	return true;
}

static bool remember_model(struct session *s, const char *name, const char *uuid, struct err *e)
{
	SCOPED(client_edit_end) struct client_edit edit = { 0 };
	const struct add_options *options = s->in->options;

	if (!client_edit_begin(s->in->arena, &edit, e))
		return false;
	client_model_put(&edit.files, s->target.controller, name, uuid);
	if (!options->no_switch)
		client_switch(&edit.files, s->target.controller, name);
	return client_edit_commit(&edit, e);
}

static const char *credential_phrase(struct arena *a, const json_t *wire)
{
	struct credential_id id;

	return model_credential_of(a, wire, &id) ? arena_printf(a, " with credential '%s'", id.name)
						 : "";
}

static bool add_model(struct invocation *in, struct err *e)
{
	struct arena *a = in->arena;
	const struct add_options *options = in->options;
	const char *name = in->args.items[0];

	if (!model_name_valid(name))
		return err_set(e, ERR_USAGE,
			       "\"%s\" is not a valid name: model names may only contain lowercase "
			       "letters, digits and hyphens",
			       name);

	json_t *config = settings_from_options(a, options->config, e);

	if (!config)
		return err_wrap(e, "unable to parse config");
	if (json_string_length(json_object_get(config, DEFAULT_SERIES_KEY)) &&
	    json_object_get(config, DEFAULT_BASE_KEY))
		return err_set(e, ERR_REFUSED,
			       "cannot specify both default-series and default-base");

	struct session *s = client_keys_authorize(a, config, NULL, e)
				    ? session_open_controller(in, NULL, e)
				    : NULL;

	if (!s)
		return false;

	const char *owner = str_or(options->owner, s->target.user);
	json_t *params = json_keep(a, json_pack("{s:s, s:O}", "name", name, "config", config));

	json_put_text(params, "owner-tag", tag_format(a, TAG_USER, owner));
	if (!put_cloud(s, in->args.count > 1 ? in->args.items[1] : NULL, owner, params, e))
		return false;

	const json_t *model = session_call(s, "ModelManager.CreateModel", json_incref(params), e);
	const char *region = json_get_or(model, "cloud-region", "");

	if (!model && e->code == ERR_ALREADY_EXISTS)
		return err_set(e, e->code, "%s (%s)", e->msg, err_code_name(e->code));
	if (!model)
		return false;
	result_warn(in, model);
	if (in->dry_run)
		return true;
	if (!remember_model(s, model_full_name(a, name, owner), json_get_text(model, "uuid"), e))
		return err_wrap(e, "model \"%s\" was added, but not recorded", name);
	output_info(in, "Added '%s' model on %s%s%s%s for user '%s'", name,
		    reshape_untag(model, "cloud-tag"), *region ? "/" : "", region,
		    credential_phrase(a, model), owner);
	return true;
}

static const struct flag add_flags[] = {
	{ "config", 0, "A setting as key=value, or a YAML file of them",
	  AT(struct add_options, config) },
	{ "owner", 0, "The user who is to own it", AT(struct add_options, owner) },
	{ "no-switch", 0, "Leave the current model as it is", AT(struct add_options, no_switch) },
	{ "credential", 0, "The credential for its cloud", AT(struct add_options, credential) },
	{ 0 },
};

const struct command cmd_add_model = {
	.name = "add-model",
	.usage = "<name> [<cloud> | <region> | <cloud>/<region>]",
	.summary = "Add a model, and switch to it.",
	.help = "If a model of that name is being destroyed, it waits for the name to be free.\n"
		"\n"
		"Examples:\n"
		"    geas add-model staging\n"
		"    geas add-model test --config update-status-hook-interval=10s --no-switch\n",
	.min_args = 1,
	.max_args = 2,
	.shared = WITH_CONTROLLER | WITH_PREVIEW,
	OPTIONS(struct add_options, add_flags),
	.run = add_model,
};
