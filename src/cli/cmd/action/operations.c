/* operations and show-operation. */
#include "cli/cmd/action/follow.h"
#include "cli/cmd/action/show.h"
#include "cli/cmd/action/task_output.h"
#include "cli/command_list.h"
#include "cli/render/reshape.h"
#include "cli/render/table.h"
#include "cli/render/times.h"
#include "spec/settings/arguments.h"

#define TASKS_PER_LINE 5
#define STATUSES "pending running completed failed cancelled aborting aborted error"
#define NOT_A_STATUS "\"%s\" is not a valid task status, want one of [" STATUSES "]"

/* The action that every task runs, as {name, parameters}; NULL if they differ. */
static json_t *common_action(struct arena *a, const json_t *results)
{
	const json_t *first = json_object_get(json_array_get(results, 0), "action");
	json_t *parameters = json_object_get(first, "parameters");

	JSON_EACH (result, results) {
		const json_t *action = json_object_get(result, "action");

		if (!str_eq(json_get_text(action, "name"), json_get_text(first, "name")) ||
		    (parameters && !json_equal(json_object_get(action, "parameters"), parameters)))
			return NULL;
	}
	return json_pack("{s:s, s:o}", "name", json_get_text(first, "name"), "parameters",
			 parameters ? sorted_copy(a, parameters) : json_object());
}

static void describe_operation(struct arena *a, const json_t *operation, bool utc, json_t *into)
{
	const json_t *results = json_object_get(operation, "actions");

	reshape_texts(into, operation, "summary status");
	json_put_nonempty(into, "fail", json_get_text(operation, "fail"));
	bool uniform = json_put(into, "action", common_action(a, results)) != NULL;
	task_describe_timing(a, operation, utc, into);
	JSON_EACH (result, results) {
		const json_t *action = json_object_get(result, "action");
		json_t *task =
			json_child_object(json_child_object(into, "tasks"), task_id(a, result));

		if (!uniform)
			reshape_texts(task, action, "name");
		json_put_text(task, "host", tag_name_in(a, action, "receiver"));
		task_describe(a, result, utc, task);
	}
}

struct list_options {
	struct strings applications, units, machines, actions, statuses;
	int64_t offset, limit;
	bool utc;
};

static void time_cell(struct table *table, const json_t *operation, const char *key)
{
	const struct list_options *options = table->in->options;
	struct arena *a = table->in->arena;
	char *text = arena_strdup(
		a, time_display(a, json_get_text(operation, key), options->utc, TIME_DATE));

	/* Scripts count on one word to a column. */
	table_cell(table, str_translate(text, " ", "T"));
}

static void print_operations(struct invocation *in, const json_t *operations)
{
	struct arena *a = in->arena;
	struct table table = table_new(in, ">ID|Status|Started|Finished|Task IDs|Summary");

	JSON_EACH (operation, operations) {
		const json_t *results = json_object_get(operation, "actions");
		struct strings ids = { 0 };

		JSON_EACH (result, results)
			if (result_index < TASKS_PER_LINE)
				strings_add(a, &ids, task_id(a, result));
		table_row(&table);
		table_cell(&table, tag_name_in(a, operation, "operation"));
		table_cell(&table, json_get_text(operation, "status"));
		time_cell(&table, operation, "started");
		time_cell(&table, operation, "completed");
		table_cellf(&table, "%s%s", strings_join(a, ids, ","),
			    json_array_size(results) > ids.count ? "..." : "");
		table_cell(&table, json_get_text(operation, "summary"));
	}
	table_print(&table);
}

static bool build_query(struct invocation *in, json_t *query, struct err *e)
{
	const struct list_options *options = in->options;
	struct arena *a = in->arena;
	struct strings statuses = settings_keys(a, options->statuses);
	const struct {
		const char *key, *what;
		bool (*valid)(const char *name);
		struct strings uses;
	} filters[] = {
		{ "applications", "application name", application_name_valid,
		  options->applications },
		{ "units", "unit name", unit_name_valid, options->units },
		{ "machines", "machine id", machine_name_valid, options->machines },
	};
	struct strings faults = { 0 };

	for (size_t f = 0; f < COUNT_OF(filters); f++) {
		struct strings names = settings_keys(a, filters[f].uses);

		json_put(query, filters[f].key, json_from_strings(names));
		STRINGS_EACH (name, names)
			if (!filters[f].valid(name))
				strings_add(a, &faults,
					    arena_printf(a, "invalid %s \"%s\"", filters[f].what,
							 name));
	}
	STRINGS_EACH (status, statuses)
		if (!str_has_word(STATUSES, status))
			strings_add(a, &faults, arena_printf(a, NOT_A_STATUS, status));
	if (faults.count > 0)
		return err_set(e, ERR_USAGE, "%s", strings_join(a, faults, "\n"));
	if (options->offset < 0 || options->limit < 0)
		return err_set(e, ERR_USAGE, "--offset and --limit cannot be negative");
	json_put(query, "status", json_from_strings(statuses));
	json_put(query, "actions", json_from_strings(settings_keys(a, options->actions)));
	json_put_int(query, "offset", options->offset);
	json_put_int(query, "limit", options->limit);
	return true;
}

