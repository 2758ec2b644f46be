/* Keys that wait to be looked at, now or at some time. A key is queued at most once. */
#pragma once

#include "base/idmap.h"

struct key_queue {
	int64_t *keys;
	size_t head, tail, capacity;
	struct idmap queued;

	struct key_timer *timers; /* a heap, earliest first */
	size_t timer_count, timer_capacity;
	struct idmap earliest; /* each key's timer that counts */
};

void queue_add(struct key_queue *queue, int64_t key);
/* An earlier timer for the key stands: whoever is woken early asks again. */
void queue_add_at(struct key_queue *queue, int64_t key, int64_t due);
/* The next key, in the order of arrival; 0 if none is due. */
int64_t queue_take(struct key_queue *queue, int64_t now);
/* Timers aside. */
bool queue_is_empty(const struct key_queue *queue);
/* When the next timer is due, or 0. */
int64_t queue_next_due(const struct key_queue *queue);
void queue_free(struct key_queue *queue);
