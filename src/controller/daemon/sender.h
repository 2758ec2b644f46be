/*
 * What a session has yet to hand to its socket. Small messages leave together, since a write costs
 * much the same whatever its size. A large one leaves in fragments, so that it holds up nobody.
 */
#pragma once

#include <sys/queue.h>

#include "base/json.h"
#include "net/websocket.h"

struct sender {
	TAILQ_HEAD(, message) messages;
	size_t bytes;
};

void sender_init(struct sender *sender);
/* False, having added nothing, if its text would be longer than the limit. */
MUST_USE bool sender_add(struct sender *sender, const json_t *frame, size_t limit);
/* Sends the small messages at the front, or else one fragment. */
void sender_step(struct sender *sender, struct websocket *socket);
void sender_clear(struct sender *sender);
