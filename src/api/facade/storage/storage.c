/* The Storage facade, and what agents report about storage. */

#include "model/storage/storage.h"

#include "api/rpc/facades.h"
#include "api/view/storage.h"
#include "model/app/refresh.h"
#include "model/app/unit.h"
#include "model/machine/machine.h"
#include "model/storage/directive.h"
#include "model/storage/pool.h"
#include "proto/calls.h"
#include "spec/names.h"

/* Changing */

/* clang-format off */
STATIC_DOCUMENT(add_params,
	("unit", TEXT, unit, REQUIRED),
	("name", TEXT, name, REQUIRED),
	("storage", OBJECT, directive));
/* clang-format on */

static bool add_to_unit(struct call *c, struct err *e)
{
	const struct add_params *p = c->params;
	const struct row *unit = call_find_unit(c, p->unit, e);
	json_t *tags = json_child_array(json_child_object(c->result, "result"), "storage-tags");
	struct storage_directive directive;
	struct strings names = { 0 };

	if (!unit || !storage_directive_from_json(c->arena, p->directive, &directive, e))
		return false;
	if (!storage_add(c->tx, unit, p->name, directive, &names, e))
		return err_wrap(e, "adding \"%s\" storage to %s", p->name, row_text(unit, "name"));
	STRINGS_EACH (added, names)
		json_push(tags, json_from_text(storage_tag(c->arena, KIND_STORAGE, added)));
	return true;
}

STATIC_DOCUMENT(attach_params, ("storage-tag", TEXT, tag, REQUIRED), ("unit-tag", TEXT, unit));

static bool attach(struct call *c, struct err *e)
{
	const struct attach_params *p = c->params;
	const char *name = call_storage_name(c, p->tag, e);
	const char *unit_name;

	if (!name || !tag_parse(c->arena, p->unit, TAG_UNIT, &unit_name, e))
		return false;

	const struct row *unit = unit_find(c->tx, call_model_id(c), unit_name, e);
	return (unit && storage_attach(c->tx, unit, name, e)) ||
	       err_wrap(e, "cannot attach storage %s to unit %s", name, unit_name);
}

/* Reading */

static bool details(struct call *c, struct err *e)
{
	const char *name = call_storage_name(c, call_tag(c), e);
	const struct row *storage = name ? storage_find(c->tx, call_model_id(c), name, e) : NULL;

	return storage && json_put(c->result, "result", view_storage(c, storage));
}

/* clang-format off */
STATIC_DOCUMENT(filter_params,
	("machines", STRINGS, machines),
	("names", STRINGS, names),
	("providers", STRINGS, providers));
/* clang-format on */

static bool passes(struct strings filter, const char *text)
{
	return filter.count == 0 || strings_contain(filter, text);
}

/* A NULL kind lists the storage itself. */
static bool list(struct call *c, const char *kind, struct err *e)
{
	const struct filter_params *p = c->params;
	struct strings machines = { 0 };

	STRINGS_EACH (tag, p->machines) {
		const char *name;

		if (!tag_parse(c->arena, tag, TAG_MACHINE, &name, e))
			return false;
		strings_add(c->arena, &machines, name);
	}
	SQL_EACH (
		storage, c->tx,
		"SELECT * FROM storage WHERE model_id = ? AND kind = coalesce(?, kind) ORDER BY id",
		call_model_id(c), kind) {
		const char *machine =
			row_text(machine_get(c->tx, row_int(storage, "machine_id")), "name");

		if (passes(machines, str_or(machine, "")))
			json_push(json_child_array(c->result, "result"),
				  kind ? view_storage_backing(c, storage)
				       : view_storage(c, storage));
	}
	return true;
}

static bool list_storage(struct call *c, struct err *e)
{
	return list(c, NULL, e);
}

static bool list_filesystems(struct call *c, struct err *e)
{
	return list(c, STORAGE_FILESYSTEM, e);
}

static bool list_volumes(struct call *c, struct err *e)
{
	return list(c, STORAGE_BLOCK, e);
}

/* An application's directives, which its new units follow */

static bool get_directives(struct call *c, struct err *e)
{
	const struct row *application = call_find_application(c, call_tag(c), e);
	json_t *directives = json_child_object(c->result, "storage-constraints");

	SQL_EACH (directive, c->tx, "SELECT * FROM storage_directive WHERE application_id = ?",
		  row_id(application)) {
		json_t *view = json_child_object(directives, row_text(directive, "store"));

		json_put_text(view, "pool", row_text(directive, "pool"));
		json_put_int(view, "size", row_int(directive, "size"));
		json_put_int(view, "count", row_int(directive, "count"));
	}
	return application != NULL;
}

STATIC_DOCUMENT(directives_params, ("application-tag", TEXT, tag, REQUIRED),
		("storage-constraints", OBJECT, directive));

