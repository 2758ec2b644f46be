/* A hook context's life, and its config, leadership and status. */
#include "agent/core/context_state.h"

/* A call that a hook tool waits for. */
struct pending_call {
	struct pending_call *next;
	struct hook_context *context;
	struct context_waiter waiter; /* emptied once answered */
	bool answered;
};

const json_t *context_hold(struct hook_context *c, const json_t *value)
{
	return json_keep(&c->arena, value ? json_incref((json_t *)value) : json_object());
}

struct hook_context *context_new(struct unit_runner *unit, const struct hook *hook)
{
	struct hook_context *c = xalloc(sizeof *c);
	c->unit = unit;
	const json_t *machine = context_hold(c, wanted_machine(&unit->agent->wanted));
	const json_t *doc = context_hold(c, unit->view.unit);
	const json_t *revision = context_hold(c, unit->view.revision);

	c->config = context_hold(c, json_object_get(revision, "config"));
	c->facts = (struct hook_facts){
		.unit = unit->name,
		.application = json_get_or(doc, "application", ""),
		.principal = str_or(json_get_text(doc, "principal"), NULL),
		.machine = json_get_or(machine, "name", ""),
		.address = json_get_or(machine, "address", ""),
		.hostname = json_get_or(machine, "hostname", ""),
		.zone = json_get_text(machine, "zone"),
		.model_name = json_get_or(machine, "model-name", ""),
		.model_uuid = json_get_or(machine, "model-uuid", ""),
		.model_config = context_hold(c, json_object_get(machine, "model-config")),
		.resources = json_object_get(revision, "resources"),
		.bindings = json_to_strings(&c->arena, json_object_get(revision, "endpoints")),
		.hook = hook ? hook_name(&c->arena, hook) : NULL,
		.relation = NO_RELATION,
	};
	if (hook && hook_of_relation(hook)) {
		c->facts.relation = hook->relation;
		c->facts.endpoint = hook->endpoint;
		c->facts.remote_application = hook->remote_application;
		c->facts.remote_unit = hook->remote_unit;
		c->facts.departing_unit = hook->departing_unit;
	}
	if (hook && hook_of_secret(hook)) {
		c->facts.secret = hook->secret;
		c->facts.secret_label = hook->secret_label;
		c->facts.secret_revision = hook->secret_revision;
	}
	if (hook && hook_of_storage(hook)) {
		c->facts.storage = hook->storage;
		c->facts.storage_kind = hook->storage_kind;
		c->facts.storage_location = hook->location;
	}
	c->breaking = hook && hook->kind == HOOK_RELATION_BROKEN ? hook->relation : NO_RELATION;
	context_load_ports(c);
	return c;
}

static struct link *link_of(const struct hook_context *c)
{
	return &c->unit->agent->link;
}

/* The agent's `now` is that of its last event, which a tool's call is not. */
static int64_t steady_time(const struct hook_context *c)
{
	const struct agent_host *host = &c->unit->agent->host;
	return host->steady_clock(host->context);
}

bool context_is_blocked(const struct hook_context *c)
{
	return c && c->unanswered;
}

int64_t context_time_blocked(const struct hook_context *c)
{
	return c ? c->time_blocked : 0;
}

static void answered(void *context, const json_t *response, const struct err *failure)
{
	struct pending_call *call = context;
	struct context_waiter waiter = call->waiter;
	call->waiter = (struct context_waiter){ 0 };
	if (!call->answered && --call->context->unanswered == 0)
		call->context->time_blocked +=
			steady_time(call->context) - call->context->blocked_since;
	call->answered = true;
	/* A hook reads its own leader-set, which has been pushed by now. */
	call->context->leader_settings = NULL;
	if (waiter.done)
		waiter.done(waiter.context, response, failure);
}

void context_close(struct hook_context *c)
{
	struct err e;
	for (struct pending_call *call = c->calls; call; call = call->next) {
		err_set(&e, ERR_UNREACHABLE, "the hook ended before the controller answered");
		link_disown(link_of(c), call);
		answered(call, NULL, &e);
	}
}

void context_free(struct hook_context *c)
{
	if (!c)
		return;
	for (struct pending_call *call = c->calls; call; call = call->next)
		link_disown(link_of(c), call);
	idmap_free(&c->relations_by_id);
	arena_free(&c->arena);
	free(c);
}

