/* The inside of a hook context, for the files that implement agent/context.h. */
#pragma once

#include "agent/core/internal.h"
#include "base/idmap.h"
#include "spec/text_map.h"

/* A relation that the hook can see. */
struct seen_relation {
	struct relation_facts facts;
	bool peer;
	const json_t *relation_units; /* the record's, by name; may be NULL */
	json_t *data_by_owner; /* as first read, with the pending writes, by unit or application */
	json_t *unit_changes, *application_changes;
};

struct hook_context {
	struct arena arena;
	struct unit_runner *unit;
	struct hook_facts facts;
	const json_t *config;
	const json_t *leader_settings; /* NULL until read */

	/* Each is taken in when the hook first asks, since a unit may have thousands. */
	struct seen_relation **relations;
	size_t relation_count;
	struct idmap relations_by_id; /* by id + 1 */
	bool has_all_relations;
	int64_t breaking; /* the id of the relation whose relation-broken this is, or NO_RELATION */
	size_t pending_bytes;
	int64_t term; /* of the first pending write as leader */
	bool wrote_as_leader;
	json_t *secret_writes; /* in order; NULL if there are none */
	/* By "id ID" and "label LABEL": {links: a set of those, writes: [POSITION], revising} */
	json_t *secret_nodes;

	struct opened_ports ports;
	bool ports_changed;

	const json_t *storage; /* NULL until read */
	json_t *storage_added; /* {store: count}, or NULL */

	struct pending_call *calls;
	size_t unanswered;
	int64_t blocked_since, time_blocked; /* by those */

	json_t *state; /* NULL until written */
	enum reboot reboot;

	struct {
		json_t *results;
		size_t results_size;
		const char *failure;
		int64_t log_lines;
	} action;
};

/* Holds a document, or an empty object for NULL, until the context is freed. */
const json_t *context_hold(struct hook_context *c, const json_t *value);

void context_load_ports(struct hook_context *c);
/* The pending writes as a hook_commit takes them, or NULL for none. The context owns them. */
json_t *context_relation_writes(struct hook_context *c);
json_t *context_port_writes(struct hook_context *c);
json_t *context_state_writes(const struct hook_context *c);
