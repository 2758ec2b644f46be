/* wait-for: follows the AllWatcher until a query holds. */

#include "base/retry.h"
#include "cli/client/target.h"
#include "cli/command_list.h"
#include "cli/query/entities.h"
#include "cli/query/query.h"
#include "cli/render/output.h"
#include "spec/names.h"

#define REDIAL_FIRST_DELAY 100
#define REDIAL_LONGEST_DELAY (5 * SECOND)

struct wait_for_options {
	const char *query;
	struct duration timeout;
	bool summary;
};

static const struct subject {
	const char *kind;
	enum tag_kind tag;
	const char *identifier;
	bool (*valid)(const char *name);
	const char *default_query;
} subjects[] = {
	{ "model", TAG_MODEL, "name", NULL, "life==\"alive\" && status==\"available\"" },
	{ "application", TAG_APPLICATION, "name", application_name_valid,
	  "life==\"alive\" && status==\"active\"" },
	{ "unit", TAG_UNIT, "name", unit_name_valid,
	  "life==\"alive\" && workload-status==\"active\"" },
	{ "machine", TAG_MACHINE, "id", machine_name_valid,
	  "life==\"alive\" && status==\"started\"" },
};

struct waiter {
	struct invocation *in;
	const struct subject *subject;
	const char *name;
	const struct query *query;
	int64_t deadline;

	struct session *session;
	json_t *known;  /* see cli/query/entities.h */
	json_t *entity; /* as last seen; empty until it has been */
	json_t *seen;   /* by the last evaluation */
	bool reached;
};

static bool is_missing(const struct err *e)
{
	return e->code == ERR_NOT_FOUND || e->code == ERR_MODEL_NOT_FOUND;
}

static struct session *open_named_model(const struct waiter *w, struct err *e)
{
	struct arena *a = w->in->arena;
	struct session *s = session_open_named_model(w->in, w->name, e);
	const char *controller = NULL, *model = w->name;

	if (s || !is_missing(e))
		return s;
	str_cut(a, w->name, ':', &controller, &model);
	s = session_open_controller(w->in, controller, e);
	if (!s)
		return NULL;

	json_t *params = json_object();
	json_put_text(params, "name", model_full_name(a, model, s->target.user));
	if (!session_call(s, "Geas.WaitModel", params_until(params, w->deadline), e))
		return NULL;
	session_close(s);
	return session_open_named_model(w->in, w->name, e);
}

static bool evaluate(struct waiter *w, struct err *e)
{
	struct arena *a = w->in->arena;

	json_object_clear(w->seen);
	if (!query_holds(a, w->query, w->entity, w->seen, &w->reached, e))
		return false;
	JSON_EACH (value, json_object_get(w->seen, QUERY_PRINTED))
		output_printf(w->in, "%s\n", json_string_value(value) ?: json_text(a, value));
	json_object_del(w->seen, QUERY_PRINTED);
	return output_flush(w->in, e);
}

/* What has been removed is judged once more, as dead, so that a query can wait for that. */
static bool judge(struct waiter *w, struct err *e)
{
	const char *kind = w->subject->kind;
	json_t *entity = known_entity(w->in->arena, w->known, kind,
				      w->subject->tag == TAG_MODEL ? "" : w->name);

	if (!entity && json_object_size(w->entity) == 0) {
		output_progress(w->in, "%s \"%s\" not found, waiting...", kind, w->name);
		return true;
	}
	json_object_update(w->entity, entity);
	if (!entity)
		json_put_text(w->entity, "life", "dead");
	if (!evaluate(w, e))
		return false;
	if (!w->reached && entity && w->subject->tag == TAG_APPLICATION)
		output_progress(w->in, "application \"%s\" found with \"%s\", waiting...", w->name,
				json_get_or(entity, "status", ""));
	else if (!w->reached && entity)
		output_progress(w->in, "%s \"%s\" found, waiting...", kind, w->name);
	return w->reached || entity || err_set(e, ERR_INTERNAL, "%s %s removed", kind, w->name);
}

static bool take_deltas(struct waiter *w, const char *watcher, struct err *e)
{
	struct arena *lasting = w->in->arena;
	/* It may run for long, so each round has an arena of its own. */
	SCOPED(arena_free) struct arena round = { 0 };

	w->in->arena = &round;
	json_t *response = session_call_on(w->session, "AllWatcher.Next", watcher,
					   params_until(json_object(), w->deadline), e);
	JSON_EACH (delta, json_object_get(response, "deltas"))
		known_apply(w->known, delta);
	bool ok = response && judge(w, e);
	w->in->arena = lasting;
	return ok;
}

static bool follow(struct waiter *w, struct err *e)
{
	const char *watcher =
		json_get_text(session_call(w->session, "Client.WatchAll", NULL, e), "watcher-id");

	json_object_clear(w->known);
	while (watcher && take_deltas(w, watcher, e)) {
		if (w->reached)
			return true;
		if (clock_steady() >= w->deadline)
			return err_set(e, ERR_TIMEOUT, "timed out");
	}
	return false;
}