void context_commit(struct hook_context *c, struct outcome *outcome)
{
	SCOPED(json_release) json_t *params = runner_params(c->unit);
	bool relations = context_encode_relations(c, params);
	bool secrets = context_encode_secrets(c, params);
	bool storage = context_encode_storage(c, params);
	bool ports = context_encode_ports(c, params);
	bool state = context_encode_state(c, params);
	if (secrets || storage)
		json_put_text(params, "token",
			      random_secret(c->unit->agent->host.random, &c->arena));
	if (c->wrote_as_leader)
		json_put_int(params, "term", c->term);

	outcome->failure.code = ERR_NONE;
	outcome->waiting = false;
	if (relations || secrets || storage || ports || state)
		link_await(link_of(c), "CommitHook", json_incref(params), outcome);
}

bool context_outlived_term(const struct hook_context *c)
{
	const struct unit_view *view = &c->unit->view;
	return c->wrote_as_leader &&
	       (!view->leader || json_get_int(view->application, "term") != c->term);
}

const struct hook_facts *context_facts(const struct hook_context *c)
{
	return &c->facts;
}

const json_t *context_config(const struct hook_context *c)
{
	return c->config;
}

/* Leadership */

bool context_is_leader(const struct hook_context *c)
{
	return c->unit->view.leader && link_holds_lease(link_of(c));
}

const json_t *context_leader_settings(struct hook_context *c)
{
	if (!c->leader_settings)
		c->leader_settings = context_hold(
			c, json_object_get(c->unit->view.application, "leader-settings"));
	return c->leader_settings;
}

/* {unit, term}, or NULL if the unit does not lead. */
static json_t *leader_params(const struct hook_context *c, struct err *e)
{
	if (!context_is_leader(c)) {
		err_set(e, ERR_UNAUTHORIZED, "this unit is not the leader");
		return NULL;
	}
	json_t *params = runner_params(c->unit);
	json_put_int(params, "term", json_get_int(c->unit->view.application, "term"));
	return params;
}

void context_call(struct hook_context *c, const char *method, json_t *params,
		  struct context_waiter waiter)
{
	struct pending_call *call = arena_alloc(&c->arena, sizeof *call);
	*call = (struct pending_call){ .next = c->calls, .context = c, .waiter = waiter };
	c->calls = call;
	if (c->unanswered++ == 0)
		c->blocked_since = steady_time(c);
	link_call(link_of(c), method, params, (struct context_waiter){ call, answered });
}

bool context_leader_set(struct hook_context *c, const json_t *changes, struct context_waiter waiter,
			struct err *e)
{
	if (!bag_admits(context_leader_settings(c), changes, LEADER_SETTINGS_LIMIT, e))
		return false;
	if (bag_size(changes) > CALL_MAX_BYTES)
		return err_set(e, ERR_LIMIT, "cannot write more than %zu MiB of leader settings",
			       CALL_MAX_BYTES / MIB);
	json_t *params = leader_params(c, e);
	if (!params)
		return err_set(
			e, e->code,
			"cannot write leadership settings: cannot write settings: not the leader");
	json_put(params, "settings", json_deep_copy(changes));
	context_call(c, "SetLeaderSettings", params, waiter);
	return true;
}

/* Status */

const json_t *context_unit_status(const struct hook_context *c)
{
	/* Holding it changes nothing that a caller can see. */
	return context_hold((struct hook_context *)c, runner_workload(c->unit));
}

bool context_set_status(struct hook_context *c, bool application, const char *status,
			const char *message, struct err *e)
{
	if (!application) {
		runner_set_workload(c->unit, status, message, false);
		return true;
	}
	json_t *params = leader_params(c, e);
	if (!params)
		return false;
	json_put_text(params, "status", status);
	json_put_text(params, "message", message);
	json_put_bool(params, "application", true);
	link_tell(link_of(c), "SetWorkloadStatus", params);
	return true;
}

bool context_application_status(struct hook_context *c, struct context_waiter waiter, struct err *e)
{
	json_t *params = leader_params(c, e);
	if (params)
		context_call(c, "ApplicationStatus", params, waiter);
	return params != NULL;
}

void context_set_workload_version(struct hook_context *c, const char *version)
{
	json_t *params = runner_params(c->unit);
	json_put_text(params, "version", version);
	link_tell(link_of(c), "SetWorkloadVersion", params);
}
