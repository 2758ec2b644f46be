#include "controller/engine/metrics.h"

#include <inttypes.h>

#include "base/clock.h"
#include "controller/engine/state.h"
#include "model/core/status.h"

static const int64_t bounds_ms[LATENCY_BUCKETS] = { 1,   2,   5,   10,   25,   50,
						    100, 250, 500, 1000, 2500, 10000 };

/* Tables whose rows are counted by their life. */
static const struct {
	const char *table, *query;
} lives[] = {
	{ "model", "SELECT life AS state, count(*) AS total FROM model GROUP BY 1" },
	{ "machine", "SELECT life AS state, count(*) AS total FROM machine GROUP BY 1" },
	{ "application",
	  "SELECT life AS state, count(*) AS total, remote FROM application GROUP BY 1, 3" },
	{ "offer", "SELECT 'alive' AS state, count(*) AS total FROM offer GROUP BY 1" },
	{ "unit", "SELECT life AS state, count(*) AS total FROM unit GROUP BY 1" },
	{ "relation", "SELECT life AS state, count(*) AS total FROM relation GROUP BY 1" },
};

static const struct {
	const char *stored, *shown;
} status_kinds[] = {
	{ STATUS_OF_UNIT_AGENT, "unit-agent" },
	{ STATUS_OF_WORKLOAD, "workload" },
	{ STATUS_OF_MACHINE_AGENT, "machine-agent" },
	{ STATUS_OF_INSTANCE, "instance" },
};

void histogram_add(struct histogram *histogram, int64_t ms)
{
	for (size_t i = 0; i < LATENCY_BUCKETS; i++)
		histogram->within[i] += ms <= bounds_ms[i];
	histogram->count++;
	histogram->total_ms += ms;
}

/* Counting */

static void tally(struct metrics *metrics, const char *kind, const char *state, int64_t change)
{
	json_t *states = json_child_object(metrics->census, kind);
	json_t *count = json_object_get(states, state);

	if (count)
		json_integer_set(count, json_integer_value(count) + change);
	else
		json_put_int(states, state, change);
}

static void tally_status(struct metrics *metrics, const struct row *status, int64_t change)
{
	for (size_t i = 0; i < COUNT_OF(status_kinds); i++)
		if (row_is(status, "kind", status_kinds[i].stored))
			tally(metrics, status_kinds[i].shown, row_text(status, "status"), change);
}

/* A remote application counts as a `saas` or a `consumer`. */
static const char *kind_of(const char *table, const struct row *row)
{
	return row_has_column(row, "remote") ? str_or(row_text(row, "remote"), table) : table;
}

/* An offer goes at once, so it has no life. */
static void tally_row(struct metrics *metrics, const char *table, const struct row *row,
		      int64_t change)
{
	if (row)
		tally(metrics, kind_of(table, row),
		      row_has_column(row, "life") ? row_text(row, "life") : "alive", change);
}

void metrics_recount(struct metrics *metrics, struct txn *tx)
{
	json_object_clear(metrics->census);
	for (size_t i = 0; i < COUNT_OF(lives); i++)
		SQL_EACH (row, tx, lives[i].query)
			tally(metrics, kind_of(lives[i].table, row), row_text(row, "state"),
			      row_int(row, "total"));
	SQL_EACH (row, tx, "SELECT kind, status, count(*) AS total FROM status GROUP BY 1, 2")
		tally_status(metrics, row, row_int(row, "total"));
}

static int64_t failed_attempts(const struct row *status)
{
	SCOPED(arena_free) struct arena a = { 0 };

	if (!row_is(status, "kind", STATUS_OF_UNIT_AGENT) || status_word_of(status) != STATUS_ERROR)
		return 0;
	return max_i64(json_get_int(row_json(&a, status, "data"), "attempts"), 1);
}

void metrics_note_change(struct metrics *metrics, const struct change *change)
{
	const struct row *before = change->before, *after = change->after;

	if (str_eq(change->table, "status")) {
		tally_status(metrics, before, -1);
		tally_status(metrics, after, 1);
		metrics->hook_failures += failed_attempts(after) > failed_attempts(before);
		return;
	}
	if (str_eq(change->table, "application") && row_int(after, "leader_id"))
		metrics->elections += row_int(after, "leader_id") != row_int(before, "leader_id");
	for (size_t i = 0; i < COUNT_OF(lives); i++) {
		if (!str_eq(change->table, lives[i].table))
			continue;
		tally_row(metrics, lives[i].table, before, -1);
		tally_row(metrics, lives[i].table, after, 1);
	}
}

