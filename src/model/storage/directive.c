#include "model/storage/directive.h"

#include "base/suggest.h"
#include "model/app/charm.h"
#include "model/app/unit.h"
#include "model/core/model.h"
#include "model/storage/limits.h"
#include "model/storage/pool.h"
#include "model/storage/storage.h"

/* {STORE: the charm's entry for it}: see spec/charm/needs.c. */
static json_t *stores_of(struct txn *tx, const struct row *charm)
{
	return json_object_get(json_object_get(charm_parsed(tx->arena, charm), "meta"), "storage");
}

/* Drafts */

static bool check_location(const json_t *declared, struct err *e)
{
	const char *location = json_get_or(declared, "location", STORAGE_DEFAULT_PARENT);

	if (location[0] == '/' && location[strspn(location, "/")] && !strstr(location, "/../") &&
	    !str_ends_with(location, "/..") && !strpbrk(location, "\n\r\t\\"))
		return true;
	return err_set(e, ERR_NOT_VALID,
		       "storage \"%s\": the location must be a plain absolute path",
		       json_get_text(declared, "name"));
}

/* What is not given comes from the old directive, and then from the charm. */
static json_t *direct(struct txn *tx, const struct row *charm, const json_t *declared,
		      const json_t *old, const json_t *given, struct err *e)
{
	int64_t most = json_get_int(declared, "count-max");
	struct storage_directive d;
	struct storage_pool pool;

	if (!storage_directive_from_json(tx->arena, given, &d, e))
		return NULL;
	if (d.count < 0) {
		d.count = max_i64(json_get_int(declared, "count-min"),
				  old ? json_get_int(old, "count") : given != NULL);
		d.count = old && most >= 0 ? min_i64(d.count, most) : d.count;
	}
	if (!d.size)
		d.size = max_i64(json_get_int(declared, "minimum-size"), json_get_int(old, "size"));
	if (!d.size)
		d.size = STORAGE_DEFAULT_SIZE;
	if (!storage_check_count(declared, d.count, e) ||
	    !storage_check_size(declared, d.size, e)) {
		storage_blame(row_text(charm, "name"), json_get_text(declared, "name"), e);
		return NULL;
	}
	if (!check_location(declared, e) ||
	    !storage_pool_choose(tx, model_get(tx, row_int(charm, "model_id")),
				 str_or(d.pool, json_get_text(old, "pool")),
				 json_get_text(declared, "type"), &pool, e))
		return NULL;
	d.pool = pool.name;
	return storage_directive_to_json(d);
}

bool edition_direct_storage(struct txn *tx, struct edition *draft, const json_t *given,
			    struct err *e)
{
	const struct row *charm = charm_get(tx, draft->charm_id);
	const json_t *stores = stores_of(tx, charm);
	struct strings names = json_sorted_keys(tx->arena, stores);
	json_t *directives = json_keep(tx->arena, json_object());

	JSON_EACH_KEY (store, directive, given)
		if (!json_object_get(stores, store))
			return err_set(e, ERR_NOT_FOUND,
				       "charm \"%s\" has no store called \"%s\"%s",
				       row_text(charm, "name"), store,
				       suggest_hint(tx->arena, store, names));
	STRINGS_EACH (store, names)
		if (!json_put(directives, store,
			      direct(tx, charm, json_object_get(stores, store),
				     json_object_get(draft->storage, store),
				     json_object_get(given, store), e)))
			return false;
	draft->storage = directives;
	return true;
}

json_t *storage_directives_format(struct txn *tx, int64_t application_id)
{
	json_t *texts = json_object();

	ROWS_EACH (directive, storage_directives(tx, application_id))
		json_put(texts, row_text(directive, "store"),
			 json_sprintf("%s,%lld,%lldM", row_text(directive, "pool"),
				      (long long)row_int(directive, "count"),
				      (long long)row_int(directive, "size")));
	return texts;
}

/* Following an edition */

static bool moves_storage(const struct edition_move *move)
{
	return row_int(move->from, "charm_id") != row_int(move->to, "charm_id") ||
	       !row_is(move->from, "storage", row_text(move->to, "storage"));
}

