/* The Cloud facade: clouds. */

#include "model/cloud.h"

#include "api/facades.h"
#include "model/model.h"
#include "model/user.h"
#include "spec/names.h"

static json_t *describe_cloud(struct txn *tx, const struct row *cloud)
{
	json_t *described = json_incref(row_json(tx->arena, cloud, "definition"));

	json_put_bool(described, "is-controller-cloud",
		      row_id(cloud) == row_int(controller_get(tx), "cloud_id"));
	return described;
}

static const struct row *find_tagged(struct call *c, struct err *e)
{
	const struct entity_params *p = c->params;
	const char *name;

	return tag_parse(c->arena, p->tag, TAG_CLOUD, &name, e) ? cloud_find(c->tx, name, e) : NULL;
}

static bool list_clouds(struct call *c, UNUSED struct err *e)
{
	SQL_EACH (cloud, c->tx, "SELECT * FROM cloud ORDER BY name")
		json_put(json_child_object(c->result, "clouds"),
			 tag_format(c->arena, TAG_CLOUD, row_text(cloud, "name")),
			 describe_cloud(c->tx, cloud));
	return true;
}

static bool get_cloud(struct call *c, struct err *e)
{
	const struct row *cloud = find_tagged(c, e);

	if (cloud)
		json_put(c->result, "cloud", describe_cloud(c->tx, cloud));
	return cloud != NULL;
}

static bool cloud_info(struct call *c, struct err *e)
{
	const struct row *cloud = find_tagged(c, e);
	if (!cloud)
		return false;

	json_t *info = describe_cloud(c->tx, cloud);
	json_t *users = json_child_array(info, "users");
	json_put(c->result, "result", info);
	SQL_EACH (user, c->tx, "SELECT * FROM user ORDER BY name")
		if (user_is_superuser(user))
			json_push(users,
				  json_pack("{s:s, s:s, s:s}", "user", row_text(user, "name"),
					    "display-name", row_text(user, "display_name"),
					    "access", "admin"));
	return true;
}

struct cloud_params {
	const char *name;
	json_t *cloud;
};

static const struct field cloud_fields[] = {
	{ "name", AT(struct cloud_params, name), .required = true },
	{ "cloud", AT(struct cloud_params, cloud), .required = true },
	{ 0 },
};

static bool add_cloud(struct call *c, struct err *e)
{
	const struct cloud_params *p = c->params;

	/* Sandboxes need the directory that bootstrap prepares. */
	if (str_eq(json_get_text(p->cloud, "type"), CLOUD_LOCAL))
		return err_set(e, ERR_NOT_SUPPORTED,
			       "the local cloud cannot be added to a controller; bootstrap on it");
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
	const struct row *cloud = find_tagged(c, e);

	return cloud && cloud_remove(c->tx, cloud, e);
}

#define CLOUD_PARAMS PARAMS(struct cloud_params, cloud_fields)

const struct method cloud_methods[] = {
	{ "Cloud", "Clouds", ACCESS_USER, list_clouds },
	{ "Cloud", "Cloud", ACCESS_USER, get_cloud, ENTITIES },
	{ "Cloud", "CloudInfo", ACCESS_USER, cloud_info, ENTITIES },
	{ "Cloud", "AddCloud", ACCESS_SUPERUSER, add_cloud, CLOUD_PARAMS },
	{ "Cloud", "UpdateCloud", ACCESS_SUPERUSER, update_cloud, CLOUD_PARAMS, .items = "clouds" },
	{ "Cloud", "RemoveClouds", ACCESS_SUPERUSER, remove_cloud, ENTITIES },
	{ 0 },
};
