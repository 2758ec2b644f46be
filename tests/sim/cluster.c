#include "cluster.h"

#include <inttypes.h>

#include "client.h"
#include "cloud.h"
#include "controller.h"
#include "spec/names.h"
#include "wire.h"

#define LONGEST_FREEZE (3 * MINUTE)
#define REST_LIMIT (20 * MINUTE)

struct cluster {
	int64_t active;  /* 0 for a single controller */
	json_t *members; /* of the engine's last plan, or NULL */
	int64_t round;   /* counts requests for one, to void the earlier ones */

	int64_t frozen, freezes; /* one member at a time, or 0 */
	bool freezing;
	struct cloud_job **late_jobs; /* the frozen one's; NULL once run */
	size_t late_count;
};

bool cluster_is_running(const struct sim *sim)
{
	return sim->cluster->active != 0;
}

/* Membership */

static void drop_late_jobs(struct cluster *cluster)
{
	for (size_t i = 0; i < cluster->late_count; i++)
		if (cluster->late_jobs[i])
			cloud_job_free(cluster->late_jobs[i]);
	cluster->late_jobs = NULL;
	cluster->late_count = 0;
	cluster->frozen = 0;
}

/* A step that changes who votes. False if the active member must hand over for it. */
static bool take_step(struct sim *sim, const json_t *member, json_t *report)
{
	struct cluster *cluster = sim->cluster;
	int64_t id = json_get_int(member, "id");

	if (json_get_bool(member, "wanted")) {
		json_put_text(report, "address",
			      arena_printf(&sim->arena, "127.0.0.%" PRId64 ":17070", id));
		json_put_bool(report, "voting", true);
		return true;
	}
	if (id == cluster->frozen)
		drop_late_jobs(cluster);
	json_put_bool(report, "gone", true);
	return id != cluster->active;
}

static bool needs_step(const struct cluster *cluster, const json_t *member)
{
	if (json_get_bool(member, "wanted"))
		return !json_get_bool(member, "voting");
	return !cluster->frozen || cluster->frozen == json_get_int(member, "id");
}

static void run_round(struct sim *sim, const struct event *event)
{
	struct cluster *cluster = sim->cluster;
	SCOPED(json_release) json_t *reports = json_array();
	bool stepped = false;

	if (event->token != cluster->round || !sim->controller->engine)
		return;
	if (!cluster->active) {
		TRACE(sim, "controller", "restarts, to found the cluster");
		controller_crash(sim);
		return;
	}
	JSON_EACH (member, cluster->members) {
		int64_t id = json_get_int(member, "id");
		bool up = id != cluster->frozen;
		json_t *report = json_push(reports, json_object());

		json_put_int(report, "id", id);
		json_put_bool(report, "reachable", up);
		json_put_bool(report, "standby", up && id != cluster->active);
		if (stepped || !needs_step(cluster, member))
			continue;
		stepped = true;
		if (!take_step(sim, member, report)) {
			TRACE(sim, "controller", "member %" PRId64 " hands over", id);
			controller_crash(sim);
			return;
		}
	}
	engine_report_nodes(sim->controller->engine, reports);
}

static void ask_for_round(struct sim *sim)
{
	sim_after(sim, sim_delay(sim, DELAY_PROCESS),
		  (struct event){ .happen = run_round, .token = ++sim->cluster->round });
}

static void nodes_changed(void *context, json_t *plan)
{
	struct sim *sim = context;
	json_t *members = json_object_get(plan, "members");

	if (json_equal(members, sim->cluster->members))
		return;
	sim->cluster->members = json_keep(&sim->arena, json_incref(members));
	ask_for_round(sim);
}

/* Elections */

void cluster_equip(struct sim *sim, struct engine_host *host)
{
	if (!sim->cluster)
		sim->cluster = arena_alloc(&sim->arena, sizeof *sim->cluster);
	sim->cluster->members = NULL;
	sim->cluster->round++;
	host->nodes_changed = nodes_changed;
}

void cluster_elect(struct sim *sim)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct cluster *cluster = sim->cluster;
	struct rows voters =
		QUERY(sim, &a, "SELECT id FROM controller_node WHERE voting AND id != ?",
		      cluster->frozen);

	cluster->active =
		voters.count ? row_id(voters.items[dice_below(&sim->dice, voters.count)]) : 0;
	if (!cluster->active)
		return;
	TRACE(sim, "controller", "member %" PRId64 " is active", cluster->active);
	engine_report_nodes(
		sim->controller->engine,
		json_keep(&a, json_pack("[{sI sb sb}]", "id", (json_int_t)cluster->active, "active",
					true, "reachable", true)));
}

/* A frozen member */

static bool deny_epoch(UNUSED void *context, struct err *e)
{
	return err_set(e, ERR_TRY_AGAIN, "another member has taken over");
}

bool cluster_take_job(struct sim *sim, struct cloud_job *job)
{
	struct cluster *cluster = sim->cluster;

	if (cluster->freezing)
		ARENA_PUSH(&sim->arena, cluster->late_jobs, cluster->late_count, job);
	return cluster->freezing;
}