static bool is_in_use(struct txn *tx, const struct row *directive)
{
	return sql_int(tx,
		       "SELECT 1 FROM unit JOIN storage_attachment a ON unit_id = unit.id"
		       " JOIN storage ON storage.id = storage_id"
		       " WHERE application_id = ? AND a.life = 'alive' AND store = ?",
		       row_int(directive, "application_id"), row_text(directive, "store"));
}

/* `declared` is NULL if the new charm has dropped the store. Going back may leave less room. */
static bool check_succession(struct txn *tx, const struct row *old, const json_t *declared,
			     bool goes_back, struct err *e)
{
	const json_t *before = row_json(tx->arena, old, "declared");
	const char *store = row_text(old, "store");

	if (!declared)
		return goes_back || !is_in_use(tx, old) ||
		       err_set(e, ERR_NOT_VALID,
			       "the new charm drops storage \"%s\", which is in use", store);
	STRINGS_EACH (fixed, STRINGS_OF("type", "location", "shared", "read-only")) {
		const json_t *was = json_object_get(before, fixed);
		const json_t *is = json_object_get(declared, fixed);

		if ((was || is) && !json_equal(was, is))
			return err_set(e, ERR_NOT_VALID,
				       "the new charm changes the %s of storage \"%s\"", fixed,
				       store);
	}

	int64_t most_before = json_get_int(before, "count-max"),
		most = json_get_int(declared, "count-max");
	if (!goes_back && most >= 0 && (most_before < 0 || most < most_before))
		return err_set(e, ERR_NOT_VALID, "the new charm takes fewer of storage \"%s\"",
			       store);
	return most_before != 1 || most == 1 || !json_object_get(declared, "location") ||
	       err_set(e, ERR_NOT_VALID, "the new charm moves storage \"%s\" into a subdirectory",
		       store);
}

/* What going back took from the unit returns to it, where it still fits. */
static void reattach(struct txn *tx, const struct row *unit, const char *store)
{
	struct err unfit;

	SQL_EACH (storage, tx,
		  "SELECT name FROM storage WHERE former_unit_id = ? AND store = ?"
		  " AND life = 'alive' AND NOT discard ORDER BY id",
		  row_id(unit), store)
		if (!storage_attach(tx, unit, row_text(storage, "name"), &unfit))
			return;
}

static bool supply_unit(struct txn *tx, const struct edition_move *move, const struct row *unit,
			const struct row *directive, int64_t count, struct err *e)
{
	int64_t newest = sql_int(tx, "SELECT max(id) FROM storage_attachment");

	reattach(tx, unit, row_text(directive, "store"));
	if (!storage_fill(tx, unit, directive, count, e))
		return false;
	sql_exec(tx, "UPDATE storage_attachment SET brought_by = ? WHERE id > ?", row_id(move->to),
		 newest);
	return true;
}

static bool follow_store(struct txn *tx, const struct edition_move *move, const json_t *declared,
			 const json_t *wanted, struct err *e)
{
	int64_t application_id = row_id(move->application);
	const char *store = json_get_text(declared, "name");
	const struct row *old = storage_directive_lookup(tx, application_id, store);
	int64_t least = json_get_int(declared, "count-min");

	sql_exec(
		tx,
		"INSERT INTO storage_directive (model_id, application_id, store, declared, pool, size,"
		"  count) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)"
		" ON CONFLICT DO UPDATE SET declared = ?4, pool = ?5, size = ?6, count = ?7",
		row_int(move->application, "model_id"), application_id, store, declared,
		json_get_text(wanted, "pool"), json_get_int(wanted, "size"),
		json_get_int(wanted, "count"));

	/* Only a higher minimum adds to an old store: what was removed by force stays removed. */
	if (move->is_undo ||
	    (old && least <= json_get_int(row_json(tx->arena, old, "declared"), "count-min")))
		return true;

	const struct row *directive = storage_directive_lookup(tx, application_id, store);
	int64_t count = old ? least : row_int(directive, "count");
	ROWS_EACH (unit, units_of_application(tx, application_id))
		if (is_alive(unit) && !supply_unit(tx, move, unit, directive, count, e))
			return false;
	return true;
}

