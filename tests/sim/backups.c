#include "backups.h"

#include "client.h"
#include "cloud.h"
#include "cluster.h"
#include "controller.h"
#include "model/app/leadership.h"
#include "model/controller/cluster.h"
#include "model/controller/restore.h"
#include "rollouts.h"
#include "spec/names.h"
#include "store/internal.h"
#include "user.h"

/* Between two commands, once a backup has been taken; and while something is being removed. */
#define RESTORE_ODDS 8
#define RESTORE_ODDS_IN_REMOVAL 2
#define TEARDOWN_PATIENCE MINUTE
#define LOST_DATABASE_ODDS 4
#define MOST_RESTORES 2

struct backup {
	sqlite3 *db;
	struct strings target;
	const char *version;
	bool tearing_down; /* such a hook has begun */
	bool spoils_hook;  /* it is to fail, as when a removal is held up */
};

/* A hook's length and a few turns, so that a removal is often caught part-way. */
static int64_t a_moment(struct sim *sim)
{
	int64_t step = sim_delay(sim, DELAY_PROCESS) + sim_delay(sim, DELAY_NETWORK) +
		       sim_delay(sim, DELAY_COMMIT);

	return step * dice_below(&sim->dice, 12);
}

static void copy_database(struct sim *sim, sqlite3 *to, sqlite3 *from)
{
	sqlite3_backup *copy = sqlite3_backup_init(to, "main", from, "main");

	if (!copy || sqlite3_backup_step(copy, -1) != SQLITE_DONE)
		violation(sim, "no-errors", "cannot copy the database: %s", sqlite3_errmsg(to));
	sqlite3_backup_finish(copy);
}

/* Counters move on. */
static struct strings lasting_target(struct sim *sim, struct arena *a)
{
	struct strings all = model_target(sim, a), kept = { 0 };

	for (size_t i = 0; i < all.count; i++)
		if (!strstr(all.items[i], "next "))
			strings_add(a, &kept, all.items[i]);
	return kept;
}

static void take_backup(struct sim *sim)
{
	sim_run(sim, NULL, a_moment(sim));
	while (!sqlite3_get_autocommit(sim->store->db) && !sim->violated)
		sim_run(sim, NULL, 1);

	if (!sim->backup) {
		sim->backup = arena_alloc(&sim->arena, sizeof *sim->backup);
		sqlite3_open(":memory:", &sim->backup->db);
	}
	TRACE(sim, "COMMAND", "geas create-backup");
	copy_database(sim, sim->backup->db, sim->store->db);
	sim->backup->target = lasting_target(sim, &sim->arena);
	sim->backup->version = sim->installed->version;
}

static void replace_database(struct sim *sim, bool lost)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct txn tx = { sim->store, &a, controller_date(sim), &sim->dice.random };
	struct replaced later = { 0 };
	struct err e = { 0 };

	if (!lost && store_begin(sim->store, &e)) {
		later = restore_read_replaced(&tx);
		store_abandon(sim->store);
	}
	copy_database(sim, sim->store->db, sim->backup->db);
	if (store_begin(sim->store, &e)) {
		restore_move_on(&tx, later);
		cluster_dissolve(&tx, "");
	}
	if (e.code || !txn_ok(&tx, &e) || !store_commit(sim->store, &e))
		violation(sim, "no-errors", "the restore failed: %s", e.msg);
}

static void check_restored(struct sim *sim)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *found = strings_join(&a, lasting_target(sim, &a), "; ");
	const char *saved = strings_join(&a, sim->backup->target, "; ");

	if (!str_eq(found, saved))
		violation(sim, "same-model", "the restored model is [%s], and the backup's [%s]",
			  found, saved);
}

static bool is_recorded(struct sim *sim, const struct server *server)
{
	SCOPED(arena_free) struct arena a = { 0 };

	return QUERY(sim, &a, "SELECT 1 FROM cloud_resource WHERE token = ?",
		     server->instance.mark.token)
		       .count > 0;
}

static void note_unrecorded(struct sim *sim)
{
	for (size_t i = 0; i < sim->cloud->count; i++) {
		struct server *server = sim->cloud->servers[i];

		/* Geas must now treat it as a stranger's. */
		if (server->ours && !server->gone && !is_recorded(sim, server)) {
			server->ours = false;
			server->unrecorded = true;
		}
	}
}

void backups_note_hook(struct process *process)
{
	struct backup *backup = process->machine->sim->backup;

	if (!backup || !is_teardown(process->hook))
		return;
	backup->tearing_down = true;
	process->refused |= backup->spoils_hook;
}

