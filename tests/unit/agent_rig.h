/* A stand-in host for the agent core: it notes what it is asked, and the test plays the rest. */
#pragma once

#include "agent/context.h"
#include "agent/core.h"
#include "base/clock.h"
#include "expect.h"

static struct rig {
	struct agent *agent;
	int64_t now, wake_at, seq;
	json_t *sent; /* every request, in order */
	size_t answered;
	json_t *states;
	bool disk_full, hung_up;
	struct strings unpacking, removed, storage_steps;
	struct process_request running[4];
	size_t running_count;
	int64_t killed;
} rig;

static int64_t rig_clock(UNUSED void *context)
{
	return rig.now;
}

static void rig_timer(UNUSED void *context, int64_t delay)
{
	rig.wake_at = rig.now + delay;
}

static void rig_log(UNUSED void *context, UNUSED enum log_level level, UNUSED const char *unit,
		    UNUSED const char *message)
{
}

static void rig_send(UNUSED void *context, const json_t *frame)
{
	json_push(rig.sent, json_deep_copy(frame));
}

static void rig_hang_up(UNUSED void *context, UNUSED const char *reason)
{
	rig.hung_up = true;
}

static void rig_start(UNUSED void *context, const struct process_request *request)
{
	assert_true(rig.running_count < COUNT_OF(rig.running));
	struct process_request *copy = &rig.running[rig.running_count++];
	*copy = *request;
	copy->unit = arena_strdup(a, request->unit);
	copy->hook = arena_strdup(a, request->hook);
}

static void rig_kill(UNUSED void *context, int64_t id)
{
	rig.killed = id;
}

static void rig_prepare(UNUSED void *context, const struct charm_request *request)
{
	strings_add(a, &rig.unpacking, arena_strdup(a, request->unit));
}

static void rig_storage_step(UNUSED void *context, const json_t *document)
{
	strings_add(a, &rig.storage_steps, arena_strdup(a, json_get_text(document, "name")));
}

static struct strings rig_list(UNUSED void *context, struct arena *arena)
{
	return json_sorted_keys(arena, rig.states);
}

static bool rig_load(UNUSED void *context, UNUSED struct arena *arena, const char *unit,
		     json_t **state, UNUSED struct err *failure)
{
	*state = json_object_get(rig.states, unit);
	return true;
}

static bool rig_save(UNUSED void *context, const char *unit, const json_t *state,
		     struct err *failure)
{
	if (rig.disk_full)
		return err_set(failure, ERR_INTERNAL, "no space left on device");
	return json_put(rig.states, unit, json_deep_copy(state));
}

static void rig_remove(UNUSED void *context, const char *unit)
{
	strings_add(a, &rig.removed, arena_strdup(a, unit));
}

static inline void rig_start_agent(void)
{
	agent_free(rig.agent);
	rig.running_count = 0;
	rig.answered = json_array_size(rig.sent);
	rig.agent = agent_new(&(struct agent_host){
		.random = random_system(),
		.version = "3.6.100",
		.boot_id = "first",
		.steady_clock = rig_clock,
		.set_timer = rig_timer,
		.log = rig_log,
		.send = rig_send,
		.hang_up = rig_hang_up,
		.start_process = rig_start,
		.kill_process = rig_kill,
		.prepare_charm = rig_prepare,
		.take_storage_step = rig_storage_step,
		.list_units = rig_list,
		.load_state = rig_load,
		.save_state = rig_save,
		.remove_unit = rig_remove,
	});
	agent_connected(rig.agent);
}

static inline void push(const char *changes)
{
	json_t *body = json(changes);
	json_put_int(body, "seq", ++rig.seq);
	agent_receive(rig.agent, json_keep(a, json_pack("{sO}", "push", body)));
}

/* `reply` lacks only its request-id. */
static inline void answer_next(const char *reply)
{
	json_t *frame = json(reply), *request = json_array_get(rig.sent, rig.answered++);
	assert_non_null(request);
	json_put_int(frame, "request-id", json_get_int(request, "request-id"));
	agent_receive(rig.agent, frame);
}

/* Lets every call and download succeed. */
static inline void serve(void)
{
	while (rig.answered < json_array_size(rig.sent) || rig.unpacking.count) {
		if (rig.unpacking.count)
			agent_charm_ready(rig.agent, rig.unpacking.items[--rig.unpacking.count],
					  NULL);
		else
			answer_next("{'response': {'lease-ms': 60000}}");
	}
}

static inline void pass_time(int64_t length, bool serving)
{
	int64_t end = rig.now + length;
	while (rig.wake_at <= end) {
		rig.now = rig.wake_at;
		rig.wake_at = INT64_MAX;
		agent_timer(rig.agent);
		if (serving)
			serve();
	}
	rig.now = end;
}

/* Of the oldest process. */
static inline void end_process(struct process_result result)
{
	assert_true(rig.running_count > 0);
	int64_t id = rig.running[0].id;
	memmove(rig.running, rig.running + 1, --rig.running_count * sizeof rig.running[0]);
	agent_process_ended(rig.agent, id, &result);
}

static inline void run_all_hooks(void)
{
	for (serve(); rig.running_count; serve())
		end_process((struct process_result){ 0 });
}

/* The params of the latest call, or NULL. */
static inline json_t *last_call(const char *method)
{
	json_t *params = NULL;
	JSON_EACH (frame, rig.sent)
		if (str_eq(json_get_text(frame, "request"), method))
			params = json_object_get(frame, "params");
	return params;
}
