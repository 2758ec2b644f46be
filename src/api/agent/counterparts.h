/*
 * The units behind the offers that a model consumes from this controller. A consumer has not
 * settled while they are still to answer it. It never works the other way, so no consumer holds up
 * an offer.
 */
#pragma once

#include "api/rpc/call.h"

/* A model's consuming halves, each with the application `offered_id`, and its `other_model_id`. */
struct rows twinned_relations(struct txn *tx, int64_t model_id);
/* Whether the offered application is still acting. Units that need a person do not count. */
bool counterparts_are_busy(const struct call *c, const struct row *twinned);
