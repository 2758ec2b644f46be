/* A machine's connection. It logs in, backs off and takes its leave as a real agent's does. */

#include "base/clock.h"
#include "net/ws_dialer.h"
#include "spec/version.h"
#include "swarm.h"

#define FIRST_DELAY ((int64_t)50)
#define LONGEST_DELAY (5 * SECOND)
#define SILENCE_LIMIT MINUTE
/* One thread does the TLS of every machine. With no bound, all would time out waiting for it. */
#define MOST_DIALING 256

static void dial_those_waiting(struct swarm *swarm);

static void end_dial(struct machine *machine)
{
	machine->swarm->dialing -= machine->dialing;
	machine->dialing = false;
	dial_those_waiting(machine->swarm);
}

void connection_send(void *context, const json_t *frame)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct machine *machine = context;

	if (machine->socket)
		websocket_send(machine->socket, json_text(&a, frame));
}

static void redial(uv_timer_t *timer)
{
	connection_dial(timer->data);
}

static void back_off(uv_timer_t *timer)
{
	struct machine *machine = timer->data;
	uint64_t delay = (uint64_t)backoff(++machine->failed_dials, FIRST_DELAY, LONGEST_DELAY);

	if (machine->logged_in) {
		machine->logged_in = false;
		machine->swarm->connected--;
		agent_disconnected(machine->core);
	}
	uv_timer_start(timer, redial, delay / 2 + random_below(random_system(), delay / 2), 0);
}

void connection_hang_up(void *context, UNUSED const char *reason)
{
	struct machine *machine = context;

	if (machine->socket)
		websocket_abort(machine->socket);
	machine->socket = NULL;
	end_dial(machine);
	/* By way of the loop, because the core may be the caller. */
	uv_timer_start(&machine->redial, back_off, 0, 0);
}

static void on_closed(void *context, const struct err *why)
{
	struct machine *machine = context;

	machine->socket = NULL;
	connection_hang_up(machine, why->msg);
}

static void on_login(struct machine *machine, json_t *reply)
{
	struct err e;
	const json_t *response = rpc_response(reply, &e);

	end_dial(machine);
	if (!response) {
		connection_hang_up(machine, e.msg);
	} else if (machine->uninstalled) {
		websocket_abort(machine->socket);
		machine_remove(machine);
	} else if (json_get_text(response, "uninstall")) {
		machine->uninstalled = true;
		connection_hang_up(machine, "the next login reports it");
	} else {
		machine->logged_in = true;
		machine->failed_dials = 0;
		machine->swarm->connected++;
		machine->swarm->logins++;
		agent_connected(machine->core);
	}
}

static bool dismisses(const json_t *frame)
{
	const json_t *set = json_object_get(json_object_get(frame, "push"), "set");

	return json_get_bool(json_object_get(set, "machine"), "dismissed");
}

static void on_message(void *context, struct bytes text)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct machine *machine = context;
	struct err e;
	json_t *frame = rpc_decode(&a, text.data, text.length, &e);

	if (!frame)
		connection_hang_up(machine, e.msg);
	else if (!machine->logged_in)
		on_login(machine, frame);
	else if (dismisses(frame))
		connection_hang_up(machine, "this machine has been removed");
	else
		agent_receive(machine->core, frame);
}

static void log_in(struct machine *machine)
{
	SCOPED(json_release)
	json_t *frame = json_pack("{s:i, s:s, s:i, s:s}", "request-id", 1, "type", "Admin",
				  "version", 3, "request", "Login");
	json_t *params = json_child_object(frame, "params");

	json_put_text(params, "auth-tag", machine->tag);
	json_put_text(params, "credentials", json_get_text(machine->conf, "password"));
	json_put_text(params, "client-version", version_current());
	if (machine->uninstalled)
		json_put_bool(params, "uninstalled", true);
	connection_send(machine, frame);
}

static void on_dialed(void *context, struct stream *stream, UNUSED const char *address,
		      const struct err *failure)
{
	static const struct websocket_events events = { .message = on_message,
							.closed = on_closed };
	struct machine *machine = context;

	if (!stream) {
		on_closed(machine, failure);
		return;
	}
	machine->socket = websocket_adopt(stream, WS_CLIENT, RPC_FRAME_LIMIT, &events, machine);
	stream_limit_silence(stream, SILENCE_LIMIT);
	log_in(machine);
}

static void dial(struct machine *machine)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct api_endpoint endpoint = {
		.addresses = json_to_strings(&a, json_object_get(machine->conf, "api-addresses")),
		.ca_cert = json_get_text(machine->conf, "ca-cert"),
		.model_uuid = json_get_text(machine->conf, "model-uuid"),
	};

	ws_dialer_start(machine->swarm->loop, &endpoint, on_dialed, machine);
	machine->dialing = true;
	machine->swarm->dialing++;
}

static void dial_those_waiting(struct swarm *swarm)
{
	while (swarm->dialing < MOST_DIALING && !STAILQ_EMPTY(&swarm->waiting_to_dial)) {
		struct machine *machine = STAILQ_FIRST(&swarm->waiting_to_dial);

		STAILQ_REMOVE_HEAD(&swarm->waiting_to_dial, next_to_dial);
		dial(machine);
	}
}

void connection_dial(struct machine *machine)
{
	STAILQ_INSERT_TAIL(&machine->swarm->waiting_to_dial, machine, next_to_dial);
	dial_those_waiting(machine->swarm);
}
