/* run. */
#include "base/clock.h"
#include "cli/cmd/action/follow.h"
#include "cli/cmd/action/task_output.h"
#include "cli/command_list.h"
#include "cli/entity_args.h"
#include "spec/settings/arguments.h"

#define DEFAULT_WAIT MINUTE

struct run_options {
	const char *params;
	struct duration wait;
	bool background, string_args, utc;
};

struct run_request {
	struct strings receivers; /* as the API takes them */
	const char *action;
	struct strings pairs;
};

static bool parse_request(struct invocation *in, struct run_request *request, struct err *e)
{
	struct arena *a = in->arena;
	size_t at = 0;

	for (; at < in->args.count && unit_or_leader_valid(in->args.items[at]); at++) {
		const char *unit = in->args.items[at];

		if (!str_eq(unit_application(a, unit), unit_application(a, in->args.items[0])))
			return err_set(e, ERR_USAGE, "all units must be of the same application");
		strings_add(a, &request->receivers,
			    unit_name_valid(unit) ? tag_format(a, TAG_UNIT, unit) : unit);
	}
	if (at < in->args.count && !action_name_valid(in->args.items[at]))
		return err_set(e, ERR_USAGE, "invalid unit or action name \"%s\"",
			       in->args.items[at]);
	if (at == 0)
		return err_set(e, ERR_USAGE,
			       "no unit specified; name one, as in web/0 or web/leader");
	if (at == in->args.count)
		return err_set(e, ERR_USAGE, "no action specified");
	request->action = in->args.items[at++];
	request->pairs = args_from(in, at);
	return true;
}

static bool check_key(const char *key, struct err *e)
{
	return action_name_valid(key) ||
	       err_set(e, ERR_USAGE,
		       "key \"%s\" must start and end with lowercase alphanumeric, and contain"
		       " only lowercase alphanumeric and hyphens",
		       key);
}

static bool put_pair(struct invocation *in, json_t *parameters, const char *pair, struct err *e)
{
	const struct run_options *options = in->options;
	struct arena *a = in->arena;
	const char *path, *key, *text;

	if (!str_cut(a, pair, '=', &path, &text))
		return err_set(e, ERR_USAGE,
			       "argument \"%s\" must be of the form key.key.key...=value", pair);
	if (!utf8_valid(text, strlen(text)))
		return err_set(e, ERR_NOT_VALID, "the value of \"%s\" is not UTF-8 text", path);

	/* Go leaves a value alone when its YAML is empty, so key= is a string. */
	json_t *value = options->string_args || !*text ? json_keep(a, json_from_text(text))
						       : yaml_parse(a, text, strlen(text), path, e);
	if (!value)
		return err_set(e, ERR_NOT_VALID, "%s; --string-args takes values as they are",
			       e->msg);
	while (str_cut(a, path, '.', &key, &path)) {
		json_t *child = json_object_get(parameters, key);

		if (!check_key(key, e))
			return false;
		/* A copy, since in the file it may be an alias of another. */
		parameters = json_put(parameters, key,
				      json_is_object(child) ? json_copy(child) : json_object());
	}
	json_object_set(parameters, path, value);
	return check_key(path, e);
}

static json_t *read_parameters(struct invocation *in, struct strings pairs, struct err *e)
{
	const struct run_options *options = in->options;
	json_t *parameters = options->params ? settings_read_yaml(in->arena, options->params, e)
					     : json_keep(in->arena, json_object());

	for (size_t i = 0; parameters && i < pairs.count; i++)
		if (!put_pair(in, parameters, pairs.items[i], e))
			return NULL;
	return parameters;
}

static void print_plain(const struct operation *op)
{
	tasks_print_plain(op->session->in, op->ended);
}

static bool run(struct invocation *in, struct err *e)
{
	const struct run_options *options = in->options;
	struct run_request request = { 0 };

	if (options->background && options->wait.ms > 0)
		return err_set(e, ERR_USAGE, "cannot specify both --wait and --background");
	if (!parse_request(in, &request, e))
		return false;

	json_t *parameters = read_parameters(in, request.pairs, e);
	struct session *s = parameters ? session_open_model(in, e) : NULL;
	if (!s)
		return false;

	json_t *params = json_object();
	STRINGS_EACH (receiver, request.receivers)
		json_push(json_child_array(params, "actions"),
			  json_pack("{s:s, s:s, s:O}", "receiver", receiver, "name", request.action,
				    "parameters", parameters));

	json_t *response = session_call(s, "Action.EnqueueOperation", params, e);
	struct operation op = { s, .background = options->background, .utc = options->utc };
	int64_t wait = options->wait.ms ? options->wait.ms : DEFAULT_WAIT;
	int64_t deadline = wait < 0 ? NO_DEADLINE : clock_steady() + wait;
	return response && operation_follow(&op, response, deadline, print_plain, e);
}

#define OPTION(member) AT(struct run_options, member)

static const struct flag run_flags[] = {
	{ "params", 0, "A YAML file of parameters, which arguments override", OPTION(params) },
	{ "string-args", 0, "Take values as strings, not as YAML", OPTION(string_args) },
	{ "wait", 0, "Stop waiting after this long (default 1m)", OPTION(wait) },
	{ "background", 0, "Do not wait for the result", OPTION(background) },
	{ "utc", 0, "Show times in UTC", OPTION(utc) },
	{ 0 },
};

const struct command cmd_run = {
	.name = "run",
	.usage = "<unit> [...] <action> [<key>[.<key>...]=<value> ...]",
	.summary = "Run one of a charm's actions on units.",
	.help = "Values are YAML, so port=80 is a number and debug=yes is true. The exit status is\n"
		"0 only if the action ran to its end and exited with 0 on every unit; as in Juju,\n"
		"it may have called action-fail. If the wait runs out, the action goes on.\n"
		"\n"
		"Examples:\n"
		"    geas run db/leader backup target=/srv/backups compression.level=9\n"
		"    geas run web/0 web/1 restart --background\n",
	.max_args = ANY_NUMBER,
	.shared = WITH_MODEL | WITH_PREVIEW,
	.formats = "plain json yaml",
	OPTIONS(struct run_options, run_flags),
	.run = run,
};
