#include "wire.h"

#include "controller.h"
#include "proto/documents.h"

/* How long the controller keeps a connection that has hung. */
#define TCP_TIMEOUT (3 * MINUTE)
#define PING_TIMEOUT (4 * SECOND)

struct wire {
	struct wire *next;
	struct sim *sim;
	const char *model_uuid;
	struct dialler dialler;
	bool dialler_gone;
	struct peer *peer;  /* NULL once the controller's end has gone */
	bool severed;       /* nothing arrives any more */
	int64_t held_until; /* but for a call that a frozen standby passes on at this time */
	int64_t last_up, last_down;
};

json_t *request_frame(int64_t id, const char *facade, int64_t version, const char *method,
		      json_t *params)
{
	return json_pack("{sI ss sI ss so}", "request-id", (json_int_t)id, "type", facade,
			 "version", (json_int_t)version, "request", method, "params", params);
}

json_t *login_frame(const char *tag, const char *password)
{
	return request_frame(LOGIN_REQUEST_ID, "Admin", 3, "Login",
			     json_pack("{ss ss}", "auth-tag", tag, "credentials", password));
}

/* Behind whatever is already on its way in that direction. */
static void transmit(struct wire *wire, int64_t *last, struct event event)
{
	struct sim *sim = wire->sim;
	*last = max_i64(*last, sim->now + sim_delay(sim, DELAY_NETWORK));
	event.subject = wire;
	sim_after(sim, *last - sim->now, event);
}

static void reach_controller(struct sim *sim, const struct event *event)
{
	struct wire *wire = event->subject;
	if (wire->held_until > sim->now)
		sim_after(sim, wire->held_until - sim->now,
			  (struct event){ .happen = reach_controller,
					  .subject = wire,
					  .frame = json_incref(event->frame) });
	else if (wire->peer && (!wire->severed || wire->held_until))
		engine_receive(sim->controller->engine, wire->peer, event->frame);
}

static void reach_dialler(struct sim *sim, const struct event *event)
{
	struct wire *wire = event->subject;
	if (wire->dialler_gone || wire->severed)
		return;
	trace_frame(sim, wire->dialler.name, "<-", event->frame);
	wire->dialler.receive(wire->dialler.context, event->frame);
}

static void end_controller_side(struct sim *sim, const struct event *event)
{
	struct wire *wire = event->subject;
	if (wire->peer)
		engine_disconnect(sim->controller->engine, wire->peer);
	wire->peer = NULL;
}

static void end_dialler_side(struct sim *sim, const struct event *event)
{
	struct wire *wire = event->subject;
	if (wire->dialler_gone)
		return;
	TRACE(sim, wire->dialler.name, "loses its connection");
	wire->dialler_gone = true;
	wire->dialler.lost(wire->dialler.context);
}

/*
 * Relation units are queued as they change, and so could outlive a commit that failed. A push may
 * be behind the store, since a parked call can follow it in its turn.
 */
static void check_committed(const struct wire *wire, struct arena *a, const json_t *push)
{
	JSON_EACH_KEY (key, document, DECODE(push, push).set) {
		if (!str_after(key, DOC_RELATION_UNIT "/"))
			continue;

		struct relation_unit_doc doc = DECODE(relation_unit_doc, document);
		struct rows stored = QUERY(
			wire->sim, a,
			"SELECT state, version FROM model JOIN relation ON relation.model_id = model.id"
			" LEFT JOIN relation_unit ON relation_id = relation.id AND unit = ?3"
			" WHERE uuid = ?1 AND number = ?2 AND (unit = ?3 OR ?3 IN"
			"  (SELECT name FROM unit WHERE model_id = model.id AND life = 'alive'))",
			wire->model_uuid, doc.relation, doc.unit);
		ROWS_EACH (row, stored)
			if (doc.version > row_int(row, "version") ||
			    doc.state > relation_unit_state_parse(row_text(row, "state")))
				violation(wire->sim, "committed", "%s is pushed ahead of the store",
					  key);
	}
}

