#include "model/network/machine_spaces.h"

struct spaces machine_spaces_needed(struct txn *tx, struct arena *a, const struct row *machine)
{
	struct spaces needed = { 0 };

	SQL_EACH (space, tx,
		  "SELECT space.* FROM machine_space JOIN space ON space.id = space_id"
		  " WHERE machine_id = ? ORDER BY name",
		  row_id(machine))
		ARENA_PUSH(a, needed.items, needed.count, space_describe(tx, a, space));
	return needed;
}

struct spaces machine_spaces_excluded(struct txn *tx, struct arena *a, const struct row *machine)
{
	struct spaces excluded = { 0 };

	JSON_EACH (item, json_object_get(row_json(tx->arena, machine, "constraints"), "spaces")) {
		const char *name = str_after(json_string_value(item), "^");
		const struct row *space = space_lookup(tx, row_int(machine, "model_id"), name);

		if (space)
			ARENA_PUSH(a, excluded.items, excluded.count, space_describe(tx, a, space));
	}
	return excluded;
}
