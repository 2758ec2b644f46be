/* Runs the reconcilers for whatever has changed. */
#pragma once

#include "controller/reconcile/queue.h"
#include "controller/reconcile/reconciler.h"

void reconcilers_queue(struct key_queue *queue, const struct reconciler *reconciler, int64_t id);
void reconcilers_queue_all(struct key_queue *queue, struct txn *tx);
void reconcilers_note_date_jump(struct key_queue *queue, struct txn *tx);
void reconcilers_note_change(struct key_queue *queue, struct txn *tx, const struct change *change);
void reconcilers_note_presence(struct key_queue *queue, struct txn *tx, enum presence_event event,
			       int64_t machine_id);

/* Runs one key in its own savepoint. `steady` is the queue's clock. */
void reconcilers_run(struct key_queue *queue, struct pass *pass, int64_t key, int64_t steady);
