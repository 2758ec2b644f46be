/* A connection to the controller. Like TCP, it delays and breaks, but keeps order. */
#pragma once

#include "sim.h"

struct wire;

/* The end that dialled. Neither callback is called from inside a function of this header. */
struct dialler {
	const char *name;
	bool pings; /* so the wire, and not the dialler, must notice a hang */
	void *context;
	void (*receive)(void *context, json_t *frame);
	void (*lost)(void *context);
};

/* NULL while the controller is down. */
struct wire *wire_dial(struct sim *sim, const char *model_uuid, struct dialler dialler);
void wire_send(struct wire *wire, const json_t *frame);
/* The dialler hears no more. What it has sent still arrives. */
void wire_close(struct wire *wire);
/* Nothing arrives any more, and neither end is told. */
void wire_hang(struct wire *wire);

/* The controller's ends have gone, without a word. */
void wires_orphan_all(struct sim *sim);
void wires_hang_all(struct sim *sim);
bool wires_break_one(struct sim *sim);
bool wires_hang_one(struct sim *sim);

/* A new reference. Takes the params. */
json_t *request_frame(int64_t id, const char *facade, int64_t version, const char *method,
		      json_t *params);
json_t *login_frame(const char *tag, const char *password);
#define LOGIN_REQUEST_ID 1
