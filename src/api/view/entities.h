/* How entities are shown, where several methods show the same thing. JSON is a new reference. */
#pragma once

#include "api/rpc/call.h"

/* Juju's DetailedStatus, from a row of `status`. NULL is "unknown". */
json_t *view_status(struct arena *a, const struct row *status);

/* Adds to its `data` what the entity is waiting for, if anything. */
void view_add_wait(struct txn *tx, json_t *view, const char *kind, const struct row *entity);

/* These also take in presence, life, and why the entity is waiting. */
json_t *view_model_status(struct txn *tx, const struct row *model);
json_t *view_application_status(struct txn *tx, const struct row *application);
json_t *view_machine_agent(const struct call *c, const struct row *machine);
json_t *view_machine_instance(struct txn *tx, const struct row *machine);

struct unit_statuses {
	json_t *agent, *workload;
};

struct unit_statuses view_unit_statuses(const struct call *c, const struct row *unit,
					const struct row *machine);

/* The leader's, or else the worst of its units'. NULL if it has neither. */
const struct row *application_shown_status(struct txn *tx, const struct row *application);

/* Empty while it is alive, as Juju shows it. */
const char *view_life(const struct row *entity);
const char *view_charm_url(struct txn *tx, const struct row *unit_or_application);
json_t *view_bindings(struct txn *tx, const struct row *application);
json_t *view_relation_end(struct txn *tx, const struct row *relation, const struct row *end);
json_t *view_address(const char *host);
/* Where clients and agents are to call. `own` are the addresses of a single controller. */
json_t *view_servers(struct txn *tx, struct strings own);
/* Adds `exposed` and `exposed-endpoints`. */
void view_exposure(struct arena *a, const struct row *application, json_t *into);
/* A machine's `jobs`, `has-vote` and `wants-vote`. */
void view_duties(struct txn *tx, const struct row *machine, json_t *into);
/* A model's cloud with its credential, for those who act on the cloud themselves. */
void view_cloud_spec(const struct call *c, const struct row *model, json_t *into);
