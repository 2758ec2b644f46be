/* What secrets promise, judged by the store and by what the charms have read. */
#include <inttypes.h>

#include "cloud.h"
#include "controller.h"
#include "secrets.h"
#include "user.h"

#define CHECK "secrets"
#define MAX_ROUNDS 100

/* Those who track a secret that they may read, and those whose relation names one. */
static const char readers[] =
	"SELECT u.name AS unit, m.name AS machine, s.name, s.latest, tracks,"
	"  iif(s.application_id IS NULL, NULL, s.description) AS text"
	" FROM secret s JOIN unit u ON u.application_id IN ("
	"  SELECT application_id FROM secret_grant WHERE secret_id = s.id UNION"
	"  SELECT twin.application_id FROM secret_grant JOIN remote_relation twin ON twin_id = relation_id"
	"  WHERE secret_id = s.id AND NOT suspended AND ?2)"
	" JOIN machine m ON m.id = u.machine_id"
	" LEFT JOIN secret_reader r ON r.secret_id = s.id AND r.unit_id = u.id"
	" WHERE u.model_id = ?1 AND (tracks OR s.application_id)"
	" AND EXISTS (SELECT 1 FROM secret_revision WHERE secret_id = s.id AND number = latest)";

static void check_readers(struct sim *sim, struct arena *a, const struct row *model)
{
	ROWS_EACH (row, QUERY(sim, a, readers, row_id(model), sim->ending)) {
		const char *unit = row_text(row, "unit"), *name = row_text(row, "name");
		const struct machine *machine =
			cloud_machine(sim, row_text(model, "uuid"), row_text(row, "machine"));
		const struct unit_files *files = machine ? machine_unit(machine, unit) : NULL;
		const char *read = files ? json_get_text(files->witness.secrets_read, name) : NULL;

		if (row_int(row, "tracks") != row_int(row, "latest"))
			violation(sim, CHECK, "%s tracks revision %" PRId64 " of %s, not %" PRId64,
				  unit, row_int(row, "tracks"), name, row_int(row, "latest"));
		else if (row_text(row, "text") && !row_is(row, "text", read))
			violation(sim, CHECK, "%s last read \"%s\" from %s, not \"%s\"", unit,
				  str_or(read, ""), name, row_text(row, "text"));
	}
}

/* A charm removes each revision that it is told of, and auto-prune does that for a user. */
static void check_pruned(struct sim *sim, struct arena *a, const struct row *model)
{
	ROWS_EACH (
		row,
		QUERY(sim, a,
		      "SELECT s.name, number FROM secret s JOIN secret_revision ON secret_id = s.id"
		      " LEFT JOIN application a ON a.id = application_id"
		      " WHERE s.model_id = ? AND (auto_prune OR leader_id)"
		      " AND number < (SELECT max(number) FROM secret_revision WHERE secret_id = s.id)"
		      " AND number NOT IN ("
		      "  SELECT tracks FROM secret_reader WHERE secret_id = s.id AND tracks)",
		      row_id(model)))
		violation(sim, CHECK, "revision %" PRId64 " of %s is kept, and nobody tracks it",
			  row_int(row, "number"), row_text(row, "name"));
}

void check_secrets_told(struct sim *sim, struct arena *a)
{
	const struct row *model = model_current(sim, a);
	if (sim->skipped)
		return;
	check_readers(sim, a, model);
	/* Until the end, a reader in the other model may still be at work. */
	if (!sim->has_neighbour || sim->ending)
		check_pruned(sim, a, model);
}

/* The earliest date on which an owner is to be told of something, or 0. */
static int64_t next_time(struct sim *sim)
{
	SCOPED(arena_free) struct arena a = { 0 };
	return row_int(
		QUERY(sim, &a,
		      "SELECT min(coalesce(min(rotate_at, expire_at), rotate_at, expire_at)) AS time"
		      " FROM secret s JOIN secret_revision ON secret_id = s.id"
		      " JOIN application a ON a.id = application_id WHERE leader_id")
			.items[0],
		"time");
}

bool await_secret_times(struct sim *sim, int64_t time)
{
	int rounds = 0;
	for (int64_t due;
	     !sim->violated && (due = next_time(sim)) && due <= controller_date(sim) + time;) {
		sim_run(sim, NULL, max_i64(due - controller_date(sim), 0) + MINUTE);
		user_settle(sim, HOUR);
		if (++rounds == MAX_ROUNDS)
			violation(sim, CHECK, "a secret is never rotated, or stays expired");
	}
	return rounds > 0;
}