/* Writing */

static void write_heading(struct buf *out, const char *name, const char *type, const char *help)
{
	buf_printf(out, "# HELP geas_%s %s\n# TYPE geas_%s %s\n", name, help, name, type);
}

static void write_counter(struct buf *out, const char *name, const char *help, int64_t value)
{
	write_heading(out, name, "counter", help);
	buf_printf(out, "geas_%s %" PRId64 "\n", name, value);
}

static void write_histogram(struct buf *out, const char *name, const char *help,
			    const struct histogram *histogram)
{
	write_heading(out, name, "histogram", help);
	for (size_t i = 0; i < LATENCY_BUCKETS; i++)
		buf_printf(out, "geas_%s_bucket{le=\"%g\"} %" PRId64 "\n", name,
			   (double)bounds_ms[i] / SECOND, histogram->within[i]);
	buf_printf(out, "geas_%s_bucket{le=\"+Inf\"} %" PRId64 "\n", name, histogram->count);
	buf_printf(out, "geas_%s_sum %.3f\n", name, (double)histogram->total_ms / SECOND);
	buf_printf(out, "geas_%s_count %" PRId64 "\n", name, histogram->count);
}

static void write_connections(const struct engine *engine, struct buf *out)
{
	size_t agents = 0, users = 0, strangers = 0;

	for (const struct peer *peer = LIST_FIRST(&engine->peers); peer;
	     peer = LIST_NEXT(peer, siblings)) {
		if (peer->gone || peer->caller.via_http)
			continue;
		agents += peer->caller.machine_id != 0;
		users += peer->caller.user_id != 0;
		strangers += !peer->caller.user_id && !peer->caller.machine_id;
	}
	write_heading(out, "connections", "gauge", "Open API connections, by who logged in.");
	buf_printf(out, "geas_connections{kind=\"agent\"} %zu\n", agents);
	buf_printf(out, "geas_connections{kind=\"user\"} %zu\n", users);
	buf_printf(out, "geas_connections{kind=\"anonymous\"} %zu\n", strangers);
}

static size_t length_of(const struct request_list *list)
{
	size_t length = 0;

	for (const struct request *request = TAILQ_FIRST(list); request;
	     request = TAILQ_NEXT(request, queue))
		length++;
	return length;
}

static void write_queues(const struct engine *engine, struct buf *out)
{
	const struct {
		const char *name;
		size_t depth;
	} queues[] = {
		{ "requests", length_of(&engine->inbox) },
		{ "parked", length_of(&engine->parked) + engine->watching.count },
		{ "slices", length_of(&engine->yielded) },
		{ "passwords", length_of(&engine->unhashed) },
		{ "timers", engine->keys.earliest.count },
		{ "cloud", cloud_queues_length(&engine->cloud.queues) },
	};

	write_heading(out, "queue_depth", "gauge", "Work that is waiting, by queue.");
	for (size_t i = 0; i < COUNT_OF(queues); i++)
		buf_printf(out, "geas_queue_depth{queue=\"%s\"} %zu\n", queues[i].name,
			   queues[i].depth);
}

/* Kinds and states come from fixed lists of plain words, so none needs escaping. */
static void write_census(const json_t *census, struct buf *out)
{
	write_heading(out, "entities", "gauge", "Entities of every model, by life or status.");
	JSON_EACH_KEY (kind, states, census)
		JSON_EACH_KEY (state, count, states)
			buf_printf(out, "geas_entities{kind=\"%s\",state=\"%s\"} %lld\n", kind,
				   state, json_integer_value(count));
}

void metrics_write(const struct engine *engine, struct buf *out)
{
	const struct metrics *metrics = &engine->metrics;

	write_connections(engine, out);
	write_histogram(out, "request_duration_seconds",
			"From a call's arrival to its reply, for calls that were never parked.",
			&metrics->requests);
	write_histogram(out, "turn_duration_seconds", "The work of a turn, before its commit.",
			&metrics->turns);
	write_histogram(out, "commit_duration_seconds", "Commits; a turn with no change has none.",
			&metrics->commits);
	write_counter(out, "commit_failures_total", "Commits that failed.",
		      metrics->failed_commits);
	write_counter(out, "pushes_total", "Changes of wanted state for agents.", metrics->pushes);
	write_counter(out, "hook_failures_total", "Failed runs of hooks.", metrics->hook_failures);
	write_counter(out, "leader_elections_total", "Units that became leader.",
		      metrics->elections);
	write_queues(engine, out);
	write_census(metrics->census, out);
}
