#include "run.h"

#include <inttypes.h>
#include <stdio.h>

#include "backups.h"
#include "cloud.h"
#include "cluster.h"
#include "controller.h"
#include "rollouts.h"
#include "secrets.h"
#include "undo.h"
#include "user.h"

/* A command that meets a dying namesake is tried in rounds, and faults stop after the first few. */
#define ROUND MINUTE
#define STORMY_ROUNDS 5
#define MAX_ROUNDS 60

#define PEER_ROUNDS 3
#define UNDO_ODDS 3
#define THEME_EVERY 4 /* one sequence in so many has offers, and another spaces */
/* Few runs last the hour that a rotation takes, unless they are made to. */
#define ROTATION_ODDS 40

#define PAUSE_LIMIT (2 * MINUTE)
#define SETTLE_LIMIT HOUR
/* After the last fault: for agents to come back, leases to run out and tombstones to go. */
#define RECOVERY (7 * MINUTE)

/* Rollouts beside the sequence take charm revisions and, after its last command, change peers. */
static bool is_meddled_with(const struct sim *sim, const char *line)
{
	if (str_after(line, CHARM_LINE))
		return sim->editions > 0;
	return sim->peers_may_change &&
	       (str_after(line, "next relation ") || strstr(line, ", variants ") ||
		strstr(line, ":" PEER_ENDPOINT " is bound ") ||
		str_ends_with(line, ":" PEER_ENDPOINT) || str_ends_with(line, ":" RING_ENDPOINT));
}

static struct strings comparable(const struct sim *sim, struct arena *a, struct strings lines)
{
	struct strings kept = { 0 };
	for (size_t i = 0; i < lines.count; i++)
		if (!is_meddled_with(sim, lines.items[i]))
			strings_add(a, &kept, lines.items[i]);
	return kept;
}

/* NULL if the model is as expected. */
static const char *difference(struct sim *sim, struct arena *a, struct strings expected)
{
	struct strings found = comparable(sim, a, model_target(sim, a));
	expected = comparable(sim, a, expected);

	const char *extra = first_extra(found, expected), *missing = first_extra(expected, found);
	return extra || missing ? arena_printf(a, "[%s] in place of [%s]", str_or(extra, ""),
					       str_or(missing, ""))
				: NULL;
}

static void check_target(struct sim *sim, struct strings expected, const char *when)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *wrong = difference(sim, &a, expected);
	if (wrong)
		violation(sim, "same-model", "after \"%s\", the model has %s", when, wrong);
}

/* Such a refusal depends on progress, by design. The user waits, as it advises. */
static bool meets_rollout(const struct err *e)
{
	return e->code != ERR_NONE && strstr(e->msg, "geas rollout abort");
}

/* Gives the command exactly once, whatever is lost on the way. NULL if it was accepted. */
static const char *give(struct sim *sim, struct arena *a, const struct sim_command *command,
			struct strings before)
{
	bool was_calm = sim->calm;
	const char *refusal = NULL;
	sim->forced |= command->forced;
	sim->model = str_or(command->model, MODEL_NAME);

	for (int rounds = 0; !sim->violated;) {
		json_t *params = with_timeout(command_prepare(sim, a, command), ROUND);
		struct answer answer = client_call(sim, a, command->method, params);
		enum err_code code = answer.error.code;
		if (answer.lost) {
			violation(sim, "same-model", "\"%s\" finds no model", command->text);
		} else if (code == ERR_TIMEOUT || meets_rollout(&answer.error)) {
			check_target(sim, before, "a command that timed out");
			sim->calm |= ++rounds >= STORMY_ROUNDS;
			if (rounds == MAX_ROUNDS)
				violation(sim, "settles", "\"%s\" waits for ever: %s%s",
					  command->text, answer.error.msg, user_ask_why(sim, a));
			if (code == ERR_TIMEOUT)
				user_unblock(sim);
			else
				user_settle(sim, ROUND);
		} else if (code != ERR_TRY_AGAIN) {
			refusal = code ? arena_strdup(a, answer.error.msg) : NULL;
			break;
		}
	}
	sim->calm = was_calm;
	sim->model = MODEL_NAME;
	return refusal;
}

static void settle_or_fail(struct sim *sim)
{
	SCOPED(arena_free) struct arena a = { 0 };
	if (!user_settle(sim, SETTLE_LIMIT) && !sim->violated)
		violation(sim, "settles", "the model has not settled in an hour%s",
			  user_ask_why(sim, &a));
}

