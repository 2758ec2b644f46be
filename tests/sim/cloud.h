/* A stand-in cloud, shared with strangers. It checks the first law from the cloud's side. */
#pragma once

#include "cloud/provider.h"
#include "sim.h"

struct server {
	struct instance instance;
	bool gone;
	bool ours;
	bool unrecorded;         /* it was ours, until a backup that lacks it was restored */
	struct machine *machine; /* NULL for a stranger's, and for a double */
	const char *model_uuid, *machine_name;
};

struct cloud {
	struct provider provider;
	struct sim *sim;
	struct server **servers; /* every one that there has been */
	size_t count;
	int64_t leases;    /* how many it has given */
	bool call_is_late; /* a deposed member began it, when the store was otherwise */
};

void cloud_create(struct sim *sim);
void cloud_destroy(struct sim *sim);
/* The cloud may carry out a create whose caller has gone. False if it will not. */
bool cloud_create_late(struct sim *sim, const struct instance_request *request);
bool cloud_add_stranger(struct sim *sim);
/* The running machine, or NULL. */
struct machine *cloud_machine(struct sim *sim, const char *model_uuid, const char *name);