static bool is_removing(struct sim *sim)
{
	SCOPED(arena_free) struct arena a = { 0 };

	return QUERY(sim, &a,
		     "SELECT 1 FROM unit WHERE life != 'alive'"
		     " UNION ALL SELECT 1 FROM relation WHERE life != 'alive'"
		     " UNION ALL SELECT 1 FROM storage_attachment WHERE life != 'alive'")
		       .count > 0;
}

/* Teardown hooks are a small part of a run, and where a restore can do most harm. */
static void choose_moment(struct sim *sim)
{
	if (dice_one_in(&sim->dice, 4)) {
		sim_run(sim, NULL, a_moment(sim));
		return;
	}
	for (int64_t hooks = 1 + dice_below(&sim->dice, 4); hooks && is_removing(sim); hooks--) {
		sim->backup->tearing_down = false;
		sim->backup->spoils_hook = hooks == 1 && dice_one_in(&sim->dice, 2);
		sim_run(sim, &sim->backup->tearing_down, TEARDOWN_PATIENCE);
	}
	sim->backup->spoils_hook = false;
}

static void restore(struct sim *sim)
{
	/* A second loss would give the names of the first restore again. */
	bool lost = sim->restores == 0 && dice_one_in(&sim->dice, LOST_DATABASE_ODDS);

	choose_moment(sim);
	TRACE(sim, "COMMAND", "geas restore-backup%s", lost ? ", with the database lost" : "");
	controller_stop(sim);
	cluster_stop_members(sim);
	if (lost)
		sim_run(sim, NULL, LEASE_LENGTH);
	replace_database(sim, lost);
	check_restored(sim);

	sim->restores++;
	sim->tally->restores++;
	sim->forced = true; /* the hooks of units that it forgets never run */
	*sim->installed = (struct installation){ .version = sim->backup->version };
	for (struct watch *watch = sim->watches; watch; watch = watch->next)
		watch->ended = true;
	note_unrecorded(sim);
	controller_start_soon(sim);
}

/* A model that is being destroyed takes no other command. */
static void remove_by_force(struct sim *sim, struct arena *a, const struct row *machine)
{
	if (is_alive(machine))
		client_call(sim, a, "MachineManager.DestroyMachineWithParams",
			    json_keep(a, json_pack("{s[s] sb}", "machine-tags",
						   tag_format(a, TAG_MACHINE,
							      row_text(machine, "name")),
						   "force", true)));
	else
		client_call(
			sim, a, "ModelManager.DestroyModels",
			json_keep(a, json_pack("{s[{ss sb}]}", "models", "model-tag",
					       tag_format(a, TAG_MODEL, row_text(machine, "uuid")),
					       "force", true)));
}

/* As `why` advises. Each row has its model's life. */
static bool remove_a_lost_machine(struct sim *sim)
{
	SCOPED(arena_free) struct arena a = { 0 };

	ROWS_EACH (machine,
		   QUERY(sim, &a,
			 "SELECT m.name, uuid, model.life, model.name AS model FROM machine m"
			 " JOIN model ON model.id = model_id WHERE NOT m.is_controller"
			 " AND instance_id IS NOT NULL AND m.force_at IS NULL")) {
		if (cloud_machine(sim, row_text(machine, "uuid"), row_text(machine, "name")))
			continue;
		sim->model = row_text(machine, "model");
		remove_by_force(sim, &a, machine);
		sim->model = MODEL_NAME;
		client_sync(sim);
		return true;
	}
	return false;
}

bool backups_meddle(struct sim *sim)
{
	if (sim->restores == MOST_RESTORES)
		return false;
	if (!sim->backup ||
	    !dice_one_in(&sim->dice, is_removing(sim) ? RESTORE_ODDS_IN_REMOVAL : RESTORE_ODDS)) {
		if (dice_one_in(&sim->dice, sim->schedule.backup_odds))
			take_backup(sim);
		return false;
	}
	restore(sim);
	sim_run(sim, NULL, a_moment(sim));
	for (int64_t end = sim->now + DAY; !sim->violated && remove_a_lost_machine(sim);)
		if (sim->now > end)
			violation(sim, "settles", "a lost machine cannot be removed");
	return true;
}

void backups_clear_unrecorded(struct sim *sim)
{
	for (size_t i = 0; i < sim->cloud->count; i++) {
		struct server *server = sim->cloud->servers[i];

		if (!server->unrecorded || server->gone)
			continue;
		server->gone = true;
		if (server->machine)
			machine_destroy(server->machine);
	}
}

void backups_free(struct sim *sim)
{
	if (sim->backup)
		sqlite3_close(sim->backup->db);
}
