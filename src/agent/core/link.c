#include "agent/core/link.h"

#include "base/clock.h"
#include "proto/capability.h"

#define KEEPALIVE_INTERVAL (15 * SECOND) /* unless the controller names one */
#define SILENCE_LIMIT (30 * SECOND)
#define LEASE_MARGIN (30 * SECOND)

#define LOG_METHOD "Log"
#define LOG_BATCH_BYTES (256 * KIB)
#define LOG_QUEUE_BYTES (4 * MIB)
#define LOG_RECORD_OVERHEAD 128
#define LOG_SOURCES ((uint64_t)1 << 48)

struct call {
	struct call *next;
	int64_t number;  /* among all calls */
	int64_t request; /* on this connection; 0 until sent */
	const char *method;
	json_t *params;
	struct context_waiter waiter;
};

void link_init(struct link *link, const struct agent_host *host)
{
	*link = (struct link){
		.host = host,
		.next_request = AGENT_FIRST_REQUEST_ID,
		.last_call = &link->calls,
		.lease_end = INT64_MIN,
		.log_records = json_array(),
	};
}

static struct call *take_call(struct link *link, struct call **at)
{
	struct call *call = *at;
	*at = call->next;
	if (!*at)
		link->last_call = at;
	return call;
}

static void call_free(struct call *call)
{
	json_decref(call->params);
	free(call);
}

void link_free(struct link *link)
{
	while (link->calls)
		call_free(take_call(link, &link->calls));
	json_decref(link->log_records);
	json_decref(link->interfaces);
	parts_free(&link->parts);
}

int64_t link_now(const struct link *link)
{
	return link->host->steady_clock(link->host->context);
}

/* Takes the params. */
static int64_t send_request(struct link *link, const char *method, json_t *params)
{
	int64_t request = link->next_request++;
	SCOPED(json_release) json_t *frame = json_object();
	json_put_int(frame, "request-id", request);
	json_put_text(frame, "type", "Agent");
	json_put_int(frame, "version", 1);
	json_put_text(frame, "request", method);
	json_put(frame, "params", params);
	link->host->send(link->host->context, frame);
	return request;
}

/* The connection */

static void renew(struct link *link, const char *method, json_t *params)
{
	link->renewal_sent = link_now(link);
	link->renewal = send_request(link, method, params);
}

static struct agent_inventory take_inventory(struct arena *a, const struct agent_host *host)
{
	struct agent_inventory inventory =
		host->inventory ? host->inventory(a) : (struct agent_inventory){ 0 };
	struct strings units = host->list_units(host->context, a);

	inventory.units = json_keep(a, json_object());
	STRINGS_EACH (unit, units)
		json_child_object(inventory.units, unit);
	return inventory;
}

/* Whether they have changed. */
static bool read_interfaces(struct link *link)
{
	SCOPED(arena_free) struct arena a = { 0 };
	json_t *found =
		link->host->interfaces ? link->host->interfaces(link->host->context, &a) : NULL;

	if (!found || json_equal(found, link->interfaces))
		return false;
	json_decref(link->interfaces);
	link->interfaces = json_incref(found);
	return true;
}

void link_report_interfaces(struct link *link)
{
	if (link->state != LINK_DOWN && read_interfaces(link))
		send_request(link, "SetInterfaces", ENCODE(interfaces_report, link->interfaces));
}

void link_connected(struct link *link)
{
	link_disconnected(link);
	link->state = LINK_GREETING;
	link->heard = link_now(link);
	read_interfaces(link);

	SCOPED(arena_free) struct arena a = { 0 };
	const struct agent_host *host = link->host;
	struct hello hello = {
		/* A binary on trial may yet be rolled back, so it does not count as running. */
		.version = str_or(host->on_trial_from, host->version),
		.hostname = host->hostname,
		.capabilities = agent_capabilities(),
		.interfaces = link->interfaces,
		.has_inventory = true,
		.inventory = take_inventory(&a, host),
	};
	renew(link, "Hello", ENCODE_STRUCT(hello, &hello));
}