static void send_down(void *context, const json_t *frame)
{
	struct wire *wire = context;
	struct sim *sim = wire->sim;
	bool reply = json_object_get(frame, "request-id");
	SCOPED(arena_free) struct arena a = { 0 };
	if (json_object_get(frame, "push")) {
		sim_noise(sim, wire->dialler.name, "its agent was woken by a push");
		/* Parts of it are frozen, and can be read only from its text. */
		const char *text = json_text(&a, frame);
		frame = json_parse(&a, text, strlen(text), &(struct err){ 0 });
		check_committed(wire, &a, json_object_get(frame, "push"));
	}
	if (str_eq(json_get_text(json_object_get(frame, "response"), "outcome"), "settled") &&
	    row_is(model_current(sim, &a), "uuid", wire->model_uuid))
		sim->controller->said_settled = true;

	for (int copies = reply && sim_fault(sim, FAULT_REPLY_REPEATED) ? 2 : 1; copies; copies--)
		transmit(wire, &wire->last_down,
			 (struct event){ .happen = reach_dialler,
					 .frame = json_incref((json_t *)frame) });
}

static void close_down(void *context)
{
	struct wire *wire = context;
	sim_after(wire->sim, 0, (struct event){ .happen = end_controller_side, .subject = wire });
	if (!wire->severed)
		transmit(wire, &wire->last_down, (struct event){ .happen = end_dialler_side });
}

struct wire *wire_dial(struct sim *sim, const char *model_uuid, struct dialler dialler)
{
	if (!sim->controller->engine)
		return NULL;
	struct wire *wire = arena_alloc(&sim->arena, sizeof *wire);
	*wire = (struct wire){ .next = sim->wires, .sim = sim, .dialler = dialler };
	wire->model_uuid = arena_strdup(&sim->arena, model_uuid);
	sim->wires = wire;
	wire->peer = engine_connect(sim->controller->engine, model_uuid,
				    (struct peer_link){ wire, send_down, close_down });
	return wire;
}

void wire_send(struct wire *wire, const json_t *frame)
{
	trace_frame(wire->sim, wire->dialler.name, "->", frame);
	transmit(wire, &wire->last_up,
		 (struct event){ .happen = reach_controller, .frame = json_deep_copy(frame) });
}

void wire_close(struct wire *wire)
{
	wire->dialler_gone = true;
	if (!wire->severed)
		transmit(wire, &wire->last_up, (struct event){ .happen = end_controller_side });
}

void wire_hang(struct wire *wire)
{
	wire->severed = true;
	sim_after(wire->sim, TCP_TIMEOUT,
		  (struct event){ .happen = end_controller_side, .subject = wire });
	if (!wire->dialler.pings)
		return;
	sim_after(wire->sim, PING_TIMEOUT,
		  (struct event){ .happen = end_dialler_side, .subject = wire });
	wire->held_until = wire->sim->now + dice_below(&wire->sim->dice, MINUTE);
}

void wires_hang_all(struct sim *sim)
{
	for (struct wire *wire = sim->wires; wire; wire = wire->next)
		if (wire->peer && !wire->dialler_gone && !wire->severed)
			wire_hang(wire);
}

void wires_orphan_all(struct sim *sim)
{
	for (struct wire *wire = sim->wires; wire; wire = wire->next) {
		wire->peer = NULL;
		if (!wire->dialler_gone && !wire->severed)
			transmit(wire, &wire->last_down,
				 (struct event){ .happen = end_dialler_side });
	}
	sim->wires = NULL;
}

static struct wire *pick_live(struct sim *sim)
{
	struct wire *chosen = NULL;
	int64_t seen = 0;
	for (struct wire *wire = sim->wires; wire; wire = wire->next)
		if (wire->peer && !wire->dialler_gone && !wire->severed &&
		    dice_one_in(&sim->dice, ++seen))
			chosen = wire;
	return chosen;
}

bool wires_break_one(struct sim *sim)
{
	struct wire *wire = pick_live(sim);
	if (!wire)
		return false;
	TRACE(sim, "FAULT", "the connection of %s breaks", wire->dialler.name);
	wire->severed = true;
	sim_after(sim, sim_delay(sim, DELAY_RESTART),
		  (struct event){ .happen = end_controller_side, .subject = wire });
	transmit(wire, &wire->last_down, (struct event){ .happen = end_dialler_side });
	return true;
}

bool wires_hang_one(struct sim *sim)
{
	struct wire *wire = pick_live(sim);
	if (!wire)
		return false;
	TRACE(sim, "FAULT", "the connection of %s hangs", wire->dialler.name);
	wire_hang(wire);
	return true;
}
