/*
 * A call that changes a relation across models changes its other half too. That half is not the
 * caller's to see, and its model's blocks do not hold the caller back.
 */
#pragma once

#include "api/rpc/call.h"
#include "store/feed.h"

/* Leaves out what only followed in other models. */
struct changes own_changes(const struct call *c, struct changes all);
