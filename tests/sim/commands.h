/* The commands that sequences are made of. */
#pragma once

#include "charms.h"

struct sim_command {
	const char *text;   /* as a user would type it */
	const char *method; /* Facade.Method */
	json_t *params;
	const struct sim_charm *charm; /* to upload first */
	bool forced;
	/* Fills in what differs between runs: the charm's URL, the model's UUID. */
	void (*complete)(json_t *params, const char *charm_url, const char *model_uuid);
};

/* Picks one that is likely to suit the model as it stands. It belongs to the arena. */
struct sim_command command_invent(struct sim *sim, struct arena *a, struct dice *dice);
