/*
 * A charm's description, checked and normalised, in the form that Charms.CharmInfo returns:
 *
 *   {meta: {name, summary, description, subordinate, provides, requires, peers, extra-bindings,
 *           storage, resources, series, ...},
 *    config: {NAME: {type, description, default?}},
 *    actions: {specs: {NAME: {description, params, parallel, execution-group}}},
 *    manifest: {bases: [{name, channel, architectures}]},
 *    revision, version}
 *
 * An endpoint is NAME: {name, role, interface, optional, limit, scope}, and its role is provider,
 * requirer or peer. The implicit juju-info endpoint is not listed.
 */
#pragma once

#include "base/json.h"

/* From a directory or a .charm file. Belongs to the arena; NULL on failure. */
json_t *charm_read(struct arena *a, const char *path, struct err *e);

/* The bases that it names, by manifest or series, in its order of preference. */
struct strings charm_bases(struct arena *a, const json_t *charm);