/* Those of a model that was destroyed by force are the controller's, so `wait` ignores them. */
static void await_tombstones(struct sim *sim)
{
	for (int64_t end = sim->now + RECOVERY; !sim->violated; sim_run(sim, NULL, SECOND)) {
		SCOPED(arena_free) struct arena a = { 0 };
		struct rows waits = QUERY(sim, &a, "SELECT kind, name, reason FROM wait");
		if (waits.count == 0 && !sim->controller->committing)
			return;
		if (waits.count > 0 && sim->now > end)
			violation(sim, "settles", "%s %s still %s",
				  row_text(waits.items[0], "kind"),
				  row_text(waits.items[0], "name"),
				  row_text(waits.items[0], "reason"));
	}
}

/* An unused charm or resource goes an hour later. That one write ends its removal, so silence
 * begins after. */
static void await_pruning(struct sim *sim, int64_t silence)
{
	for (; !sim->violated; sim_run(sim, NULL, MINUTE)) {
		SCOPED(arena_free) struct arena a = { 0 };
		struct rows unused =
			QUERY(sim, &a,
			      "SELECT unused_since FROM charm"
			      " WHERE unused_since UNION SELECT unused_since FROM resource"
			      " WHERE unused_since ORDER BY unused_since");
		if (sim->controller->committing)
			continue;
		if (unused.count == 0)
			return;

		int64_t due = row_int(unused.items[0], "unused_since") + HOUR;
		if (due > controller_uptime(sim) + silence)
			return;
		if (controller_uptime(sim) > due + RECOVERY)
			violation(sim, "settles", "an unused file has not been pruned");
	}
}

/* invent, improvise and repeat give the model that their last command asked for. */

/* Schedule 0: each command is invented for a settled model, and what comes of it is noted. */
static struct strings invent(struct sim *sim, struct sequence *sequence)
{
	struct arena *a = &sequence->arena;
	struct dice dice = dice_new(sequence->seed, UINT64_MAX);
	struct strings target = sequence->first_target = model_target(sim, a);
	sequence->entries = arena_array(a, sequence->length, sizeof sequence->entries[0]);

	for (size_t i = 0; i < sequence->length && !sim->violated; i++) {
		struct entry *entry = &sequence->entries[i];
		entry->command = command_invent(sim, a, &dice);
		TRACE(sim, "COMMAND", "geas %s", entry->command.text);
		entry->refusal = give(sim, a, &entry->command, target);
		if (entry->refusal)
			check_target(sim, target, entry->command.text);
		target = entry->target = model_target(sim, a);
		settle_or_fail(sim);
		check_target(sim, target, "settling");
		sim->tally->commands++;
		sim->tally->accepted += !entry->refusal;
	}
	return target;
}

static void pause_typing(struct sim *sim)
{
	if (dice_one_in(&sim->dice, sim->schedule.meddle_odds))
		user_meddle(sim);
	if (dice_one_in(&sim->dice, sim->schedule.roll_odds))
		user_meddle_with_rollouts(sim);
	if (dice_one_in(&sim->dice, sim->schedule.member_odds))
		user_change_members(sim);
	if (dice_one_in(&sim->dice, sim->schedule.settle_odds))
		user_settle(sim, PAUSE_LIMIT);
	else if (sim->schedule.delays[DELAY_TYPING])
		sim_run(sim, NULL, sim_delay(sim, DELAY_TYPING));
}

/* After a restore, which no reference run had. */
static struct strings improvise(struct sim *sim, size_t count)
{
	for (size_t i = 0; i < count && !sim->violated; i++) {
		SCOPED(arena_free) struct arena a = { 0 };
		struct strings before = model_target(sim, &a);
		struct sim_command command = command_invent(sim, &a, &sim->dice);

		TRACE(sim, "COMMAND", "geas %s", command.text);
		if (give(sim, &a, &command, before))
			check_target(sim, before, command.text);
		if (!backups_meddle(sim))
			pause_typing(sim);
	}
	return model_target(sim, &sim->arena);
}

