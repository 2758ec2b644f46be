#include "model/storage.h"

#include "base/suggest.h"
#include "model/machine.h"
#include "model/model.h"
#include "model/storage_limits.h"
#include "model/storage_pool.h"
#include "model/unit.h"
#include "model/volume.h"
#include "spec/agent_conf.h"

#define DEFAULT_PARENT JUJU_LIB_DIR "/storage"

const struct row *storage_get(struct txn *tx, int64_t id)
{
	return sql_row(tx, "SELECT * FROM storage WHERE id = ?", id);
}

const struct row *storage_find(struct txn *tx, int64_t model_id, const char *name, struct err *e)
{
	const struct row *storage = sql_row(
		tx, "SELECT * FROM storage WHERE model_id = ? AND name = ?", model_id, name);

	return storage ? storage
		       : entity_not_found(tx, "storage instance", name, (struct strings){ 0 }, e);
}

struct rows storage_attachments(struct txn *tx, int64_t storage_id)
{
	return sql_rows(tx,
			"SELECT a.*, unit.name AS unit, machine.name AS machine"
			" FROM storage_attachment a JOIN unit ON unit.id = unit_id"
			" JOIN machine ON machine.id = a.machine_id"
			" WHERE storage_id = ? ORDER BY a.id",
			storage_id);
}

const struct row *storage_holder(struct txn *tx, const struct row *storage)
{
	ROWS_EACH (attachment, storage_attachments(tx, row_id(storage)))
		if (is_alive(attachment))
			return attachment;
	return NULL;
}

/* One store of one unit. */
struct slot {
	struct txn *tx;
	const struct row *model, *unit, *directive;
	const char *store;
	const json_t *declared;
};

static struct slot slot_of(struct txn *tx, const struct row *unit, const struct row *directive)
{
	return (struct slot){ tx,
			      model_get(tx, row_int(unit, "model_id")),
			      unit,
			      directive,
			      row_text(directive, "store"),
			      row_json(tx->arena, directive, "declared") };
}

static struct rows directives_of(struct txn *tx, int64_t application_id)
{
	return sql_rows(tx,
			"SELECT * FROM storage_directive WHERE application_id = ? ORDER BY store",
			application_id);
}

static const struct row *directive_lookup(struct txn *tx, int64_t application_id, const char *store)
{
	return sql_row(tx, "SELECT * FROM storage_directive WHERE application_id = ? AND store = ?",
		       application_id, store);
}

static bool slot_find(struct txn *tx, const struct row *unit, const char *store, struct slot *slot,
		      struct err *e)
{
	const struct row *directive = directive_lookup(tx, row_int(unit, "application_id"), store);

	if (!entity_if_alive(unit, KIND_UNIT, e))
		return false;
	if (!directive)
		return err_set(e, ERR_NOT_FOUND, "charm storage \"%s\" not found", store);
	*slot = slot_of(tx, unit, directive);
	return true;
}

static int64_t slot_count(const struct slot *slot)
{
	return sql_int(
		slot->tx,
		"SELECT count(*) FROM storage_attachment a JOIN storage ON storage.id = storage_id"
		" WHERE unit_id = ? AND a.life = 'alive' AND store = ?",
		row_id(slot->unit), slot->store);
}

static bool check_room(const struct slot *slot, int64_t more, struct err *e)
{
	return storage_check_change(slot->declared, slot_count(slot), more, e);
}

static bool blame_store(const char *charm, const char *store, struct err *e)
{
	return err_wrap(e, "charm \"%s\" store \"%s\"", charm, store);
}

static bool check_size(const struct slot *slot, int64_t size, struct err *e)
{
	return storage_check_size(slot->declared, size, e) ||
	       blame_store(sql_text(slot->tx,
				    "SELECT name FROM revision JOIN charm ON charm.id = charm_id"
				    " WHERE revision.id = ?",
				    row_int(slot->unit, "revision_id")),
			   slot->store, e);
}

/* Attaching */

static const char *location_of(const struct slot *slot, const struct row *storage)
{
	struct arena *a = slot->tx->arena;
	const char *declared = json_get_text(slot->declared, "location");
	const char *parent =
		strings_join(a, strings_split(a, str_or(declared, DEFAULT_PARENT), "/"), "/");

	if (declared && json_get_int(slot->declared, "count-max") == 1)
		return arena_printf(a, "/%s", parent);
	return arena_printf(a, "/%s/%s", parent, row_text(storage, "name"));
}