void link_disconnected(struct link *link)
{
	link->state = LINK_DOWN;
	link->renewal = 0;
	link->acknowledged = 0;
	parts_free(&link->parts);
	for (struct call *call = link->calls; call; call = call->next)
		call->request = 0;
}

static void hang_up(struct link *link, const char *reason)
{
	link_disconnected(link);
	link->host->hang_up(link->host->context, reason);
}

static void renewed(struct link *link, const json_t *response)
{
	struct lease_grant lease = DECODE(lease_grant, response);
	int64_t next = lease.next_renewal;

	link->renewal = 0;
	link->lease_end = link->renewal_sent + lease.length;
	link->renewal_due = link->renewal_sent + (next > 0 ? next : KEEPALIVE_INTERVAL);
	if (link->state == LINK_UP)
		return;
	link->state = LINK_UP;
	for (struct call *call = link->calls; call; call = call->next)
		call->request = send_request(link, call->method, json_incref(call->params));
}

static void answer(struct link *link, int64_t request, const json_t *response,
		   const struct err *failure)
{
	struct call **at = &link->calls;
	while (*at && (*at)->request != request)
		at = &(*at)->next;
	if (!*at)
		return;

	struct call *call = take_call(link, at);
	if (str_eq(call->method, LOG_METHOD)) {
		/* A line about a refused batch would only make another batch. */
		link->log_batches--;
	} else if (call->waiter.done) {
		call->waiter.done(call->waiter.context, failure ? NULL : response, failure);
	} else if (failure && failure->code != ERR_NOT_FOUND) {
		SCOPED(free_pointer) char *line = xprintf("%s: %s", call->method, failure->msg);
		link->host->log(link->host->context, LOG_WARNING, NULL, line);
	}
	call_free(call);
}

static void receive_reply(struct link *link, const json_t *frame)
{
	int64_t request = json_get_int(frame, "request-id");
	if (link->state == LINK_DOWN || request < AGENT_FIRST_REQUEST_ID)
		return;

	const char *error = json_get_text(frame, "error");
	if (str_empty(error)) {
		SCOPED(json_release)
		json_t *response = json_incref(json_object_get(frame, "response")) ?: json_object();
		if (request == link->renewal)
			renewed(link, response);
		else
			answer(link, request, response, NULL);
		return;
	}

	struct err failure;
	err_set(&failure, err_code_parse(json_get_text(frame, "error-code")), "%s", error);
	/* Later calls may have succeeded. Only a new connection repeats them all in order. */
	if (failure.code == ERR_TRY_AGAIN || request == link->renewal)
		hang_up(link, failure.msg);
	else
		answer(link, request, NULL, &failure);
}

static void receive_push(struct link *link, struct push push, push_handler *apply, void *context)
{
	if (!push.more && !link->parts.replies) {
		apply(context, &push);
		return;
	}
	parts_add(&link->parts, &push);
	if (push.more) {
		send_request(link, "NextPart", json_object());
		return;
	}

	SCOPED(parts_free) struct parts whole = link->parts;
	link->parts = (struct parts){ 0 };
	apply(context, &whole.push);
	JSON_EACH (reply, whole.replies)
		receive_reply(link, reply);
}

void link_receive(struct link *link, json_t *frame, push_handler *apply, void *context)
{
	const json_t *push = json_object_get(frame, PUSH_KEY);

	if (link->state == LINK_DOWN)
		return;
	link->heard = link_now(link);
	if (push)
		receive_push(link, DECODE(push, push), apply, context);
	else if (link->parts.replies)
		json_array_append(link->parts.replies, frame);
	else
		receive_reply(link, frame);
}

bool link_holds_lease(const struct link *link)
{
	return link->lease_end >= link_now(link) + LEASE_MARGIN;
}

bool link_current(const struct link *link)
{
	return link->state == LINK_UP && link_holds_lease(link);
}

/* Calls */

void link_call(struct link *link, const char *method, json_t *params, struct context_waiter waiter)
{
	struct call *call = xalloc(sizeof *call);
	*call = (struct call){
		.number = ++link->calls_made,
		.method = method,
		.params = params,
		.waiter = waiter,
	};
	*link->last_call = call;
	link->last_call = &call->next;
	if (link->state == LINK_UP)
		call->request = send_request(link, method, json_incref(params));
}

