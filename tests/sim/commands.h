/* The commands that sequences are made of. */
#pragma once

#include "charms.h"

struct sim_upload {
	const struct sim_charm *charm;
	struct edition edition;
	json_t *names_it; /* the part of the params that takes its charm-url, or NULL */
};

struct sim_command {
	const char *text;   /* as a user would type it */
	const char *method; /* Facade.Method */
	json_t *params;
	struct sim_upload *uploads; /* to be made first */
	size_t upload_count;
	json_t *names_model;  /* the part of the params that takes the model's tag, or NULL */
	json_t *names_offer;  /* the part that takes the UUID for its offer-name, or NULL */
	json_t *names_subnet; /* the part that takes the tag for its cidr, or NULL */
	const char *model;    /* NULL: MODEL_NAME */
	bool forced;
	bool needs_hooks; /* what it does depends on earlier hooks, so none may be skipped */
};

/* Makes the uploads, and gives the params with what differs between runs filled in. */
json_t *command_prepare(struct sim *sim, struct arena *a, const struct sim_command *command);

/* Picks one that is likely to suit the model as it stands. It belongs to the arena. */
struct sim_command command_invent(struct sim *sim, struct arena *a, struct dice *dice);
