/* Stand-in charms: their descriptions, and the one behaviour that they share. */
#pragma once

#include "machine.h"

/* The key that carries each unit's `text` option through its relations. */
#define SIM_ACTION "work"
#define TEXT_KEY "text"
#define DEFAULT_TEXT "hello"
#define SIM_STORE "data"

struct sim_endpoint {
	const char *name, *role, *interface, *scope;
	int limit;
};

struct sim_charm {
	const char *name;
	bool subordinate;
	struct sim_endpoint endpoints[4];
	bool has_storage; /* one to three of SIM_STORE */
};

const struct sim_charm *charm_named(const char *name);
/* A new reference, in the form of spec/charm.h. */
json_t *charm_document(const struct sim_charm *charm);

void charm_run_hook(struct process *process);
