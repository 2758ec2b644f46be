#include "agent/host/uplink.h"

#include <inttypes.h>
#include <signal.h>

#include "agent/host/addresses.h"
#include "base/clock.h"
#include "spec/names.h"
#include "spec/version.h"

#define FIRST_DELAY ((int64_t)50)
#define LONGEST_DELAY (5 * SECOND)
/* A connection that ends sooner counts as a failed attempt, so a fault cannot cause a storm. */
#define HEALTHY_AFTER (2 * SECOND)
/* With each member of a cluster. It grows, for a whole fleet that dials at once. */
#define FIRST_PATIENCE (2 * SECOND)
#define ADMIN_VERSION 3

/* The link numbers requests itself; this remembers the core's number. */
struct uplink_call {
	LIST_ENTRY(uplink_call) link;
	struct uplink *uplink;
	int64_t request_id;
};

static void dial(uv_timer_t *timer);

static void drop_link(struct uplink *u)
{
	rpc_link_free(u->link);
	u->link = NULL;
	for (struct uplink_call *call = LIST_FIRST(&u->calls), *next; call; call = next) {
		next = LIST_NEXT(call, link);
		free(call);
	}
	LIST_INIT(&u->calls);
}

static void schedule_dial(uv_timer_t *timer)
{
	struct uplink *u = timer->data;
	if (u->core_connected) {
		if (clock_steady() - u->connected_at >= HEALTHY_AFTER)
			u->failures = 0;
		u->core_connected = false;
		agent_disconnected(u->core);
	}
	/* The jitter spreads out the agents that lost one controller together. */
	uint64_t delay = (uint64_t)backoff(++u->failures, FIRST_DELAY, LONGEST_DELAY);
	uv_timer_start(timer, dial, delay / 2 + random_below(random_system(), delay / 2), 0);
}

void uplink_hang_up(struct uplink *u, const char *reason)
{
	if (!u->link)
		return;
	drop_link(u);
	if (!str_eq(reason, u->last_problem)) {
		free(u->last_problem);
		u->last_problem = xstrdup(reason);
		log_write(LOG_WARNING, AGENT_MODULE, "no connection to the controller: %s", reason);
	}
	/* By way of the loop, because the core may be the caller. */
	uv_timer_start(&u->timer, schedule_dial, 0, 0);
}

void uplink_follow_network(struct uplink *u)
{
	if (u->link && rpc_link_is_stranded(u->link))
		uplink_hang_up(u, "the machine has lost the address that it called from");
	else
		agent_interfaces_changed(u->core);
}

static void on_login(void *context, json_t *response, const struct err *failure)
{
	struct uplink *u = context;
	if (failure) {
		struct err why = *failure;
		err_wrap(&why, "logging in");
		uplink_hang_up(u, why.msg);
		return;
	}
	const char *token = DECODE(uninstall_order, response).token;
	if (token) {
		u->dismissal = xstrdup(token);
		drop_link(u);
		raise(SIGTERM);
		return;
	}
	if (u->last_problem)
		log_write(LOG_INFO, AGENT_MODULE, "connected to %s, at attempt %" PRId64,
			  rpc_link_address(u->link), u->failures);
	free(u->last_problem);
	u->last_problem = NULL;
	u->connected_at = clock_steady();
	u->core_connected = true;
	agent_connected(u->core);
}

struct rpc_request uplink_login(struct arena *a, const struct agent_identity *identity,
				json_t *more)
{
	json_t *params = json_keep(a, json_object());
	json_put_text(params, "auth-tag", tag_format(a, TAG_MACHINE, identity->machine));
	json_put_text(params, "credentials", identity->password);
	json_object_update(params, json_keep(a, more));
	return (struct rpc_request){ "Admin", ADMIN_VERSION, "Login", .params = params };
}

static void on_opened(void *context)
{
	struct uplink *u = context;
	SCOPED(arena_free) struct arena a = { 0 };
	json_t *version = json_pack("{s:s}", "client-version", version_current());
	struct rpc_request login = uplink_login(&a, u->identity, version);

	free(u->last_address);
	u->last_address = xstrdup(rpc_link_address(u->link));
	rpc_link_call(u->link, &login, on_login, u);
}

