/* The Cloud facade: clouds, and who may use them. */

#include "model/cloud/cloud.h"

#include "api/rpc/access.h"
#include "api/rpc/facades.h"
#include "cloud/type.h"
#include "model/access/cloud_access.h"
#include "model/core/model.h"
#include "spec/names.h"

static json_t *describe_cloud(struct txn *tx, const struct row *cloud)
{
	json_t *described = json_incref(row_json(tx->arena, cloud, "definition"));

	json_put_bool(described, "is-controller-cloud",
		      row_id(cloud) == row_int(controller_get(tx), "cloud_id"));
	return described;
}

/* A cloud that the caller may not see is not found, and gives no hint of the others. */
static const struct row *find_cloud(struct call *c, const char *tag, struct err *e)
{
	const char *name;

	if (!tag_parse(c->arena, tag, TAG_CLOUD, &name, e))
		return NULL;
	if (user_is_superuser(c->user))
		return cloud_find(c->tx, name, e);

	const struct row *cloud = cloud_lookup(c->tx, name);
	if (cloud && user_sees_cloud(c->tx, c->user, row_id(cloud)))
		return cloud;
	return err_null(e, ERR_NOT_FOUND, "cloud \"%s\" not found", name);
}

static bool is_admin(struct call *c, const struct row *cloud)
{
	return user_cloud_access(c->tx, c->user, row_id(cloud)) == CLOUD_ACCESS_ADMIN;
}

/* For what only a cloud's admin may do. */
static const struct row *find_own_cloud(struct call *c, const char *tag, struct err *e)
{
	const struct row *cloud = find_cloud(c, tag, e);

	if (user_is_superuser(c->user) || (cloud && is_admin(c, cloud)))
		return cloud;
	permission_denied(e);
	return NULL;
}

static bool list_clouds(struct call *c, UNUSED struct err *e)
{
	SQL_EACH (cloud, c->tx, "SELECT * FROM cloud ORDER BY name")
		if (user_sees_cloud(c->tx, c->user, row_id(cloud)))
			json_put(json_child_object(c->result, "clouds"),
				 tag_format(c->arena, TAG_CLOUD, row_text(cloud, "name")),
				 describe_cloud(c->tx, cloud));
	return true;
}

static bool get_cloud(struct call *c, struct err *e)
{
	const struct row *cloud = find_cloud(c, call_tag(c), e);

	if (cloud)
		json_put(c->result, "cloud", describe_cloud(c->tx, cloud));
	return cloud != NULL;
}

/* Only an admin of the cloud sees its other users. */
static bool cloud_info(struct call *c, struct err *e)
{
	const struct row *cloud = find_cloud(c, call_tag(c), e);
	if (!cloud) {
		const char *name = str_after(json_get_or(c->sent, "tag", ""), "cloud-");

		/* Here Juju does not hide a cloud from a user who has no access to it. */
		return name && cloud_lookup(c->tx, name) && permission_denied(e);
	}

	json_t *info = json_put(c->result, "result", describe_cloud(c->tx, cloud));
	json_t *users = json_child_array(info, "users");
	SQL_EACH (user, c->tx, "SELECT * FROM user WHERE ? OR id = ? ORDER BY name",
		  is_admin(c, cloud), row_id(c->user)) {
		enum cloud_access access = user_cloud_access(c->tx, user, row_id(cloud));

		if (access != CLOUD_ACCESS_NONE)
			json_push(users,
				  json_pack("{s:s, s:s, s:s}", "user", row_text(user, "name"),
					    "display-name", row_text(user, "display_name"),
					    "access", cloud_access_text(access)));
	}
	return true;
}

STATIC_DOCUMENT(list_params, ("user-tag", TEXT, user, REQUIRED), ("all", BOOL, all));

static bool list_for_user(struct call *c, struct err *e)
{
	const struct list_params *p = c->params;
	const struct row *user = access_find_user(c, p->user, e);
	json_t *results = json_keep(c->arena, json_array());

	if (!user)
		return false;
	SQL_EACH (cloud, c->tx, "SELECT * FROM cloud ORDER BY name") {
		enum cloud_access access = user_cloud_access(c->tx, user, row_id(cloud));

		if (access == CLOUD_ACCESS_NONE && !(p->all && user_is_superuser(c->user)))
			continue;

		json_t *info = describe_cloud(c->tx, cloud);
		json_put_text(info, "user-access", cloud_access_text(access));
		json_push(results, json_pack("{s:o}", "result", info));
	}
	json_object_set(c->result, "results", json_array_size(results) ? results : json_null());
	return true;
}

