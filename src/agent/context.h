/*
 * What one hook or command sees and writes: the ground that the hook tools and the hook's
 * environment stand on.
 *
 * Config is frozen when the process starts, and relation data when it is first read. The hook reads
 * its own pending writes, which are committed together if it succeeds. Results are borrowed until
 * the next write or the end of the process; lists belong to the caller's arena. Error messages are
 * the ones that charm libraries match.
 */
#pragma once

#include "proto/documents.h"

#define NO_RELATION ((int64_t)-1)
#define LOG_MESSAGE_LIMIT (64 * KIB)

struct hook_context;

struct hook_facts {
	const char *unit;
	const char *application;
	const char *principal; /* NULL unless a subordinate */
	const char *machine;
	const char *address; /* the private one */
	const char *hostname;
	const char *zone; /* NULL if the machine has none */
	const char *model_name;
	const char *model_uuid;
	const json_t *model_config;
	const json_t *resources;    /* {NAME: resource_file}, for those that have content */
	struct strings bindings;    /* the charm's endpoints and extra bindings */
	struct network_doc network; /* empty under a controller of 3.6.100 */

	const char *action; /* NULL unless it is one; juju-exec for a command that is a task */
	int64_t task;       /* the action's */
	const json_t *parameters; /* likewise */

	const char *hook; /* NULL in an action or a command */
	int64_t relation; /* NO_RELATION unless a relation hook, which sets what applies below */
	const char *endpoint;
	const char *remote_application;
	const char *remote_unit;
	const char *departing_unit;

	const char *secret, *secret_label; /* NULL unless a secret hook */
	int64_t secret_revision;
	const char *storage, *storage_kind, *storage_location; /* NULL unless a storage hook */
};

const struct hook_facts *context_facts(const struct hook_context *c);

/* Every option; null where it has no value. */
const json_t *context_config(const struct hook_context *c);

/* Relations */

struct relation_facts {
	int64_t id;
	const char *endpoint;
	const char *remote_application; /* the unit's own, in a peer relation */
};

/* Such as db:7, in string order; all endpoints for NULL. A relation being broken is left out. */
struct strings context_relation_ids(const struct hook_context *c, struct arena *a,
				    const char *endpoint);
/* ERR_NOT_FOUND, "relation not found", as from every call below, if the hook cannot see it. */
MUST_USE bool context_relation(const struct hook_context *c, int64_t id,
			       struct relation_facts *facts, struct err *e);
/* The UUID of the model at its other end, or NULL if that is the unit's own. */
const char *context_relation_model(const struct hook_context *c, int64_t id);
/* The CIDRs of its --via, with commas between; or NULL. */
const char *context_relation_via(const struct hook_context *c, int64_t id);
/* The remote units that this unit's hooks have been told of, in string order. */
struct strings context_relation_units(const struct hook_context *c, struct arena *a, int64_t id);

/* Relation data is an object of strings. These give NULL on failure. */
const json_t *context_unit_data(struct hook_context *c, int64_t id, const char *unit,
				struct err *e);
const json_t *context_application_data(struct hook_context *c, int64_t id, const char *application,
				       struct err *e);
/* Merges an object of strings into the unit's relation data, or its application's; "" deletes. */
MUST_USE bool context_relation_set(struct hook_context *c, int64_t id, bool application,
				   const json_t *changes, struct err *e);

/* Storage */

/* {data/0: {kind, location}} */
const json_t *context_storage(struct hook_context *c);
void context_add_storage(struct hook_context *c, const char *store, int64_t count);

/* Ports. The endpoint "" is all of them, and so is an empty list. */

struct opened_ports {
	struct opened_port *items;
	size_t count;
};

/* One item for each range and endpoint, ordered by protocol, port and endpoint. */
struct opened_ports context_ports(const struct hook_context *c, struct arena *a);
MUST_USE bool context_open_port(struct hook_context *c, struct port_range range,
				struct strings endpoints, struct err *e);
MUST_USE bool context_close_port(struct hook_context *c, struct port_range range,
				 struct strings endpoints, struct err *e);

/* Actions. The caller has checked facts->action. */

/* Sets a string in the results. The path's keys name objects, which replace what is in the way. */
MUST_USE bool context_action_set(struct hook_context *c, struct strings path, const char *value,
				 struct err *e);
/* The action goes on, and ends as failed. */
void context_action_fail(struct hook_context *c, const char *message);
/* Leaves for the controller at once. False for the message that overfills the log. */
bool context_action_log(struct hook_context *c, const char *message);

/* The unit's state, and its machine */

/* An object of strings. Writes are committed with the hook. */
const json_t *context_state(struct hook_context *c);
/* Merges an object of strings, in which null deletes. */
MUST_USE bool context_state_change(struct hook_context *c, const json_t *changes, struct err *e);

/* After the hook has succeeded. With `now` it is killed instead, and runs again after the boot. */
void context_request_reboot(struct hook_context *c, bool now);

/* Leadership and status. These writes are immediate, and are kept if the hook fails. */

/* True only while the lease has 30 seconds left. */
bool context_is_leader(const struct hook_context *c);
const json_t *context_leader_settings(struct hook_context *c);

struct workload_status context_unit_status(const struct hook_context *c);
/* The caller has checked that a charm may set this status. */
MUST_USE bool context_set_status(struct hook_context *c, bool application, const char *status,
				 const char *message, struct err *e);
void context_set_workload_version(struct hook_context *c, const char *version);

/*
 * Calls that wait for the controller. Unless they fail at once, `done` gets the response, or NULL
 * and the error, exactly once: never from inside the call, and at the latest from inside
 * agent_process_ended. It must not call the core.
 */
struct context_waiter {
	void *context;
	void (*done)(void *context, const json_t *response, const struct err *failure);
};

/* Any method of the Agent facade. Takes the params. */
void context_call(struct hook_context *c, const char *method, json_t *params,
		  struct context_waiter waiter);
/* Outside a peer relation, only the controller has the data of the application's other units. */
bool context_must_fetch_unit_data(const struct hook_context *c, int64_t id, const char *unit);
/* The response is a data_doc, whose relation data context_unit_data gives from then on. */
void context_fetch_unit_data(struct hook_context *c, int64_t id, const char *unit,
			     struct context_waiter waiter);
/* Merges an object of strings; "" deletes. */
MUST_USE bool context_leader_set(struct hook_context *c, const json_t *changes,
				 struct context_waiter waiter, struct err *e);
/* Takes a secret_request, and is answered with a secret_response. A write waits for the commit. */
MUST_USE bool context_use_secret(struct hook_context *c, const json_t *request,
				 struct context_waiter waiter, struct err *e);
const char *context_new_secret_id(struct hook_context *c);
/* The response is a workload_status. */
MUST_USE bool context_application_status(struct hook_context *c, struct context_waiter waiter,
					 struct err *e);