static void add_attachment(const struct slot *slot, const struct row *storage)
{
	sql_exec(
		slot->tx,
		"INSERT INTO storage_attachment (model_id, storage_id, unit_id, machine_id, location,"
		"  read_only) VALUES (?, ?, ?, ?, ?, ?)",
		row_id(slot->model), row_id(storage), row_id(slot->unit),
		row_int(slot->unit, "machine_id"), location_of(slot, storage),
		json_get_bool(slot->declared, "read-only"));
}

/* Whether the unit's machine can take all that the unit now has. */
static bool check_machine(struct txn *tx, const struct row *unit, struct err *e)
{
	SQL_EACH (own, tx,
		  "SELECT a.id, a.location, storage.name, persistent, storage.machine_id AS home"
		  " FROM storage_attachment a JOIN storage ON storage.id = storage_id"
		  " WHERE unit_id = ? AND a.life = 'alive' AND NOT ready",
		  row_id(unit)) {
		const struct row *machine = machine_get(tx, row_int(unit, "machine_id"));
		const char *name = row_text(own, "name");
		const char *rival = sql_text(
			tx,
			"SELECT name FROM storage_attachment a JOIN storage ON storage.id = storage_id"
			" WHERE a.machine_id = ? AND a.location = ? AND a.life = 'alive' AND a.id != ?",
			row_id(machine), row_text(own, "location"), row_id(own));

		if (rival)
			return err_set(e, ERR_NOT_VALID, "machine %s has storage %s at %s already",
				       row_text(machine, "name"), rival, row_text(own, "location"));
		if (row_int(own, "persistent") && row_int(machine, "parent_id"))
			return err_set(
				e, ERR_NOT_SUPPORTED,
				"container %s cannot take a cloud's volume; use the pool rootfs",
				row_text(machine, "name"));
		if (!row_int(own, "persistent") && row_int(own, "home") != row_id(machine))
			return err_set(e, ERR_NOT_SUPPORTED, "storage %s cannot leave machine %s",
				       name,
				       row_text(machine_get(tx, row_int(own, "home")), "name"));
	}
	return true;
}

bool storage_attach(struct txn *tx, const struct row *unit, const char *name, struct err *e)
{
	const struct row *storage = entity_if_alive(
		storage_find(tx, row_int(unit, "model_id"), name, e), KIND_STORAGE, e);
	struct slot slot;

	if (!storage || !slot_find(tx, unit, row_text(storage, "store"), &slot, e))
		return false;

	const struct row *holder = storage_holder(tx, storage);
	if (holder)
		return row_int(holder, "unit_id") == row_id(unit) ||
		       err_set(e, ERR_NOT_VALID,
			       "cannot attach storage owned by unit %s to unit %s; detach it first",
			       row_text(holder, "unit"), row_text(unit, "name"));
	if (!row_is(storage, "kind", json_get_text(slot.declared, "type")))
		return err_set(e, ERR_NOT_VALID, "storage %s is %s storage, and the charm wants %s",
			       name, row_text(storage, "kind"),
			       json_get_text(slot.declared, "type"));
	if (!check_size(&slot, row_int(storage, "size"), e) || !check_room(&slot, 1, e))
		return false;
	add_attachment(&slot, storage);
	return check_machine(tx, unit, e);
}

/* Adding */

static bool create(const struct slot *slot, struct storage_directive wanted, struct strings *names,
		   struct err *e)
{
	struct txn *tx = slot->tx;
	const char *kind = json_get_text(slot->declared, "type");
	int64_t size = wanted.size ? wanted.size : row_int(slot->directive, "size");
	struct storage_pool pool;

	if (!check_size(slot, size, e) ||
	    !storage_pool_choose(tx, slot->model,
				 str_or(wanted.pool, row_text(slot->directive, "pool")), kind,
				 &pool, e))
		return false;

