/* The units' log has their hooks, their statuses and what the charm says, in the true order. */
#include "base/clock.h"
#include "base/log.h"
#include "cli/client/outage.h"
#include "cli/cmd/dev/follow.h"
#include "net/url.h"
#include "net/ws_client.h"
#include "spec/agent_conf.h"
#include "spec/names.h"

static const struct {
	const char *start;
	enum color color;
} agent_colors[] = {
	{ "running ", COLOR_BOLD },
	{ "ran ", COLOR_GREEN },
	{ "hook ", COLOR_RED },
	{ "status ", COLOR_CYAN },
};

static enum color color_of(const char *module, enum log_level level, const char *message)
{
	if (level >= LOG_WARNING)
		return level == LOG_WARNING ? COLOR_YELLOW : COLOR_RED;
	for (size_t i = 0; str_eq(module, AGENT_MODULE) && i < COUNT_OF(agent_colors); i++)
		if (str_after(message, agent_colors[i].start))
			return agent_colors[i].color;
	return COLOR_NONE;
}

static bool print_record(struct follower *f, struct arena *a, const json_t *record, struct err *e)
{
	const char *module = json_get_or(record, "mod", "");
	const char *message = json_get_or(record, "msg", "");
	const char *text = message, *unit;
	enum log_level level;

	/* The query's pattern for `web` also fits the units of `web-2x`. */
	if (!tag_parse(a, json_get_or(record, "tag", ""), TAG_UNIT, &unit, e) ||
	    !str_eq(unit_application(a, unit), f->application))
		return true;
	if (!log_level_parse(json_get_or(record, "sev", ""), &level))
		level = LOG_INFO;
	if (str_ends_with(module, ".juju-log"))
		text = arena_printf(a, "  %s %s", log_level_name(level), message);
	else if (!str_eq(module, AGENT_MODULE))
		text = arena_printf(a, "  | %s", message);
	return event_print(&f->in, json_get_text(record, "ts"), unit,
			   color_of(module, level, message), text, e);
}

/* True if the controller ended the stream in good order. */
static bool print_stream(struct follower *f, struct ws_client *stream, struct err *e)
{
	SCOPED(buf_free) struct buf message = { 0 };

	for (;;) {
		SCOPED(arena_free) struct arena a = { 0 };
		enum ws_read outcome = ws_client_read(stream, &message, e);
		if (outcome != WS_READ_MESSAGE)
			return outcome == WS_READ_END;

		const json_t *record = json_parse(&a, buf_text(&message), message.len, e);
		if (!record || !rpc_item_ok(record, e))
			return false;
		outage_learn_members(f->session, json_incref(json_object_get(record, "servers")));
		if (json_object_get(record, "after"))
			f->place = json_get_int(record, "after");
		f->place = max_i64(f->place, json_get_int(record, "n"));
		if (!print_record(f, &a, record, e))
			return false;
	}
}

static bool read_log(struct follower *f, const char *key, const char *value, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	SCOPED(buf_free) struct buf url = { 0 };
	struct session *s = f->session;

	buf_printf(&url, "/model/%s/log", s->target.model_uuid);
	url_add_query(&url, "numbered", "true");
	url_add_query(&url, "includeEntity", arena_printf(&a, "unit-%s-[0-9]*", f->application));
	url_add_query(&url, key, value);

	struct ws_client *stream = outage_open_stream(s, buf_text(&url), &(struct outages){ 0 }, e);
	if (!stream)
		return false;

	bool ended = print_stream(f, stream, e);
	ws_client_close(stream);
	return ended;
}

static void follow_log(struct follower *f, struct err *e)
{
	char place[INT_TEXT_SIZE];

	int_format(place, f->place);
	if (read_log(f, "after", place, e))
		err_set(e, ERR_MODEL_NOT_FOUND, "the model has been removed");
}

struct follower *log_follower_new(struct session *s, const char *application, struct err *e)
{
	struct follower *f = follower_new(s, application, e);

	if (!f)
		return NULL;
	f->follow = follow_log;
	/* This finds where the log ends. */
	return read_log(f, "noTail", "true", e) ? f : NULL;
}
