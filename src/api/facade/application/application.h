/* For the methods that deploy an application, or change its edition. */
#pragma once

#include "api/rpc/call.h"
#include "model/app/refresh.h"

/* Runs one item of Application.Deploy inside another method. Gives its result, or NULL. */
json_t *call_deploy(struct call *c, const json_t *item, struct err *e);

/*
 * Applies the draft with the options that the call sent (force, force-units, rolling...), and adds
 * to its result the `rollout` that began and the units that are `left-behind` in error.
 */
MUST_USE bool call_change_application(struct call *c, const struct row *application,
				      const struct edition *draft, struct err *e);

/*
 * The charm that a call names. A dry run may describe one that was never uploaded, as `pending`:
 * {sha256, size, charm}.
 */
const struct row *call_find_charm(struct call *c, const char *url, const json_t *pending,
				  struct err *e);
