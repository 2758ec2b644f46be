#include "api/selection.h"

#include <fnmatch.h>

#include "api/views.h"
#include "model/application.h"
#include "model/machine.h"
#include "model/open_ports.h"
#include "model/unit.h"
#include "spec/names.h"

#define PAGE 256
/* Looking at a name costs this much less than describing an entity. */
#define NAMES_PER_ENTITY 16

struct selector {
	const struct call *call;
	struct txn *tx;
	struct selection *chosen;
	int64_t *budget;
};

static bool choose(struct selector *s, struct id_set *set, int64_t id)
{
	if (!id || !idmap_add(&set->has, id))
		return false;
	ARENA_PUSH(&s->chosen->arena, set->items, set->count, id);
	return true;
}

static void show_machine(struct selector *s, int64_t id)
{
	while (choose(s, &s->chosen->machines, id))
		id = sql_int(s->tx, "SELECT parent_id FROM machine WHERE id = ?", id);
}

static void show_application(struct selector *s, int64_t id)
{
	choose(s, &s->chosen->applications, id);
}

static void show_unit(struct selector *s, const struct row *unit)
{
	if (!choose(s, &s->chosen->units, row_id(unit)))
		return;
	show_application(s, row_int(unit, "application_id"));
	show_machine(s, row_int(unit, "machine_id"));
}

static void match_unit(struct selector *s, const struct row *unit)
{
	--*s->budget;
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

/* Each takes a row of its table's page, and a pattern: NULL for everything. */

static void try_application(struct selector *s, const struct row *application, const char *pattern)
{
	if (!pattern)
		show_application(s, row_id(application));
	else if (fnmatch(pattern, row_text(application, "name"), 0) == 0)
		match_application(s, row_id(application));
}

static void try_unit(struct selector *s, const struct row *named, const char *pattern)
{
	if (!pattern) {
		choose(s, &s->chosen->units, row_id(named));
		return;
	}

	const struct row *unit = unit_get(s->tx, row_id(named));
	--*s->budget;
	if (unit_matches(s, unit, pattern))
		match_unit(s, unit);
}

static void try_machine(struct selector *s, const struct row *named, const char *pattern)
{
	if (!pattern) {
		choose(s, &s->chosen->machines, row_id(named));
		return;
	}

	const struct row *machine = machine_get(s->tx, row_id(named));
	--*s->budget;
	if (row_is(machine, "address", pattern) ||
	    shows_status(s->tx->arena, view_machine_agent(s->call, machine), pattern))
		match_machine(s, row_id(machine));
}

#define PAGE_OF(table) \
	"SELECT id, name FROM " table " WHERE model_id = ? AND name > ? ORDER BY name LIMIT ?"

/* Units come first, so that what one needs is found even if both are added meanwhile. */
static const struct {
	const char *page;
	void (*try)(struct selector *s, const struct row *row, const char *pattern);
} tables[] = {
	{ PAGE_OF("unit"), try_unit },
	{ PAGE_OF("application"), try_application },
	{ PAGE_OF("machine"), try_machine },
};

/* True once every table has been searched. */
static bool search(struct selector *s, const char *pattern)
{
	struct selection *at = s->chosen;

	while (*s->budget > 0 && at->table < COUNT_OF(tables)) {
		struct rows page = sql_rows(s->tx, tables[at->table].page, call_model_id(s->call),
					    str_or(at->after, ""), PAGE);

		ROWS_EACH (row, page)
			tables[at->table].try(s, row, pattern);
		*s->budget -= (int64_t)page.count / NAMES_PER_ENTITY;
		at->after = NULL;
		if (page.count < PAGE)
			at->table++;
		else
			at->after =
				arena_strdup(&at->arena, row_text(page.items[PAGE - 1], "name"));
	}
	return at->table == COUNT_OF(tables);
}

/* A name is looked up, so that its cost does not grow with the model. */
static bool match(struct selector *s, const char *pattern)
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
		return search(s, pattern);
	}
	return true;
}

static int compare_ids(const void *left, const void *right)
{
	int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;

	return (a > b) - (a < b);
}

static void sort(struct id_set *set)
{
	if (set->count)
		qsort(set->items, set->count, sizeof set->items[0], compare_ids);
}

bool selection_advance(struct selection *selection, const struct call *c, struct strings patterns,
		       int64_t *budget)
{
	struct selector s = { c, c->tx, selection, budget };

	if (patterns.count == 0 && !search(&s, NULL))
		return false;
	for (; selection->pattern < patterns.count; selection->pattern++) {
		if (*budget <= 0 || !match(&s, patterns.items[selection->pattern]))
			return false;
		selection->table = 0;
		selection->after = NULL;
	}
	sort(&selection->machines);
	sort(&selection->applications);
	sort(&selection->units);
	return true;
}

void selection_free(struct selection *selection)
{
	idmap_free(&selection->machines.has);
	idmap_free(&selection->applications.has);
	idmap_free(&selection->units.has);
	arena_free(&selection->arena);
}
