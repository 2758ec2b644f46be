/* debug-log: the model's log, from the controller's stream. */

#include <inttypes.h>

#include "base/log.h"
#include "cli/client/outage.h"
#include "cli/client/session.h"
#include "cli/command_list.h"
#include "cli/render/output.h"
#include "cli/render/reshape.h"
#include "cli/render/times.h"
#include "net/url.h"
#include "net/ws_client.h"
#include "spec/names.h"

#define DEFAULT_LINES 10
#define NOT_GIVEN INT64_MIN

struct log_options {
	struct strings include, exclude, include_module, exclude_module;
	const char *level;
	int64_t lines, limit;
	bool replay, tail, no_tail;
	bool utc, location, date, ms;
};

/* How far the command has got, for going on over another connection. */
struct reading {
	struct session *session;
	const char *query;
	struct outages outages;
	int64_t printed;
	bool has_place;
	int64_t place; /* the number of the last line that is not wanted any more */
};

/* The log knows tags. An application stands for all its units. */
static const char *entity_pattern(struct invocation *in, const char *entity)
{
	struct arena *a = in->arena;

	if (machine_name_valid(entity))
		return tag_format(a, TAG_MACHINE, entity);
	if (unit_name_valid(entity))
		return tag_format(a, TAG_UNIT, entity);
	if (application_name_valid(entity))
		return arena_printf(a, "unit-%s-[0-9]*", entity);
	if (str_ends_with(entity, "/*"))
		return arena_printf(a, "unit-%.*s-[0-9]*", (int)strlen(entity) - 2, entity);
	if (!strchr(entity, '*') && !str_after(entity, "unit-") && !str_after(entity, "machine-"))
		output_warning(
			in,
			"\"%s\" was not recognised as a valid application, machine or unit name",
			entity);
	return entity;
}

static void add_number(struct arena *a, struct buf *url, const char *key, int64_t number)
{
	url_add_query(url, key, arena_printf(a, "%" PRId64, number));
}

static void add_filters(struct invocation *in, struct buf *url)
{
	const struct log_options *options = in->options;

	STRINGS_EACH (pattern, options->include)
		url_add_query(url, "includeEntity", entity_pattern(in, pattern));
	STRINGS_EACH (pattern, options->exclude)
		url_add_query(url, "excludeEntity", entity_pattern(in, pattern));
	STRINGS_EACH (module, options->include_module)
		url_add_query(url, "includeModule", module);
	STRINGS_EACH (module, options->exclude_module)
		url_add_query(url, "excludeModule", module);
}

static bool follows(const struct invocation *in)
{
	const struct log_options *options = in->options;

	return options->tail ||
	       (!options->no_tail && options->limit == NOT_GIVEN && output_is_terminal(in));
}

static bool make_query(struct invocation *in, struct buf *query, struct err *e)
{
	const struct log_options *options = in->options;
	int64_t backlog = options->lines != NOT_GIVEN ? options->lines : options->limit;
	enum log_level level;

	if (options->tail && options->no_tail)
		return err_set(e, ERR_USAGE, "setting --tail and --no-tail not valid");
	if ((options->lines != NOT_GIVEN && options->lines < 0) ||
	    (options->limit != NOT_GIVEN && options->limit < 0))
		return err_set(e, ERR_USAGE, "--lines and --limit cannot be negative");
	if (options->level && !log_level_parse(options->level, &level))
		return err_set(e, ERR_USAGE,
			       "level value \"%s\" is not one of"
			       " \"TRACE\", \"DEBUG\", \"INFO\", \"WARNING\", \"ERROR\"",
			       options->level);

	if (options->level)
		url_add_query(query, "level", log_level_name(level));
	if (options->replay || (options->limit == 0 && options->lines == NOT_GIVEN))
		url_add_query(query, "replay", "true");
	else
		add_number(in->arena, query, "backlog",
			   backlog == NOT_GIVEN ? DEFAULT_LINES : backlog);
	if (!follows(in))
		url_add_query(query, "noTail", "true");
	add_filters(in, query);
	return true;
}

static enum color level_color(const char *name)
{
	static const enum color colors[] = {
		[LOG_TRACE] = COLOR_DIM,      [LOG_DEBUG] = COLOR_GREEN, [LOG_INFO] = COLOR_BLUE,
		[LOG_WARNING] = COLOR_YELLOW, [LOG_ERROR] = COLOR_RED,   [LOG_CRITICAL] = COLOR_RED,
	};
	enum log_level level;

	return log_level_parse(name, &level) ? colors[level] : COLOR_NONE;
}

static void print_text(struct invocation *in, struct arena *a, const json_t *record)
{
	const struct log_options *options = in->options;
	unsigned parts = (options->date ? TIME_DATE : 0) | (options->ms ? TIME_MILLISECONDS : 0);
	const char *time = time_display(a, json_get_text(record, "ts"), options->utc, parts);
	const char *level = json_get_or(record, "sev", "");
	const char *location = json_get_text(record, "loc");

	output_printf(in, "%s: %s ", json_get_or(record, "tag", ""), str_or(time, "-"));
	output_colored(in, level_color(level), "%s", level);
	output_printf(in, " %s ", json_get_or(record, "mod", ""));
	if (options->location)
		output_colored(in, COLOR_BLUE, "%s ", str_or(location, ""));
	output_printf(in, "%s\n", json_get_or(record, "msg", ""));
}

