/* watch: the AllWatcher's events, as JSON lines. */

#include "cli/families.h"
#include "cli/output.h"
#include "cli/session.h"

struct watch_options {
	bool all_models, once;
};

struct stream {
	struct session *session;
	const char *start_method, *next_method;
};

static void print_delta(struct invocation *in, const json_t *delta)
{
	SCOPED(json_release)
	json_t *event = json_pack("{s:O, s:O, s:O}", "kind", json_array_get(delta, 0), "event",
				  json_array_get(delta, 1), "entity", json_array_get(delta, 2));
	const char *line = arena_printf(in->arena, "%s\n", json_text(in->arena, event));

	output_exact(in, line, strlen(line));
}

static bool print_next(const struct stream *stream, const char *watcher, struct err *e)
{
	struct invocation *in = stream->session->in;
	struct arena *lasting = in->arena;
	/* It may run for weeks, so each round has an arena of its own. */
	SCOPED(arena_free) struct arena round = { 0 };

	in->arena = &round;
	json_t *response = session_call_watcher(stream->session, stream->next_method, watcher, e);
	JSON_EACH (delta, json_object_get(response, "deltas"))
		print_delta(in, delta);
	bool ok = response && output_flush(in, e);
	in->arena = lasting;
	return ok;
}

static bool watch(struct invocation *in, struct err *e)
{
	const struct watch_options *options = in->options;
	struct stream stream = { NULL, "Client.WatchAll", "AllWatcher.Next" };

	if (options->all_models && in->model)
		return err_set(e, ERR_USAGE, "--all-models and --model cannot both be specified");
	if (!options->all_models && in->controller)
		return err_set(e, ERR_USAGE,
			       "--controller needs --all-models; use -m CONTROLLER:MODEL");
	if (options->all_models)
		stream = (struct stream){ session_open_controller(in, NULL, e),
					  "Controller.WatchAllModels", "AllModelWatcher.Next" };
	else
		stream.session = session_open_model(in, e);
	if (!stream.session)
		return false;

	stream.session->hide_notices = true;
	const char *watcher = json_get_text(
		session_call(stream.session, stream.start_method, NULL, e), "watcher-id");
	while (watcher && print_next(&stream, watcher, e))
		if (options->once)
			return true;
	return false;
}

static const struct flag watch_flags[] = {
	{ "all-models", 0, "Follow every model of the controller",
	  AT(struct watch_options, all_models) },
	{ "once", 0, "Print what there is now, and stop", AT(struct watch_options, once) },
	{ 0 },
};

const struct command watch_commands[] = {
	{
		.name = "watch",
		.summary = "Print changes to the model as JSON lines.",
		.help = "Each line is {kind, event, entity}. The event is \"change\" or \"remove\", and the\n"
			"entity is whole, as Juju's AllWatcher gives it. The first lines describe all\n"
			"that exists. A reader that falls behind gets only each entity's latest state.\n"
			"\n"
			"It fails when the connection breaks, since it may then have missed a removal.\n"
			"\n"
			"Examples:\n"
			"    geas watch | jq -c 'select(.kind == \"unit\") | .entity.\"workload-status\"'\n",
		.shared = WITH_MODEL | WITH_CONTROLLER,
		.flags = watch_flags,
		OPTIONS(struct watch_options),
		.run = watch,
	},
	{ 0 },
};