static void print_page(struct invocation *in, const json_t *operations, bool truncated)
{
	const struct list_options *options = in->options;
	long long first = options->offset + 1, count = (long long)json_array_size(operations);

	if (first > 1 || truncated)
		output_printf(in, "Displaying operation results %lld to %lld.\n", first,
			      first + count - 1);
	if (truncated)
		output_printf(
			in,
			"Run the command again with --offset=%lld --limit=%lld to see the next batch.\n\n",
			first + count - 1, count);
	print_operations(in, operations);
}

static bool list_operations(struct invocation *in, struct err *e)
{
	const struct list_options *options = in->options;
	struct arena *a = in->arena;
	json_t *query = json_keep(a, json_object());
	struct session *s = build_query(in, query, e) ? session_open_model(in, e) : NULL;
	json_t *response = session_call(s, "Action.ListOperations", json_incref(query), e);
	const json_t *operations = json_object_get(response, "results");

	/* An application that does not exist has no operations. */
	if (!response && (!s || e->code != ERR_NOT_FOUND))
		return false;
	if (json_array_size(operations) == 0)
		output_info(in, "no matching operations");
	if (output_is_structured(in)) {
		json_t *shown = json_keep(a, json_object());

		JSON_EACH (operation, operations)
			describe_operation(
				a, operation, options->utc,
				json_child_object(shown, tag_name_in(a, operation, "operation")));
		output_value(in, shown);
	} else if (json_array_size(operations) > 0) {
		print_page(in, operations, json_get_bool(response, "truncated"));
	}
	return true;
}

#define LIST_OPTION(member) AT(struct list_options, member)

static const struct flag list_flags[] = {
	{ "applications", 0, "Only on units of these applications", LIST_OPTION(applications) },
	{ "apps", 0, NULL, LIST_OPTION(applications) },
	{ "units", 0, "Only on these units", LIST_OPTION(units) },
	{ "machines", 0, "Only on these machines", LIST_OPTION(machines) },
	{ "actions", 0, "Only these actions; exec's is juju-exec", LIST_OPTION(actions) },
	{ "status", 0, "Only with one of these statuses", LIST_OPTION(statuses) },
	{ "limit", 0, "At most this many (default 50)", LIST_OPTION(limit) },
	{ "offset", 0, "Skip this many, oldest first", LIST_OPTION(offset) },
	{ "utc", 0, "Show times in UTC", LIST_OPTION(utc) },
	{ 0 },
};

static bool show_operation(struct invocation *in, struct err *e)
{
	const struct show_options *options = in->options;
	int64_t deadline = 0;
	struct session *s = show_begin(in, "operation", &deadline, e);
	json_t *operation = s ? show_fetch(s, "Action.Operations", TAG_OPERATION, e) : NULL;

	if (operation && deadline && !result_has_ended(operation)) {
		struct strings ids = { 0 };

		JSON_EACH (result, json_object_get(operation, "actions"))
			strings_add(in->arena, &ids, task_id(in->arena, result));
		s->hide_notices = true;
		if (!tasks_wait(s, ids, deadline, e))
			return false;
		operation = show_fetch(s, "Action.Operations", TAG_OPERATION, e);
	}
	if (!operation)
		return false;
	if (deadline && !result_has_ended(operation))
		return err_set(e, ERR_TIMEOUT, "timeout reached");

	json_t *shown = json_keep(in->arena, json_object());
	describe_operation(in->arena, operation, options->utc, shown);
	output_value(in, shown);
	return true;
}

const struct command cmd_operations = {
	.name = "operations",
	.aliases = "list-operations",
	.summary = "List the runs of actions and commands.",
	.help = "An operation is one use of run or exec, and has a task for each unit or machine.\n"
		"Filters are lists with commas.\n"
		"\n"
		"Examples:\n"
		"    geas operations --apps db --actions backup --status failed,error\n",
	.shared = WITH_MODEL,
	.formats = "plain json yaml",
	OPTIONS(struct list_options, list_flags),
	.run = list_operations,
};

const struct command cmd_show_operation = {
	.name = "show-operation",
	.usage = "<operation id>",
	.summary = "Show an operation and the results of its tasks.",
	.max_args = 1,
	.shared = WITH_MODEL,
	.formats = "yaml json",
	OPTIONS(struct show_options, show_flags),
	.run = show_operation,
};