	bool persistent = provider_is_persistent(pool.provider);
	for (int64_t i = 0; i < wanted.count; i++) {
		int64_t number = sequence_next(tx, row_id(slot->model), KIND_STORAGE);
		const char *name =
			arena_printf(tx->arena, "%s/%lld", slot->store, (long long)number);
		int64_t id = sql_insert(
			tx,
			"INSERT INTO storage (model_id, name, store, number, kind, pool, provider,"
			"  attributes, size, token, persistent, machine_id, since)"
			" VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
			row_id(slot->model), name, slot->store, number, kind, pool.name,
			pool.provider, pool.attributes, size, random_secret(tx->random, tx->arena),
			persistent,
			sql_optional(persistent ? 0 : row_int(slot->unit, "machine_id")), tx->now);
		const struct row *storage = storage_get(tx, id);

		sequence_declare(tx, row_id(slot->model),
				 arena_printf(tx->arena, "store:%s", slot->store));
		if (persistent)
			volume_add(tx, storage);
		add_attachment(slot, storage);
		strings_add(tx->arena, names, name);
	}
	return true;
}

bool storage_add(struct txn *tx, const struct row *unit, const char *store,
		 struct storage_directive directive, struct strings *names, struct err *e)
{
	struct slot slot;

	if (directive.count == 0)
		return err_set(e, ERR_NOT_VALID,
			       "adding storage where instance count is 0 not valid");
	directive.count = max_i64(directive.count, 1);
	return slot_find(tx, unit, store, &slot, e) && check_room(&slot, directive.count, e) &&
	       create(&slot, directive, names, e) && check_machine(tx, unit, e);
}

static bool fill(struct txn *tx, const struct row *unit, const struct row *directive, int64_t count,
		 struct err *e)
{
	struct slot slot = slot_of(tx, unit, directive);
	struct strings names = { 0 };

	count -= slot_count(&slot);
	return count <= 0 || create(&slot, (struct storage_directive){ .count = count }, &names, e);
}

bool storage_equip(struct txn *tx, const struct row *unit, struct strings existing, struct err *e)
{
	struct rows directives = directives_of(tx, row_int(unit, "application_id"));

	for (size_t i = 0; i < existing.count; i++)
		if (!storage_attach(tx, unit, existing.items[i], e))
			return false;
	ROWS_EACH (directive, directives)
		if (!fill(tx, unit, directive, row_int(directive, "count"), e))
			return false;
	return directives.count == 0 || check_machine(tx, unit, e);
}

void storage_equip_subordinate(struct txn *tx, const struct row *unit)
{
	struct err e;

	/* Its directives were checked when they were stored. */
	ROWS_EACH (directive, directives_of(tx, row_int(unit, "application_id")))
		if (!fill(tx, unit, directive, row_int(directive, "count"), &e))
			tx->failure = e;
}

/* Directives */

static bool is_in_use(struct txn *tx, const struct row *directive)
{
	return sql_int(tx,
		       "SELECT 1 FROM unit JOIN storage_attachment a ON unit_id = unit.id"
		       " JOIN storage ON storage.id = storage_id"
		       " WHERE application_id = ? AND a.life = 'alive' AND store = ?",
		       row_int(directive, "application_id"), row_text(directive, "store"));
}

/* `declared` is NULL if the new charm has dropped the store. */
static bool check_succession(struct txn *tx, const struct row *old, const json_t *declared,
			     struct err *e)
{
	static const char *const fixed[] = { "type", "location", "shared", "read-only" };
	const json_t *before = row_json(tx->arena, old, "declared");
	const char *store = row_text(old, "store");

	if (!declared)
		return !is_in_use(tx, old) ||
		       err_set(e, ERR_NOT_VALID,
			       "the new charm drops storage \"%s\", which is in use", store);
	for (size_t i = 0; i < COUNT_OF(fixed); i++) {
		const json_t *was = json_object_get(before, fixed[i]);
		const json_t *is = json_object_get(declared, fixed[i]);

		if ((was || is) && !json_equal(was, is))
			return err_set(e, ERR_NOT_VALID,
				       "the new charm changes the %s of storage \"%s\"", fixed[i],
				       store);
	}

	int64_t most_before = json_get_int(before, "count-max"),
		most = json_get_int(declared, "count-max");
	if (most >= 0 && (most_before < 0 || most < most_before))
		return err_set(e, ERR_NOT_VALID, "the new charm takes fewer of storage \"%s\"",
			       store);
	return most_before != 1 || most == 1 || !json_object_get(declared, "location") ||
	       err_set(e, ERR_NOT_VALID, "the new charm moves storage \"%s\" into a subdirectory",
		       store);
}

