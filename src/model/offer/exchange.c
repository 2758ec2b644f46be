#include "model/offer/exchange.h"

#include "model/core/text_map.h"
#include "model/offer/remote_relation.h"
#include "model/relation/scope.h"

/* A remote unit has no row of `unit`. Its `unit_id` is -1 less its number, and its machine 0. */
#define NUMBER_OF(table) "CAST(substr(" table ".unit, instr(" table ".unit, '/') + 1) AS INTEGER)"

/* The half's own units that the other may see. Until it starts afresh, a halted one has none. */
#define OWN_UNITS(relation)           \
	"own.relation_id = " relation \
	" AND own.left_at IS NULL AND own.machine_id AND own.state = 'joined'"

#define APPLICATION_KEY "application"

static void put_remote_unit(struct txn *tx, const struct row *half, int64_t number,
			    const char *data, int64_t version)
{
	sql_exec(
		tx,
		"INSERT INTO relation_unit (model_id, relation_id, unit, unit_id, application_id,"
		"  machine_id, version, data)"
		" SELECT model_id, ?1, name || '/' || ?2, -1 - ?2, id, 0, coalesce(?3, 1), ?4"
		" FROM application WHERE id = ?5"
		" ON CONFLICT (unit_id, relation_id) DO UPDATE SET state = 'joined', left_at = NULL,"
		"  version = coalesce(?3, version + (data != ?4)), data = ?4",
		row_id(half), number, sql_optional(version), data, row_int(half, "remote_id"));
}

static void put_remote_application(struct txn *tx, const struct row *half, const char *data)
{
	sql_exec(tx,
		 "UPDATE relation_end SET data = ?1, version = version + 1"
		 " WHERE relation_id = ?2 AND application_id = ?3 AND data != ?1",
		 data, row_id(half), row_int(half, "remote_id"));
}

static struct rows remote_units(struct txn *tx, const struct row *half)
{
	return sql_rows(tx,
			"SELECT unit_id, -1 - unit_id AS number FROM relation_unit"
			" WHERE machine_id = 0 AND relation_id = ? AND left_at IS NULL",
			row_id(half));
}

void exchange_drop_remote_units(struct txn *tx, const struct row *half)
{
	ROWS_EACH (unit, remote_units(tx, half))
		scope_leave_id(tx, row_int(unit, "unit_id"), row_id(half));
}

/* Within one controller. A copy has its original's version. */

void exchange_with_twin(struct txn *tx, const struct row *half)
{
	const struct row *twin = remote_relation_get(tx, row_int(half, "twin_id"));

	if (!is_alive(twin) || row_int(half, "halted"))
		return;
	sql_exec(
		tx,
		"UPDATE relation_end SET (data, version) = (SELECT data, version FROM relation_end"
		"  WHERE relation_id = ?1 AND application_id = ?2)"
		" WHERE relation_id = ?3 AND application_id = ?4 AND version !="
		"  (SELECT version FROM relation_end WHERE relation_id = ?1 AND application_id = ?2)",
		row_id(half), row_int(half, "application_id"), row_id(twin),
		row_int(twin, "remote_id"));
	SQL_EACH (
		unit, tx,
		"SELECT " NUMBER_OF(
			"own") " AS number, own.version, own.data FROM relation_unit own"
			       " LEFT JOIN relation_unit copy ON copy.relation_id = ?2"
			       "  AND copy.unit_id = -1 - " NUMBER_OF("own") " WHERE " OWN_UNITS(
				       "?1") " AND (copy.version IS NOT own.version OR copy.left_at)",
		row_id(half), row_id(twin))
		put_remote_unit(tx, twin, row_int(unit, "number"), row_text(unit, "data"),
				row_int(unit, "version"));
	SQL_EACH (
		gone, tx,
		"SELECT unit_id FROM relation_unit WHERE machine_id = 0 AND relation_id = ?2"
		" AND left_at IS NULL AND -1 - unit_id NOT IN"
		"  (SELECT " NUMBER_OF("own") " FROM relation_unit own WHERE " OWN_UNITS("?1") ")",
		row_id(half), row_id(twin))
		scope_leave_id(tx, row_int(gone, "unit_id"), row_id(twin));
}

/* To another controller */

static bool is_news(json_t *told, const char *key, int64_t version)
{
	const json_t *known = json_object_get(told, key);

	if (known && json_integer_value(known) == version)
		return false;
	json_put_int(told, key, version);
	return true;
}

static void describe_departures(struct arena *a, json_t *change, json_t *told,
				const json_t *present)
{
	STRINGS_EACH (key, json_sorted_keys(a, told)) {
		int64_t number;

		if (json_object_get(present, key) || !str_to_int(key, &number))
			continue;
		json_push(json_child_array(change, "departed-units"), json_integer(number));
		json_object_del(told, key);
	}
}

