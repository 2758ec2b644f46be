/*
 * Watches one unit's hooks from the charm's side, and holds them to Juju's guarantees. It shares
 * no code with the resolver.
 */
#pragma once

#include "agent/context.h"
#include "sim.h"

#define PEER_ENDPOINT "peers"
#define RING_ENDPOINT "ring" /* the peer endpoint of a later edition */

struct witness {
	struct sim *sim;
	const char *unit;
	bool installed, led_or_followed, configured, started, stopped, removed;
	int64_t started_in_boot;
	int64_t restores_seen; /* by its agent, at the latest hook */
	bool last_tore_down;
	bool may_drop, may_revive; /* a restore has followed that hook, or a stop or remove */
	bool revived, may_install; /* after a stop, and a remove, that were undone */
	/* {ID: {endpoint, broken, members: {UNIT: TEXT}, application: TEXT}}, as the charm read it.
	 */
	json_t *relations;
	json_t *secrets_asked, *secrets_read; /* a set of ids, and {ID: TEXT} */
	const char *config_text, *mood;
	/* Hashes: of the charm on disk, at the last install or upgrade-charm, and config-changed.
	 */
	const char *charm, *prepared_charm, *configured_charm;
	bool upgraded;
	bool broken; /* its revision made the latest hook fail */

	char last[128];  /* the latest hook, with its relation and remote unit */
	char owed[128];  /* the hook that a relation-joined or an upgrade-charm has promised */
	bool unfinished; /* the latest hook did not succeed */
	bool may_repeat; /* its success may not have been recorded */
};

void witness_init(struct witness *w, struct sim *sim, const char *unit);
void witness_hook_begun(struct witness *w, struct hook_context *c, int64_t boot,
			int64_t restores_seen);
void witness_hook_ended(struct witness *w, bool succeeded);
/* The unit's files have gone. */
void witness_removed(struct witness *w);
bool is_peer_endpoint(const char *endpoint);
json_t *witness_relation(const struct witness *w, int64_t id);
