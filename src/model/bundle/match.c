#include "model/bundle/match.h"

#include "base/idmap.h"
#include "model/app/application.h"
#include "model/app/unit.h"
#include "model/machine/machine.h"
#include "spec/names.h"

/* Each with the `host_id` and `host` name of its machine or, if `contained`, of that one's host. */
static struct rows alive_units(struct txn *tx, const struct row *application)
{
	return sql_rows(
		tx,
		"SELECT unit.*, machine.parent_id IS NOT NULL AS contained,"
		"  host.id AS host_id, host.name AS host FROM unit"
		" JOIN machine ON machine.id = machine_id"
		" JOIN machine AS host ON host.id = coalesce(machine.parent_id, machine.id)"
		" WHERE application_id = ? AND unit.life = 'alive' AND +principal_id IS NULL"
		" ORDER BY unit.id",
		row_id(application));
}

const json_t *bundle_places(const struct bundle_match *match, const char *application)
{
	return json_object_get(
		json_object_get(json_object_get(match->bundle, "applications"), application),
		"units");
}

static bool is_contained(const json_t *place)
{
	return json_get_text(place, "container") != NULL;
}

/* A label and a machine, and how many of the label's places the machine has a unit for. */
struct fit {
	const char *label;
	int64_t host_id;
	bool namesake;
	int64_t score;
};

struct fits {
	struct fit *items;
	size_t count;
	json_t *positions; /* {"LABEL HOST": index} */
};

static void count_fit(struct arena *a, struct fits *fits, const char *label, const struct row *unit)
{
	const char *key = arena_printf(a, "%s %s", label, row_text(unit, "host"));
	const json_t *position = json_object_get(fits->positions, key);

	if (position) {
		fits->items[json_integer_value(position)].score++;
		return;
	}
	json_put_int(fits->positions, key, (int64_t)fits->count);
	ARENA_PUSH(a, fits->items, fits->count,
		   (struct fit){ label, row_int(unit, "host_id"), row_is(unit, "host", label), 1 });
}

/*
 * In a large application every machine fits every label alike, so each unit is tried against only
 * the labels of its own position and its machine's name, and the nearest ones.
 */
static void count_fits(struct bundle_match *match, const char *name, struct rows units,
		       struct fits *fits)
{
	enum {
		NEARBY = 32
	};
	struct txn *tx = match->tx;
	json_t *named = json_keep(tx->arena, json_object());

	for (size_t i = 0; i < units.count; i++)
		json_put_int(named, row_text(units.items[i], "host"), (int64_t)i);

	JSON_EACH (place, bundle_places(match, name)) {
		const char *label = json_get_text(place, "machine");
		if (!label || json_object_get(match->machines, label))
			continue;

		const json_t *namesake = json_object_get(named, label);
		size_t first = place_index > NEARBY ? place_index - NEARBY : 0;
		size_t end = (size_t)min_i64((int64_t)units.count, (int64_t)place_index + NEARBY);
		size_t own = (size_t)json_integer_value(namesake);

		for (size_t i = first; i < end; i++)
			if (row_int(units.items[i], "contained") == is_contained(place))
				count_fit(tx->arena, fits, label, units.items[i]);
		if (namesake && (own < first || own >= end) &&
		    row_int(units.items[own], "contained") == is_contained(place))
			count_fit(tx->arena, fits, label, units.items[own]);
	}
}

static int best_first(const void *left, const void *right)
{
	const struct fit *a = left;
	const struct fit *b = right;

	if (a->score != b->score)
		return a->score > b->score ? -1 : 1;
	if (a->namesake != b->namesake)
		return a->namesake ? -1 : 1;
	if (a->host_id != b->host_id)
		return a->host_id < b->host_id ? -1 : 1;
	return str_natural_compare(a->label, b->label);
}

/* `balance` is {LABEL OR MACHINE: {"APPLICATION" or "APPLICATION contained": places less units}}.
 */
static void weigh(json_t *balance, const char *name, const char *what, int64_t weight)
{
	json_t *counts = json_child_object(balance, name);
	int64_t sum = json_get_int(counts, what) + weight;

	if (sum)
		json_put_int(counts, what, sum);
	else
		json_object_del(counts, what);
}

/*
 * A machine that has a label's name, and just the units that the label is to have, is its best fit.
 * That settles the whole of an exported bundle, at a small part of the cost of trying others.
 */
static void match_twins(struct bundle_match *match, const struct rows *units, struct idmap *taken)
{
	struct arena *a = match->tx->arena;
	json_t *balance = json_keep(a, json_object());
	size_t count = 0;

	JSON_EACH_KEY (name, application, json_object_get(match->bundle, "applications")) {
		const char *kinds[] = { name, arena_printf(a, "%s contained", name) };

		JSON_EACH (place, bundle_places(match, name))
			if (json_get_text(place, "machine"))
				weigh(balance, json_get_text(place, "machine"),
				      kinds[is_contained(place)], 1);
		ROWS_EACH (unit, units[count])
			weigh(balance, row_text(unit, "host"), kinds[row_int(unit, "contained")],
			      -1);
		count++;
	}
	for (size_t i = 0; i < count; i++) {
		ROWS_EACH (unit, units[i]) {
			const char *host = row_text(unit, "host");

			if (json_object_size(json_object_get(balance, host)) == 0 &&
			    !json_object_get(match->machines, host) &&
			    idmap_add(taken, row_int(unit, "host_id")))
				json_put_int(match->machines, host, row_int(unit, "host_id"));
		}
	}
}

