/* A bundle's way into the model. */
#pragma once

#include "cli/client/session.h"
#include "spec/bundle/bundle.h"

struct bundle_options {
	struct strings overlays;
	const char *map_machines, *parts;
	bool trust, force, prune;
	json_t *hub_origin; /* for a bundle that is a name on the hub */
	bool ask;           /* show the plan, and go on only if the user agrees */
};

/* Whether the reference is the path of a bundle, rather than a charm. */
bool is_bundle_path(struct arena *a, const char *reference);
/* Reads it with its overlays, and prints its warnings. */
MUST_USE bool bundle_open(struct invocation *in, const char *path, struct strings overlays,
			  struct bundle *bundle, struct err *e);
/* The same for a release on the hub, given its charm-origin. */
MUST_USE bool bundle_fetch(struct session *s, const char *name, json_t *origin,
			   struct strings overlays, struct bundle *bundle, struct err *e);

/* Reads --map-machines into the params of Geas.ApplyBundle. */
MUST_USE bool bundle_put_machine_map(struct arena *a, const char *text, json_t *params,
				     struct err *e);

/* Nothing changes, and nothing is uploaded, unless the whole bundle has passed a dry run. */
MUST_USE bool bundle_deploy(struct invocation *in, const char *path,
			    const struct bundle_options *options, struct err *e);

/* Juju's list of steps, from the params of Geas.ApplyBundle and the `preview` of its response. */
void bundle_report(struct invocation *in, const char *heading, const struct bundle *bundle,
		   const json_t *request, const json_t *preview);
