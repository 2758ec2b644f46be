/* The store, read behind the engine's back. */
#include <stdio.h>

#include "base/buf.h"
#include "charms.h"
#include "store/internal.h"

struct rows model_query(struct sim *sim, struct arena *a, struct sql_query query)
{
	struct txn tx = { .store = sim->store, .arena = a };
	bool own = sqlite3_get_autocommit(sim->store->db);
	struct rows rows = { 0 };
	if (!own || store_control(sim->store, "BEGIN", &tx.failure))
		rows = sql_run(&tx, query, SIZE_MAX);
	if (own)
		store_abandon(sim->store);
	if (tx.failure.code)
		violation(sim, "no-errors", "the simulator's query failed: %s", tx.failure.msg);
	return rows;
}

const struct row *model_named(struct sim *sim, struct arena *a, const char *name)
{
	struct rows models =
		QUERY(sim, a,
		      "SELECT id, uuid, (SELECT name FROM cloud WHERE id = cloud_id) AS cloud"
		      " FROM model WHERE name = ? AND life = 'alive'",
		      name);
	return models.count ? models.items[0] : NULL;
}

const struct row *model_current(struct sim *sim, struct arena *a)
{
	return model_named(sim, a, sim->model);
}

const char *model_offer_uuid(struct sim *sim, struct arena *a, const char *name)
{
	struct rows offers = QUERY(sim, a, "SELECT uuid FROM offer WHERE name = ?", name);
	return offers.count ? row_text(offers.items[0], "uuid") : NULL;
}

const char *model_switch(struct sim *sim, const char *name)
{
	const char *before = sim->model;
	sim->model = name;
	return before;
}

const char *model_next(struct sim *sim, const char *before)
{
	bool more = sim->has_neighbour && str_eq(sim->model, MODEL_NAME);
	sim->model = more ? NEIGHBOUR_NAME : before;
	return more ? before : NULL;
}

#define APPLICATIONS_WITH_CHARMS                                    \
	" FROM application a JOIN edition r ON r.id = a.edition_id" \
	" JOIN charm c ON c.id = r.charm_id WHERE a.model_id = ? AND a.life = 'alive'"

/* What the second law covers. Each query takes the model's id, and gives lines. */
static const char *const target_queries[] = {
	"SELECT format('model, constraints %s, config %s', constraints,"
	"              json_remove(config, '$.uuid')) AS line"
	" FROM model WHERE id = ?",

	"SELECT format('next %s is %d', name, next) AS line FROM sequence"
	" WHERE model_id = ? AND name NOT IN ('task', 'operation', 'subnet') AND name NOT LIKE 'charm%'",

	"SELECT format('machine %s, %s, constraints %s', name, iif(clean, 'clean', 'used'),"
	"              constraints) AS line"
	" FROM machine WHERE model_id = ? AND life = 'alive'",

	"SELECT format('application %s, exposed %s, constraints %s, text %s', a.name,"
	"              a.exposed, a.constraints,"
	"              r.config ->> 'text') AS line"
	" FROM application a JOIN edition r ON r.id = a.edition_id"
	" WHERE a.model_id = ? AND a.life = 'alive'",

	"SELECT format('application %s runs %s, variants %d', a.name, c.name, " CHARM_VARIANTS
	") AS line" APPLICATIONS_WITH_CHARMS,

	"SELECT format('" CHARM_LINE "%s runs %s, edition %d', a.name, c.url, " CHARM_SERIAL
	") AS line" APPLICATIONS_WITH_CHARMS,

	"SELECT format('" CHARM_LINE "the next of %s is %d', name, max(next)) AS line FROM ("
	"  SELECT name, revision + 1 AS next FROM charm WHERE model_id = ?1 AND revision >= 0"
	"  UNION ALL SELECT substr(name, 7), next FROM sequence"
	"  WHERE model_id = ?1 AND name LIKE 'charm:%') GROUP BY name",

	"SELECT format('endpoint %s:%s', a.name, e.name) AS line"
	" FROM application a JOIN endpoint e ON application_id = a.id"
	" WHERE a.model_id = ? AND life = 'alive' AND remote IS NOT 'consumer'",

	"SELECT format('store %s of %s: %s, %d, %dM', store, a.name, pool, count, size) AS line"
	" FROM application a JOIN storage_directive ON application_id = a.id"
	" WHERE a.model_id = ? AND life = 'alive'",

	/* A revision that awaits pruning is as good as gone. The newest is never pruned. */
	"SELECT format('secret %s, latest %d, auto-prune %d, text %s, revision %d', label, latest,"
	"              auto_prune, description, number) AS line"
	" FROM secret s JOIN secret_revision ON secret_id = s.id"
	" WHERE s.model_id = ? AND application_id IS NULL"
	" AND number >= min(iif(auto_prune, latest, prune_before),"
	"  (SELECT max(number) FROM secret_revision WHERE secret_id = s.id))",

	"SELECT format('secret %s is granted to %s', label, a.name) AS line"
	" FROM secret s JOIN secret_grant g ON secret_id = s.id"
	" JOIN application a ON a.id = g.application_id"
	" WHERE s.model_id = ? AND s.application_id IS NULL AND life = 'alive'",

	"SELECT format('unit %s on machine %s%s, text %s', u.name, m.name, ' under ' || p.name,"
	"              r.config ->> 'text') AS line"
	" FROM unit u JOIN machine m ON m.id = u.machine_id"
	" JOIN edition r ON r.id = u.edition_id LEFT JOIN unit p ON p.id = u.principal_id"
	" WHERE u.model_id = ? AND u.life = 'alive'",

	"SELECT format('storage %s on machine %s%s', s.name, m.name, ' for ' || u.name) AS line"
	" FROM storage s JOIN machine m ON m.id = s.machine_id"
	" LEFT JOIN storage_attachment a ON a.storage_id = s.id AND a.life = 'alive'"
	" LEFT JOIN unit u ON u.id = a.unit_id WHERE s.model_id = ? AND s.life = 'alive'",

	"SELECT format('space %d is %s, with %s', space.number, name, cidr) AS line"
	" FROM space LEFT JOIN subnet ON space_id = space.id AND cidr != '" OWN_SUBNET "'"
	" WHERE space.model_id = ?",

	"SELECT format('%s:%s is bound to %s', a.name, endpoint, space.name) AS line"
	" FROM binding JOIN application a ON a.id = application_id JOIN space ON space.id = space_id"
	" WHERE a.model_id = ? AND life = 'alive'",

	"SELECT format('offer %s', name) AS line FROM offer WHERE model_id = ?",

	/* The name of a consumer is random. */
	"SELECT format('relation %d of %s, offered %d, suspended %d, twinned %d', number, a.name, offered, suspended, twin_id IS NOT NULL) AS line"
	" FROM remote_relation half JOIN relation r USING (id) JOIN application a ON a.id = application_id"
	" WHERE half.model_id = ? AND r.life = 'alive'",

	"SELECT format('relation %d, %s', number, name) AS line"
	" FROM relation WHERE model_id = ? AND life = 'alive'"
	" AND id NOT IN (SELECT id FROM remote_relation) AND NOT EXISTS ("
	"  SELECT 1 FROM relation_end JOIN application a ON a.id = application_id"
	"  WHERE relation_id = relation.id AND is_peer AND a.life != 'alive')",
};