/* A new watcher starts with everything, so a controller's restart loses nothing. */
static bool follow_through_outages(struct waiter *w, struct err *e)
{
	struct retry retry = { REDIAL_FIRST_DELAY, REDIAL_LONGEST_DELAY, .deadline = w->deadline };
	bool ok = follow(w, e);

	while (!ok &&
	       (e->code == ERR_UNREACHABLE || e->code == ERR_STOPPED || e->code == ERR_TRY_AGAIN)) {
		output_progress(w->in, "waiting for the controller");
		if (!retry_pause(&retry))
			return err_set(e, ERR_UNREACHABLE, "timed out: %s", e->msg);
		ok = session_reconnect(w->session, e) && follow(w, e);
	}
	if (ok || !is_missing(e) || json_object_size(w->entity) == 0)
		return ok;
	/* The model has gone, and all that was in it. */
	json_object_clear(w->known);
	return judge(w, e);
}

static bool read_name(struct waiter *w, struct err *e)
{
	const struct subject *subject = w->subject;
	struct strings args = w->in->args;

	if (args.count < 2)
		return err_set(e, ERR_USAGE, "%s %s must be supplied when waiting for an %s",
			       subject->kind, subject->identifier, subject->kind);
	if (args.count > 2)
		return err_set(e, ERR_USAGE,
			       "only one %s %s can be supplied as an argument to this command",
			       subject->kind, subject->identifier);
	w->name = args.items[1];
	return !subject->valid || subject->valid(w->name) ||
	       err_set(e, ERR_USAGE, "\"%s\" is not valid %s %s", w->name, subject->kind,
		       subject->identifier);
}

static bool prepare(struct waiter *w, struct err *e)
{
	struct invocation *in = w->in;
	const struct wait_for_options *options = in->options;

	for (size_t i = 0; i < COUNT_OF(subjects); i++)
		if (str_eq(subjects[i].kind, in->args.items[0]))
			w->subject = &subjects[i];
	if (!w->subject)
		return err_set(e, ERR_USAGE,
			       "cannot wait for \"%s\": use model, application, unit or machine",
			       in->args.items[0]);
	if (!read_name(w, e))
		return false;

	w->query = query_compile(in->arena, options->query ?: w->subject->default_query, e);
	if (!w->query)
		return false;
	if (w->subject->tag == TAG_MODEL && in->model)
		return err_set(e, ERR_USAGE,
			       "wait-for model names its model, and takes no --model");
	if (w->subject->tag == TAG_MODEL)
		w->session = open_named_model(w, e);
	else
		w->session = session_open_model(in, e);
	if (w->session)
		w->session->hide_notices = true;
	return w->session != NULL;
}

static void print_summary(const struct waiter *w)
{
	const char *life = json_get_text(w->entity, "life");
	const char *state = str_eq(life, "dying") ? "is being removed" : "is running";

	output_info(w->in, "%s \"%s\" %s",
		    w->subject->tag == TAG_APPLICATION ? "Application" : w->subject->kind, w->name,
		    str_eq(life, "dead") ? "has been removed" : state);
	if (!str_eq(life, "alive"))
		return;

	json_child_object(w->seen, "properties");
	STRINGS_EACH (key, STRINGS_OF("properties", "applications", "units", "machines")) {
		json_t *section = json_object_get(w->seen, key);

		if (section)
			output_value(w->in,
				     json_keep(w->in->arena, json_pack("{s:O}", key, section)));
	}
}

static bool wait_for(struct invocation *in, struct err *e)
{
	const struct wait_for_options *options = in->options;
	struct waiter w = {
		.in = in,
		.deadline = clock_steady() + options->timeout.ms,
		.known = json_keep(in->arena, json_object()),
		.entity = json_keep(in->arena, json_object()),
		.seen = json_keep(in->arena, json_object()),
	};
	bool ok = prepare(&w, e) && follow_through_outages(&w, e);

	output_progress_end(in);
	if (ok && options->summary)
		print_summary(&w);
	if (ok || e->code != ERR_TIMEOUT)
		return ok;
	return err_set(e, ERR_TIMEOUT, "timed out waiting for \"%s\" to reach goal state; %s",
		       w.name,
		       json_object_size(w.entity) ? arena_printf(in->arena, "last seen: %s",
								 json_text(in->arena, w.seen))
						  : "it was not found");
}

#define OPTION(member) AT(struct wait_for_options, member)

static const struct flag wait_for_flags[] = {
	{ "query", 0, "The goal; by default, alive and active, started or available",
	  OPTION(query) },
	{ "timeout", 0, "Give up after this long (default 10m)", OPTION(timeout) },
	{ "summary", 0, "Print the values that the query read (default true)", OPTION(summary) },
	{ 0 },
};

const struct command cmd_wait_for = {
	.name = "wait-for",
	.usage = "<model | application | unit | machine> <name>",
	.summary = "Wait until a query holds for a model, application, unit or machine.",
	.help = "A query compares an entity's values with == != < <= > >=, and joins tests with\n"
		"&& || and !. Its functions are len, int, startsWith, endsWith, print and\n"
		"forEach, which is false of an empty collection. To wait for the whole model to\n"
		"settle, use \"geas wait\".\n"
		"\n"
		"Examples:\n"
		"    geas wait-for application db\n"
		"    geas wait-for unit web/0 --query 'workload-message == \"ready\"'\n"
		"    geas wait-for model prod --query 'forEach(units, u => u.agent-status == \"idle\")'\n",
	.min_args = 1,
	.max_args = ANY_NUMBER,
	.yaml = { YAML_SORTED },
	.shared = WITH_MODEL,
	OPTIONS(struct wait_for_options, wait_for_flags),
	.defaults = &(const struct wait_for_options){ .timeout.ms = 10 * MINUTE, .summary = true },
	.run = wait_for,
};
