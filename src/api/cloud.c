/* The Cloud facade. */

#include "api/facades.h"
#include "model/model.h"
#include "spec/names.h"

static json_t *describe_cloud(struct txn *tx, const struct row *cloud)
{
	json_t *described = json_pack("{s:[s]}", "auth-types", "empty");

	json_put_text(described, "type", row_text(cloud, "type"));
	json_put_bool(described, "is-controller-cloud",
		      row_id(cloud) == row_int(controller_get(tx), "cloud_id"));
	if (row_text(cloud, "region"))
		json_put_text(json_push(json_child_array(described, "regions"), json_object()),
			      "name", row_text(cloud, "region"));
	return described;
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
	const struct entity_params *p = c->params;
	const char *name;
	if (!tag_parse(c->arena, p->tag, TAG_CLOUD, &name, e))
		return false;

	const struct row *cloud = sql_row(c->tx, "SELECT * FROM cloud WHERE name = ?", name);
	if (!cloud)
		return err_set(e, ERR_NOT_FOUND, "cloud \"%s\" not found", name);
	json_put(c->result, "cloud", describe_cloud(c->tx, cloud));
	return true;
}

const struct method cloud_methods[] = {
	{ "Cloud", "Clouds", ACCESS_USER, list_clouds },
	{ "Cloud", "Cloud", ACCESS_USER, get_cloud, ENTITIES },
	{ 0 },
};