void bundle_match_machines(struct bundle_match *match)
{
	struct txn *tx = match->tx;
	const json_t *applications = json_object_get(match->bundle, "applications");
	struct fits fits = { .positions = json_keep(tx->arena, json_object()) };
	struct rows *units = NULL; /* of each of those */
	size_t count = 0;
	SCOPED(idmap_free) struct idmap taken = { 0 };

	JSON_EACH_KEY (label, id, match->machines)
		idmap_add(&taken, json_integer_value(id));
	JSON_EACH_KEY (name, application, applications)
		ARENA_PUSH(tx->arena, units, count,
			   alive_units(tx, application_lookup(tx, match->model_id, name)));
	match_twins(match, units, &taken);
	JSON_EACH_KEY (name, application, applications)
		count_fits(match, name, *units++, &fits);
	if (fits.count)
		qsort(fits.items, fits.count, sizeof *fits.items, best_first);

	for (size_t i = 0; i < fits.count; i++)
		if (!json_object_get(match->machines, fits.items[i].label) &&
		    idmap_add(&taken, fits.items[i].host_id))
			json_put_int(match->machines, fits.items[i].label, fits.items[i].host_id);
}

const struct row *bundle_place_target(const struct bundle_match *match, const json_t *place)
{
	struct txn *tx = match->tx;
	const char *label = json_get_text(place, "machine");
	const char *beside = json_get_or(place, "unit", "");

	if (label)
		return machine_get(tx, json_get_int(match->machines, label));
	if (!unit_name_valid(beside))
		return NULL;

	const json_t *ids = json_object_get(match->units, unit_application(tx->arena, beside));
	const struct row *unit =
		unit_get(tx, json_integer_value(json_array_get(ids, (size_t)unit_number(beside))));
	const struct row *machine = machine_get(tx, row_int(unit, "machine_id"));

	/* A container beside a unit that is in one shares its host. */
	if (is_contained(place) && row_int(machine, "parent_id"))
		return machine_get(tx, row_int(machine, "parent_id"));
	return machine;
}

static bool names_a_machine(const json_t *place)
{
	return json_get_text(place, "machine") || json_get_text(place, "unit");
}

/* One of an application's units, in a list of those that are at one place. */
struct occupant {
	const struct row **unit; /* NULL there once it has been taken */
	struct occupant *next;
};

static int64_t place_key(int64_t machine_id, bool contained)
{
	return 2 * machine_id + contained;
}

static void occupy(struct arena *a, struct idmap *places, int64_t key, const struct row **unit)
{
	struct occupant *first = arena_alloc(a, sizeof *first);

	*first = (struct occupant){ unit, idmap_get(places, key) };
	idmap_put(places, key, first);
}

/* Gives the id of the oldest unit that is left there, or 0. */
static int64_t take_unit_at(struct idmap *places, int64_t key)
{
	for (const struct occupant *at; (at = idmap_take(places, key));) {
		const struct row *unit = *at->unit;

		if (at->next)
			idmap_put(places, key, at->next);
		*at->unit = NULL;
		if (unit)
			return row_id(unit);
	}
	return 0;
}

static void fill_in_order(json_t *ids, const json_t *places, bool named, struct rows *spare)
{
	JSON_EACH (place, places) {
		json_t *id = json_array_get(ids, place_index);

		if (json_integer_value(id) || names_a_machine(place) != named || !spare->count)
			continue;
		json_integer_set(id, row_id(*spare->items++));
		spare->count--;
	}
}

struct rows bundle_match_units(struct bundle_match *match, const struct row *application)
{
	const char *name = row_text(application, "name");
	const json_t *places = bundle_places(match, name);
	json_t *ids = json_child_array(match->units, name);
	struct arena *a = match->tx->arena;
	struct rows units = alive_units(match->tx, application), spare = { 0 };
	SCOPED(idmap_free) struct idmap occupied = { 0 };

	for (size_t i = units.count; i-- > 0;) {
		const struct row **unit = &units.items[i];

		occupy(a, &occupied, place_key(row_int(*unit, "machine_id"), false), unit);
		if (row_int(*unit, "contained"))
			occupy(a, &occupied, place_key(row_int(*unit, "host_id"), true), unit);
	}
	JSON_EACH (place, places) {
		int64_t target = units.count ? row_id(bundle_place_target(match, place)) : 0;

		json_push(ids,
			  json_integer(target ? take_unit_at(&occupied,
							     place_key(target, is_contained(place)))
					      : 0));
	}
	for (size_t i = 0; i < units.count; i++)
		if (units.items[i])
			ARENA_PUSH(a, spare.items, spare.count, units.items[i]);
	/* A unit that is elsewhere still counts: a bundle never moves one. */
	fill_in_order(ids, places, false, &spare);
	fill_in_order(ids, places, true, &spare);
	return spare;
}
