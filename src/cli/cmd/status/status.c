/* status. */

#include "cli/cmd/status/status.h"
#include "base/cancel.h"
#include "base/retry.h"
#include "base/suggest.h"
#include "cli/cmd/storage/view.h"
#include "cli/command_list.h"
#include "spec/names.h"

/* A busy model changes faster than anyone reads. */
#define SHORTEST_REDRAW ((int64_t)100)

/* Borrows `params`. These calls only read, so a broken connection is worth another try. */
static json_t *call_with_retries(struct session *s, const char *method, json_t *params,
				 struct err *e)
{
	const struct status_options *options = s->in->options;
	struct retry retry = { .most_tries = min_i64(options->retry_count, INT32_MAX) + 1 };
	json_t *response = session_call(s, method, json_incref(params), e);

	while (!response && e->code == ERR_UNREACHABLE &&
	       retry_pause_for(&retry, options->retry_delay.ms))
		if (session_reconnect(s, e))
			response = session_call(s, method, json_incref(params), e);
	return response;
}

bool status_fetch(struct session *s, struct strings patterns, struct status_view *view,
		  struct err *e)
{
	struct arena *a = s->in->arena;
	const struct status_options *options = s->in->options;
	json_t *params = json_keep(a, json_pack("{s:o}", "patterns", json_from_strings(patterns)));
	bool utc = options->utc;

	if (!status_wants_utc(&utc, e))
		return false;
	json_put_bool(params, "omit-empty", true);
	if (options->storage || output_is_structured(s->in))
		json_put_bool(params, "include-storage", true);

	json_t *status = call_with_retries(s, "Client.FullStatus", params, e);

	if (!status)
		return false;
	/* Without them, as in Juju, a failed hook's message does not name the other endpoint. */
	if (str_eq(s->in->format, "tabular") && !options->relations && !options->integrations)
		json_object_del(status, "relations");
	*view = status_view_make(a, status, s->target.controller, utc);
	return true;
}

static void print_status(struct invocation *in, const struct status_view *view)
{
	const struct status_options *options = in->options;
	const json_t *storage = json_object_get(view->document, "storage");

	storage_view_spell(in, storage);
	if (output_is_structured(in))
		output_value(in, view->document);
	else if (str_eq(in->format, "tabular"))
		status_print_tabular(in, view, options->relations || options->integrations);
	else if (str_eq(in->format, "summary"))
		status_print_summary(in, view);
	else if (str_eq(in->format, "dot") || str_eq(in->format, "mermaid"))
		status_print_graph(in, view);
	else
		status_print_lines(in, view);

	if (str_eq(in->format, "tabular") && json_object_size(storage)) {
		output_printf(in, "\n");
		storage_table_print(in, storage, true);
	}
}

static bool explain_if_empty(struct session *s, const struct status_view *view, struct err *e)
{
	struct invocation *in = s->in;
	struct status_view whole;

	STRINGS_EACH (section, STRINGS_OF("machines", "applications", "application-endpoints"))
		if (json_object_size(json_object_get(view->document, section)))
			return true;
	if (in->args.count == 0) {
		output_info(in, "\nModel \"%s\" is empty.", s->target.model);
		return true;
	}

	const char *hint = "";

	if (!output_is_structured(in) && application_name_valid(in->args.items[0])) {
		if (!status_fetch(s, (struct strings){ 0 }, &whole, e))
			return false;

		const json_t *known = json_object_get(whole.document, "applications");

		hint = suggest_hint(in->arena, in->args.items[0],
				    json_sorted_keys(in->arena, known));
	}
	output_info(in, "Nothing matched specified filter%s%s", in->args.count > 1 ? "s" : "",
		    str_or(hint, "."));
	return true;
}

static void mention_needless_flags(struct invocation *in)
{
	const struct status_options *options = in->options;
	struct strings given = { 0 };

	if (options->integrations)
		strings_add(in->arena, &given, "integrations");
	if (options->relations)
		strings_add(in->arena, &given, "relations");
	if (options->storage)
		strings_add(in->arena, &given, "storage");
	if (given.count && !str_eq(in->format, "tabular"))
		output_info(in, "provided %s %s always enabled in non tabular formats",
			    strings_join(in->arena, given, ", "),
			    given.count > 1 ? "options are" : "option is");
}

