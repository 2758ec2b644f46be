#include "controller/reconcile/queue.h"

#include "base/alloc.h"

#define FIRST_CAPACITY 64

struct key_timer {
	int64_t due, key;
};

static void *with_room(void *items, size_t count, size_t *capacity, size_t size)
{
	if (count < *capacity)
		return items;
	*capacity = count ? count * 2 : FIRST_CAPACITY;
	return xrealloc(items, *capacity * size);
}

void queue_add(struct key_queue *queue, int64_t key)
{
	if (!idmap_add(&queue->queued, key))
		return;
	queue->keys = with_room(queue->keys, queue->tail, &queue->capacity, sizeof key);
	queue->keys[queue->tail++] = key;
}

static void push_timer(struct key_queue *queue, struct key_timer timer)
{
	queue->timers =
		with_room(queue->timers, queue->timer_count, &queue->timer_capacity, sizeof timer);

	size_t at = queue->timer_count++;
	for (; at > 0 && queue->timers[(at - 1) / 2].due > timer.due; at = (at - 1) / 2)
		queue->timers[at] = queue->timers[(at - 1) / 2];
	queue->timers[at] = timer;
}

static struct key_timer pop_timer(struct key_queue *queue)
{
	struct key_timer *timers = queue->timers;
	struct key_timer first = timers[0];
	struct key_timer last = timers[--queue->timer_count];
	size_t at = 0;

	for (size_t child = 1; child < queue->timer_count; at = child, child = 2 * at + 1) {
		if (child + 1 < queue->timer_count && timers[child + 1].due < timers[child].due)
			child++;
		if (last.due <= timers[child].due)
			break;
		timers[at] = timers[child];
	}
	timers[at] = last;
	return first;
}

void queue_add_at(struct key_queue *queue, int64_t key, int64_t due)
{
	int64_t *earliest = idmap_get(&queue->earliest, key);

	if (earliest && *earliest <= due)
		return;
	if (!earliest) {
		earliest = xalloc(sizeof *earliest);
		idmap_put(&queue->earliest, key, earliest);
	}
	*earliest = due;
	push_timer(queue, (struct key_timer){ due, key });
}

static void fire_timers(struct key_queue *queue, int64_t now)
{
	while (queue->timer_count && queue->timers[0].due <= now) {
		struct key_timer timer = pop_timer(queue);
		const int64_t *earliest = idmap_get(&queue->earliest, timer.key);

		if (!earliest || *earliest != timer.due)
			continue;
		free(idmap_take(&queue->earliest, timer.key));
		queue_add(queue, timer.key);
	}
}

int64_t queue_take(struct key_queue *queue, int64_t now)
{
	fire_timers(queue, now);
	if (queue->head == queue->tail) {
		queue->head = queue->tail = 0;
		return 0;
	}

	int64_t key = queue->keys[queue->head++];
	idmap_take(&queue->queued, key);
	return key;
}

bool queue_is_empty(const struct key_queue *queue)
{
	return queue->head == queue->tail;
}

int64_t queue_next_due(const struct key_queue *queue)
{
	return queue->timer_count ? queue->timers[0].due : 0;
}

void queue_free(struct key_queue *queue)
{
	free(queue->keys);
	free(queue->timers);
	idmap_free(&queue->queued);
	idmap_free_with(&queue->earliest, free);
	*queue = (struct key_queue){ 0 };
}
