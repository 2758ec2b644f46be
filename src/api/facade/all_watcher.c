/* The AllWatcher and AllModelWatcher facades, and the methods that start them. */

#include "api/rpc/facades.h"
#include "api/watch/entities.h"
#include "api/watch/watchers.h"
#include "model/access/user.h"

static bool watch_all(struct call *c, struct err *e)
{
	return watcher_start(c, "AllWatcher", e) != NULL;
}

static bool watch_all_models(struct call *c, struct err *e)
{
	return watcher_start(c, "AllModelWatcher", e) != NULL;
}

/* As in status, only a model's admins see its offers. */
static bool next(struct call *c, struct err *e)
{
	struct watcher *watcher = watcher_find(c, e);
	json_t *taken = json_keep(c->arena, json_array());
	json_t *deltas = json_child_array(c->result, "deltas");
	bool is_admin = user_model_access(c->tx, c->user, call_model_id(c)) == MODEL_ACCESS_ADMIN;

	if (!watcher || !watcher_take_deltas(c, watcher, taken, e))
		return false;
	JSON_EACH (delta, taken)
		if (is_admin || !str_eq(json_string_value(json_array_get(delta, 0)), WATCHED_OFFER))
			json_array_append(deltas, delta);
	return json_array_size(deltas) || err_set(e, ERR_WAIT, "waiting for a change");
}

const struct method all_watcher_methods[] = {
	{ "Client", "WatchAll", ACCESS_READ, watch_all },
	{ "AllWatcher", "Next", ACCESS_READ, next, .patient = true },
	{ "AllWatcher", "Stop", ACCESS_READ, watcher_stop_method },
	{ "Controller", "WatchAllModels", ACCESS_SUPERUSER, watch_all_models },
	{ "AllModelWatcher", "Next", ACCESS_SUPERUSER, next, .patient = true },
	{ "AllModelWatcher", "Stop", ACCESS_SUPERUSER, watcher_stop_method },
	{ 0 },
};
