/* show-status-log: the statuses that an entity has had. */

#include "cli/client/session.h"
#include "cli/cmd/status/view.h"
#include "cli/command_list.h"
#include "cli/render/reshape.h"
#include "cli/render/table.h"
#include "cli/render/times.h"
#include "spec/names.h"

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
	bool (*valid)(const char *name); /* NULL if it takes no name */
} types[] = {
	{ "unit", TAG_UNIT, unit_name_valid },
	{ "workload", TAG_UNIT, unit_name_valid },
	{ "juju-unit", TAG_UNIT, unit_name_valid },
	{ "application", TAG_APPLICATION, application_name_valid },
	{ "saas", TAG_APPLICATION, application_name_valid },
	{ "machine", TAG_MACHINE, machine_name_valid },
	{ "juju-machine", TAG_MACHINE, machine_name_valid },
	{ "container", TAG_MACHINE, machine_name_valid },
	{ "juju-container", TAG_MACHINE, machine_name_valid },
	{ "model", TAG_MODEL },
};

static const char *natural_type(const char *entity)
{
	if (machine_name_valid(entity))
		return strchr(entity, '/') ? "juju-container" : "juju-machine";
	return application_name_valid(entity) ? "application" : "unit";
}

static const struct history_type *find_type(const char *name, struct err *e)
{
	for (size_t i = 0; i < COUNT_OF(types); i++)
		if (str_eq(types[i].name, name))
			return &types[i];
	return err_null(e, ERR_USAGE, "unexpected status type \"%s\"", name);
}

static bool check_name(const struct history_type *type, struct strings args, struct err *e)
{
	if (args.count > 1)
		return err_set(e, ERR_USAGE, "unexpected arguments after entity name.");
	if (!type->valid)
		return true;
	if (args.count == 0)
		return err_set(e, ERR_USAGE, "entity name is missing.");
	if (type->valid(args.items[0]))
		return true;

	bool is_application = type->entity == TAG_APPLICATION;

	return err_set(e, ERR_NOT_VALID, "\"%s\" is not a valid name for %s %s", args.items[0],
		       is_application ? "an" : "a", is_application ? "application" : type->name);
}

static bool put_filter(struct arena *a, const struct history_options *options, json_t *filter,
		       struct err *e)
{
	const char *date = options->from_date;
	int64_t from;

	if ((options->count != 0) + (options->days != 0) + (date != NULL) > 1)
		return err_set(
			e, ERR_USAGE,
			"backlog size, backlog date and backlog days back cannot be specified together");
	if (options->count < 0 || options->days < 0)
		return err_set(e, ERR_USAGE, "-n and --days cannot be negative");
	if (date && !time_parse(arena_printf(a, "%sT00:00:00Z", date), &from))
		return err_set(e, ERR_USAGE, "parsing backlog date: \"%s\" is not YYYY-MM-DD",
			       date);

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
	json_t *entries = reshape_each(statuses, "status message=info data since type=kind");

	output_value(in, json_keep(in->arena, entries));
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
	const char *name = in->args.count ? in->args.items[0] : "";
	const struct history_type *type = find_type(str_or(options->type, natural_type(name)), e);
	json_t *request = json_keep(a, json_object());
	bool utc = options->utc;

	if (!type || !put_filter(a, options, json_child_object(request, "filter"), e) ||
	    !check_name(type, in->args, e) || !status_wants_utc(&utc, e))
		return false;

	struct session *s = session_open_model(in, e);

	if (!s)
		return false;
	json_put_text(request, "historyKind", type->name);
	json_put_text(request, "tag",
		      tag_format(a, type->entity, type->valid ? name : s->target.model_uuid));

	json_t *params = json_pack("{s:[O]}", "requests", request);
	const json_t *result = session_call_one(s, "Client.StatusHistory", params, e);
	const json_t *history = json_object_get(result, "history");

	if (!result || (history && !rpc_item_ok(history, e)))
		return e->code == ERR_NOT_FOUND && err_wrap(e, "while processing the request");
	if (json_array_size(json_object_get(history, "statuses")) == 0)
		output_info(in, "no status history available");
	if (output_is_structured(in))
		print_structured(in, json_object_get(history, "statuses"));
	else
		print_table(in, json_object_get(history, "statuses"), utc);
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

const struct command cmd_show_status_log = {
	.name = "show-status-log",
	.usage = "<unit> | <application> | <machine> | --type model",
	.summary = "Show the statuses that an entity has had, oldest first.",
	.help = "A unit has the types workload (its charm's), juju-unit (its agent's) and unit\n"
		"(both). A machine has juju-machine (its agent's) and machine (its instance's);\n"
		"a container has juju-container and container. An application has only\n"
		"application.\n"
		"\n"
		"Examples:\n"
		"    geas show-status-log web/0\n"
		"    geas show-status-log --type machine 3 -n 5\n",
	.max_args = ANY_NUMBER,
	.shared = WITH_MODEL,
	.formats = "tabular json yaml",
	.yaml = { .times = "since" },
	OPTIONS(struct history_options, history_flags),
	.run = show_status_log,
};