static struct strings repeat(struct sim *sim, const struct sequence *sequence)
{
	struct strings target = sequence->first_target;
	for (size_t i = 0; i < sequence->length; i++)
		sim->needs_hooks |= sequence->entries[i].command.needs_hooks;
	for (size_t i = 0; i < sequence->length && !sim->violated; i++) {
		SCOPED(arena_free) struct arena a = { 0 };
		const struct entry *entry = &sequence->entries[i];
		TRACE(sim, "COMMAND", "geas %s", entry->command.text);
		const char *refusal = give(sim, &a, &entry->command, target);
		if (!refusal != !entry->refusal)
			violation(sim, "same-model",
				  "\"%s\" was %s, but in a settled model it is %s: %s",
				  entry->command.text, refusal ? "refused" : "accepted",
				  refusal ? "accepted" : "refused",
				  str_or(refusal, entry->refusal));
		target = entry->target;
		check_target(sim, target, entry->command.text);
		if (backups_meddle(sim))
			return improvise(sim, dice_below(&sim->dice, sequence->length - i));
		pause_typing(sim);
	}
	return target;
}

/* New peer relations would renumber later ones, so they come only after the last command. */
static void change_peers(struct sim *sim)
{
	sim->peers_may_change = true;
	for (int round = 0; round < PEER_ROUNDS; round++) {
		user_meddle_with_rollouts(sim);
		pause_typing(sim);
	}
}

static void recover(struct sim *sim, bool had_faults)
{
	TRACE(sim, "simulator", "faults stop");
	sim->calm = true;
	if (had_faults) {
		settle_or_fail(sim);
		sim_run(sim, NULL, RECOVERY);
	}
	settle_or_fail(sim);
	cluster_await_rest(sim);
	backups_clear_unrecorded(sim);
	await_tombstones(sim);
}

/* It spends numbers and may add units, so it gives the model that is expected from then on. */
static struct strings try_going_back(struct sim *sim, struct strings target)
{
	SCOPED(arena_free) struct arena a = { 0 };
	check_target(sim, target, "the last command");

	struct undoing undoing = user_change_and_go_back(sim, &a);
	if (!sim->calm)
		recover(sim, true);
	check_undone(sim, &a, &undoing);
	return model_target(sim, &sim->arena);
}

static void finish(struct sim *sim, struct strings target, int64_t silence)
{
	SCOPED(arena_free) struct arena a = { 0 };
	bool long_silence = silence > DAY;
	if (sim->schedule.roll_odds && dice_one_in(&sim->dice, 2))
		change_peers(sim);
	if (long_silence)
		user_upgrade(sim, &a);

	recover(sim, sim->schedule.meddle_odds || long_silence);
	if (sim->schedule.roll_odds && dice_one_in(&sim->dice, UNDO_ODDS) && !sim->violated)
		target = try_going_back(sim, target);
	if (dice_one_in(&sim->dice, ROTATION_ODDS))
		await_secret_times(sim, HOUR);
	do
		await_pruning(sim, silence);
	while (await_secret_times(sim, silence));
	if (sim->violated)
		return;
	check_target(sim, target, "the last command");
	FOR_EACH_MODEL (sim)
		checks_run(sim, AT_THE_END);

	TRACE(sim, "simulator", "the model must now be silent");
	sim->silent = true;
	sim_run(sim, NULL, silence);
}

bool sequence_run(struct sequence *sequence, struct run *run, struct tally *tally)
{
	struct sim sim = {
		.dice = dice_new(sequence->seed, run->schedule),
		.tally = tally,
		.model = MODEL_NAME,
		.has_neighbour = sequence->seed % THEME_EVERY == 0,
		.has_spaces = sequence->seed % THEME_EVERY == THEME_EVERY / 2,
		.crossing = sequence->seed / THEME_EVERY,
		.tracing = run->tracing,
	};
	sim.schedule = schedule_make(&sim.dice, run->schedule);
	sim.store = model_empty_store();
	cloud_create(&sim);
	client_create(&sim);
	controller_install(&sim);
	if (sim.schedule.member_odds)
		user_change_members(&sim);

	struct strings target = run->schedule ? repeat(&sim, sequence) : invent(&sim, sequence);
	if (!sim.violated)
		finish(&sim, target, run->silence);

	bool passed = !sim.violated;
	if (!passed)
		printf("VIOLATION of %s in seed %" PRId64 ".%" PRId64 ": %s\n", sim.violated,
		       sequence->seed, run->schedule, sim.violation);
	run->fingerprint = sim.fingerprint;
	tally->schedules++;
	tally->violations += !passed;

	sim.over = true;
	sim.silent = sim.tracing = false;
	cloud_destroy(&sim);
	controller_uninstall(&sim);
	backups_free(&sim);
	sim_drop_events(&sim);
	arena_free(&sim.arena);
	return passed;
}
