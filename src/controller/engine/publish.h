/* What the engine and its host tell each other about binaries, members, passwords and access. */
#pragma once

#include "controller/engine/state.h"

/* At the start, and again after a failed commit. */
void binaries_record(struct engine *engine, struct txn *tx);
void binaries_note_change(struct engine *engine, const struct change *change);
/* After a commit that is durable. */
void binaries_publish(struct engine *engine);

void nodes_record(struct engine *engine, struct txn *tx);
void nodes_note_change(struct engine *engine, const struct change *change);
/* After a commit that is durable. */
void nodes_publish(struct engine *engine);

struct links *dialling_start(struct engine *engine);

/* The host works out one hash at a time, which bounds their memory and CPU. */
void hashing_queue(struct engine *engine, struct request *request, struct hash_order order);
void hashing_continue(struct engine *engine);
void hashing_done(struct engine *engine, const char *hash);
void access_note_change(struct engine *engine, const struct change *change);
void access_publish(struct engine *engine, bool committed);
