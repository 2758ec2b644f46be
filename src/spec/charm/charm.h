/*
 * A charm's description, checked and normalised, in the form that Charms.CharmInfo returns:
 *
 *   {meta: {name, summary, description, subordinate, provides, requires, peers, extra-bindings,
 *           storage, resources, series, ...},
 *    config: {NAME: {type, description, default?}},
 *    actions: {specs: {NAME: {description, params, parallel, execution-group}}},
 *    manifest: {bases: [{name, channel, architectures}]},
 *    lxd-profile: {description, config, devices},
 *    revision, version}
 *
 * An endpoint is NAME: {name, role, interface, optional, limit, scope}, and its role is provider,
 * requirer or peer. The implicit juju-info endpoint is not listed. A limit of 0 is none.
 *
 * meta, config, actions, manifest and revision are always there; other parts, and the sections of
 * meta, only if the charm has them. An action's params is its whole JSON Schema. meta.assumes-expr
 * is a list of "FEATURE", "FEATURE >= VERSION", "FEATURE < VERSION", {any-of: LIST}, {all-of:
 * LIST}.
 */
#pragma once

#include "base/json.h"

/* Of the description, as JSON. The controller reads it again for most calls about the charm. */
#define CHARM_DESCRIPTION_MAX MIB
MUST_USE bool charm_check_size(const json_t *charm, struct err *e);

/* From a directory or a .charm file. Belongs to the arena; NULL on failure. */
json_t *charm_read(struct arena *a, const char *path, struct err *e);

/* Whether charm_read reads the file at that path of an archive. */
bool charm_is_described_by(const char *path);

/* The bases that it names, by manifest or series, in its order of preference. */
struct strings charm_bases(struct arena *a, const json_t *charm);

/* The only network space: every endpoint is bound to it. */
#define DEFAULT_SPACE "alpha"

/* Its endpoints and extra bindings, sorted. */
struct strings charm_bindable_endpoints(struct arena *a, const json_t *charm);
/* The version in the text of a `version` file: the start of its first line. */
const char *charm_version_parse(struct arena *a, const char *text);

/* Whether it has containers or a deployment, or names the series kubernetes. */
bool charm_is_for_kubernetes(const json_t *charm);
/* Whether this version of Geas meets meta.assumes-expr; ERR_NOT_SUPPORTED names what is lacking. */
MUST_USE bool charm_check_assumes(const json_t *charm, const char *version, struct err *e);
