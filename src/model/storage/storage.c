#include "model/storage/storage.h"

#include "model/cloud/cloud_resource.h"
#include "model/core/model.h"
#include "model/machine/machine.h"
#include "model/storage/limits.h"
#include "model/storage/pool.h"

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
			"SELECT a.*, unit.name AS unit, edition_id, machine.name AS machine"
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

struct rows storage_directives(struct txn *tx, int64_t application_id)
{
	return sql_rows(tx,
			"SELECT * FROM storage_directive WHERE application_id = ? ORDER BY store",
			application_id);
}

const struct row *storage_directive_lookup(struct txn *tx, int64_t application_id,
					   const char *store)
{
	return sql_row(tx, "SELECT * FROM storage_directive WHERE application_id = ? AND store = ?",
		       application_id, store);
}

static bool slot_find(struct txn *tx, const struct row *unit, const char *store, struct slot *slot,
		      struct err *e)
{
	const struct row *directive =
		storage_directive_lookup(tx, row_int(unit, "application_id"), store);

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

bool storage_blame(const char *charm, const char *store, struct err *e)
{
	return err_wrap(e, "charm \"%s\" store \"%s\"", charm, store);
}

static bool check_size(const struct slot *slot, int64_t size, struct err *e)
{
	return storage_check_size(slot->declared, size, e) ||
	       storage_blame(sql_text(slot->tx,
				      "SELECT name FROM edition JOIN charm ON charm.id = charm_id"
				      " WHERE edition.id = ?",
				      row_int(slot->unit, "edition_id")),
			     slot->store, e);
}

/* Attaching */

static const char *location_of(const struct slot *slot, const struct row *storage)
{
	struct arena *a = slot->tx->arena;
	const char *declared = json_get_text(slot->declared, "location");
	const char *parent = strings_join(
		a, strings_split(a, str_or(declared, STORAGE_DEFAULT_PARENT), "/"), "/");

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

	if (row_int(storage, "discard"))
		return err_set(e, ERR_WAIT, "waiting to learn whether storage %s holds data", name);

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
	sql_exec(tx, "UPDATE storage SET former_unit_id = NULL WHERE id = ?", row_id(storage));
	return check_machine(tx, unit, e);
}

static void add_volume(struct txn *tx, const struct row *model, const struct row *storage)
{
	struct arena *a = tx->arena;
	const char *name = cloud_type_get(row_text(storage, "provider"))
				   ->volume_id(a, row_json(a, storage, "attributes"),
					       arena_printf(a, "juju-%s-filesystem-%lld",
							    model_short_id(model),
							    (long long)row_int(storage, "number")));

	cloud_resource_add(tx, CLOUD_VOLUME, model, row_id(storage), name,
			   row_text(storage, "token"));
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
		if (persistent && storage) /* NULL once the transaction has failed */
			add_volume(tx, slot->model, storage);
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

bool storage_fill(struct txn *tx, const struct row *unit, const struct row *directive,
		  int64_t count, struct err *e)
{
	return fill(tx, unit, directive, count, e) && check_machine(tx, unit, e);
}

bool storage_equip(struct txn *tx, const struct row *unit, struct strings existing, struct err *e)
{
	struct rows directives = storage_directives(tx, row_int(unit, "application_id"));

	STRINGS_EACH (name, existing)
		if (!storage_attach(tx, unit, name, e))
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
	ROWS_EACH (directive, storage_directives(tx, row_int(unit, "application_id")))
		if (!fill(tx, unit, directive, row_int(directive, "count"), &e))
			tx->failure = e;
}

bool storage_is_owed(struct txn *tx, const struct row *unit)
{
	return sql_int(tx,
		       "SELECT 1 FROM storage_attachment WHERE unit_id = ? AND life = 'alive'"
		       " AND NOT ready AND coalesce(brought_by, 0) <= ?",
		       row_id(unit), row_int(unit, "edition_id"));
}
