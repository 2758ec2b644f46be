/* Charms: uploading, describing and fetching them. */

#include "api/facades.h"
#include "api/hub.h"
#include "model/charm.h"
#include "model/model.h"

struct upload_params {
	const char *sha256, *series;
	int64_t size;
	json_t *charm;
};

static const struct field upload_fields[] = {
	{ "sha256", AT(struct upload_params, sha256), .required = true },
	{ "size", AT(struct upload_params, size) },
	{ "series", AT(struct upload_params, series) },
	{ "charm", AT(struct upload_params, charm), .required = true },
	{ 0 },
};

static bool add_charm(struct call *c, struct err *e)
{
	const struct upload_params *p = c->params;
	struct charm_upload upload = { p->charm, p->sha256, p->size, p->series };

	if (!model_check_alive(c->model, e))
		return false;

	const char *url = charm_add(c->tx, call_model_id(c), &upload, e);
	json_put_text(c->result, "charm-url", url);
	return url != NULL;
}

struct blob_params {
	const char *sha256;
};

static const struct field blob_fields[] = {
	{ "sha256", AT(struct blob_params, sha256), .required = true },
	{ 0 },
};

static bool open_blob(struct call *c, struct err *e)
{
	const struct blob_params *p = c->params;

	/* Of any revision: a hook may outlast the one that it began with. */
	return sql_int(c->tx,
		       "SELECT 1 FROM unit JOIN revision USING (application_id)"
		       " JOIN charm ON charm.id = charm_id"
		       " LEFT JOIN revision_resource ON revision_resource.revision_id = revision.id"
		       " LEFT JOIN resource ON resource.id = resource_id"
		       " WHERE machine_id = ? AND ? IN (charm.sha256, resource.sha256)",
		       row_id(c->machine), p->sha256) ||
	       err_set(e, ERR_NOT_FOUND, "no unit of this machine needs the file %s", p->sha256);
}

struct info_params {
	const char *url;
};

static const struct field info_fields[] = {
	{ "url", AT(struct info_params, url), .required = true },
	{ 0 },
};

static bool charm_info(struct call *c, struct err *e)
{
	const struct info_params *p = c->params;
	const struct row *charm = call_lookup_charm(c, p->url, e);

	if (!charm)
		return false;
	json_object_update(c->result, row_json(c->arena, charm, "document"));
	json_child_object(c->result, "config");
	json_put_text(c->result, "url", p->url);
	json_put_int(c->result, "revision", row_int(charm, "revision"));
	return true;
}

/* Juju's clients ask, though metering has been withdrawn. */
static bool is_metered(struct call *c, struct err *e)
{
	const struct info_params *p = c->params;

	json_put_bool(c->result, "metered", false);
	return call_lookup_charm(c, p->url, e) != NULL;
}

const struct method charm_methods[] = {
	{ "Http", "AddCharm", ACCESS_WRITE, add_charm,
	  PARAMS(struct upload_params, upload_fields) },
	{ "Http", "OpenBlob", ACCESS_AGENT, open_blob, PARAMS(struct blob_params, blob_fields) },
	{ "Charms", "IsMetered", ACCESS_READ, is_metered, PARAMS(struct info_params, info_fields) },
	{ "Charms", "CharmInfo", ACCESS_READ, charm_info, PARAMS(struct info_params, info_fields) },
	{ 0 },
};
