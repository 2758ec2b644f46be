/* The Cloud facade: credentials. Only their owner can read their secrets. */

#include "api/rpc/access.h"
#include "api/rpc/facades.h"
#include "model/cloud/cloud.h"
#include "spec/names.h"

/* clang-format off */
STATIC_DOCUMENT(tagged_params,
	("tag", TEXT, tag, REQUIRED),
	("credential", OBJECT, credential),
	("force", BOOL, force));
/* clang-format on */

STATIC_DOCUMENT(user_cloud_params, ("user-tag", TEXT, user_tag, REQUIRED),
		("cloud-tag", TEXT, cloud_tag, REQUIRED));

STATIC_DOCUMENT(contents_params, ("credentials", LIST, wanted),
		("include-secrets", BOOL, include_secrets));

/* The owner that the call's tag names, if the caller may act for them. */
static const struct row *find_owner(struct call *c, struct credential_id *id, struct err *e)
{
	const struct tagged_params *p = c->params;

	if (!credential_tag_parse(c->arena, p->tag, id, e))
		return NULL;

	const struct row *owner = access_find_user(c, tag_format(c->arena, TAG_USER, id->owner), e);
	id->owner = row_text(owner, "name");
	return owner;
}

static const struct row *put_tagged(struct call *c, struct err *e)
{
	const struct tagged_params *p = c->params;
	struct credential_id id;
	const struct row *owner = find_owner(c, &id, e);
	const struct row *cloud = owner ? cloud_find(c->tx, id.cloud, e) : NULL;

	return cloud ? credential_put(c->tx, cloud, owner, id.name, p->credential, e) : NULL;
}

static bool add_credential(struct call *c, struct err *e)
{
	return put_tagged(c, e) != NULL;
}

static bool update_credential(struct call *c, struct err *e)
{
	const struct tagged_params *p = c->params;
	const struct row *credential = put_tagged(c, e);

	json_put_text(c->result, "tag", p->tag);
	ROWS_EACH (model, credential_models(c->tx, credential))
		json_push(json_child_array(c->result, "models"),
			  json_pack("{s:s, s:s}", "uuid", row_text(model, "uuid"), "name",
				    row_text(model, "name")));
	return credential != NULL;
}

static bool revoke_credential(struct call *c, struct err *e)
{
	const struct tagged_params *p = c->params;
	struct credential_id id;

	if (!find_owner(c, &id, e))
		return false;

	const struct row *credential = credential_find(c->tx, id, e);
	return !credential || credential_remove(c->tx, credential, p->force, e);
}

static bool get_credential(struct call *c, struct err *e)
{
	struct credential_id id;

	if (!find_owner(c, &id, e))
		return false;

	const struct row *credential = credential_find(c->tx, id, e);
	if (!credential)
		return err_set(e, e->code, "credential \"%s\" not found", id.name);
	json_object_set(c->result, "result",
			credential_redact(c->arena, row_json(c->arena, credential, "content")));
	return true;
}

static bool user_credentials(struct call *c, struct err *e)
{
	const struct user_cloud_params *p = c->params;
	const struct row *user = access_find_user(c, p->user_tag, e);
	const char *cloud;

	if (!user || !tag_parse(c->arena, p->cloud_tag, TAG_CLOUD, &cloud, e))
		return false;
	ROWS_EACH (credential, credentials_of(c->tx, user))
		if (row_is(credential, "cloud", cloud))
			json_push(json_child_array(c->result, "result"),
				  json_from_text(credential_tag_format(
					  c->arena, credential_id_of(credential))));
	return true;
}

static json_t *describe_contents(struct call *c, const struct row *credential)
{
	const struct contents_params *p = c->params;
	json_t *content = row_json(c->arena, credential, "content");
	json_t *models = json_array();

	if (!p->include_secrets)
		content = credential_redact(c->arena, content);
	json_object_del(content, "redacted");
	json_put_text(content, "name", row_text(credential, "name"));
	json_put_text(content, "cloud", row_text(credential, "cloud"));
	json_put_bool(content, "valid", true);
	ROWS_EACH (model, credential_models(c->tx, credential)) {
		enum model_access access = user_model_access(c->tx, c->user, row_id(model));

		json_push(models, json_pack("{s:s, s:s}", "model", row_text(model, "name"),
					    "access", str_or(model_access_text(access), "")));
	}
	return json_pack("{s:{s:O, s:o}}", "result", "content", content, "models", models);
}

/* With no list, all of the caller's. */
static bool credential_contents(struct call *c, struct err *e)
{
	const struct contents_params *p = c->params;
	json_t *results = json_child_array(c->result, "results");

	if (json_array_size(p->wanted.items) == 0)
		ROWS_EACH (credential, credentials_of(c->tx, c->user))
			json_push(results, describe_contents(c, credential));
	JSON_EACH (item, p->wanted.items) {
		struct credential_id id = {
			.cloud = json_get_or(item, "cloud-name", ""),
			.owner = row_text(c->user, "name"),
			.name = json_get_or(item, "credential-name", ""),
		};
		const struct row *credential = credential_find(c->tx, id, e);

		if (!credential)
			err_set(e, e->code, "cloud credential \"%s/%s/%s\" not found", id.cloud,
				id.owner, id.name);
		json_push(results, credential ? describe_contents(c, credential)
					      : json_pack("{s:o}", "error", error_to_json(e)));
	}
	return true;
}

#define TAGGED PARAMS_OF(tagged_params), .items = "credentials"

const struct method credential_methods[] = {
	{ "Cloud", "AddCredentials", ACCESS_USER, add_credential, TAGGED },
	{ "Cloud", "UpdateCredentialsCheckModels", ACCESS_USER, update_credential, TAGGED },
	{ "Cloud", "RevokeCredentialsCheckModels", ACCESS_USER, revoke_credential, TAGGED },
	{ "Cloud", "Credential", ACCESS_USER, get_credential, PARAMS_OF(tagged_params),
	  .items = "entities" },
	{ "Cloud", "UserCredentials", ACCESS_USER, user_credentials, PARAMS_OF(user_cloud_params),
	  .items = "user-clouds" },
	{ "Cloud", "CredentialContents", ACCESS_USER, credential_contents,
	  PARAMS_OF(contents_params) },
	{ 0 },
};