/* Its calls end before it learns that it was deposed, and starts again as a standby. */
static void thaw(struct sim *sim, const struct event *event)
{
	struct cluster *cluster = sim->cluster;

	if (event->token != cluster->freezes || !cluster->frozen)
		return;
	TRACE(sim, "controller", "member %" PRId64 " wakes, with %zu cloud calls", cluster->frozen,
	      cluster->late_count);
	sim->cloud->call_is_late = true;
	for (size_t i = 0; i < cluster->late_count; i++) {
		struct cloud_job *job = cluster->late_jobs[i];

		job->request.binary = job->request.binary_sha256;
		job->confirm = deny_epoch;
		cloud_job_run(job, &sim->cloud->provider);
	}
	sim->cloud->call_is_late = false;
	drop_late_jobs(cluster);
	ask_for_round(sim);
}

bool cluster_freeze_active(struct sim *sim)
{
	struct cluster *cluster = sim->cluster;
	int64_t voters = 0;

	JSON_EACH (member, cluster->members)
		voters += json_get_bool(member, "voting") && json_get_bool(member, "wanted");
	if (!sim->controller->engine || !cluster->active || cluster->frozen || voters < 3)
		return false;

	TRACE(sim, "FAULT", "member %" PRId64 " freezes", cluster->active);
	cluster->frozen = cluster->active;
	wires_hang_all(sim);
	cluster->freezing = true;
	controller_crash(sim);
	cluster->freezing = false;
	sim_after(sim, dice_below(&sim->dice, LONGEST_FREEZE),
		  (struct event){ .happen = thaw, .token = ++cluster->freezes });
	return true;
}

void cluster_stop_members(struct sim *sim)
{
	if (sim->cluster)
		drop_late_jobs(sim->cluster);
}

/* The user */

static struct rows wanted_members(struct sim *sim, struct arena *a)
{
	return QUERY(sim, a, "SELECT name FROM machine WHERE is_controller AND life = 'alive'");
}

/* These depend on faults and upgrades, by design, and change nothing. */
static bool is_excused(const struct sim *sim, const struct err *refusal)
{
	return refusal->code == ERR_TRY_AGAIN ||
	       (sim->cluster->freezes &&
		(refusal->code == ERR_TIMEOUT ||
		 strstr(refusal->msg, "first remove those that are down")));
}

static void check_members(struct sim *sim, struct arena *a, struct answer answer, size_t before,
			  size_t expected)
{
	size_t found = wanted_members(sim, a).count;

	if (answer.lost || (is_excused(sim, &answer.error) && found == before))
		return;
	if (found != (expected ?: before) || !answer.error.code != (expected != 0))
		violation(sim, "same-model", "%zu members became %zu, and not %zu: %s", before,
			  found, expected ?: before,
			  answer.error.code ? answer.error.msg : "accepted");
}

static void enable_ha(struct sim *sim, struct arena *a, size_t present)
{
	static const size_t sizes[] = { 0, 0, 3, 5 };
	size_t asked = DICE_PICK(&sim->dice, sizes);
	size_t size = asked ?: present > 3 ? 5 : 3;
	json_t *params = json_pack("{s[{sI}]}", "specs", "num-controllers", (json_int_t)asked);

	check_members(
		sim, a,
		client_call_controller(sim, a, "HighAvailability.EnableHA", json_keep(a, params)),
		present, size < present ? 0 : size);
}

static void remove_member(struct sim *sim, struct arena *a, struct rows members)
{
	const char *name = row_text(members.items[dice_below(&sim->dice, members.count)], "name");
	json_t *params = json_pack("{s[s] sb}", "machine-tags", tag_format(a, TAG_MACHINE, name),
				   "force", dice_one_in(&sim->dice, 2));

	check_members(sim, a,
		      client_call_controller(sim, a, "MachineManager.DestroyMachineWithParams",
					     json_keep(a, params)),
		      members.count, members.count - 1);
}

void user_change_members(struct sim *sim)
{
	for (int64_t left = 1 + dice_below(&sim->dice, 3); left > 0 && !sim->violated; left--) {
		SCOPED(arena_free) struct arena a = { 0 };
		struct rows members = wanted_members(sim, &a);

		if (left > 1 && dice_below(&sim->dice, 3) > 0)
			remove_member(sim, &a, members);
		else
			enable_ha(sim, &a, members.count);
	}
}

void cluster_await_rest(struct sim *sim)
{
	for (int64_t end = sim->now + REST_LIMIT; !sim->violated; sim_run(sim, NULL, 10 * SECOND)) {
		SCOPED(arena_free) struct arena a = { 0 };
		struct rows restless = QUERY(
			sim, &a,
			"SELECT 'member ' || id AS what FROM controller_node"
			"  WHERE NOT (wanted AND voting AND reachable)"
			" UNION ALL SELECT 'the search for late create ' || id FROM cloud_resource"
			"  WHERE suspects IS NOT NULL");

		if (restless.count == 0 && !sim->cluster->frozen)
			return;
		if (restless.count > 0 && sim->now > end)
			violation(sim, "settles", "%s never comes to rest",
				  row_text(restless.items[0], "what"));
	}
}