static void print_json(struct session *s, struct arena *a, const json_t *record)
{
	json_t *line = json_keep(a, json_object());

	json_put_text(line, "model-uuid", s->target.model_uuid);
	reshape_copy(line, record, "timestamp=ts entity=tag level=sev module=mod location=loc");
	json_put_text(line, "message", json_get_text(record, "msg"));
	output_value(s->in, line);
}

static bool print_stream(struct reading *r, struct ws_client *stream, struct err *e)
{
	SCOPED(buf_free) struct buf message = { 0 };
	struct session *s = r->session;
	bool live = follows(s->in);

	/* The first message says only whether the request was accepted. */
	for (bool first = true;; first = false) {
		SCOPED(arena_free) struct arena a = { 0 };
		enum ws_read outcome = ws_client_read(stream, &message, e);

		if (outcome != WS_READ_MESSAGE)
			return outcome == WS_READ_END;

		const json_t *record = json_parse(&a, buf_text(&message), message.len, e);

		if (!record || !rpc_item_ok(record, e))
			return false;
		json_t *servers = json_object_get(record, "servers");
		outage_learn_members(s, json_incref(servers));
		if (first || servers)
			continue;

		const json_t *start = json_object_get(record, "after");
		r->outages.in_a_row = 0;
		r->has_place = true;
		r->place = max_i64(start ? json_integer_value(start) : r->place,
				   json_get_int(record, "n"));
		if (start)
			continue;
		r->printed++;
		if (output_is_structured(s->in))
			print_json(s, &a, record);
		else
			print_text(s->in, &a, record);
		if (live && !output_flush(s->in, e))
			return false;
	}
}

static const char *stream_target(const struct reading *r, struct arena *a)
{
	const struct log_options *options = r->session->in->options;
	SCOPED(buf_free) struct buf url = { 0 };

	buf_printf(&url, "/model/%s/log%s", r->session->target.model_uuid, r->query);
	if (session_may_resend(r->session))
		url_add_query(&url, "numbered", "true");
	if (r->has_place)
		add_number(a, &url, "after", r->place);
	if (options->limit > 0)
		add_number(a, &url, "maxLines", options->limit - r->printed);
	return buf_finish(&url, a);
}

static bool read_on(struct reading *r, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct session *s = r->session;
	const struct log_options *options = s->in->options;
	struct ws_client *stream = outage_open_stream(s, stream_target(r, &a), &r->outages, e);

	if (!stream)
		return false;

	bool ok =
		print_stream(r, stream, e) ||
		(options->limit > 0 && r->printed == options->limit && e->code == ERR_UNREACHABLE);
	ws_client_close(stream);
	return ok;
}

static bool debug_log(struct invocation *in, struct err *e)
{
	SCOPED(buf_free) struct buf query = { 0 };
	/* Logging in finds a model that has been made anew, and explains a stopped controller. */
	struct session *s = make_query(in, &query, e) ? session_open_model(in, e) : NULL;
	struct reading reading = { s, buf_text(&query), { .only_reads = true } };

	if (!s)
		return false;
	while (!read_on(&reading, e))
		if (!outage_outlast(s, &reading.outages, e))
			return false;
	return true;
}

#define OPTION(member) AT(struct log_options, member)

static const struct flag log_flags[] = {
	{ "include", 'i', "Show only this unit, application or machine", OPTION(include) },
	{ "exclude", 'x', "Hide this unit, application or machine", OPTION(exclude) },
	{ "include-module", 0, "Show only this module and those under it", OPTION(include_module) },
	{ "exclude-module", 0, "Hide this module and those under it", OPTION(exclude_module) },
	{ "level", 'l', "Least severe level to show, such as WARNING", OPTION(level) },
	{ "lines", 'n', "Begin with the last N lines (10)", OPTION(lines) },
	{ "limit", 0, "Show the last N lines and exit; 0 is all", OPTION(limit) },
	{ "replay", 0, "Begin with the oldest line", OPTION(replay) },
	{ "tail", 0, "Wait for new lines", OPTION(tail) },
	{ "no-tail", 0, "Exit after the existing lines", OPTION(no_tail) },
	{ "date", 0, "Show dates", OPTION(date) },
	{ "ms", 0, "Show milliseconds", OPTION(ms) },
	{ "utc", 0, "Show times in UTC", OPTION(utc) },
	{ "location", 0, "Show where in the source a line came from", OPTION(location) },
	{ "include-label", .unbuilt = true },
	{ "exclude-label", .unbuilt = true },
	{ "include-labels", .unbuilt = true },
	{ "exclude-labels", .unbuilt = true },
	{ "firehose", .unbuilt = true },
	{ "retry", .unbuilt = true },
	{ "retry-delay", .unbuilt = true },
	{ 0 },
};

const struct command cmd_debug_log = {
	.name = "debug-log",
	.summary = "Show the model's log.",
	.help = "It waits for new lines on a terminal, and otherwise exits. With --replay,\n"
		"--limit counts from the oldest line.\n"
		"\n"
		"Examples:\n"
		"    geas debug-log --include web/0\n"
		"    geas debug-log --replay --no-tail --level ERROR\n",
	.shared = WITH_MODEL,
	.formats = "text json",
	OPTIONS(struct log_options, log_flags),
	.defaults = &(const struct log_options){ .lines = NOT_GIVEN, .limit = NOT_GIVEN },
	.run = debug_log,
};
