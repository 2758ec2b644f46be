#include "outages.h"

#include <inttypes.h>

#include "cluster.h"
#include "controller.h"

#define CHECK "deadlines"

/* Longer than any batch's timeout here. */
#define LONGEST_OUTAGE (6 * MINUTE)
#define FURTHEST_DEADLINE DAY
#define FURTHEST_DATE (4000 * DAY)
/* A deadline is set in a turn, and seen when that turn's commit lands. */
#define LONGEST_COMMIT SECOND

/* A deadline, and how things stood when it was first seen. */
struct countdown {
	struct countdown *next;
	int64_t id, deadline, length;
	int64_t served, freezes;
};

struct outages {
	int64_t date_offset;
	int64_t thaws_at;
	int64_t away, away_until; /* the length of them all, and the end of the latest */
	int64_t freezes;

	struct countdown *batches; /* by their rollouts' ids */
	struct countdown sample;   /* of the waits that end at a deadline */
};

void outages_create(struct sim *sim)
{
	sim->outages = arena_alloc(&sim->arena, sizeof *sim->outages);
}

void outage_begins(struct sim *sim, int64_t length)
{
	struct outages *outages = sim->outages;
	int64_t from = max_i64(sim->now, outages->away_until);

	outages->away_until = max_i64(from, sim->now + length);
	outages->away += outages->away_until - from;
}

void outage_ends(struct sim *sim)
{
	struct outages *outages = sim->outages;
	int64_t spared = max_i64(outages->away_until - max_i64(sim->now, outages->thaws_at), 0);

	outages->away -= spared;
	outages->away_until -= spared;
}

bool outage_defers(struct sim *sim, const struct event *event)
{
	int64_t left = sim->outages->thaws_at - sim->now;
	if (left > 0)
		sim_after(sim, left, *event);
	return left > 0;
}

int64_t outages_date(const struct sim *sim)
{
	return EPOCH + sim->now + sim->outages->date_offset;
}

/* Faults */

bool controller_stays_down(struct sim *sim)
{
	return controller_crash_for(sim, MINUTE + dice_below(&sim->dice, LONGEST_OUTAGE - MINUTE));
}

bool controller_freezes(struct sim *sim)
{
	struct outages *outages = sim->outages;
	/* A cluster deposes a member that freezes, which is a fault of its own. */
	if (!sim->controller->engine || outages->away_until > sim->now || cluster_is_running(sim))
		return false;

	int64_t longest = dice_one_in(&sim->dice, 2) ? LONGEST_OUTAGE : 20 * SECOND;
	int64_t length = dice_below(&sim->dice, longest);
	TRACE(sim, "FAULT", "the controller freezes for %" PRId64 " ms", length);
	outages->thaws_at = sim->now + length;
	outages->freezes++;
	outage_begins(sim, length);
	return true;
}

bool controller_date_jumps(struct sim *sim)
{
	static const int64_t jumps[] = { 30 * SECOND, 10 * MINUTE, 2 * HOUR, 400 * DAY };
	int64_t jump = DICE_PICK(&sim->dice, jumps);

	if (dice_one_in(&sim->dice, 2))
		jump = -jump;
	if (llabs(sim->outages->date_offset + jump) > FURTHEST_DATE)
		return false;
	TRACE(sim, "FAULT", "the controller's date jumps by %" PRId64 " s", jump / SECOND);
	sim->outages->date_offset += jump;
	return true;
}

/* Checks */

/* For how long the controller has been there, by the simulator's own count. */
static int64_t time_served(const struct sim *sim)
{
	const struct outages *outages = sim->outages;
	return sim->now - outages->away + max_i64(outages->away_until - sim->now, 0);
}

static void begin(struct sim *sim, struct countdown *countdown, int64_t deadline, int64_t length)
{
	countdown->deadline = deadline;
	countdown->length = length;
	countdown->served = time_served(sim);
	countdown->freezes = sim->outages->freezes;
}

static void check_ran_out(struct sim *sim, const struct countdown *countdown, const char *what)
{
	int64_t served = time_served(sim) - countdown->served;
	/* The part of a freeze that the controller cannot notice: see docs/deadlines.md. */
	int64_t unnoticed =
		(sim->outages->freezes - countdown->freezes) * (countdown->length / 8 + SECOND);

	if (served + unnoticed + LONGEST_COMMIT < countdown->length)
		violation(sim, CHECK, "%s ran out after %" PRId64 " ms of service, not %" PRId64,
			  what, served, countdown->length);
}

static struct countdown *batch_of(struct sim *sim, const struct row *rollout)
{
	struct countdown **batch = &sim->outages->batches;

	while (*batch && (*batch)->id != row_id(rollout))
		batch = &(*batch)->next;
	if (!*batch) {
		*batch = arena_alloc(&sim->arena, sizeof **batch);
		(*batch)->id = row_id(rollout);
	}
	return *batch;
}

/* Judged by the outcome. Not every commit is checked, so a batch may be under way when first seen.
 */
static void check_batches(struct sim *sim, struct arena *a)
{
	ROWS_EACH (rollout, QUERY(sim, a,
				  "SELECT id, name, state, deadline,"
				  "  message LIKE 'unit % after %' AS timed_out FROM rollout")) {
		struct countdown *batch = batch_of(sim, rollout);
		int64_t deadline = row_int(rollout, "deadline");

		if (batch->deadline == deadline)
			continue;
		if (row_int(rollout, "timed_out"))
			check_ran_out(sim, batch,
				      arena_printf(a, "a batch of %s", row_text(rollout, "name")));
		begin(sim, batch, deadline,
		      row_is(rollout, "state", "running") ? deadline - controller_uptime(sim) : 0);
	}
}

/* Follows one deadline of any kind at a time: a forced removal's, a lease's or a rollout's. */
static void check_waits(struct sim *sim, struct arena *a)
{
	struct countdown *sample = &sim->outages->sample;
	const struct row *found =
		QUERY(sim, a,
		      "SELECT (SELECT ms FROM uptime) AS uptime, max(next_try) AS furthest,"
		      "  max(next_try) FILTER (WHERE attempts = 0 AND kind != 'instance') AS deadline,"
		      "  count(*) FILTER (WHERE next_try = ?) AS awaited FROM wait",
		      sample->deadline)
			.items[0];
	int64_t uptime = row_int(found, "uptime"), deadline = row_int(found, "deadline");

	if (row_int(found, "furthest") > uptime + FURTHEST_DEADLINE)
		violation(sim, CHECK, "a wait is to end at a date, and not at an uptime");
	if (sample->deadline && sample->deadline <= uptime)
		check_ran_out(sim, sample, "a wait");
	if (sample->deadline <= uptime || !row_int(found, "awaited"))
		begin(sim, sample, deadline > uptime ? deadline : 0,
		      deadline - controller_uptime(sim));
}

void check_deadlines(struct sim *sim, struct arena *a)
{
	if (sim->watches)
		check_batches(sim, a);
	check_waits(sim, a);
}