static bool check_location(const json_t *declared, struct err *e)
{
	const char *location = json_get_or(declared, "location", DEFAULT_PARENT);

	if (location[0] == '/' && location[strspn(location, "/")] && !strstr(location, "/../") &&
	    !str_ends_with(location, "/..") && !strpbrk(location, "\n\r\t\\"))
		return true;
	return err_set(e, ERR_NOT_VALID,
		       "storage \"%s\": the location must be a plain absolute path",
		       json_get_text(declared, "name"));
}

static bool set_directive(struct txn *tx, const struct row *application, const char *charm,
			  const json_t *declared, const json_t *given, struct err *e)
{
	const char *store = json_get_text(declared, "name");
	const struct row *old = directive_lookup(tx, row_id(application), store);
	int64_t least = json_get_int(declared, "count-min");
	struct storage_directive d;
	struct storage_pool pool;

	if (!storage_directive_from_json(tx->arena, given, &d, e))
		return false;
	if (d.count < 0)
		d.count = max_i64(least, old ? row_int(old, "count") : given != NULL);
	if (!d.size)
		d.size = max_i64(json_get_int(declared, "minimum-size"), row_int(old, "size"));
	if (!d.size)
		d.size = STORAGE_DEFAULT_SIZE;
	if (!storage_check_count(declared, d.count, e) || !storage_check_size(declared, d.size, e))
		return blame_store(charm, store, e);
	if (!check_location(declared, e) ||
	    !storage_pool_choose(tx, model_get(tx, row_int(application, "model_id")),
				 str_or(d.pool, row_text(old, "pool")),
				 json_get_text(declared, "type"), &pool, e))
		return false;
	sql_exec(
		tx,
		"INSERT INTO storage_directive (model_id, application_id, store, declared, pool, size,"
		"  count) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)"
		" ON CONFLICT DO UPDATE SET declared = ?4, pool = ?5, size = ?6, count = ?7",
		row_int(application, "model_id"), row_id(application), store, declared, pool.name,
		d.size, d.count);

	/* Only a higher minimum adds to an old store: what was removed by force stays removed. */
	bool raised = least > json_get_int(row_json(tx->arena, old, "declared"), "count-min");
	int64_t wanted = !old ? d.count : raised ? least : 0;
	const struct row *directive = directive_lookup(tx, row_id(application), store);
	ROWS_EACH (unit, units_of_application(tx, row_id(application)))
		if (is_alive(unit) &&
		    (!fill(tx, unit, directive, wanted, e) || !check_machine(tx, unit, e)))
			return false;
	return true;
}

json_t *storage_directives_format(struct txn *tx, int64_t application_id)
{
	json_t *texts = json_object();

	ROWS_EACH (directive, directives_of(tx, application_id))
		json_put(texts, row_text(directive, "store"),
			 json_sprintf("%s,%lld,%lldM", row_text(directive, "pool"),
				      (long long)row_int(directive, "count"),
				      (long long)row_int(directive, "size")));
	return texts;
}

bool storage_follow_charm(struct txn *tx, const struct row *application, const struct row *charm,
			  const json_t *given, struct err *e)
{
	const json_t *document = row_json(tx->arena, charm, "document");
	const json_t *stores = json_object_get(json_object_get(document, "meta"), "storage");
	struct strings names = json_sorted_keys(tx->arena, stores);

	JSON_EACH_KEY (store, directive, given)
		if (!json_object_get(stores, store))
			return err_set(e, ERR_NOT_FOUND,
				       "charm \"%s\" has no store called \"%s\"%s",
				       row_text(charm, "name"), store,
				       suggest_hint(tx->arena, store, names));
	ROWS_EACH (old, directives_of(tx, row_id(application))) {
		const json_t *declared = json_object_get(stores, row_text(old, "store"));

		if (!check_succession(tx, old, declared, e))
			return false;
		if (!declared)
			sql_exec(tx, "DELETE FROM storage_directive WHERE id = ?", row_id(old));
	}
	for (size_t i = 0; i < names.count; i++)
		if (!set_directive(tx, application, row_text(charm, "name"),
				   json_object_get(stores, names.items[i]),
				   json_object_get(given, names.items[i]), e))
			return false;
	return true;
}
