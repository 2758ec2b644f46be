/* Machines, and the containers on them. */
#pragma once

#include "model/machine/instance.h"
#include "spec/placement.h"

const struct row *machine_get(struct txn *tx, int64_t id);
const struct row *machine_lookup(struct txn *tx, int64_t model_id, const char *name);
/* These say why they give NULL. A host is alive, and can take a unit or a container. */
const struct row *machine_find(struct txn *tx, int64_t model_id, const char *name, struct err *e);
const struct row *machine_find_host(struct txn *tx, int64_t model_id, const char *name,
				    struct err *e);
bool machine_ever_existed(struct txn *tx, int64_t model_id, const char *name);

struct rows machine_containers(struct txn *tx, int64_t id);

/* All have one but the controller's first machine, and a local cluster's others. */
#define MACHINE_HAS_AGENT "(NOT machine.is_controller OR machine.password_hash IS NOT NULL)"

static inline bool machine_has_agent(const struct row *machine)
{
	return !row_int(machine, "is_controller") || row_text(machine, "password_hash");
}

/* Those that have an agent. */
int64_t machine_count_hosted(struct txn *tx, int64_t model_id);

static inline bool machine_has_called_in(const struct row *machine)
{
	return row_text(machine, "agent_version") != NULL;
}

/* Its availability zone; a container's is its host's. NULL if there is none, or none known yet. */
const char *machine_zone(struct txn *tx, const struct row *machine);
/* What a cloud said of a machine's hardware, and for a container its host's zone. */
const char *machine_hardware_with_zone(struct txn *tx, const struct row *machine,
				       const char *hardware);

struct machine_request {
	const char *base;
	const json_t *constraints; /* with the model's merged in */
	struct placement placement;
	const struct row *application; /* whose unit it is for, or NULL */
	/* For a host that exists already, these are set. See model/machine/manual_host.h. */
	struct instance_details existing;
	const char *nonce;
};

/* With the intent to create its instance, and with a host if it needs a new one. */
const struct row *machine_add(struct txn *tx, const struct row *model,
			      const struct machine_request *request, struct err *e);

struct controller_host {
	const char *base, *hostname, *address, *instance_id, *hardware;
};

/* The controller's own. It has no agent, and no instance that the model could destroy. */
const struct row *machine_add_controller(struct txn *tx, const struct row *model,
					 struct controller_host host);

/* Its agent has connected. */
void machine_called_in(struct txn *tx, const struct row *machine, const char *version,
		       const char *hostname);

/* The last step of a removal, once it has no unit or container. */
void machine_delete(struct txn *tx, const struct row *machine);
