/* exec: a shell command on units and machines. */
#include "base/clock.h"
#include "cli/cmd/action/follow.h"
#include "cli/cmd/action/task_output.h"
#include "cli/command_list.h"
#include "cli/entity_args.h"
#include "cli/render/output.h"
#include "cli/render/reshape.h"
#include "spec/script.h"
#include "spec/settings/arguments.h"

#define DEFAULT_WAIT (5 * MINUTE)

struct exec_options {
	struct strings units, applications, machines;
	struct duration wait;
	const char *group, *user;
	bool all, parallel, background, utc, in_operator;
};

static bool put_targets(struct invocation *in, json_t *params, struct err *e)
{
	const struct exec_options *options = in->options;
	const struct {
		const char *key, *what;
		bool (*valid)(const char *name);
		struct strings uses;
	} groups[] = {
		{ "machines", "machine id", machine_name_valid, options->machines },
		{ "applications", "application name", application_name_valid,
		  options->applications },
		{ "units", "unit name", unit_or_leader_valid, options->units },
	};
	struct strings faults = { 0 };
	size_t count = 0;

	for (size_t g = 0; g < COUNT_OF(groups); g++) {
		struct strings names = settings_keys(in->arena, groups[g].uses);

		if (options->all && names.count > 0)
			return err_set(e, ERR_USAGE, "You cannot specify --all and individual %s",
				       groups[g].key);
		STRINGS_EACH (name, names)
			if (!groups[g].valid(name))
				strings_add(in->arena, &faults,
					    arena_printf(in->arena, "  \"%s\" is not a valid %s",
							 name, groups[g].what));
		json_put(params, groups[g].key, json_from_strings(names));
		count += names.count;
	}
	if (faults.count > 0)
		return err_set(e, ERR_USAGE, "The following exec targets are not valid:\n%s",
			       strings_join(in->arena, faults, "\n"));
	return options->all || count > 0 ||
	       err_set(e, ERR_USAGE,
		       "You must specify a target, either through --all, --machine, "
		       "--application or --unit");
}

static bool put_command(struct invocation *in, int64_t timeout, json_t *params, struct err *e)
{
	const struct exec_options *options = in->options;

	if (in->args.count == 0)
		return err_set(e, ERR_USAGE, "no commands specified");
	if (options->background && options->wait.ms > 0)
		return err_set(e, ERR_USAGE, "cannot specify both --wait and --background");
	if (options->in_operator)
		return err_set(e, ERR_NOT_SUPPORTED, "only k8s models support the --operator flag");
	if (options->user && options->units.count + options->applications.count > 0)
		return err_set(
			e, ERR_USAGE,
			"--user is for --machine and --all; on a unit, commands run as root, like hooks");

	const char *script = script_from_words(in->arena, in->args);

	if (!utf8_valid(script, strlen(script)))
		return err_set(e, ERR_NOT_VALID, "the command is not UTF-8 text");
	json_put_text(params, "commands", script);
	json_put_int(params, "timeout", options->background ? 0 : timeout * NANOSECONDS_PER_MS);
	json_put_bool(params, "parallel", options->parallel);
	json_put_nonempty(params, "execution-group", options->group);
	return true;
}

static bool has_output(const json_t *task)
{
	const json_t *results = json_object_get(task, "results");

	return json_object_get(results, "stdout") || json_object_get(results, "stderr");
}

static void print_plain(const struct operation *op)
{
	struct invocation *in = op->session->in;
	size_t speakers = op->late.count;

	JSON_EACH_KEY (name, task, op->ended)
		speakers += has_output(task);

	bool labelled = speakers > 1;
	JSON_EACH_KEY (name, task, reshape_sorted(in->arena, op->ended)) {
		const char *status = json_get_or(task, "status", "");

		if (labelled)
			output_printf(in, "%s:\n", name);
		task_print_stream(in, task, "stdout");
		task_print_stream(in, task, "stderr");
		if (labelled)
			output_printf(in, "\n");
		if (!str_eq(status, "completed"))
			output_warning(in, "task %s on %s did not complete: %s",
				       json_get_text(task, "id"), name,
				       json_get_or(task, "message", status));
	}
}

/* Programs tell that their one unit is not there by a failed task with no result. */
static bool is_absent_unit(struct invocation *in, const json_t *params, const struct err *e)
{
	const struct exec_options *options = in->options;

	return e->code == ERR_NOT_FOUND && output_is_structured(in) &&
	       json_array_size(json_object_get(params, "units")) == 1 &&
	       options->machines.count + options->applications.count == 0;
}

static bool exec(struct invocation *in, struct err *e)
{
	const struct exec_options *options = in->options;
	int64_t timeout = options->wait.ms > 0 ? options->wait.ms : DEFAULT_WAIT;
	json_t *params = json_keep(in->arena, json_object());

	if (!put_command(in, timeout, params, e) || !put_targets(in, params, e))
		return false;

	struct session *s = session_open_model(in, e);

	if (!s)
		return false;

	int64_t deadline = clock_steady() + timeout;
	const char *method = options->all ? "Action.RunOnAllMachines" : "Action.Run";

	if (options->user) {
		method = "Geas.RunAsUser";
		json_put_text(params, "user", options->user);
		json_put_bool(params, "all", options->all);
	}

	json_t *response = session_call(s, method, json_incref(params), e);
	struct operation op = {
		.session = s,
		.stops_at_deadline = true,
		/* A script may take both streams for the command's own output. */
		.hides_progress = !in->verbose,
		.background = options->background,
		.utc = options->utc,
	};

	if (!response && is_absent_unit(in, params, e))
		return err_wrap(e, "the " TASK_NOT_SCHEDULED);
	return response && operation_follow(&op, response, deadline, print_plain, e);
}

#define OPTION(member) AT(struct exec_options, member)

static const struct flag exec_flags[] = {
	{ "unit", 'u', "Units: web/0,db/leader", OPTION(units) },
	{ "application", 'a', "Every unit of these applications", OPTION(applications) },
	{ "app", 0, NULL, OPTION(applications) },
	{ "machine", 0, "Machines: 0,1/lxd/0", OPTION(machines) },
	{ "all", 0, "Every machine", OPTION(all) },
	{ "user", 0, "On machines, log in as this user (default root, in /)", OPTION(user) },
	{ "wait", 0, "Give up after this long (default 5m)", OPTION(wait) },
	{ "background", 0, "Do not wait for the result", OPTION(background) },
	{ "parallel", 0, "If false, take the machine lock (default true)", OPTION(parallel) },
	{ "execution-group", 0, "Run one at a time within this group", OPTION(group) },
	{ "utc", 0, "Show times in UTC", OPTION(utc) },
	{ "operator", 0, NULL, OPTION(in_operator) },
	{ 0 },
};

const struct command cmd_exec = {
	.name = "exec",
	.usage = "[--] <command> [...]",
	.summary = "Run a shell command on units or machines.",
	.help = "On a unit, the command runs in the charm's directory and can use hook tools.\n"
		"Write -- before a command that has flags of its own. The exit status is 0 only\n"
		"if every command ran to its end and exited with 0, and its writes were stored.\n"
		"\n"
		"Examples:\n"
		"    geas exec --unit db/leader -- config-get --format json\n"
		"    geas exec --application web 'ps ax | wc -l'\n"
		"    geas exec --all --user ubuntu uptime\n",
	.max_args = ANY_NUMBER,
	.shared = WITH_MODEL | WITH_PREVIEW,
	.formats = "plain json yaml",
	OPTIONS(struct exec_options, exec_flags),
	.defaults = &(const struct exec_options){ .parallel = true },
	.run = exec,
};
