#include "agent/core/resolver.h"

#include "agent/core/secret_hooks.h"
#include "agent/core/storage_hooks.h"

struct situation {
	struct arena *a;
	const json_t *record;
	const struct unit_view *view;
	const char *boot_id;
	struct backlogs *backlogs;
};

static const struct step nothing = { STEP_NONE };

static bool is(const struct situation *s, const char *flag)
{
	return json_get_bool(s->record, flag);
}

static struct step run(enum hook_kind kind)
{
	return (struct step){ STEP_RUN_HOOK, .hook.kind = kind };
}

/* Relations */

/* False if the relation is neither the unit's nor recorded. */
static bool relation_state_of(const struct situation *s, struct backlog *backlog,
			      struct relation_state *state)
{
	*state = (struct relation_state){ .recorded = record_relation(s->record, backlog->id),
					  .backlog = backlog };
	if (!relation_view(s->view, backlog->id, &state->wanted) && !state->recorded)
		return false;
	state->peer = state->wanted.peer || json_get_bool(state->recorded, "peer");
	state->ending = s->view->dying || !state->wanted.alive || !state->wanted.in_scope;
	return true;
}

static struct step run_in(const struct relation_state *state, enum hook_kind kind,
			  const char *remote_unit)
{
	struct step step = run(kind);
	step.hook.relation = state->wanted.id;
	step.hook.endpoint = json_get_or(state->recorded, "endpoint", state->wanted.endpoint);
	step.hook.remote_application = json_get_or(state->recorded, "remote-application",
						   state->wanted.remote_application);
	step.hook.remote_unit = remote_unit;
	step.hook.peer = state->peer;
	return step;
}

static bool is_leaving(const struct situation *s)
{
	return s->view->dying || s->view->application.life == LIFE_DYING;
}

static struct step departure(const struct situation *s, const struct relation_state *state)
{
	const char *leaver = backlog_first(s->view, state, UNIT_DEPARTED);
	if (!leaver)
		return nothing;

	struct step step = run_in(state, HOOK_RELATION_DEPARTED, leaver);
	step.hook.departing_unit = is_leaving(s) ? s->view->name : leaver;
	return step;
}

static struct step ending(const struct situation *s, const struct relation_state *state)
{
	/* Peer data stays readable until the unit's last hook has ended. */
	if (state->peer && is_leaving(s))
		return nothing;
	if (state->recorded && state->peer)
		return (struct step){ STEP_FORGET_RELATION, .relation = state->wanted.id };
	if (state->recorded)
		return run_in(state, HOOK_RELATION_BROKEN, NULL);
	if (state->wanted.in_scope)
		return (struct step){ STEP_LEAVE_SCOPE, .relation = state->wanted.id };
	return nothing;
}

static struct step news(const struct situation *s, const struct relation_state *state)
{
	const struct wanted *w = s->view->wanted;
	struct appdata_doc relation_data =
		wanted_appdata(w, state->wanted.id, state->wanted.remote_application);
	if (relation_data.version != json_get_int(state->recorded, "application-version"))
		return run_in(state, HOOK_RELATION_CHANGED, NULL);

	const char *joiner = backlog_first(s->view, state, UNIT_JOINED);
	if (joiner)
		return run_in(state, HOOK_RELATION_JOINED, joiner);

	const char *changer = backlog_first(s->view, state, UNIT_CHANGED);
	return changer ? run_in(state, HOOK_RELATION_CHANGED, changer) : nothing;
}

static struct step change(const struct situation *s, const struct relation_state *state)
{
	struct step step = departure(s, state);
	if (step.kind)
		return step;
	if (state->ending)
		return ending(s, state);
	return state->recorded ? news(s, state) : nothing;
}

/* One that the hooks know already is entered again if the controller was restored to before. */
static struct step entry(UNUSED const struct situation *s, const struct relation_state *state)
{
	return state->wanted.eligible
		       ? (struct step){ STEP_ENTER_SCOPE, .relation = state->wanted.id }
		       : nothing;
}

static struct step creation(UNUSED const struct situation *s, const struct relation_state *state)
{
	bool due = !state->recorded && !state->ending && !state->wanted.implicit;
	return due ? run_in(state, HOOK_RELATION_CREATED, NULL) : nothing;
}