static void set_outcome(void *context, UNUSED const json_t *response, const struct err *failure)
{
	struct outcome *outcome = context;
	outcome->waiting = false;
	if (failure)
		outcome->failure = *failure;
}

void link_await(struct link *link, const char *method, json_t *params, struct outcome *outcome)
{
	outcome->waiting = true;
	outcome->failure.code = ERR_NONE;
	link_call(link, method, params, (struct context_waiter){ outcome, set_outcome });
}

void link_tell(struct link *link, const char *method, json_t *params)
{
	link_call(link, method, params, (struct context_waiter){ 0 });
}

void link_disown(struct link *link, const void *owner)
{
	for (struct call *call = link->calls; call; call = call->next)
		if (call->waiter.context == owner)
			call->waiter = (struct context_waiter){ 0 };
}

void link_withdraw(struct link *link, struct outcome *outcome)
{
	for (struct call **at = &link->calls; *at;) {
		if ((*at)->waiter.context == outcome)
			call_free(take_call(link, at));
		else
			at = &(*at)->next;
	}
	outcome->waiting = false;
}

bool link_answered(const struct link *link, int64_t calls_made)
{
	for (struct call *call = link->calls; call && call->number <= calls_made; call = call->next)
		if (!str_eq(call->method, LOG_METHOD))
			return false;
	return true;
}

/* Logs */

static size_t log_size(const json_t *record)
{
	return LOG_RECORD_OVERHEAD + strlen(DECODE(log_line, record).message);
}

/* Moves the oldest records, about one batch of them, to a new array. */
static json_t *take_log_batch(struct link *link)
{
	json_t *batch = json_array(), *rest = json_array();
	size_t bytes = 0;
	JSON_EACH (record, link->log_records) {
		json_t *into = bytes < LOG_BATCH_BYTES ? batch : rest;
		json_array_append(into, record);
		if (into == batch)
			bytes += log_size(record);
	}
	json_decref(link->log_records);
	link->log_records = rest;
	link->log_bytes -= bytes;
	return batch;
}

void link_queue_log(struct link *link, json_t *record)
{
	if (link->log_bytes > LOG_QUEUE_BYTES)
		json_decref(take_log_batch(link));
	if (json_array_append(link->log_records, record) == 0)
		link->log_bytes += log_size(record);
}

static void send_log_batch(struct link *link)
{
	SCOPED(json_release) json_t *records = take_log_batch(link);

	/* By these the controller knows a batch that is sent again after a broken connection. */
	if (!link->log_source)
		link->log_source = 1 + (int64_t)random_below(link->host->random, LOG_SOURCES);
	link->log_batches++;
	link_tell(link, LOG_METHOD,
		  ENCODE(log_batch, .records = { records }, .source = link->log_source,
			 .serial = ++link->log_serial));
}

bool link_is_drained(const struct link *link)
{
	return !link->calls && link->log_bytes == 0;
}

void link_acknowledge(struct link *link, int64_t seq)
{
	if (seq == link->acknowledged || !link_answered(link, link->calls_made))
		return;
	/* Whoever waited for the model to settle will look for these lines next. */
	while (link->log_bytes > 0)
		send_log_batch(link);

	link->acknowledged = seq;
	send_request(link, "Acknowledge", ENCODE(acknowledgement, .seq = seq));
}

int64_t link_tick(struct link *link)
{
	if (link->state == LINK_DOWN)
		return INT64_MAX;
	if (link->state == LINK_UP && link->log_bytes > 0 && link->log_batches == 0)
		send_log_batch(link);

	int64_t now = link_now(link);
	if (!link->renewal && now >= link->renewal_due)
		renew(link, "Keepalive", json_object());
	if (!link->renewal)
		return link->renewal_due;

	int64_t deadline = max_i64(link->renewal_sent, link->heard) + SILENCE_LIMIT;
	if (now < deadline)
		return deadline;
	hang_up(link, "the controller has stopped answering");
	return INT64_MAX;
}