struct watch {
	struct session *session;
	int64_t serial;
	json_t *shown; /* empty until the first drawing */
};

/* The serial is taken before the status, so no change can fall between the two. */
static bool await_and_redraw(struct watch *w, struct err *e)
{
	struct invocation *in = w->session->in;
	json_t *params = json_keep(in->arena, json_pack("{s:I}", "since", (json_int_t)w->serial));
	const json_t *change = call_with_retries(w->session, "Geas.NextChange", params, e);
	struct status_view view;

	if (!change || !status_fetch(w->session, in->args, &view, e))
		return false;
	w->serial = json_get_int(change, "serial");

	/* Without the clock, which always differs. */
	json_t *content = json_keep(in->arena, json_copy(view.document));

	json_object_del(content, "controller");
	json_object_set(content, "relations", (json_t *)view.relations);
	if (json_equal(content, w->shown))
		return true;
	if (output_is_terminal(in))
		output_clear_screen(in);
	else if (json_object_size(w->shown) && !str_eq(in->format, "json"))
		output_printf(in, str_eq(in->format, "yaml") ? "---\n" : "\n");
	json_object_clear(w->shown);
	json_object_update(w->shown, content);
	print_status(in, &view);
	return output_flush(in, e);
}

static bool watch(struct session *s, struct err *e)
{
	struct watch w = { s, .shown = json_keep(s->in->arena, json_object()) };
	struct invocation *in = s->in;
	const struct status_options *options = in->options;
	struct arena *lasting = in->arena;

	s->hide_notices = true;
	for (;;) {
		/* A watch may run for weeks, so each round has an arena of its own. */
		SCOPED(arena_free) struct arena round = { 0 };

		in->arena = &round;
		bool ok = await_and_redraw(&w, e);
		in->arena = lasting;
		if (!ok)
			return false;
		cancel_pause(max_i64(options->watch.ms, SHORTEST_REDRAW));
	}
}

static bool status(struct invocation *in, struct err *e)
{
	const struct status_options *options = in->options;
	struct session *s = session_open_model(in, e);
	struct status_view view;

	if (!s)
		return false;
	mention_needless_flags(in);
	if (options->watch.given)
		return watch(s, e);
	if (!status_fetch(s, in->args, &view, e))
		return false;
	print_status(in, &view);
	return explain_if_empty(s, &view, e);
}

#define OPTION(member) AT(struct status_options, member)

static const struct flag status_flags[] = {
	{ "relations", 0, "Add the table of relations", OPTION(relations) },
	{ "integrations", 0, NULL, OPTION(integrations) },
	{ "storage", 0, "Add the table of storage", OPTION(storage) },
	{ "utc", 0, "Show times in UTC", OPTION(utc) },
	{ "watch", 0, "Redraw on each change, at most this often", OPTION(watch),
	  .value_optional = true },
	{ "retry-count", 0, "Times to redial a broken connection (3)", OPTION(retry_count) },
	{ "retry-delay", 0, "Pause before each of them (100ms)", OPTION(retry_delay) },
	{ 0 },
};

const struct command cmd_status = {
	.name = "status",
	.aliases = "show-status",
	.usage = "[<filter> ...]",
	.summary = "Show the model's applications, units and machines.",
	.help = "A filter is the name of an application, unit or machine, in which * matches\n"
		"anything; a status such as error; a port such as 8080/tcp; an address or a\n"
		"subnet; or \"exposed\" or \"not exposed\", which must come first. A unit brings\n"
		"its machine, its subordinates, and the other applications on that machine.\n"
		"\n"
		"Whatever is waiting shows what for, its last error and its next try. In JSON\n"
		"and YAML those are the keys waiting-for, last-error and next-try. \"geas why\"\n"
		"follows them to the root cause.\n"
		"\n"
		"Examples:\n"
		"    geas status --relations\n"
		"    geas status 'web/*' --format json\n"
		"    geas status --watch\n",
	.max_args = ANY_NUMBER,
	.shared = WITH_MODEL,
	.formats = "tabular json yaml summary short line oneline dot mermaid",
	OPTIONS(struct status_options, status_flags),
	.defaults = &(const struct status_options){ .retry_count = 3, .retry_delay = { 100 } },
	.run = status,
};
