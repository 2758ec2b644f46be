#include "model/offer/exchange.h"

#include "model/app/application.h"
#include "model/app/unit.h"
#include "model/core/text_map.h"
#include "model/offer/remote_relation.h"
#include "model/relation/scope.h"
#include "spec/names.h"

/* A remote unit has no row of `unit`. Its `unit_id` is -1 less its number, and its machine 0. */
#define OWN_NUMBER "CAST(substr(own.unit, instr(own.unit, '/') + 1) AS INTEGER)"

/* The half's own units that the other may see. Until it starts afresh, a halted one has none. */
#define OWN_UNITS \
	"own.relation_id = ?1 AND own.left_at IS NULL AND own.machine_id AND own.state = 'joined'"

#define APPLICATION_KEY "application"
/* Geas's own addition to a change. Juju ignores it. */
#define PRESENT_KEY "present-units"
#define RECENT_UNITS 100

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
	SQL_EACH (unit, tx,
		  "SELECT " OWN_NUMBER " AS number, own.version, own.data FROM relation_unit own"
		  " LEFT JOIN relation_unit copy ON copy.relation_id = ?2"
		  "  AND copy.unit_id = -1 - " OWN_NUMBER " WHERE " OWN_UNITS
		  " AND (copy.version IS NOT own.version OR copy.left_at)",
		  row_id(half), row_id(twin))
		put_remote_unit(tx, twin, row_int(unit, "number"), row_text(unit, "data"),
				row_int(unit, "version"));
	SQL_EACH (gone, tx,
		  "SELECT unit_id FROM relation_unit WHERE machine_id = 0 AND relation_id = ?2"
		  " AND left_at IS NULL AND -1 - unit_id NOT IN"
		  "  (SELECT " OWN_NUMBER " FROM relation_unit own WHERE " OWN_UNITS ")",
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

static const char *key_of(struct arena *a, int64_t number)
{
	return arena_printf(a, "%lld", (long long)number);
}

/* No unit's data has version 0. */
static void assume_range(struct arena *a, json_t *told, int64_t first, int64_t end)
{
	for (int64_t number = max_i64(first, 0); number < end; number++)
		json_put_int(told, key_of(a, number), 0);
}

/*
 * Juju never infers a departure, so a first change must name the units that it may still believe
 * in: those that went lately, and those that a restored backup lacks.
 */
static void assume_told(struct txn *tx, const struct row *application, const struct row *half,
			json_t *told)
{
	struct arena *a = tx->arena;
	bool may_enter = is_alive(half) && !row_int(half, "halted");
	int64_t model_id = row_int(application, "model_id");
	const char *sequence = unit_sequence(a, str_or(row_text(application, "name"), ""));
	int64_t next = sequence_peek(tx, model_id, sequence);
	const struct row *gap = sql_row(
		tx,
		"SELECT first, next FROM sequence_gap WHERE model_id = ? AND name = ? ORDER BY next DESC",
		model_id, sequence);

	assume_range(a, told, max_i64(next - RECENT_UNITS, row_int(gap, "next")), next);
	if (gap)
		assume_range(a, told, row_int(gap, "first") - RECENT_UNITS,
			     row_int(gap, "first") + RECENT_UNITS);
	STRINGS_EACH (name,
		      sql_strings(tx,
				  "SELECT unit FROM relation_unit"
				  " WHERE relation_id = ? AND machine_id AND state != 'joined'",
				  row_id(half)))
		json_put_int(told, key_of(a, unit_number(name)), 0);
	ROWS_EACH (unit, units_of_application(tx, row_id(application))) {
		const char *key = key_of(a, unit_number(row_text(unit, "name")));

		if (may_enter && is_alive(unit))
			json_object_del(told, key);
		else
			json_put_int(told, key, 0);
	}
}

/* Adds the departures. `present` has the numbers of the units that have not left, by key. */
static json_t *complete_change(struct arena *a, json_t *change, json_t *told, const json_t *present)
{
	STRINGS_EACH (key, json_sorted_keys(a, told)) {
		int64_t number;

		if (json_object_get(present, key) || !str_to_int(key, &number))
			continue;
		json_push(json_child_array(change, "departed-units"), json_integer(number));
		json_object_del(told, key);
	}
	if (json_object_size(change) == 0)
		return NULL;

	json_t *numbers = json_child_array(change, PRESENT_KEY);
	JSON_EACH_KEY (key, number, present)
		json_array_append(numbers, number);
	json_put_int(change, "unit-count", (int64_t)json_array_size(numbers));
	return change;
}

/* One that has been resumed is about to lose its data, which the other side must not act on. */
static void describe_application(struct txn *tx, const struct row *half, json_t *change,
				 json_t *told)
{
	bool is_stale = row_int(half, "halted") && !row_int(half, "suspended");
	const struct row *end = sql_row(
		tx,
		"SELECT id, version FROM relation_end WHERE relation_id = ? AND application_id = ?",
		row_id(half), row_int(half, "application_id"));

	if (!is_news(told, APPLICATION_KEY, is_stale ? -1 : row_int(end, "version")))
		return;

	const struct row *stored =
		sql_row(tx, "SELECT iif(?, '{}', data) AS data FROM relation_end WHERE id = ?",
			is_stale, row_id(end));
	json_object_set(change, "application-settings", row_json(tx->arena, stored, "data"));
}

json_t *exchange_describe(struct txn *tx, const struct row *half, json_t *told)
{
	struct arena *a = tx->arena;
	size_t until = sql_traffic(tx->store) + SQL_SLICE_BYTES;
	json_t *change = json_keep(a, json_object());
	json_t *present = json_keep(a, json_object());
	struct rows units = sql_rows(tx,
				     "SELECT own.id, own.unit, version FROM relation_unit own"
				     " WHERE " OWN_UNITS " AND NOT ?2 ORDER BY own.id",
				     row_id(half), row_int(half, "halted"));

	if (json_object_size(told) == 0)
		assume_told(tx, application_get(tx, row_int(half, "application_id")), half, told);
	describe_application(tx, half, change, told);
	ROWS_EACH (unit, units) {
		int64_t number = unit_number(row_text(unit, "unit"));
		const char *key = key_of(a, number);

		json_put_int(present, key, number);
		if (sql_traffic(tx->store) > until || !is_news(told, key, row_int(unit, "version")))
			continue;

		const struct row *stored =
			sql_row(tx, "SELECT data FROM relation_unit WHERE id = ?", row_id(unit));
		json_t *entry = json_push(json_child_array(change, "changed-units"), json_object());
		json_put_int(entry, "unit-id", number);
		json_object_set(entry, "settings", row_json(a, stored, "data"));
	}
	return complete_change(a, change, told, present);
}

json_t *exchange_describe_none(struct txn *tx, const struct row *application, json_t *told)
{
	if (json_object_size(told) == 0)
		assume_told(tx, application, NULL, told);
	json_put_int(told, APPLICATION_KEY, 0);
	return complete_change(tx->arena, json_keep(tx->arena, json_object()), told, NULL);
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

static bool apply_data(struct txn *tx, const struct row *half, const json_t *change, struct err *e)
{
	const json_t *settings = json_object_get(change, "application-settings");
	int64_t number;

	if (settings && !json_is_null(settings)) {
		const char *data = stored_form(tx, settings, e);

		if (!data)
			return false;
		put_remote_application(tx, half, data);
	}
	JSON_EACH (unit, json_object_get(change, "changed-units")) {
		const char *data = stored_form(tx, json_object_get(unit, "settings"), e);

		if (!data || !read_number(json_object_get(unit, "unit-id"), &number, e))
			return false;
		put_remote_unit(tx, half, number, data, 0);
	}
	return true;
}

static void drop_unnamed(struct txn *tx, const struct row *half, const json_t *change)
{
	struct arena *a = tx->arena;
	json_t *named = json_keep(a, json_object());

	JSON_EACH (number, json_object_get(change, PRESENT_KEY))
		json_put_bool(named, key_of(a, json_integer_value(number)), true);
	JSON_EACH (unit, json_object_get(change, "changed-units"))
		json_put_bool(named, key_of(a, json_get_int(unit, "unit-id")), true);
	ROWS_EACH (unit, remote_units(tx, half))
		if (!json_object_get(named, key_of(a, row_int(unit, "number"))))
			scope_leave_id(tx, row_int(unit, "unit_id"), row_id(half));
}

int64_t exchange_count_remote_units(struct txn *tx, const struct row *half)
{
	return sql_int(tx,
		       "SELECT count(*) FROM relation_unit"
		       " WHERE machine_id = 0 AND relation_id = ? AND left_at IS NULL",
		       row_id(half));
}

static bool check_lists(const json_t *change, struct err *e)
{
	STRINGS_EACH (key, STRINGS_OF("changed-units", "departed-units", PRESENT_KEY)) {
		const json_t *list = json_object_get(change, key);

		if (list && !json_is_null(list) && !json_is_array(list))
			return err_set(e, ERR_NOT_VALID, "\"%s\" must be a list", key);
	}
	return true;
}

bool exchange_apply(struct txn *tx, const struct row *half, const json_t *change, bool whole,
		    struct err *e)
{
	int64_t number;

	if (!check_lists(change, e))
		return false;
	JSON_EACH (departed, json_object_get(change, "departed-units")) {
		if (!read_number(departed, &number, e))
			return false;
		scope_leave_id(tx, -1 - number, row_id(half));
	}
	if (is_alive(half) && !row_int(half, "suspended") && !apply_data(tx, half, change, e))
		return false;
	if (whole || json_is_array(json_object_get(change, PRESENT_KEY)))
		drop_unnamed(tx, half, change);
	return exchange_count_remote_units(tx, half) <= REMOTE_UNITS_MAX ||
	       err_set(e, ERR_LIMIT, "a relation has at most %d remote units", REMOTE_UNITS_MAX);
}
