/* A directory's way into an archive: its parts are built, on the base that it will run on. */
#pragma once

#include "cli/client/session.h"
#include "spec/charm/pack.h"

#define PARTS_FLAG_HELP "A project's parts to build: all (default), python or none"

/* Each may be NULL. */
struct charm_build {
	const char *parts; /* the flag */
	const char *base;  /* else it is chosen as the controller will, and noted here */
	const char *architecture;
	/* Where the first unit goes: a machine of the model, or else one with that base. */
	const char *machine, *machine_base;
	/* What was asked and said already. It is made on first use, and copies share it. */
	json_t *memory;
};

MUST_USE bool charm_build_check_parts(const char *parts, struct err *e);
/* For an application that exists, given the response of Application.GetCharmURLOrigin. */
MUST_USE bool charm_build_follow(struct arena *a, struct charm_build *build, const json_t *deployed,
				 struct err *e);

/*
 * Lists the directory with its dependencies. If those are cached, a second call starts no process
 * and asks the controller nothing. A dry run builds nothing, and says so. `s` is NULL for a charm
 * that is for no particular model.
 */
MUST_USE bool charm_build_list(struct invocation *in, struct session *s, struct charm_build *build,
			       const json_t *charm, struct charm_packing packing,
			       struct charm_listing *listing, struct err *e);
