/* The user's client. Its calls run the world until they are answered. */
#pragma once

#include "charms.h"

struct answer {
	bool lost;        /* there is no such model, or it went while the call was unanswered */
	json_t *response; /* belongs to the arena */
	struct err error; /* of the call, or of its first item that failed */
};

void client_create(struct sim *sim);
/*
 * `method` is Facade.Method; the params are borrowed. It goes to /api or to the user's model,
 * and takes effect once: if the connection breaks, it is sent again as the geas command would.
 */
struct answer client_call(struct sim *sim, struct arena *a, const char *method, json_t *params);
/* The same in the model `controller`, or on /api for what belongs there. */
struct answer client_call_controller(struct sim *sim, struct arena *a, const char *method,
				     json_t *params);
/* Returns once the controller has served all that it received before. */
void client_sync(struct sim *sim);
/* The charm's new URL; NULL after a violation. */
const char *client_upload(struct sim *sim, struct arena *a, const struct sim_charm *charm,
			  struct edition edition);
/* The same as the geas command does it: the charm gets its revision when it is used. */
const char *client_stage(struct sim *sim, struct arena *a, const struct sim_charm *charm,
			 struct edition edition);
/* A new SIM_RESOURCE, by the id that a refresh takes; NULL after a violation. */
const char *client_upload_resource(struct sim *sim, struct arena *a, const char *application);
