/* history. */
#include "cli/cmd/application/rolling.h"
#include "cli/command_list.h"
#include "cli/render/table.h"
#include "cli/render/times.h"

#define SHOWN_VALUE_MAX 24

static const char *shown_setting(struct arena *a, const char *key, const json_t *value)
{
	const char *text = json_text(a, value);

	return arena_printf(a, "%s=%s", key, strlen(text) > SHOWN_VALUE_MAX ? "..." : text);
}

static bool same_bindings(const json_t *one, const json_t *other)
{
	const json_t *before = json_object_get(one, "bindings");
	const json_t *after = json_object_get(other, "bindings");

	return before == after || json_equal(before, after);
}

static const char *config_changes(struct arena *a, const json_t *earlier, const json_t *revision)
{
	const json_t *before = json_object_get(earlier, "config");
	const json_t *after = json_object_get(revision, "config");
	struct strings changes = { 0 };

	JSON_EACH_KEY (key, value, after)
		if (!json_equal(value, json_object_get(before, key)))
			strings_add(a, &changes, shown_setting(a, key, value));
	JSON_EACH_KEY (key, value, before)
		if (!json_object_get(after, key))
			strings_add(a, &changes, arena_printf(a, "reset %s", key));
	JSON_EACH_KEY (store, directive, json_object_get(revision, "storage"))
		if (earlier &&
		    !json_equal(directive,
				json_object_get(json_object_get(earlier, "storage"), store)))
			strings_add(a, &changes, arena_printf(a, "storage %s", store));
	if (earlier && !same_bindings(earlier, revision))
		strings_add(a, &changes, "bindings");
	if (json_get_bool(earlier, "trust") != json_get_bool(revision, "trust"))
		strings_add(a, &changes,
			    shown_setting(a, "trust", json_object_get(revision, "trust")));
	return strings_join(a, changes, ", ");
}

static void print_history(struct invocation *in, const json_t *revisions)
{
	struct table table = table_new(in, "Change|When|Who|Charm|>Units|State|Config changes");
	const json_t *earlier = NULL;

	JSON_EACH (revision, revisions) {
		bool undone = json_get_bool(revision, "undone");
		const char *state = undone ? "undone" : "";

		table_row(&table);
		table_cellf(&table, "%lld", (long long)json_get_int(revision, "revision"));
		table_cell(&table,
			   time_display_status(in->arena, json_get_text(revision, "time"), false));
		table_cells(&table, revision, "author charm");
		table_cellf(&table, "%lld", (long long)json_get_int(revision, "units"));
		table_cell(&table, json_get_bool(revision, "current") ? "current" : state);
		table_cell(&table, config_changes(in->arena, earlier, revision));
		if (!undone)
			earlier = revision;
	}
	table_print(&table);
}

static bool history(struct invocation *in, struct err *e)
{
	json_t *response = call_for_application(in, "Geas.History", in->args.items[0], e);

	if (response && output_is_structured(in))
		output_value(in, response);
	else if (response)
		print_history(in, json_object_get(response, "revisions"));
	return response != NULL;
}

const struct command cmd_history = {
	.name = "history",
	.usage = "<application>",
	.summary = "List an application's recent changes.",
	.help = "Each has a number, and the charm and config that resulted.\n",
	.min_args = 1,
	.max_args = 1,
	.shared = WITH_MODEL,
	.formats = "tabular json yaml",
	.run = history,
};
