/* The statuses that no unit logs: the application's, and those of its machines. */
#include "cli/cmd/dev/follow.h"

/* What one watcher has said. */
struct sight {
	json_t *application;
	json_t *units, *machines; /* by name; the units are only the application's */
};

static void sight_close(struct sight *sight)
{
	json_decref(sight->application);
	json_decref(sight->units);
	json_decref(sight->machines);
}

static void note_delta(const struct follower *f, struct sight *sight, const json_t *delta)
{
	const char *kind = json_string_value(json_array_get(delta, 0));
	json_t *entity = json_array_get(delta, 2);
	const char *name = json_get_or(entity, str_eq(kind, "machine") ? "id" : "name", "");
	bool exists = !str_eq(json_string_value(json_array_get(delta, 1)), "remove");
	json_t *set = NULL;

	if (str_eq(kind, "application") && str_eq(name, f->application)) {
		json_decref(sight->application);
		sight->application = exists ? json_incref(entity) : NULL;
	} else if (str_eq(kind, "machine")) {
		set = sight->machines;
	} else if (str_eq(kind, "unit") &&
		   str_eq(json_get_text(entity, "application"), f->application)) {
		set = sight->units;
	}
	if (exists)
		json_object_set(set, name, entity);
	else
		json_object_del(set, name);
}

static bool tell(struct follower *f, const char *subject, const json_t *status, struct err *e)
{
	const char *current = json_get_or(status, "current", "unset");
	const char *message = json_get_or(status, "message", "");
	const char *text = arena_printf(f->in.arena, "status is %s%s%s", current,
					*message ? ": " : "", message);

	if (str_eq(current, "unset") || str_eq(json_get_text(f->told, subject), text))
		return true;
	json_put_text(f->told, subject, text);
	return event_print(&f->in, NULL, subject, COLOR_CYAN, text, e);
}

/* Until its instance runs, the cloud has more to say. */
static const json_t *machine_status(const json_t *machine)
{
	const json_t *agent = json_object_get(machine, "agent-status");
	const json_t *instance = json_object_get(machine, "instance-status");
	bool is_coming = str_has_word("pending error", json_get_or(agent, "current", "")) &&
			 !str_eq(json_get_text(instance, "current"), "running");

	return is_coming && !str_empty(json_get_text(instance, "message")) ? instance : agent;
}

static bool tell_all(struct follower *f, const struct sight *sight, struct err *e)
{
	if (!sight->application)
		return err_set(e, ERR_NOT_FOUND, "application \"%s\" has been removed",
			       f->application);
	JSON_EACH_KEY (name, unit, sight->units) {
		const char *id = json_get_or(unit, "machine-id", "");

		if (!tell(f, arena_printf(f->in.arena, "machine %s", id),
			  machine_status(json_object_get(sight->machines, id)), e))
			return false;
	}
	return tell(f, f->application, json_object_get(sight->application, "status"), e);
}

static bool follow_once(struct follower *f, const char *watcher, struct sight *sight, struct err *e)
{
	SCOPED(arena_free) struct arena round = { 0 };

	f->in.arena = &round;
	const json_t *response = session_call_on(f->session, "AllWatcher.Next", watcher, NULL, e);
	JSON_EACH (delta, json_object_get(response, "deltas"))
		note_delta(f, sight, delta);

	bool ok = response && tell_all(f, sight, e);
	f->in.arena = &f->arena;
	return ok;
}

static void follow_statuses(struct follower *f, struct err *e)
{
	SCOPED(sight_close) struct sight sight = { NULL, json_object(), json_object() };
	const char *watcher =
		json_get_text(session_call(f->session, "Client.WatchAll", NULL, e), "watcher-id");

	while (watcher && follow_once(f, watcher, &sight, e))
		continue;
}

struct follower *status_follower_new(struct session *s, const char *application, struct err *e)
{
	struct follower *f = follower_new(s, application, e);

	if (!f)
		return NULL;
	f->follow = follow_statuses;
	f->tells_of_outages = true;
	f->told = json_keep(&f->arena, json_object());
	return f;
}