bool storage_follow_edition(struct txn *tx, const struct edition_move *move, struct err *e)
{
	if (!moves_storage(move))
		return true;

	const json_t *stores = stores_of(tx, charm_of(tx, move->to));
	struct edition to = { .charm_id = row_int(move->to, "charm_id"),
			      .storage = row_json(tx->arena, move->to, "storage") };
	/* An edition that 3.6.100 stored may lack a directive. */
	if (!edition_direct_storage(tx, &to, NULL, e) && !move->is_undo)
		return false;

	ROWS_EACH (old, storage_directives(tx, row_id(move->application))) {
		const json_t *declared = json_object_get(stores, row_text(old, "store"));

		if (!move->is_undo && !check_succession(tx, old, declared, move->back_to, e))
			return false;
		if (!declared)
			sql_exec(tx, "DELETE FROM storage_directive WHERE id = ?", row_id(old));
	}
	JSON_EACH_KEY (store, wanted, to.storage)
		if (!follow_store(tx, move, json_object_get(stores, store), wanted, e))
			return false;
	return true;
}

/* Dropping */

/* `place` counts a unit's attachments of one store from 1, those that were brought `later` last. */
static bool is_surplus(const struct row *storage, const json_t *declared)
{
	int64_t place = row_int(storage, "place"), most = json_get_int(declared, "count-max");

	return !declared || (most >= 0 && place > most) ||
	       (row_int(storage, "later") && place > json_get_int(declared, "count-min"));
}

/* Only an undo removes any, since whether it holds data depends on which hooks have run. */
static void set_aside(struct txn *tx, const struct edition_move *move, const struct row *storage)
{
	bool is_new = move->first_storage_id && row_id(storage) >= move->first_storage_id;
	bool persistent = row_int(storage, "persistent");
	bool untouched =
		row_int(storage, "serial") == 0 ||
		(persistent && row_int(storage, "serial") == 1 && !row_int(storage, "ready"));

	sql_exec(tx, "UPDATE storage_attachment SET life = 'dying' WHERE storage_id = ?",
		 row_id(storage));
	sql_exec(tx, "UPDATE storage SET former_unit_id = ?, life = ?, discard = ? WHERE id = ?",
		 row_int(storage, "unit_id"), is_new && untouched ? "dying" : "alive",
		 is_new && !persistent, row_id(storage));
}

void storage_drop_surplus(struct txn *tx, const struct edition_move *move)
{
	if (!move->back_to && !moves_storage(move))
		return;

	const json_t *stores = stores_of(tx, charm_of(tx, move->to));
	SQL_EACH (
		storage, tx,
		"SELECT *, row_number() OVER (PARTITION BY unit_id, store ORDER BY later, id) AS place"
		" FROM (SELECT storage.id, store, serial, persistent, unit_id, ready,"
		"   coalesce(brought_by > ?2 AND brought_by != ?3, 0) AS later"
		"  FROM unit JOIN storage_attachment a ON unit_id = unit.id"
		"  JOIN storage ON storage.id = storage_id"
		"  WHERE application_id = ?1 AND a.life = 'alive')",
		row_id(move->application), sql_optional(move->back_to), row_id(move->to))
		if (is_surplus(storage, json_object_get(stores, row_text(storage, "store"))))
			set_aside(tx, move, storage);

	/* What a unit keeps to meet its minimum must not wait for a rollout that never comes. */
	if (move->is_undo)
		sql_exec(tx,
			 "UPDATE storage_attachment SET brought_by = NULL WHERE brought_by = ?"
			 " AND unit_id IN (SELECT id FROM unit WHERE application_id = ?)",
			 row_id(move->from), row_id(move->application));
}

struct rows storage_set_aside(struct txn *tx, int64_t application_id)
{
	return sql_rows(tx,
			"SELECT storage.* FROM unit JOIN storage ON former_unit_id = unit.id"
			" WHERE application_id = ? ORDER BY storage.id",
			application_id);
}