/* In the order in which they are tried, each on the relations from the oldest. */
enum relation_rule {
	ENTER,
	ENTER_PEERS,
	CREATE,
	CHANGE,
	CHANGE_PEERS,
};

static const struct {
	struct step (*step)(const struct situation *s, const struct relation_state *state);
	bool for_others, for_peers;
} relation_rules[] = {
	[ENTER] = { entry, true, false },         [ENTER_PEERS] = { entry, false, true },
	[CREATE] = { creation, true, true },      [CHANGE] = { change, true, false },
	[CHANGE_PEERS] = { change, false, true },
};

static struct step first_by_rule(const struct situation *s, enum relation_rule rule)
{
	struct backlogs *backlogs = s->backlogs;

	for (size_t i = 0; i < backlogs->count; i++) {
		struct backlog *backlog = &backlogs->relations[i];
		struct relation_state state;

		if (backlog->quiet & (1U << rule))
			continue;
		if (!relation_state_of(s, backlog, &state)) {
			backlogs_drop(backlogs, &backlogs->relations[i--]);
			continue;
		}

		bool applies = state.peer ? relation_rules[rule].for_peers
					  : relation_rules[rule].for_others;
		struct step step = applies ? relation_rules[rule].step(s, &state) : nothing;
		/* Taking the step changes the record, and so may give any rule work. */
		backlog->quiet = step.kind ? 0 : backlog->quiet | (1U << rule);
		if (step.kind)
			return step;
	}
	return nothing;
}

static struct step first_by_rules(const struct situation *s, enum relation_rule first,
				  enum relation_rule last)
{
	struct step step = nothing;

	backlogs_list(s->backlogs, s->record, s->view);
	for (enum relation_rule rule = first; rule <= last && !step.kind; rule++)
		step = first_by_rule(s, rule);
	return step;
}

static struct step relation_changes(const struct situation *s)
{
	return first_by_rules(s, CHANGE, CHANGE_PEERS);
}

/* Every scope is entered first, so that each relation-created sees all the relations. */
static struct step new_relations(const struct situation *s)
{
	return first_by_rules(s, ENTER, CREATE);
}

/* The unit itself */

static struct step unfinished_unpack(const struct situation *s)
{
	bool needed = is(s, "unpacking") && (is(s, "installed") || !s->view->dying);
	return needed ? (struct step){ STEP_UNPACK } : nothing;
}

static struct step owed_hook(const struct situation *s)
{
	struct step step = { STEP_RUN_HOOK };
	if (!record_owed_hook(s->a, s->record, &step.hook))
		return nothing;
	if ((step.hook.kind == HOOK_LEADER_ELECTED && !s->view->leader) ||
	    (step.hook.kind == HOOK_LEADER_SETTINGS_CHANGED && s->view->leader) ||
	    secret_hook_lapsed(&step.hook, s->view))
		step.kind = STEP_DROP_HOOK;
	return step;
}

static struct step reboot(const struct situation *s)
{
	bool rebooted = !str_eq(json_get_text(s->record, "boot-id"), str_or(s->boot_id, ""));
	return rebooted && is(s, "started") && !is(s, "stopped") ? run(HOOK_START) : nothing;
}

static struct step teardown(const struct situation *s)
{
	if (!s->view->dying)
		return nothing;
	struct step step = relation_changes(s);
	if (step.kind)
		return step;
	if ((is(s, "started") || is(s, "revived")) && !is(s, "stopped"))
		return run(HOOK_STOP);
	if (is(s, "installed") && !is(s, "removed"))
		return run(HOOK_REMOVE);
	return (struct step){ STEP_DIE };
}

static bool differs(const struct situation *s, const char *key, const char *wanted)
{
	return !str_eq(json_get_text(s->record, key), wanted);
}

static bool has_other_charm(const struct situation *s)
{
	return differs(s, "charm-url", s->view->edition.charm_url) ||
	       differs(s, "charm-sha256", s->view->edition.charm_sha256);
}

static bool has_other_resources(const struct situation *s)
{
	return differs(s, "resources-digest", s->view->edition.resources_digest);
}

