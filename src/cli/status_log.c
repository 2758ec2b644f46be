/* show-status-log: the statuses that an entity has had. */

#include "cli/entity_args.h"
#include "cli/families.h"
#include "cli/reshape.h"
#include "cli/session.h"
#include "cli/status_view.h"
#include "cli/table.h"
#include "cli/times.h"

#define DEFAULT_ENTRIES 20
#define MOST_DAYS 36500

struct history_options {
	const char *type, *from_date;
	int64_t count, days;
	bool utc;
};

static const struct history_type {
	const char *name;
	enum tag_kind entity;
} types[] = {
	{ "unit", TAG_UNIT },         { "workload", TAG_UNIT },
	{ "juju-unit", TAG_UNIT },    { "application", TAG_APPLICATION },
	{ "machine", TAG_MACHINE },   { "juju-machine", TAG_MACHINE },
	{ "container", TAG_MACHINE }, { "juju-container", TAG_MACHINE },
};

static const char *natural_type(const char *entity)
{
	if (machine_name_valid(entity))
		return strchr(entity, '/') ? "juju-container" : "juju-machine";
	return strchr(entity, '/') ? "unit" : "application";
}

static const struct history_type *find_type(struct arena *a, const char *name, struct err *e)
{
	struct strings known = { 0 };

	for (size_t i = 0; i < COUNT_OF(types); i++) {
		if (str_eq(types[i].name, name))
			return &types[i];
		strings_add(a, &known, types[i].name);
	}
	if (str_eq(name, "model") || str_eq(name, "saas")) {
		err_set(e, ERR_NOT_IMPLEMENTED, "status type \"%s\" is not implemented", name);
		return NULL;
	}
	err_set(e, ERR_USAGE, "unknown status type \"%s\"; expected one of: %s", name,
		strings_join(a, known, ", "));
	return NULL;
}

static bool put_filter(struct arena *a, const struct history_options *options, json_t *filter,
		       struct err *e)
{
	const char *date = options->from_date;
	int64_t from;

	if ((options->count != 0) + (options->days != 0) + (date != NULL) > 1)
		return err_set(e, ERR_USAGE, "only one of -n, --days and --from-date can be given");
	if (options->count < 0 || options->days < 0)
		return err_set(e, ERR_USAGE, "-n and --days cannot be negative");
	if (date && !time_parse(arena_printf(a, "%sT00:00:00Z", date), &from))
		return err_set(e, ERR_USAGE, "--from-date \"%s\" is not YYYY-MM-DD", date);

	if (date)
		json_put_text(filter, "date", time_format(a, from));
	else if (options->days)
		json_put_int(filter, "delta", min_i64(options->days, MOST_DAYS) * DAY * 1000000);
	else
		json_put_int(filter, "size", options->count ? options->count : DEFAULT_ENTRIES);
	return true;
}

static void print_structured(struct invocation *in, const json_t *statuses)
{
	static const struct key_copy keys[] = {
		{ "status" }, { "message", "info" }, { "data" },
		{ "since" },  { "type", "kind" },    { 0 },
	};
	json_t *entries = json_keep(in->arena, json_array());

	JSON_EACH (status, statuses)
		reshape_copy(json_push(entries, json_object()), status, keys);
	output_value(in, entries);
}

static void print_table(struct invocation *in, const json_t *statuses, bool utc)
{
	struct table t = table_new(in, "Time|Type|Status|Message");

	JSON_EACH (status, statuses) {
		const char *current = json_get_or(status, "status", "");

		table_row(&t);
		table_cell(&t, time_display_status(in->arena, json_get_text(status, "since"), utc));
		table_cell(&t, json_get_text(status, "kind"));
		table_cell_colored(&t, status_color(current), current);
		table_cell(&t, json_get_text(status, "info"));
	}
	table_print(&t);
}

static bool show_status_log(struct invocation *in, struct err *e)
{
	struct arena *a = in->arena;
	const struct history_options *options = in->options;
	const char *name = in->args.items[0];
	const struct history_type *type =
		find_type(a, str_or(options->type, natural_type(name)), e);
	json_t *request = json_keep(a, json_object());

	if (!type || !put_filter(a, options, json_child_object(request, "filter"), e))
		return false;
	if (!entity_check(type->entity, name, e))
		return false;

	struct session *s = session_open_model(in, e);

	if (!s)
		return false;
	json_put_text(request, "historyKind", type->name);
	json_put_text(request, "tag", tag_format(a, type->entity, name));

	json_t *params = json_pack("{s:[O]}", "requests", request);
	const json_t *result = session_call_one(s, "Client.StatusHistory", params, e);
	const json_t *history = json_object_get(result, "history");

	if (!result || (history && !result_check(history, e)))
		return false;
	if (output_is_structured(in))
		print_structured(in, json_object_get(history, "statuses"));
	else
		print_table(in, json_object_get(history, "statuses"), options->utc);
	return true;
}

#define OPTION(member) AT(struct history_options, member)

static const struct flag history_flags[] = {
	{ "type", 0, "Which of the entity's statuses to show", OPTION(type) },
	{ NULL, 'n', "Show the last N entries (20)", OPTION(count) },
	{ "days", 0, "Show the last N days", OPTION(days) },
	{ "from-date", 0, "Show all since this day, as YYYY-MM-DD", OPTION(from_date) },
	{ "utc", 0, "Show times in UTC", OPTION(utc) },
	{ 0 },
};

const struct command status_log_commands[] = {
	{
		.name = "show-status-log",
		.usage = "<unit> | <application> | <machine>",
		.summary = "Show the statuses that an entity has had, oldest first.",
		.help = "A unit has the types workload (its charm's), juju-unit (its agent's) and unit\n"
			"(both). A machine has juju-machine (its agent's) and machine (its instance's);\n"
			"a container has juju-container and container. An application has only\n"
			"application.\n"
			"\n"
			"Examples:\n"
			"    geas show-status-log web/0\n"
			"    geas show-status-log --type machine 3 -n 5\n",
		.min_args = 1,
		.max_args = 1,
		.shared = WITH_MODEL,
		.formats = "tabular json yaml",
		.flags = history_flags,
		OPTIONS(struct history_options),
		.run = show_status_log,
	},
	{ 0 },
};
