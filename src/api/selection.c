#include "api/selection.h"

#include <fnmatch.h>

#include "api/views.h"
#include "model/application.h"
#include "model/machine.h"
#include "model/open_ports.h"
#include "model/unit.h"
#include "spec/names.h"

struct selector {
	const struct call *call;
	struct txn *tx;
	struct selection chosen;
	struct idmap machines, applications, units;
};

static bool choose(struct selector *s, struct idmap *seen, struct rows *list, const struct row *row)
{
	if (!row || !idmap_add(seen, row_id(row)))
		return false;
	ARENA_PUSH(s->tx->arena, list->items, list->count, row);
	return true;
}

static void show_machine(struct selector *s, int64_t id)
{
	while (id && !idmap_get(&s->machines, id)) {
		const struct row *machine = machine_get(s->tx, id);

		choose(s, &s->machines, &s->chosen.machines, machine);
		id = row_int(machine, "parent_id");
	}
}

static void show_application(struct selector *s, int64_t id)
{
	if (!idmap_get(&s->applications, id))
		choose(s, &s->applications, &s->chosen.applications, application_get(s->tx, id));
}

static void show_unit(struct selector *s, const struct row *unit)
{
	if (!choose(s, &s->units, &s->chosen.units, unit))
		return;
	show_application(s, row_int(unit, "application_id"));
	show_machine(s, row_int(unit, "machine_id"));
}

static void match_unit(struct selector *s, const struct row *unit)
{
	show_unit(s, unit);
	if (row_int(unit, "principal_id"))
		show_unit(s, unit_get(s->tx, row_int(unit, "principal_id")));
	else
		ROWS_EACH (subordinate, unit_subordinates(s->tx, row_id(unit)))
			show_unit(s, subordinate);
}

static void match_application(struct selector *s, int64_t id)
{
	show_application(s, id);
	ROWS_EACH (unit, units_of_application(s->tx, id))
		match_unit(s, unit);
}

static void show_with_units(struct selector *s, int64_t machine_id)
{
	show_machine(s, machine_id);
	ROWS_EACH (unit, units_on_machine(s->tx, machine_id))
		show_unit(s, unit);
}

static void match_machine(struct selector *s, int64_t id)
{
	show_with_units(s, id);
	ROWS_EACH (container, machine_containers(s->tx, id))
		show_with_units(s, row_id(container));
}

static bool shows_status(struct arena *a, json_t *view, const char *pattern)
{
	return str_eq(json_get_text(json_keep(a, view), "status"), pattern);
}

static bool unit_matches(const struct selector *s, const struct row *unit, const char *pattern)
{
	struct arena *a = s->tx->arena;

	if (strchr(pattern, '*'))
		return fnmatch(pattern, row_text(unit, "name"), FNM_PATHNAME) == 0;
	if (open_ports_match(a, unit, pattern))
		return true;

	const struct row *machine = machine_get(s->tx, row_int(unit, "machine_id"));
	struct unit_statuses statuses = view_unit_statuses(s->call, unit, machine);
	bool by_agent = shows_status(a, statuses.agent, pattern);
	return shows_status(a, statuses.workload, pattern) || by_agent;
}

static void search(struct selector *s, int64_t model_id, const char *pattern)
{
	SQL_EACH (application, s->tx, "SELECT id, name FROM application WHERE model_id = ?",
		  model_id)
		if (fnmatch(pattern, row_text(application, "name"), 0) == 0)
			match_application(s, row_id(application));
	SQL_EACH (unit, s->tx, "SELECT * FROM unit WHERE model_id = ?", model_id)
		if (unit_matches(s, unit, pattern))
			match_unit(s, unit);
	SQL_EACH (machine, s->tx, "SELECT * FROM machine WHERE model_id = ?", model_id)
		if (row_is(machine, "address", pattern) ||
		    shows_status(s->tx->arena, view_machine_agent(s->call, machine), pattern))
			match_machine(s, row_id(machine));
}

/* A name is looked up, so that its cost does not grow with the model. */
static void match(struct selector *s, const char *pattern)
{
	int64_t model_id = call_model_id(s->call);
	const struct row *application = application_lookup(s->tx, model_id, pattern);
	const struct row *machine = machine_lookup(s->tx, model_id, pattern);
	struct err absent;

	if (application) {
		match_application(s, row_id(application));
	} else if (machine) {
		match_machine(s, row_id(machine));
	} else if (unit_name_valid(pattern) || str_ends_with(pattern, "/leader")) {
		const struct row *unit = unit_find(s->tx, model_id, pattern, &absent);
		if (unit)
			match_unit(s, unit);
	} else {
		search(s, model_id, pattern);
	}
}

static int compare_ids(const void *left, const void *right)
{
	int64_t a = row_id(*(const struct row *const *)left);
	int64_t b = row_id(*(const struct row *const *)right);

	return (a > b) - (a < b);
}

static void sort_by_id(struct rows list)
{
	if (list.count)
		qsort(list.items, list.count, sizeof(const struct row *), compare_ids);
}

struct selection select_for_status(const struct call *c, struct strings patterns)
{
	struct selector s = { .call = c, .tx = c->tx };
	int64_t model_id = call_model_id(c);

	if (patterns.count == 0) {
		s.chosen.machines =
			sql_rows(c->tx, "SELECT * FROM machine WHERE model_id = ?", model_id);
		s.chosen.units = sql_rows(c->tx, "SELECT * FROM unit WHERE model_id = ?", model_id);
		SQL_EACH (application, c->tx, "SELECT id FROM application WHERE model_id = ?",
			  model_id)
			show_application(&s, row_id(application));
	}
	for (size_t i = 0; i < patterns.count; i++)
		match(&s, patterns.items[i]);

	sort_by_id(s.chosen.machines);
	sort_by_id(s.chosen.applications);
	sort_by_id(s.chosen.units);
	idmap_free(&s.machines);
	idmap_free(&s.applications);
	idmap_free(&s.units);
	return s.chosen;
}
