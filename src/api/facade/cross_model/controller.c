/* The CrossController facade: our addresses, for the controllers that consume our offers. */

#include "api/facade/cross_model/consumer.h"
#include "api/rpc/facades.h"
#include "model/controller/cluster.h"

/* A watcher needs no macaroon, yet keeps its connection open. Geas has one for each saas. */
#define ADDRESS_CONNECTIONS_MAX 512
#define ADDRESS_CONNECTIONS_PER_SOURCE_MAX 16
#define ADDRESS_WATCHERS_MAX 250 /* on one connection */

#define THE_CONTROLLER 1 /* as a watcher's subject */

static json_t *addresses(const struct call *c)
{
	return json_from_strings(cluster_addresses(c->tx, c->host->api_addresses));
}

static bool controller_info(struct call *c, UNUSED struct err *e)
{
	json_t *info = json_push(json_child_array(c->result, "results"), json_object());

	json_put(info, "addresses", addresses(c));
	json_put_text(info, "cacert", c->host->ca_cert);
	return true;
}

static bool take_addresses(struct call *c, struct watcher *watcher)
{
	return watcher_note_value(watcher, json_keep(c->arena, addresses(c)));
}

static const struct trigger of_addresses[] = {
	{ "controller_node", "id", .fan_out = "SELECT 1 AS id WHERE ?" },
	{ 0 },
};

static const struct watcher_kind address_watcher = { "NotifyWatcher", take_addresses,
						     of_addresses };

static bool check_room(const struct call *c, struct err *e)
{
	int others = 0, from_source = 0, own = 0;

	for (const struct watcher *watcher = watchers_of(c, &address_watcher, THE_CONTROLLER);
	     watcher; watcher = LIST_NEXT(watcher, by_subject)) {
		const struct caller *caller = watcher->caller;

		if (caller == c->caller) {
			own++;
		} else if (watcher == LIST_FIRST(&caller->watchers)) {
			others++;
			from_source += str_eq(caller->source, c->caller->source);
		}
	}
	if (own >= ADDRESS_WATCHERS_MAX)
		return err_set(e, ERR_LIMIT, "one connection has at most %d watchers of addresses",
			       ADDRESS_WATCHERS_MAX);
	return (others < ADDRESS_CONNECTIONS_MAX &&
		from_source < ADDRESS_CONNECTIONS_PER_SOURCE_MAX) ||
	       err_set(e, ERR_LIMIT,
		       "at most %d connections may watch the controller's addresses, and %d from one address",
		       ADDRESS_CONNECTIONS_MAX, ADDRESS_CONNECTIONS_PER_SOURCE_MAX);
}

static bool watch_controller_info(struct call *c, struct err *e)
{
	struct watcher *watcher =
		check_room(c, e) ? watcher_start_on(c, &address_watcher, THE_CONTROLLER, e) : NULL;

	if (!watcher)
		return false;
	take_addresses(c, watcher);

	json_t *result = json_push(json_child_array(c->result, "results"), json_object());
	json_object_set(result, "NotifyWatcherId", json_object_get(c->result, "watcher-id"));
	json_object_del(c->result, "watcher-id");
	return true;
}

const struct method cross_controller_methods[] = {
	{ "CrossController", "ControllerInfo", ACCESS_CONSUMER, controller_info },
	{ "CrossController", "WatchControllerInfo", ACCESS_CONSUMER, watch_controller_info },
	{ "NotifyWatcher", "Next", ACCESS_CONSUMER, watcher_next_method, .patient = true },
	{ "NotifyWatcher", "Stop", ACCESS_CONSUMER, watcher_stop_method },
	{ 0 },
};