/* clang-format off */
STATIC_DOCUMENT(change_params,
	("user-tag", TEXT, user, REQUIRED),
	("cloud-tag", TEXT, cloud, REQUIRED),
	("action", TEXT, action, REQUIRED),
	("access", TEXT, level, REQUIRED));
/* clang-format on */

static bool change_access(struct call *c, struct err *e)
{
	const struct change_params *p = c->params;
	const char *wanted = str_after(p->cloud, "cloud-");
	const struct row *cloud = user_is_superuser(c->user) && cloud_is_on_offer(c->tx, wanted)
					  ? cloud_find_or_offer(c->tx, wanted, e)
					  : find_own_cloud(c, p->cloud, e);
	struct access_change change = { .level = p->level, .revoke = str_eq(p->action, "revoke") };
	const char *name;

	if (!cloud || !tag_parse(c->arena, p->user, TAG_USER, &name, e))
		return false;
	if (!change.revoke && !str_eq(p->action, "grant"))
		return err_set(e, ERR_NOT_VALID, "unknown action \"%s\"", p->action);
	if (row_is(c->user, "name", name))
		return err_set(e, ERR_NOT_VALID, "cannot change your own cloud access");
	change.user = user_lookup(c->tx, name);
	if (!change.user)
		err_set(e, ERR_NOT_FOUND,
			"user \"%s\" does not exist locally: user \"%s\" not found", name, name);
	else if (user_change_cloud_access(c->tx, change, cloud, e))
		return true;
	return err_wrap(e, "could not %s cloud access", p->action);
}

STATIC_DOCUMENT(cloud_params, ("name", TEXT, name, REQUIRED), ("cloud", OBJECT, cloud, REQUIRED));

static bool add_cloud(struct call *c, struct err *e)
{
	const struct cloud_params *p = c->params;
	const char *type = json_get_text(p->cloud, "type");

	/* Sandboxes need the directory that bootstrap prepares, and one cloud lists all of a type.
	 */
	if (!cloud_type_fits_controller(c->tx, type) ||
	    (cloud_type_get(type)->is_local && !str_eq(p->name, type)))
		return err_set(e, ERR_NOT_SUPPORTED,
			       "the %s cloud cannot be added to a controller; bootstrap on it",
			       type);
	return cloud_add(c->tx, p->name, p->cloud, e) != NULL;
}

static bool update_cloud(struct call *c, struct err *e)
{
	const struct cloud_params *p = c->params;
	const struct row *cloud = cloud_find(c->tx, p->name, e);

	return cloud && cloud_update(c->tx, cloud, p->cloud, e);
}

static bool remove_cloud(struct call *c, struct err *e)
{
	const struct row *cloud = find_own_cloud(c, call_tag(c), e);

	return cloud && cloud_remove(c->tx, cloud, e);
}

const struct method cloud_methods[] = {
	{ "Cloud", "Clouds", ACCESS_USER, list_clouds },
	{ "Cloud", "Cloud", ACCESS_USER, get_cloud, ENTITIES },
	{ "Cloud", "CloudInfo", ACCESS_USER, cloud_info, ENTITIES },
	{ "Cloud", "AddCloud", ACCESS_SUPERUSER, add_cloud, PARAMS_OF(cloud_params) },
	{ "Cloud", "UpdateCloud", ACCESS_SUPERUSER, update_cloud, PARAMS_OF(cloud_params),
	  .items = "clouds" },
	{ "Cloud", "RemoveClouds", ACCESS_USER, remove_cloud, ENTITIES },
	{ "Cloud", "ListCloudInfo", ACCESS_USER, list_for_user, PARAMS_OF(list_params) },
	{ "Cloud", "ModifyCloudAccess", ACCESS_USER, change_access, PARAMS_OF(change_params),
	  .items = "changes" },
	{ 0 },
};
