/* The virtual clock, its queue of events, and the trace. */
#include <inttypes.h>
#include <stdio.h>

#include "sim.h"

#define MAX_EVENTS_IN_AN_INSTANT 50000
#define FNV_PRIME 0x100000001b3

static bool before(const struct event *a, const struct event *b)
{
	return a->time != b->time ? a->time < b->time : a->order < b->order;
}

void sim_after(struct sim *sim, int64_t delay, struct event event)
{
	event.time = sim->now + max_i64(delay, 0);
	event.order = sim->events_made++;
	if (sim->event_count == sim->event_capacity) {
		sim->event_capacity = 2 * sim->event_capacity + 64;
		sim->events = xrealloc(sim->events, sim->event_capacity * sizeof event);
	}

	size_t at = sim->event_count++;
	for (; at > 0 && before(&event, &sim->events[(at - 1) / 2]); at = (at - 1) / 2)
		sim->events[at] = sim->events[(at - 1) / 2];
	sim->events[at] = event;
}

static struct event take_next(struct sim *sim)
{
	struct event *heap = sim->events, next = heap[0], last = heap[--sim->event_count];
	size_t at = 0;
	for (size_t child = 1; child < sim->event_count; child = 2 * at + 1) {
		if (child + 1 < sim->event_count && before(&heap[child + 1], &heap[child]))
			child++;
		if (!before(&heap[child], &last))
			break;
		heap[at] = heap[child];
		at = child;
	}
	heap[at] = last;
	return next;
}

bool sim_run(struct sim *sim, const bool *until, int64_t limit)
{
	int64_t end = sim->now + limit;
	while (!sim->violated && !(until && *until)) {
		if (sim->event_count == 0 || sim->events[0].time > end) {
			sim->now = end;
			return false;
		}

		struct event event = take_next(sim);
		sim->events_this_instant =
			event.time == sim->now ? sim->events_this_instant + 1 : 0;
		sim->now = event.time;
		sim->fingerprint = (sim->fingerprint ^ (event.time + event.order)) * FNV_PRIME;
		sim->tally->events++;
		event.happen(sim, &event);
		json_decref(event.frame);

		if (sim->events_this_instant > MAX_EVENTS_IN_AN_INSTANT)
			violation(sim, "settles", "something spins, and time stands still");
		faults_strike(sim);
	}
	return !sim->violated;
}

void sim_drop_events(struct sim *sim)
{
	for (size_t i = 0; i < sim->event_count; i++)
		json_decref(sim->events[i].frame);
	free(sim->events);
	sim->events = NULL;
	sim->event_count = sim->event_capacity = 0;
}

int64_t sim_delay(struct sim *sim, enum delay_kind kind)
{
	int64_t usual = sim->schedule.delays[kind];
	bool straggler = !sim->calm && dice_one_in(&sim->dice, 25);
	return dice_below(&sim->dice, (straggler ? 8 * usual : usual) + 1);
}

void sim_print(struct sim *sim, const char *who, const char *fmt, ...)
{
	SCOPED(arena_free) struct arena a = { 0 };
	va_list args;
	va_start(args, fmt);
	printf("%6" PRId64 ".%03" PRId64 "  %-16s %s\n", sim->now / SECOND, sim->now % SECOND, who,
	       arena_vprintf(&a, fmt, args));
	va_end(args);
}

void trace_frame(struct sim *sim, const char *who, const char *verb, const json_t *frame)
{
	const char *method = json_get_text(frame, "request");
	const json_t *response = json_object_get(frame, "response");
	bool routine = str_eq(method, "Keepalive") || json_object_get(response, "lease-ms") ||
		       json_object_get(response, "facades");
	if (!sim->tracing || routine)
		return;

	SCOPED(arena_free) struct arena a = { 0 };
	int64_t id = json_get_int(frame, "request-id");
	if (method)
		sim_print(sim, who, "%s #%" PRId64 " %s %s", verb, id, method,
			  json_text(&a, json_object_get(frame, "params")));
	else if (response && !json_object_get(frame, "error"))
		sim_print(sim, who, "%s #%" PRId64 " %s", verb, id, json_text(&a, response));
	else
		sim_print(sim, who, "%s %s", verb, json_text(&a, frame));
}

bool violation(struct sim *sim, const char *check, const char *fmt, ...)
{
	if (sim->violated)
		return false;
	va_list args;
	va_start(args, fmt);
	sim->violated = check;
	sim->violation = arena_vprintf(&sim->arena, fmt, args);
	va_end(args);
	TRACE(sim, "VIOLATION", "%s: %s", check, sim->violation);
	return false;
}

void sim_noise(struct sim *sim, const char *who, const char *what)
{
	if (sim->silent)
		violation(sim, "silence", "in a settled model, %s: %s", who, what);
}