struct strings model_target(struct sim *sim, struct arena *a)
{
	SCOPED(arena_free) struct arena scratch = { 0 };
	struct strings lines = { 0 };

	FOR_EACH_MODEL (sim) {
		const struct row *model = model_current(sim, &scratch);
		const char *place = str_eq(sim->model, MODEL_NAME) ? "" : " in " NEIGHBOUR_NAME;

		for (size_t i = 0; model && i < COUNT_OF(target_queries); i++)
			ROWS_EACH (row, QUERY(sim, &scratch, target_queries[i], row_id(model)))
				strings_add(a, &lines,
					    arena_printf(a, "%s%s", row_text(row, "line"), place));
	}
	strings_sort(lines);
	return lines;
}

const char *first_extra(struct strings lines, struct strings others)
{
	size_t at = 0;
	for (size_t i = 0; i < lines.count; i++) {
		while (at < others.count && strcmp(others.items[at], lines.items[i]) < 0)
			at++;
		if (at == others.count || !str_eq(others.items[at], lines.items[i]))
			return lines.items[i];
	}
	return NULL;
}

/* Foreign keys form cycles, and are checked when a statement ends: so one empties every table. */
static bool add_eraser(struct store *store, struct err *e)
{
	SCOPED(buf_free) struct buf script = { 0 };
	buf_printf(&script, "CREATE TEMP VIEW everything AS SELECT 1;"
			    "CREATE TEMP TRIGGER erase INSTEAD OF DELETE ON everything BEGIN ");
	for (size_t i = 0; i < store->table_count; i++)
		if (!str_eq(store->tables[i].name, "migration"))
			buf_printf(&script, "DELETE FROM \"%s\";", store->tables[i].name);
	buf_printf(&script, "END");
	return store_script(store, buf_text(&script), e);
}

/* Each savepoint copies the pages that it touches, and the tables here have few rows. */
static int use_small_pages(sqlite3 *db, char **error, UNUSED const void *routines)
{
	return sqlite3_exec(db, "PRAGMA page_size = 1024", NULL, NULL, error);
}

/* Migrating a new one, and compiling every statement again, would take a tenth of each run. */
struct store *model_empty_store(void)
{
	static struct store *store;
	struct err e;
	bool ready = store != NULL;
	if (!ready) {
		sqlite3_auto_extension((void (*)(void))use_small_pages);
		store = store_open(":memory:", &e);
		ready = store && add_eraser(store, &e);
	}
	if (!ready || !store_control(store, "DELETE FROM everything", &e)) {
		fprintf(stderr, "%s\n", e.msg);
		exit(EXIT_FAILURE);
	}
	return store;
}