static struct step forced_charm(const struct situation *s)
{
	bool forced = s->view->unit.force_charm && json_object_get(s->record, "failures");
	return forced && has_other_charm(s) ? (struct step){ STEP_UNPACK } : nothing;
}

/* A charm's first hook may need the devices that its LXD profile asks for. */
static bool awaits_profile(const struct situation *s)
{
	return s->view->wanted->machine.awaiting_profile && !s->view->dying && has_other_charm(s);
}

/* It comes before other hooks, which would show the old charm the new one's config. */
static struct step charm(const struct situation *s)
{
	if (has_other_charm(s))
		return (struct step){ STEP_UNPACK };
	if (is(s, "upgrade-owed") || (is(s, "installed") && has_other_resources(s)))
		return run(HOOK_UPGRADE_CHARM);
	return nothing;
}

static struct step leaving_storage(const struct situation *s)
{
	return storage_departure(s->record, s->view);
}

static struct step new_storage(const struct situation *s)
{
	return storage_arrival(s->record, s->view);
}

/* After a restore, a cloud's volume may have to be brought back. */
static struct step absent_storage(const struct situation *s)
{
	bool holds =
		is(s, "revived") ? storage_awaited(s->view) : storage_withdrawn(s->record, s->view);
	return (struct step){ .holds = holds };
}

static struct step install(const struct situation *s)
{
	if (is(s, "installed"))
		return nothing;
	return storage_awaited(s->view) ? (struct step){ .holds = true } : run(HOOK_INSTALL);
}

static bool has_heard(const struct situation *s, const char *key, int64_t wanted)
{
	const json_t *seen = json_object_get(s->record, key);
	return seen && json_integer_value(seen) == wanted;
}

static struct step leadership(const struct situation *s)
{
	const struct application_doc *application = &s->view->application;
	if (s->view->leader)
		return has_heard(s, "leader-term", application->term) ? nothing
								      : run(HOOK_LEADER_ELECTED);
	bool told = has_heard(s, "leader-settings-version", application->leader_settings_version);
	return told ? nothing : run(HOOK_LEADER_SETTINGS_CHANGED);
}

static struct step config(const struct situation *s)
{
	const char *network = s->view->network.digest;
	bool told = !differs(s, "config-digest", s->view->config_digest) &&
		    !differs(s, "address", s->view->wanted->machine.address) &&
		    (str_empty(network) || !differs(s, "network-digest", network));
	return told ? nothing : run(HOOK_CONFIG_CHANGED);
}

static struct step secrets(const struct situation *s)
{
	struct step step = { STEP_RUN_HOOK };
	return secret_hook_next(s->record, s->view, &s->backlogs->secrets, &step.hook) ? step
										       : nothing;
}

/* The first rule that has a step wins. */
static struct step (*const rules[])(const struct situation *) = {
	unfinished_unpack, /* no hook may run in a mixture of two charms */
	forced_charm,      /* under a hook that has failed */
	owed_hook,         /* cut off, retried, or bound to follow the last one */
	reboot,            /* start, again */
	leaving_storage,   /* storage-detaching */
	teardown,          /* has a step for every dying unit, so the rest are for live ones */
	absent_storage,    /* holds up the rest */
	charm,             /* and upgrade-charm */
	new_storage,       /* storage-attached */
	install,           /* once all its storage is there */
	new_relations,     /* relation-created */
	leadership,        /* leader-elected, leader-settings-changed */
	secrets,           /* expired, rotate, changed, remove */
	config,            /* which the first start follows */
	relation_changes,  /* departed, broken, joined, changed */
};

struct step resolve_step(struct arena *a, const json_t *record, const struct unit_view *view,
			 const char *boot_id, struct backlogs *backlogs)
{
	struct situation s = { a, record, view, boot_id, backlogs };
	if (is(&s, "failed"))
		return is(&s, "unpacking") ? unfinished_unpack(&s) : forced_charm(&s);

	if (awaits_profile(&s))
		return nothing;

	for (size_t i = 0; i < COUNT_OF(rules); i++) {
		struct step step = rules[i](&s);
		if (step.kind || step.holds) {
			step.hook = hook_copy(a, &step.hook);
			return step;
		}
	}
	return nothing;
}
