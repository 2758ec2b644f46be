#include "api/view/selection.h"

#include <fnmatch.h>

#include "api/view/entities.h"
#include "model/app/application.h"
#include "model/app/unit.h"
#include "model/machine/machine.h"
#include "model/network/address.h"
#include "model/network/exposure.h"
#include "model/network/open_ports.h"
#include "spec/cidr.h"
#include "spec/names.h"

#define PAGE 256
/* Looking at a name costs this much less than describing an entity. */
#define NAMES_PER_ENTITY 16

struct selector {
	const struct call *call;
	struct txn *tx;
	struct selection *chosen;
	int64_t *budget;
	struct nesting nesting;
};

struct nesting nesting_in_use(struct txn *tx)
{
	return (struct nesting){
		.subordinates = sql_int(tx, "SELECT 1 FROM unit WHERE principal_id > 0"),
		.containers = sql_int(tx, "SELECT 1 FROM machine WHERE parent_id > 0"),
	};
}

static bool choose(struct selector *s, struct id_set *set, int64_t id)
{
	if (!id || !idmap_add(&set->has, id))
		return false;
	ARENA_PUSH(&s->chosen->arena, set->items, set->count, id);
	return true;
}

static void show_machine(struct selector *s, int64_t id)
{
	while (choose(s, &s->chosen->machines, id) && s->nesting.containers)
		id = sql_int(s->tx, "SELECT parent_id FROM machine WHERE id = ?", id);
}

static void show_application(struct selector *s, int64_t id)
{
	choose(s, &s->chosen->applications, id);
}

static void visit_machine(struct selector *s, int64_t id)
{
	if (!idmap_add(&s->chosen->visited_machines, id))
		return;
	show_machine(s, id);
	SQL_EACH (unit, s->tx, "SELECT application_id FROM unit WHERE machine_id = ?", id)
		show_application(s, row_int(unit, "application_id"));
}

static void mark_application(struct selector *s, int64_t id)
{
	show_application(s, id);
	idmap_add(&s->chosen->matched_applications, id);
}

static struct rows subordinates_of(const struct selector *s, const struct row *unit)
{
	return s->nesting.subordinates ? unit_subordinates(s->tx, row_id(unit))
				       : (struct rows){ 0 };
}

static void mark_unit(struct selector *s, const struct row *unit)
{
	choose(s, &s->chosen->units, row_id(unit));
	idmap_add(&s->chosen->matched_units, row_id(unit));
}

enum match_kind {
	BY_NAME, /* which counts for the unit's principal, or its subordinates, too */
	BY_PROPERTY,
};

/* A principal and its subordinates are shown together. */
static void match_unit(struct selector *s, const struct row *unit, enum match_kind kind)
{
	int64_t principal_id = row_int(unit, "principal_id");
	const struct row *principal = principal_id ? unit_get(s->tx, principal_id) : unit;

	--*s->budget;
	visit_machine(s, row_int(unit, "machine_id"));
	mark_application(s, row_int(unit, "application_id"));
	mark_unit(s, principal);
	if (kind == BY_NAME)
		mark_application(s, row_int(principal, "application_id"));
	ROWS_EACH (subordinate, subordinates_of(s, principal)) {
		mark_unit(s, subordinate);
		if (kind == BY_NAME && !principal_id)
			mark_application(s, row_int(subordinate, "application_id"));
	}
}

static void match_application(struct selector *s, int64_t id, enum match_kind kind)
{
	mark_application(s, id);
	ROWS_EACH (unit, units_of_application(s->tx, id))
		match_unit(s, unit, kind);
}

static void match_machine(struct selector *s, int64_t id)
{
	show_machine(s, id);
	ROWS_EACH (unit, units_on_machine(s->tx, id)) {
		choose(s, &s->chosen->units, row_id(unit));
		show_application(s, row_int(unit, "application_id"));
	}
}

static bool shows_status(struct arena *a, json_t *view, const char *pattern)
{
	return str_eq(json_get_text(json_keep(a, view), "status"), pattern);
}

static bool is_status(const char *pattern)
{
	static const char of_agents[] =
		"allocating down executing failed idle lost pending rebooting started stopped";

	return status_severity(pattern) >= 0 || str_has_word(of_agents, pattern);
}

static bool unit_has_status(const struct selector *s, const struct row *unit, const char *status)
{
	struct arena *a = s->tx->arena;
	const struct row *machine = machine_get(s->tx, row_int(unit, "machine_id"));
	struct unit_statuses statuses = view_unit_statuses(s->call, unit, machine);
	const char *workload = json_get_text(json_keep(a, statuses.workload), "status");

	/* A unit in error is shown as idle, but is not found among the idle. */
	return (shows_status(a, statuses.agent, status) && !str_eq(workload, "error")) ||
	       str_eq(workload, status);
}

/* Each takes a row of its table's page, and a pattern: NULL for everything. */