static bool update_directives(struct call *c, struct err *e)
{
	const struct directives_params *p = c->params;
	const struct row *application =
		entity_if_alive(call_find_application(c, p->tag, e), KIND_APPLICATION, e);
	if (!application)
		return false;

	struct edition draft = edition_draft(c->tx, application, row_text(c->user, "name"));
	return edition_direct_storage(c->tx, &draft, p->directive, e) &&
	       application_change(c->tx, application, &draft, &(struct change_options){ 0 }, e);
}

/* Pools */

static bool list_pools(struct call *c, struct err *e)
{
	const struct filter_params *p = c->params;
	struct storage_pools pools = storage_pools_list(c->tx, c->model);

	STRINGS_EACH (provider, p->providers)
		if (!storage_provider_check(c->tx, c->model, provider, e))
			return false;
	STRINGS_EACH (name, p->names)
		if (!pool_name_valid(name))
			return err_set(e, ERR_NOT_VALID, "pool name \"%s\" not valid", name);
	for (size_t i = 0; i < pools.count; i++) {
		struct storage_pool pool = pools.items[i];

		if (passes(p->names, pool.name) && passes(p->providers, pool.provider))
			json_push(json_child_array(c->result, "storage-pools"),
				  json_pack("{s:s, s:s, s:O?}", "name", pool.name, "provider",
					    pool.provider, "attrs",
					    str_eq(pool.name, pool.provider) ? NULL
									     : pool.attributes));
	}
	return true;
}

static const struct field pool_fields[] = {
	{ "name", AT(struct storage_pool, name), .required = true },
	{ "provider", AT(struct storage_pool, provider) },
	{ "attrs", AT(struct storage_pool, attributes) },
	{ 0 },
};

static struct storage_pool pool_of(const struct call *c)
{
	return *(const struct storage_pool *)c->params;
}

static bool create_pool(struct call *c, struct err *e)
{
	return storage_pool_create(c->tx, c->model, pool_of(c), e);
}

static bool update_pool(struct call *c, struct err *e)
{
	return storage_pool_update(c->tx, c->model, pool_of(c), e);
}

static bool remove_pool(struct call *c, struct err *e)
{
	return storage_pool_remove(c->tx, c->model, pool_of(c).name, e);
}

/* Agents */

static bool end_step(struct call *c, struct err *e)
{
	const struct storage_report *p = c->params;
	const struct row *storage = storage_find(c->tx, call_model_id(c), p->storage, e);
	struct err failure;

	if (row_int(storage, "machine_id") != row_id(c->machine) || row_int(storage, "persistent"))
		return err_set(e, ERR_NOT_FOUND, "storage \"%s\" not found", p->storage);
	if (p->error)
		err_set(&failure, err_code_parse(p->code), "%s", p->error);
	storage_end_step(c->tx, storage, p->serial, p->error ? &failure : NULL);
	return true;
}

static bool release(struct call *c, UNUSED struct err *e)
{
	const struct unit_call *p = c->params;

	storage_release_attachment(c->tx, c->unit, p->attachment);
	return true;
}

#define FILTERS PARAMS_OF(filter_params), .items = "filters"
#define POOLS PARAMS(struct storage_pool, pool_fields), .items = "pools"

const struct method storage_methods[] = {
	{ "Agent", "EndStorageStep", ACCESS_AGENT, end_step, PARAMS_OF(storage_report) },
	{ "Agent", "ReleaseStorage", ACCESS_AGENT, release, FOR_UNIT(unit_call) },
	{ "Application", "GetApplicationStorage", ACCESS_READ, get_directives, ENTITIES },
	{ "Application", "UpdateApplicationStorage", ACCESS_WRITE, update_directives,
	  PARAMS_OF(directives_params), .items = "storage-updates" },
	{ "Storage", "AddToUnit", ACCESS_WRITE, add_to_unit, PARAMS_OF(add_params),
	  .items = "storages" },
	{ "Storage", "Attach", ACCESS_WRITE, attach, PARAMS_OF(attach_params), .items = "ids" },
	{ "Storage", "StorageDetails", ACCESS_READ, details, ENTITIES },
	{ "Storage", "ListStorageDetails", ACCESS_READ, list_storage, FILTERS },
	{ "Storage", "ListFilesystems", ACCESS_READ, list_filesystems, FILTERS },
	{ "Storage", "ListVolumes", ACCESS_READ, list_volumes, FILTERS },
	{ "Storage", "ListPools", ACCESS_READ, list_pools, FILTERS },
	{ "Storage", "CreatePool", ACCESS_WRITE, create_pool, POOLS },
	{ "Storage", "UpdatePool", ACCESS_WRITE, update_pool, POOLS },
	{ "Storage", "RemovePool", ACCESS_WRITE, remove_pool, POOLS },
	{ 0 },
};
