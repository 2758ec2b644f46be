#include "cli/cmd/action/task_output.h"

#include "base/base64.h"
#include "base/yaml.h"
#include "cli/render/output.h"
#include "cli/render/reshape.h"
#include "cli/render/times.h"
#include "spec/names.h"

const char *tag_name_in(struct arena *a, const json_t *object, const char *key)
{
	return tag_name(a, json_get_text(object, key));
}

json_t *sorted_copy(struct arena *a, const json_t *value)
{
	if (!json_is_object(value))
		return json_incref((json_t *)value);

	json_t *copy = json_object();

	JSON_EACH_KEY (key, member, reshape_sorted(a, value))
		json_put(copy, key, sorted_copy(a, member));
	return copy;
}

void task_describe_timing(struct arena *a, const json_t *result, bool utc, json_t *into)
{
	STRINGS_EACH (moment, STRINGS_OF("enqueued", "started", "completed"))
		json_put_nonempty(json_child_object(into, "timing"), moment,
				  time_display_task(a, json_get_text(result, moment), utc));
}

void task_describe(struct arena *a, const json_t *result, bool utc, json_t *task)
{
	const json_t *output = json_object_get(result, "output");

	json_put_text(task, "status", json_get_text(result, "status"));
	task_describe_timing(a, result, utc, task);
	JSON_EACH (line, json_object_get(result, "log")) {
		const char *time = time_display_task(a, json_get_text(line, "timestamp"), utc);

		json_push(
			json_child_array(task, "log"),
			json_sprintf("%s %s", str_or(time, ""), json_get_or(line, "message", "")));
	}
	reshape_copy(task, result, "message");
	if (json_object_size(output) > 0)
		json_put(task, "results", sorted_copy(a, output));
}

json_t *task_describe_alone(struct arena *a, const json_t *result, bool utc)
{
	const json_t *action = json_object_get(result, "action");
	bool on_unit = str_after(json_get_or(action, "receiver", ""), "unit-") != NULL;
	json_t *task = json_keep(a, json_object());

	json_put_text(task, "id", tag_name_in(a, action, "tag"));
	json_put_text(task, on_unit ? "unit" : "machine", tag_name_in(a, action, "receiver"));
	task_describe(a, result, utc, task);

	json_t *results = json_object_get(task, "results");
	if (str_empty(json_get_text(results, "stdout")))
		json_object_del(results, "stdout");
	if (str_empty(json_get_text(results, "stderr")))
		json_object_del(results, "stderr");
	return sorted_copy(a, task);
}

void task_print_stream(struct invocation *in, const json_t *task, const char *stream)
{
	const json_t *results = json_object_get(task, "results");
	const char *text = json_get_text(results, stream);
	const char *encoding =
		json_get_text(results, arena_printf(in->arena, "%s-encoding", stream));

	if (str_empty(text))
		return;

	size_t length;
	const char *bytes =
		str_eq(encoding, "base64") ? base64_decode(in->arena, text, &length) : NULL;

	if (bytes) {
		output_exact(in, bytes, length);
		return;
	}
	output_exact(in, text, strlen(text));
	if (!str_ends_with(text, "\n"))
		output_exact(in, "\n", 1);
}

/* What the action itself set, as YAML; or the status of a task that has no results. */
static const char *own_results(struct arena *a, const json_t *task)
{
	json_t *results = json_keep(a, json_copy(json_object_get(task, "results")));

	if (!results)
		return arena_printf(a, "Task %s %s\n", json_get_or(task, "id", ""),
				    json_get_or(task, "status", ""));
	STRINGS_EACH (key, STRINGS_OF("return-code", "stdout", "stdout-encoding", "stderr",
				      "stderr-encoding"))
		json_object_del(results, key);
	return json_object_size(results) ? yaml_format(a, results, YAML_SORTED) : "";
}

static void print_one(struct invocation *in, const json_t *task)
{
	const char *status = json_get_or(task, "status", "");
	const char *message = json_get_or(task, "message", status);

	if (str_eq(status, "failed"))
		output_colored(in, COLOR_RED, "Action id %s failed: %s\n",
			       json_get_or(task, "id", ""), message);
	output_printf(in, "%s\n", own_results(in->arena, task));
	task_print_stream(in, task, "stdout");
	task_print_stream(in, task, "stderr");
}

/* Juju drops the streams here. They are shown, since they may be all that an action has to say. */
static void summarise(struct arena *a, const json_t *task, json_t *into)
{
	const json_t *results = json_object_get(task, "results");

	json_put_text(into, "id", json_get_text(task, "id"));
	reshape_copy(into, task, "message");
	json_put_text(into, "output", own_results(a, task));
	json_put_text(into, "status", json_get_text(task, "status"));
	reshape_copy(into, results, "stderr stdout");
}

void tasks_print_plain(struct invocation *in, const json_t *tasks)
{
	json_t *summaries = json_keep(in->arena, json_object());

	JSON_EACH_KEY (name, task, tasks) {
		if (json_object_size(tasks) == 1)
			print_one(in, task);
		else
			summarise(in->arena, task, json_child_object(summaries, name));
	}
	if (json_object_size(summaries))
		output_value(in, summaries);
}
