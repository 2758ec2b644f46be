/*
 * A push that comes in parts. They add up to one push, which is applied whole. Replies that come in
 * between may depend on it, so they wait for it.
 */
#pragma once

#include "base/json.h"

/* Both are NULL between pushes. */
struct parts {
	json_t *push;
	json_t *replies;
};

/* Whether the frame is one for parts_add. */
bool parts_want(const struct parts *parts, const json_t *frame);
/* True if it was the last part. */
bool parts_add(struct parts *parts, json_t *frame);
void parts_free(struct parts *parts);
