/* What a schedule is made of. */
#include "cloud.h"
#include "cluster.h"
#include "controller.h"
#include "machine.h"
#include "networks.h"
#include "outages.h"
#include "wire.h"

static const struct fault {
	const char *name;
	int64_t odds; /* at their worst: one in so many chances */
	/* If set, every event is a chance. Says whether there was something to strike. */
	bool (*strike)(struct sim *sim);
} faults[FAULT_KINDS] = {
	[FAULT_HOOK_FAILS] = { "hook fails", 12 },
	[FAULT_HOOK_KILLED] = { "hook is killed", 30 },
	[FAULT_HOOK_SLOW] = { "hook takes minutes", 30 },
	[FAULT_DOWNLOAD_FAILS] = { "download fails", 4 },
	[FAULT_DISK_FULL] = { "unit's state cannot be saved", 30 },
	[FAULT_BAD_BINARY] = { "a new binary is rolled back", 3 },
	[FAULT_COMMIT_FAILS] = { "commit fails", 60 },
	[FAULT_COMMIT_IN_DOUBT] = { "a member's commit has no known outcome", 120 },
	[FAULT_REPLY_REPEATED] = { "reply is repeated", 10 },
	[FAULT_CLOUD_ERROR] = { "cloud call fails", 6 },
	[FAULT_CLOUD_REPLY_LOST] = { "cloud acts, but its reply is lost", 4 },
	[FAULT_CLOUD_REFUSES] = { "cloud refuses a machine", 8 },
	[FAULT_CLOUD_DOUBLES] = { "a repeated create makes a second instance", 2 },
	[FAULT_CLOUD_FINISHES_LATE] = { "a create finishes after its caller has gone", 1 },
	[FAULT_CLOUD_LISTS_ALL] = { "cloud lists strangers too", 2 },
	[FAULT_ID_REUSED] = { "a stranger gets our old instance id", 2 },
	[FAULT_CONNECTION_BREAKS] = { "connection breaks", 200, wires_break_one },
	[FAULT_CONNECTION_HANGS] = { "connection hangs", 600, wires_hang_one },
	[FAULT_MACHINE_CUT_OFF] = { "machine is cut off for minutes", 400, machines_cut_off_one },
	[FAULT_AGENT_CRASHES] = { "agent crashes", 300, machines_crash_one },
	[FAULT_MACHINE_REBOOTS] = { "machine reboots", 800, machines_reboot_one },
	[FAULT_LEASE_CHANGES] = { "a machine's address changes", 200, networks_change_a_lease },
	[FAULT_CONTROLLER_CRASHES] = { "controller crashes", 600, controller_crash },
	[FAULT_CONTROLLER_STAYS_DOWN] = { "controller is down for minutes", 1500,
					  controller_stays_down },
	[FAULT_CONTROLLER_FREEZES] = { "controller freezes", 1500, controller_freezes },
	[FAULT_DATE_JUMPS] = { "controller's date jumps", 600, controller_date_jumps },
	[FAULT_MEMBER_FREEZES] = { "the active member freezes", 100, cluster_freeze_active },
	[FAULT_STRANGER_ARRIVES] = { "a stranger's instance appears", 500, cloud_add_stranger },
};

/* A schedule takes one of these for each kind of delay. */
static const int64_t delay_scales[DELAY_KINDS][4] = {
	[DELAY_NETWORK] = { 0, 2, 30, 400 },
	[DELAY_COMMIT] = { 0, 1, 10, 100 },
	[DELAY_CLOUD] = { 5, 200, 5 * SECOND, MINUTE },
	[DELAY_PROCESS] = { 1, 20, 300, 3 * SECOND },
	[DELAY_RESTART] = { 10, SECOND, 10 * SECOND, 90 * SECOND },
	[DELAY_TYPING] = { 0, 50, 2 * SECOND, 20 * SECOND },
};

struct schedule schedule_make(struct dice *dice, int64_t number)
{
	/* The two extremes come first: a user who always waits, and one who never does. */
	if (number == 0)
		return (struct schedule){ .settle_odds = 1 };
	if (number == 1)
		return (struct schedule){ .delays = {
						  [DELAY_CLOUD] = SECOND, [DELAY_PROCESS] = 100 } };

	struct schedule schedule = { .meddle_odds = 5 };
	schedule.settle_odds = dice_one_in(dice, 2) ? 0 : 2 + dice_below(dice, 8);
	schedule.roll_odds = dice_one_in(dice, 2) ? 0 : 3 + dice_below(dice, 6);
	schedule.member_odds = dice_one_in(dice, 3) ? 6 + dice_below(dice, 12) : 0;
	schedule.backup_odds = dice_one_in(dice, 3) ? 10 : 0;
	for (int kind = 0; kind < DELAY_KINDS; kind++)
		schedule.delays[kind] = DICE_PICK(dice, delay_scales[kind]);
	/* Each run has only some of the faults, because one kind can hide another's effects. */
	for (int kind = 0; kind < FAULT_KINDS; kind++)
		if (dice_one_in(dice, 2))
			schedule.odds[kind] = faults[kind].odds * (1 + dice_below(dice, 4));
	return schedule;
}

const char *fault_name(enum fault_kind kind)
{
	return faults[kind].name;
}

bool sim_fault(struct sim *sim, enum fault_kind kind)
{
	if (sim->calm || !dice_one_in(&sim->dice, sim->schedule.odds[kind]))
		return false;
	TRACE(sim, "FAULT", "%s", faults[kind].name);
	sim->tally->faults[kind]++;
	return true;
}

void faults_strike(struct sim *sim)
{
	for (int kind = 0; kind < FAULT_KINDS && !sim->calm; kind++)
		if (faults[kind].strike && dice_one_in(&sim->dice, sim->schedule.odds[kind]))
			sim->tally->faults[kind] += faults[kind].strike(sim);
}
