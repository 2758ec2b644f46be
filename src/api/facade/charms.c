/* Charms: uploading, describing and fetching them. */

#include "api/rpc/facades.h"
#include "api/rpc/hub.h"
#include "model/app/application.h"
#include "model/app/charm.h"
#include "model/controller/agent_binary.h"
#include "model/core/model.h"
#include "model/machine/capability.h"

/* clang-format off */
STATIC_DOCUMENT(upload_params,
	("sha256", TEXT, sha256, REQUIRED),
	("size", INT, size),
	("series", TEXT, series),
	("charm", OBJECT, charm, REQUIRED),
	("original", TEXT, original),
	("staged", BOOL, staged));
/* clang-format on */

/* The client then sends the whole charm, which any agent can take. */
static bool check_agents_take_patches(struct call *c, struct err *e)
{
	return !sql_int(c->tx, "SELECT 1 FROM missing_capability WHERE model_id = ? AND name = ?",
			call_model_id(c), CAPABILITY_CHARM_PATCHES) ||
	       err_set(e, ERR_NOT_SUPPORTED,
		       "some of the model's agents cannot unpack a patch; run `geas upgrade-model`");
}

static bool add_charm(struct call *c, struct err *e)
{
	const struct upload_params *p = c->params;
	struct charm_upload upload = { p->charm, p->sha256, p->size, p->series };

	if (!model_check_alive(c->model, e))
		return false;
	if (p->original) {
		upload.original_id =
			row_id(charm_find_original(c->tx, call_model_id(c), p->original, e));
		if (!upload.original_id || !check_agents_take_patches(c, e))
			return false;
	}

	const char *url =
		(p->staged ? charm_stage : charm_add)(c->tx, call_model_id(c), &upload, e);
	json_put_text(c->result, "charm-url", url);
	return url != NULL;
}

STATIC_DOCUMENT(blob_params, ("sha256", TEXT, sha256, REQUIRED));

static bool open_blob(struct call *c, struct err *e)
{
	const struct blob_params *p = c->params;

	/* It would take the patch for a whole charm, and delete every other file. */
	if (capability_is_missing(c->tx, row_id(c->machine), CAPABILITY_CHARM_PATCHES) &&
	    sql_int(c->tx,
		    "SELECT 1 FROM charm WHERE sha256 = ? AND +model_id = ? AND original_id IS NOT NULL",
		    p->sha256, call_model_id(c)))
		return err_set(e, ERR_NOT_SUPPORTED,
			       "this agent cannot unpack a patch; run `geas upgrade-model`");

	/* Of any edition: a hook may outlast the one that it began with. */
	return sql_int(c->tx,
		       "SELECT 1 FROM unit JOIN edition USING (application_id)"
		       " JOIN charm ON charm.id = charm_id"
		       " LEFT JOIN charm AS original ON original.id = charm.original_id"
		       " LEFT JOIN edition_resource ON edition_resource.edition_id = edition.id"
		       " LEFT JOIN resource ON resource.id = resource_id"
		       " WHERE machine_id = ? AND ? IN (charm.sha256, original.sha256, resource.sha256)",
		       row_id(c->machine), p->sha256) ||
	       err_set(e, ERR_NOT_FOUND, "no unit of this machine needs the file %s", p->sha256);
}

STATIC_DOCUMENT(info_params, ("url", TEXT, url, REQUIRED));

static bool charm_info(struct call *c, struct err *e)
{
	const struct info_params *p = c->params;
	const struct row *charm = call_lookup_charm(c, p->url, e);

	if (!charm)
		return false;
	json_object_update(c->result, row_json(c->arena, charm, "document"));
	json_child_object(c->result, "config");
	if (!json_array_size(json_object_get(json_object_get(c->result, "manifest"), "bases")))
		json_object_del(c->result, "manifest");

	if (!json_object_size(json_object_get(json_object_get(c->result, "actions"), "specs")))
		json_put(c->result, "actions", json_object());
	JSON_EACH_KEY (name, option, json_object_get(c->result, "config"))
		if (str_empty(json_get_text(option, "description")))
			json_object_del(option, "description");

	json_t *meta = json_child_object(c->result, "meta");
	if (!json_object_get(meta, "min-juju-version"))
		json_put_text(meta, "min-juju-version", "0.0.0");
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

STATIC_DOCUMENT(list_params, ("names", STRINGS, names));

static bool list_charms(struct call *c, UNUSED struct err *e)
{
	const struct list_params *p = c->params;
	json_t *urls = json_child_array(c->result, "charm-urls");

	SQL_EACH (charm, c->tx,
		  "SELECT name, url, revision FROM charm WHERE model_id = ? ORDER BY id",
		  call_model_id(c))
		if (!charm_is_staged(charm) &&
		    (!p->names.count || strings_contain(p->names, row_text(charm, "name"))))
			json_push(urls, json_from_text(row_text(charm, "url")));
	return true;
}

STATIC_DOCUMENT(placement_params, ("application", TEXT, application), ("charm-url", TEXT, url));

/* A hub's charm is built for one architecture, so the application's machines must agree on one. */
static bool check_placement(struct call *c, struct err *e)
{
	const struct placement_params *p = c->params;
	const struct row *application =
		application_lookup(c->tx, call_model_id(c), str_or(p->application, ""));
	const char *url = str_or(p->url, "");
	const char *seen = NULL;
	struct charm_url parts;

	if (charm_url_is_local(url))
		return true;
	if (!charm_url_parse(c->arena, url, &parts, e))
		return false;
	if (!application || row_int(application, "subordinate") ||
	    json_get_text(row_json(c->arena, application, "constraints"), "arch"))
		return true;

	SQL_EACH (machine, c->tx,
		  "SELECT DISTINCT machine.constraints, hardware, parent_id FROM unit"
		  " JOIN machine ON machine.id = machine_id"
		  " WHERE application_id = ? AND unit.life = 'alive'",
		  row_id(application)) {
		const char *architecture = machine_architecture(c->tx, machine);

		if (seen && !str_eq(seen, architecture))
			return err_set(e, ERR_NOT_VALID,
				       "charm can not be placed in a heterogeneous environment");
		seen = architecture;
	}
	return true;
}

const struct method charm_methods[] = {
	{ "Http", "AddCharm", ACCESS_WRITE, add_charm, PARAMS_OF(upload_params) },
	{ "Http", "OpenBlob", ACCESS_AGENT, open_blob, PARAMS_OF(blob_params) },
	{ "Charms", "List", ACCESS_READ, list_charms, PARAMS_OF(list_params) },
	{ "Charms", "CheckCharmPlacement", ACCESS_READ, check_placement,
	  PARAMS_OF(placement_params), .items = "placements" },
	{ "Charms", "IsMetered", ACCESS_READ, is_metered, PARAMS_OF(info_params) },
	{ "Charms", "CharmInfo", ACCESS_READ, charm_info, PARAMS_OF(info_params) },
	{ 0 },
};