json_t *exchange_describe(struct txn *tx, const struct row *half, json_t *told)
{
	struct arena *a = tx->arena;
	size_t until = sql_traffic(tx->store) + SQL_SLICE_BYTES;
	json_t *change = json_keep(a, json_object());
	json_t *present = json_keep(a, json_object());
	const struct row *end = sql_row(
		tx,
		"SELECT id, version FROM relation_end WHERE relation_id = ? AND application_id = ?",
		row_id(half), row_int(half, "application_id"));

	if (is_news(told, APPLICATION_KEY, row_int(end, "version")))
		json_object_set(change, "application-settings",
				row_json(a,
					 sql_row(tx, "SELECT data FROM relation_end WHERE id = ?",
						 row_id(end)),
					 "data"));
	SQL_EACH (unit, tx,
		  "SELECT own.id, " NUMBER_OF("own") " AS number, version FROM relation_unit own"
						     " WHERE " OWN_UNITS(
							     "?") " AND NOT ? ORDER BY own.id",
		  row_id(half), row_int(half, "halted")) {
		const char *key = arena_printf(a, "%lld", (long long)row_int(unit, "number"));

		json_put_bool(present, key, true);
		if (sql_traffic(tx->store) > until || !is_news(told, key, row_int(unit, "version")))
			continue;

		json_t *entry = json_push(json_child_array(change, "changed-units"), json_object());
		json_put_int(entry, "unit-id", row_int(unit, "number"));
		json_object_set(entry, "settings",
				row_json(a,
					 sql_row(tx, "SELECT data FROM relation_unit WHERE id = ?",
						 row_id(unit)),
					 "data"));
	}
	describe_departures(a, change, told, present);
	if (json_object_size(change) == 0)
		return NULL;
	json_put_int(change, "unit-count", (int64_t)json_object_size(present));
	return change;
}

/* From another controller */

static const char *stored_form(struct txn *tx, const json_t *settings, struct err *e)
{
	if (settings && !json_is_null(settings) && !json_is_object(settings))
		return err_null(e, ERR_NOT_VALID, "a relation's settings must be a map");
	JSON_EACH_KEY (key, value, settings)
		if (!json_is_string(value))
			return err_null(e, ERR_NOT_VALID,
					"the value of a relation's setting must be text");
	return text_map_merge(tx->arena, NULL, settings, RELATION_DATA_LIMIT, e);
}

static bool read_number(const json_t *value, int64_t *number, struct err *e)
{
	*number = json_integer_value(value);
	return (json_is_integer(value) && *number >= 0 && *number <= INT32_MAX) ||
	       err_set(e, ERR_NOT_VALID, "a remote unit's number is not valid");
}

static bool apply_units(struct txn *tx, const struct row *half, const json_t *change, bool whole,
			struct err *e)
{
	json_t *named = json_keep(tx->arena, json_object());
	int64_t number;

	JSON_EACH (departed, json_object_get(change, "departed-units")) {
		if (!read_number(departed, &number, e))
			return false;
		scope_leave_id(tx, -1 - number, row_id(half));
	}
	JSON_EACH (unit, json_object_get(change, "changed-units")) {
		const char *data = stored_form(tx, json_object_get(unit, "settings"), e);

		if (!data || !read_number(json_object_get(unit, "unit-id"), &number, e))
			return false;
		put_remote_unit(tx, half, number, data, 0);
		json_put_bool(named, arena_printf(tx->arena, "%lld", (long long)number), true);
	}
	if (whole)
		ROWS_EACH (unit, remote_units(tx, half))
			if (!json_object_get(named,
					     arena_printf(tx->arena, "%lld",
							  (long long)row_int(unit, "number"))))
				scope_leave_id(tx, row_int(unit, "unit_id"), row_id(half));
	return sql_int(tx,
		       "SELECT count(*) FROM relation_unit WHERE machine_id = 0 AND relation_id = ? AND left_at IS NULL",
		       row_id(half)) <= REMOTE_UNITS_MAX ||
	       err_set(e, ERR_LIMIT, "a relation has at most %d remote units", REMOTE_UNITS_MAX);
}

bool exchange_apply(struct txn *tx, const struct row *half, const json_t *change, bool whole,
		    struct err *e)
{
	const json_t *settings = json_object_get(change, "application-settings");

	if (!is_alive(half) || row_int(half, "suspended"))
		return true;
	if (settings && !json_is_null(settings)) {
		const char *data = stored_form(tx, settings, e);

		if (!data)
			return false;
		put_remote_application(tx, half, data);
	}
	return apply_units(tx, half, change, whole, e);
}