static void on_unasked(void *context, json_t *frame)
{
	struct uplink *u = context;
	const json_t *doc =
		json_object_get(DECODE(push, json_object_get(frame, PUSH_KEY)).set, DOC_MACHINE);
	struct machine_doc machine = DECODE(machine_doc, doc);

	if (!u->core_connected)
		return;
	if (machine.dismissed) { /* the next login says the rest */
		uplink_hang_up(u, "this machine has been removed");
		return;
	}
	if (doc) {
		ssh_access_follow(&u->ssh, &machine);
		/* While members are being replaced, a long pause could outlast all that we know. */
		if (addresses_follow(u->arena, u->identity, &machine))
			u->failures = 0;
		addresses_note_servers(&machine);
		machine_settings_follow(&u->settings, &machine);
		joiner_follow(&u->joiner, machine.join_as);
	}
	agent_receive(u->core, frame);
}

static void on_closed(void *context, const struct err *why)
{
	struct err copy = *why;
	uplink_hang_up(context, copy.msg);
}

/* Any member of a cluster serves. The one that was lost comes last, in case it is frozen. */
static struct api_endpoint choose_route(struct arena *a, const struct uplink *u)
{
	struct api_endpoint endpoint = addresses_endpoint(u->identity);
	struct strings all = endpoint.addresses;
	if (all.count < 2)
		return endpoint;

	int last = str_index(all.items, all.count, str_or(u->last_address, ""));
	size_t first = last < 0 ? 0 : (size_t)last + 1;
	endpoint.addresses = (struct strings){ 0 };
	for (size_t i = 0; i < all.count; i++)
		strings_add(a, &endpoint.addresses, all.items[(first + i) % all.count]);
	endpoint.patience = backoff(u->failures + 1, FIRST_PATIENCE, MINUTE);
	return endpoint;
}

static void dial(uv_timer_t *timer)
{
	struct uplink *u = timer->data;
	SCOPED(arena_free) struct arena a = { 0 };
	struct api_endpoint endpoint = choose_route(&a, u);
	struct rpc_link_events events = {
		.context = u,
		.opened = on_opened,
		.unasked = on_unasked,
		.closed = on_closed,
	};
	u->link = rpc_link_open(u->loop, &endpoint, &events);
}

void uplink_start(struct uplink *u)
{
	uv_timer_init(u->loop, &u->timer);
	u->timer.data = u;
	ssh_access_start(&u->ssh, u);
	machine_settings_start(&u->settings, u->loop, u->core);
	joiner_start(&u->joiner, u->loop, u->identity);
	dial(&u->timer);
}

static void on_reply(void *context, json_t *response, const struct err *failure)
{
	SCOPED(free_pointer) struct uplink_call *call = context;
	LIST_REMOVE(call, link);

	SCOPED(json_release) json_t *frame = json_object();
	json_put_int(frame, "request-id", call->request_id);
	if (failure) {
		json_put_text(frame, "error", failure->msg);
		json_put_nonempty(frame, "error-code", err_code_name(failure->code));
	} else {
		json_put(frame, "response", json_incref(response));
	}
	agent_receive(call->uplink->core, frame);
}

void uplink_send(struct uplink *u, const json_t *frame)
{
	/* The core is about to hear that the connection broke, and will send this again. */
	if (!u->link)
		return;
	struct uplink_call *call = xalloc(sizeof *call);
	call->uplink = u;
	call->request_id = json_get_int(frame, "request-id");
	LIST_INSERT_HEAD(&u->calls, call, link);

	struct rpc_request request = {
		.facade = json_get_text(frame, "type"),
		.version = (int)json_get_int(frame, "version"),
		.method = json_get_text(frame, "request"),
		.params = json_object_get(frame, "params"),
	};
	rpc_link_call(u->link, &request, on_reply, call);
}

void uplink_stop(struct uplink *u)
{
	ssh_access_stop(&u->ssh);
	machine_settings_stop(&u->settings);
	joiner_stop(&u->joiner);
	drop_link(u);
	free(u->last_problem);
	free(u->last_address);
	uv_close((uv_handle_t *)&u->timer, NULL);
}