/* These have a space, so that they are no names. */
#define ONLY_EXPOSED "is exposed"
#define ONLY_UNEXPOSED "not exposed"

static void try_application(struct selector *s, const struct row *named, const char *pattern)
{
	bool exposed = str_eq(pattern, ONLY_EXPOSED);

	if (!pattern)
		show_application(s, row_id(named));
	else if ((exposed || str_eq(pattern, ONLY_UNEXPOSED)) &&
		 exposed == is_exposed(application_get(s->tx, row_id(named))))
		match_application(s, row_id(named), BY_PROPERTY);
}

static void try_unit(struct selector *s, const struct row *named, const char *pattern)
{
	if (!pattern) {
		choose(s, &s->chosen->units, row_id(named));
		return;
	}
	if (strchr(pattern, '*')) {
		if (fnmatch(pattern, row_text(named, "name"), FNM_PATHNAME | FNM_LEADING_DIR) == 0)
			match_unit(s, unit_get(s->tx, row_id(named)), BY_NAME);
		return;
	}

	const struct row *unit = unit_get(s->tx, row_id(named));
	--*s->budget;
	if (is_status(pattern) ? unit_has_status(s, unit, pattern)
			       : open_ports_match(s->tx, unit, pattern))
		match_unit(s, unit, BY_PROPERTY);
}

static bool has_address(struct txn *tx, const struct row *machine, const char *pattern)
{
	ADDRESSES_EACH (address, addresses_of(tx, machine))
		if (str_eq(address->value, pattern) || host_in_network(address->value, pattern))
			return true;
	return false;
}

static void try_machine(struct selector *s, const struct row *named, const char *pattern)
{
	if (!pattern) {
		choose(s, &s->chosen->machines, row_id(named));
		return;
	}

	struct arena *a = s->tx->arena;
	const struct row *machine = machine_get(s->tx, row_id(named));

	--*s->budget;
	if (is_status(pattern) ? shows_status(a, view_machine_agent(s->call, machine), pattern)
			       : has_address(s->tx, machine, pattern))
		match_machine(s, row_id(machine));
}

#define PAGE_WHERE(table, test)                                               \
	"SELECT id, name FROM " table " WHERE model_id = ? AND name > ?" test \
	" ORDER BY name LIMIT ?"
#define PAGE_OF(table) PAGE_WHERE(table, "")

/* Units come first, so that what one needs is found even if both are added meanwhile. */
static const struct {
	const char *page;
	void (*try)(struct selector *s, const struct row *row, const char *pattern);
} tables[] = {
	{ PAGE_OF("unit"), try_unit },
	{ PAGE_WHERE("application", " AND remote IS NULL"), try_application },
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

/* A name is looked up, so that its cost does not grow with the model. False if it is no name. */
static bool match_name(struct selector *s, const char *pattern)
{
	int64_t model_id = call_model_id(s->call);
	const char *lower = str_translate(arena_strdup(s->tx->arena, pattern),
					  "ABCDEFGHIJKLMNOPQRSTUVWXYZ", LOWERCASE);
	const struct row *application = application_lookup(s->tx, model_id, lower);
	const struct row *machine = machine_lookup(s->tx, model_id, pattern);
	struct err absent;

	if (application) {
		match_application(s, row_id(application), BY_NAME);
	} else if (machine) {
		match_machine(s, row_id(machine));
		ROWS_EACH (container, machine_containers(s->tx, row_id(machine)))
			match_machine(s, row_id(container));
	} else if (unit_name_valid(pattern) || str_ends_with(pattern, "/leader")) {
		const struct row *unit = unit_find(s->tx, model_id, pattern, &absent);
		if (unit)
			match_unit(s, unit, BY_NAME);
	} else {
		return application_name_valid(pattern);
	}
	return true;
}

/* True once it is done with the pattern. */
static bool match(struct selector *s, struct strings patterns, size_t index)
{
	const char *pattern = patterns.items[index];
	bool resumed = s->chosen->table || s->chosen->after;
	bool named = !resumed && match_name(s, pattern);

	if (index == 0 && str_eq(pattern, "exposed"))
		return search(s, ONLY_EXPOSED);
	if (index == 1 && str_eq(pattern, "exposed") && str_eq(patterns.items[0], "not"))
		return search(s, ONLY_UNEXPOSED);
	return (named && !is_status(pattern)) || search(s, pattern);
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
	struct selector s = { c, c->tx, selection, budget, nesting_in_use(c->tx) };

	if (patterns.count == 0 && !search(&s, NULL))
		return false;
	for (; selection->pattern < patterns.count; selection->pattern++) {
		if (*budget <= 0 || !match(&s, patterns, selection->pattern))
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
	idmap_free(&selection->matched_applications);
	idmap_free(&selection->matched_units);
	idmap_free(&selection->visited_machines);
	arena_free(&selection->arena);
}
