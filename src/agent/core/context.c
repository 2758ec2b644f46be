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
	const struct unit_view *view = &unit->view;
	const struct machine_doc *machine = &view->wanted->machine;

	/* The facts borrow from these, and must outlast a push. */
	context_hold(c, wanted_all(view->wanted, DOC_MACHINE));
	context_hold(c, wanted_named(view->wanted, DOC_UNIT, unit->name));
	context_hold(c, wanted_named(view->wanted, DOC_NETWORK, unit->name));
	context_hold(c, wanted_numbered(view->wanted, DOC_EDITION, view->unit.edition));

	c->config = context_hold(c, view->edition.config);
	c->facts = (struct hook_facts){
		.unit = unit->name,
		.application = view->unit.application,
		.principal = view->unit.principal,
		.machine = machine->name,
		.address = machine->address,
		.hostname = machine->hostname,
		.zone = machine->zone,
		.model_name = machine->model_name,
		.model_uuid = machine->model_uuid,
		.model_config = context_hold(c, machine->model_config),
		.resources = view->edition.resources,
		.bindings = json_to_strings(&c->arena, view->edition.endpoints.items),
		.network = view->network,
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
	struct hook_context *c = call->context;
	struct context_waiter waiter = call->waiter;
	call->waiter = (struct context_waiter){ 0 };
	if (!call->answered && --c->unanswered == 0)
		c->time_blocked += link_now(link_of(c)) - c->blocked_since;
	call->answered = true;
	/* A hook reads its own leader-set, which has been pushed by now. */
	c->leader_settings = NULL;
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
	struct hook_commit commit = {
		.unit = c->unit->name,
		.term = c->term,
		.relations = { context_relation_writes(c) },
		.secrets = { c->secret_writes },
		.ports = { context_port_writes(c) },
		.add_storage = c->storage_added,
		.state = context_state_writes(c),
	};
	if (c->secret_writes || c->storage_added)
		commit.token = random_secret(c->unit->agent->host.random, &c->arena);

	outcome->failure.code = ERR_NONE;
	outcome->waiting = false;
	if (commit.token || commit.relations.items || commit.ports.items || commit.state)
		link_await(link_of(c), "CommitHook", ENCODE_STRUCT(hook_commit, &commit), outcome);
}

bool context_outlived_term(const struct hook_context *c)
{
	const struct unit_view *view = &c->unit->view;
	return c->wrote_as_leader && (!view->leader || view->application.term != c->term);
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
		c->leader_settings =
			context_hold(c, c->unit->view.application.leader_settings.object);
	return c->leader_settings;
}

static bool check_leader(const struct hook_context *c, struct err *e)
{
	return context_is_leader(c) || err_set(e, ERR_UNAUTHORIZED, "this unit is not the leader");
}

static int64_t present_term(const struct hook_context *c)
{
	return c->unit->view.application.term;
}

void context_call(struct hook_context *c, const char *method, json_t *params,
		  struct context_waiter waiter)
{
	struct pending_call *call = arena_alloc(&c->arena, sizeof *call);
	*call = (struct pending_call){ .next = c->calls, .context = c, .waiter = waiter };
	c->calls = call;
	/* The agent's `now` is that of its last event, which a tool's call is not. */
	if (c->unanswered++ == 0)
		c->blocked_since = link_now(link_of(c));
	link_call(link_of(c), method, params, (struct context_waiter){ call, answered });
}

bool context_leader_set(struct hook_context *c, const json_t *changes, struct context_waiter waiter,
			struct err *e)
{
	if (!text_map_admits(context_leader_settings(c), changes, LEADER_SETTINGS_LIMIT, e))
		return false;
	if (text_map_size(changes) > CALL_MAX_BYTES)
		return err_set(e, ERR_LIMIT, "cannot write more than %zu MiB of leader settings",
			       CALL_MAX_BYTES / MIB);
	if (!check_leader(c, e))
		return err_set(
			e, e->code,
			"cannot write leadership settings: cannot write settings: not the leader");

	SCOPED(json_release) json_t *settings = json_deep_copy(changes);
	context_call(c, "SetLeaderSettings",
		     ENCODE(unit_call, .unit = c->unit->name, .term = present_term(c),
			    .settings = settings),
		     waiter);
	return true;
}

/* Status */

struct workload_status context_unit_status(const struct hook_context *c)
{
	return runner_workload(c->unit);
}

bool context_set_status(struct hook_context *c, bool application, const char *status,
			const char *message, struct err *e)
{
	if (!application) {
		runner_set_workload(c->unit, status, message, false);
		return true;
	}
	if (!check_leader(c, e))
		return false;
	link_tell(link_of(c), "SetWorkloadStatus",
		  ENCODE(workload_report, .unit = c->unit->name, .status = status,
			 .message = message, .application = true, .term = present_term(c)));
	return true;
}

bool context_application_status(struct hook_context *c, struct context_waiter waiter, struct err *e)
{
	if (!check_leader(c, e))
		return false;
	context_call(c, "ApplicationStatus",
		     ENCODE(unit_call, .unit = c->unit->name, .term = present_term(c)), waiter);
	return true;
}

void context_set_workload_version(struct hook_context *c, const char *version)
{
	link_tell(link_of(c), "SetWorkloadVersion",
		  ENCODE(unit_call, .unit = c->unit->name, .version = version));
}
