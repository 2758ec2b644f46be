/* The Controller facade: models' clouds, for a client that acts on them itself. */

#include "api/rpc/access.h"
#include "api/rpc/facades.h"
#include "api/view/entities.h"
#include "cloud/type.h"
#include "model/core/model.h"
#include "model/core/model_config.h"
#include "spec/names.h"

/* Without an endpoint, Juju uses its host's socket. It needs no certificate, but wants the keys. */
static void use_own_socket(struct arena *a, const struct cloud_type *type, json_t *spec)
{
	struct strings keys = strings_split(a, type->attributes, " ");
	json_t *credential =
		json_put(spec, "credential", json_pack("{s:s}", "auth-type", type->auth_type));

	json_object_del(spec, "endpoint");
	STRINGS_EACH (key, keys)
		json_put_text(json_child_object(credential, "attrs"), key, "");
}

/*
 * Juju's command asks for this before it destroys a controller, to remove the last machine itself.
 * It has no local provider, and its manual one stops only jujud: so it must fail here, while
 * nothing is lost.
 */
static bool describe_for_client(struct call *c, const struct row *model, json_t *into,
				struct err *e)
{
	const struct cloud_type *type = model_cloud_type(model);

	if (row_int(model, "is_controller") && (type->is_local || type->uses_existing_hosts))
		return err_set(e, ERR_NOT_SUPPORTED,
			       "Juju's command cannot remove a Geas controller on a %s cloud; use"
			       " \"geas destroy-controller\" or \"geas kill-controller\"",
			       type->name);
	view_cloud_spec(c, model, into);
	if (type->lent_endpoint && str_eq(json_get_text(into, "endpoint"), type->lent_endpoint))
		use_own_socket(c->arena, type, into);
	return true;
}

static bool get_cloud_spec(struct call *c, struct err *e)
{
	const struct row *model = access_find_model(c, call_tag(c), MODEL_ACCESS_ADMIN, e);

	if (!model)
		return access_deny_unknown(e);
	return describe_for_client(c, model, json_child_object(c->result, "result"), e);
}

static bool hosted_model_configs(struct call *c, struct err *e)
{
	json_t *list = json_child_array(c->result, "models");

	ROWS_EACH (model, model_list(c->tx)) {
		if (row_int(model, "is_controller"))
			continue;

		json_t *entry = json_push(list, json_object());
		json_put_text(entry, "name", row_text(model, "name"));
		json_put_text(entry, "owner",
			      tag_format(c->arena, TAG_USER, row_text(model, "owner")));
		json_put(entry, "config", json_deep_copy(model_config(c->tx, model)));
		if (!describe_for_client(c, model, json_child_object(entry, "cloud-spec"), e))
			return false;
	}
	return true;
}

const struct method cloud_spec_methods[] = {
	{ "Controller", "CloudSpec", ACCESS_SUPERUSER, get_cloud_spec, ENTITIES },
	{ "Controller", "HostedModelConfigs", ACCESS_SUPERUSER, hosted_model_configs },
	{ 0 },
};
