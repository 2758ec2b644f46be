#include "cli/cmd/cloud/scope.h"

#include "cli/client/target.h"
#include "cli/render/output.h"
#include "spec/names.h"

json_t *controller_clouds_fetch(struct session *s, struct err *e)
{
	const json_t *reply = session_call(s, "Cloud.Clouds", NULL, e);
	json_t *clouds = json_keep(s->in->arena, json_object());

	JSON_EACH_KEY (tag, cloud, json_object_get(reply, "clouds"))
		json_object_set(clouds, str_or(str_after(tag, "cloud-"), tag), cloud);
	return reply ? clouds : NULL;
}

const json_t *controller_cloud_offered(struct session *s, const json_t *clouds, const char *name)
{
	const struct cloud_type *type = cloud_type_get(name);

	if (json_object_get(clouds, name) || !type->is_local)
		return json_object_get(clouds, name);
	JSON_EACH_KEY (other, cloud, clouds)
		if (cloud_type_get(json_get_text(cloud, "type"))->is_local)
			return json_keep(s->arena, cloud_type_built_in(s->arena, type));
	return NULL;
}

json_t *controller_cloud_named(struct session *s, const json_t *clouds, const char *name,
			       struct err *e)
{
	json_t *cloud = json_object_get(clouds, name);

	if (!cloud && json_object_size(clouds) == 0)
		err_set(e, ERR_NOT_FOUND,
			"cloud %s not found; you may use no cloud of controller \"%s\", until a"
			" superuser runs \"geas grant-cloud %s add-model %s\"",
			name, s->target.controller, s->target.user, name);
	else if (!cloud)
		err_set(e, ERR_NOT_FOUND,
			"cloud %s not found; controller \"%s\" has %s, so add it with"
			" \"geas add-cloud %s --controller %s\"",
			name, s->target.controller,
			strings_join(s->in->arena, json_sorted_keys(s->in->arena, clouds), ", "),
			name, s->target.controller);
	return cloud;
}

static bool open_controller(struct invocation *in, struct cloud_scope *scope, struct err *e)
{
	struct session *s = session_open_controller(in, NULL, e);

	scope->controller_clouds = s ? controller_clouds_fetch(s, e) : NULL;
	scope->controller = scope->controller_clouds ? s : NULL;
	return scope->controller != NULL;
}

bool cloud_scope_for_change(struct invocation *in, struct cloud_scope *scope, struct err *e)
{
	const struct cloud_options *options = in->options;

	*scope = (struct cloud_scope){
		.client_clouds = client_clouds(in->arena, e),
		.client = options->client || !in->controller,
	};
	return scope->client_clouds && (!in->controller || open_controller(in, scope, e));
}

bool cloud_scope_for_listing(struct invocation *in, struct cloud_scope *scope, struct err *e)
{
	const struct cloud_options *options = in->options;
	struct client_files files;

	if (!cloud_scope_for_change(in, scope, e) || !client_files_read(in->arena, &files, e))
		return false;
	if (!options->client && !in->controller && target_controller_name(in, &files, NULL, e) &&
	    !open_controller(in, scope, e))
		output_warning(in, "%s", e->msg);
	return true;
}

static json_t *fetch_credentials(struct session *s, bool with_secrets, struct err *e)
{
	const json_t *reply = session_call(s, "Cloud.CredentialContents",
					   json_pack("{s:b}", "include-secrets", with_secrets), e);
	json_t *all = json_keep(s->in->arena, json_object());

	JSON_EACH (item, json_object_get(reply, "results")) {
		const json_t *result = json_object_get(item, "result");
		json_t *content = json_object_get(result, "content");
		json_t *entry = json_child_object(all, json_get_or(content, "cloud", ""));

		json_object_set(content, "models", json_object_get(result, "models"));
		json_object_set(json_child_object(entry, "credentials"),
				json_get_or(content, "name", ""), content);
	}
	return reply ? all : NULL;
}

bool cloud_scope_credentials(struct invocation *in, const struct cloud_scope *scope,
			     struct scope_credentials *held, struct err *e)
{
	const struct cloud_options *options = in->options;

	*held = (struct scope_credentials){ 0 };
	if (scope->client && !(held->client = client_credentials(in->arena, e)))
		return false;
	if (scope->controller)
		held->controller = fetch_credentials(scope->controller, options->show_secrets, e);
	return !scope->controller || held->controller;
}

bool credential_upload(struct session *s, struct credential_id id, const json_t *credential,
		       struct err *e)
{
	json_t *params =
		json_pack("{s:[{s:s, s:O}]}", "credentials", "tag",
			  credential_tag_format(s->in->arena, id), "credential", credential);

	return session_call_one(s, "Cloud.UpdateCredentialsCheckModels", params, e) != NULL;
}

json_t *controller_credential_tags(struct session *s, const char *owner, const char *cloud,
				   struct err *e)
{
	struct arena *a = s->in->arena;
	json_t *params = json_pack("{s:[{s:s, s:s}]}", "user-clouds", "user-tag",
				   tag_format(a, TAG_USER, owner), "cloud-tag",
				   tag_format(a, TAG_CLOUD, cloud));
	json_t *item = session_call_one(s, "Cloud.UserCredentials", params, e);

	return item ? json_child_array(item, "result") : NULL;
}

bool credential_provide(struct session *s, struct credential_id wanted, const json_t *cloud,
			const char **tag, struct err *e)
{
	struct arena *a = s->in->arena;
	const json_t *held = controller_credential_tags(s, wanted.owner, wanted.cloud, e);
	const char *asked = wanted.name;
	json_t *credential = NULL;

	*tag = NULL;
	if (!held)
		return false;
	if (!asked && json_array_size(held) == 1 &&
	    !client_cloud_default(a, wanted.cloud, "default-credential"))
		return true;
	if (!client_credential_choose(a, wanted.cloud, cloud, asked, &wanted.name, &credential, e))
		return false;
	wanted.name = str_or(wanted.name, asked);
	if (!wanted.name)
		return true;
	*tag = credential_tag_format(a, wanted);
	if (strings_contain(json_to_strings(a, held), *tag))
		return true;
	if (!credential)
		return err_set(e, ERR_NOT_FOUND,
			       "credential '%s' not found; \"geas credentials\" lists yours",
			       wanted.name);
	output_info(s->in, "Uploading credential '%s/%s/%s' to controller", wanted.cloud,
		    wanted.owner, wanted.name);
	return credential_upload(s, wanted, credential, e);
}
