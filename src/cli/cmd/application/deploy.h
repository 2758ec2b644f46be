/* What `dev` shares with `deploy`. */
#pragma once

#include "cli/cmd/bundle/deploy.h"
#include "cli/cmd/charm/source.h"

struct deploy_options {
	int64_t units, revision;
	const char *channel, *to, *base, *series, *bind, *parts;
	struct strings config, constraints, resources, storage, attached;
	bool trust, expose, force;
	struct bundle_options bundle;
};

extern const struct deploy_options deploy_defaults;

/* clang-format off */
#define DEPLOY_OPTION(member) AT(struct deploy_options, member)
/* Those that apply to a local charm. */
#define DEPLOY_FLAGS \
	{ "num-units", 'n', "Number of units (default 1)", DEPLOY_OPTION(units) }, \
	{ "to", 0, "Where the units go, in order: 3,lxd:3,lxd", DEPLOY_OPTION(to) }, \
	{ "config", 0, "key=value, key=@FILE or a YAML file", DEPLOY_OPTION(config) }, \
	{ "constraints", 0, "What its new machines must have", DEPLOY_OPTION(constraints) }, \
	{ "base", 0, "Operating system, such as ubuntu@24.04", DEPLOY_OPTION(base) }, \
	{ "series", 0, NULL, DEPLOY_OPTION(series) }, \
	{ "trust", 0, "Mark the application as trusted", DEPLOY_OPTION(trust) }, \
	{ "expose", 0, "Expose the application", DEPLOY_OPTION(expose) }, \
	{ "force", 0, "Overlook the charm's bases and assumptions", DEPLOY_OPTION(force) }, \
	{ "parts", 0, PARTS_FLAG_HELP, DEPLOY_OPTION(parts) }, \
	{ "resource", 0, "name=FILE, or name=REVISION on Charmhub", DEPLOY_OPTION(resources) }, \
	{ "storage", 0, "Storage for each unit: STORE=POOL,COUNT,SIZE", DEPLOY_OPTION(storage) }, \
	{ "attach-storage", 0, "Existing storage for the unit", DEPLOY_OPTION(attached) }, \
	{ "device", 0, "Devices for each unit", .kind = SLOT_TEXT, .unbuilt = true }, \
	{ "bind", 0, "Spaces for its endpoints: [SPACE] [ENDPOINT=SPACE ...]", DEPLOY_OPTION(bind) }
/* clang-format on */

/* The names of the given flags that only a bundle takes, or of those that only a charm does. */
struct strings deploy_flags_given(struct invocation *in, bool for_bundle);
/* What the flags say about a build, for a caller that lists the charm before deploy_source. */
MUST_USE bool deploy_aim(struct invocation *in, struct charm_build *build, struct err *e);
/* Deploys an opened charm, with the flags and the arguments of the session's invocation. */
MUST_USE bool deploy_source(struct session *s, struct charm_source *source, struct err *e);
