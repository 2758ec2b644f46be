#include "witness.h"

#include <inttypes.h>
#include <stdio.h>

#include "backups.h"
#include "spec/secret.h"

/* One hook, as its rule sees it. */
struct sighting {
	struct witness *w;
	struct hook_context *context;
	const struct hook_facts *facts;
	int64_t boot;
	json_t *relation, *members;
};

void witness_init(struct witness *w, struct sim *sim, const char *unit)
{
	*w = (struct witness){
		.sim = sim,
		.unit = unit,
		.relations = json_keep(&sim->arena, json_object()),
		.secrets_asked = json_keep(&sim->arena, json_object()),
		.secrets_read = json_keep(&sim->arena, json_object()),
	};
}

bool is_peer_endpoint(const char *endpoint)
{
	return str_eq(endpoint, PEER_ENDPOINT) || str_eq(endpoint, RING_ENDPOINT);
}

json_t *witness_relation(const struct witness *w, int64_t id)
{
	char key[24];
	snprintf(key, sizeof key, "%" PRId64, id);
	return json_object_get(w->relations, key);
}

static void label(char text[static 128], const char *hook, const struct hook_facts *facts)
{
	if (facts->secret)
		snprintf(text, 128, "%s %s %" PRId64, hook, facts->secret, facts->secret_revision);
	else if (facts->relation == NO_RELATION)
		snprintf(text, 128, "%s", hook);
	else
		snprintf(text, 128, "%s %" PRId64 " %s", hook, facts->relation,
			 str_or(facts->remote_unit, ""));
}

/* Each rule notes the hook, and returns what is wrong with its coming now, or NULL. */

static const char *install(struct sighting *s)
{
	SCOPED(arena_free) struct arena a = { 0 };
	if (s->w->installed && !s->w->may_install)
		return "it has run before";
	s->w->installed = true;
	s->w->may_install = false;
	/* A restored unit has never left its relations. */
	return !s->w->restores_seen && context_relation_ids(s->context, &a, NULL).count
		       ? "it sees relations"
		       : NULL;
}

static const char *leadership(struct sighting *s)
{
	s->w->led_or_followed = true;
	return NULL;
}

static const char *upgrade_charm(struct sighting *s)
{
	s->w->upgraded = true;
	snprintf(s->w->owed, sizeof s->w->owed, "config-changed");
	return NULL;
}

static const char *config_changed(struct sighting *s)
{
	s->w->configured = true;
	return s->w->led_or_followed || s->w->upgraded ? NULL : "no leadership hook has run";
}

static const char *start(struct sighting *s)
{
	if (s->w->started && s->w->started_in_boot == s->boot)
		return "it has run since the machine booted";
	s->w->started = true;
	return s->w->configured ? NULL : "config-changed has not run";
}

static const char *update_status(struct sighting *s)
{
	return s->w->started ? NULL : "start has not run";
}

static const char *loose_ends(const struct witness *w)
{
	JSON_EACH_KEY (id, relation, w->relations) {
		if (json_object_size(json_object_get(relation, "members")) > 0)
			return "a relation still has members";
		if (!json_get_bool(relation, "broken") &&
		    !is_peer_endpoint(json_get_text(relation, "endpoint")))
			return "a relation has not been broken";
	}
	return NULL;
}

static const char *stop(struct sighting *s)
{
	s->w->stopped = true;
	return s->w->started || s->w->revived ? loose_ends(s->w) : "start has not run";
}

static const char *remove_hook(struct sighting *s)
{
	s->w->removed = true;
	return s->w->started && !s->w->stopped ? "stop has not run" : loose_ends(s->w);
}

static bool crosses_models(const struct sighting *s)
{
	SCOPED(arena_free) struct arena a = { 0 };
	return QUERY(s->w->sim, &a,
		     "SELECT 1 FROM application WHERE name = ? AND remote IS NOT NULL",
		     s->facts->remote_application)
		       .count > 0;
}

static const char *created(struct sighting *s)
{
	bool ended = json_get_bool(s->relation, "broken") ||
		     (is_peer_endpoint(s->facts->endpoint) && json_object_size(s->members) == 0);
	/* A relation across models starts afresh when it is resumed. It may have gone since. */
	bool crossed = json_get_bool(s->relation, "crosses");
	if (s->relation && !(ended && (s->w->restores_seen || crossed)))
		return "it has run before";
	SCOPED(free_pointer) char *key = xprintf("%" PRId64, s->facts->relation);
	s->relation = json_put(s->w->relations, key,
			       json_pack("{ss s{}}", "endpoint", s->facts->endpoint, "members"));
	json_put_bool(s->relation, "crosses", crossed || crosses_models(s));
	s->members = json_object_get(s->relation, "members");
	return NULL;
}

static const char *joined(struct sighting *s)
{
	if (!s->w->started)
		return "start has not run";
	if (json_object_get(s->members, s->facts->remote_unit))
		return "the unit has joined already";
	json_put(s->members, s->facts->remote_unit, json_null());
	SCOPED(free_pointer) char *next = xprintf("%s-relation-changed", s->facts->endpoint);
	label(s->w->owed, next, s->facts);
	return NULL;
}

static const char *changed(struct sighting *s)
{
	if (!s->w->started)
		return "start has not run";
	const char *remote = s->facts->remote_unit;
	return !remote || json_object_get(s->members, remote) ? NULL : "the unit is not a member";
}

static const char *departed(struct sighting *s)
{
	const char *remote = s->facts->remote_unit, *departing = s->facts->departing_unit;
	if (!str_eq(departing, remote) && !str_eq(departing, s->w->unit))
		return "the departing unit is neither of the two";
	return json_object_del(s->members, remote) == 0 ? NULL : "the unit is not a member";
}

static const char *broken(struct sighting *s)
{
	json_put_bool(s->relation, "broken", true);
	if (is_peer_endpoint(s->facts->endpoint))
		return "a peer relation is never broken";
	return json_object_size(s->members) ? "it still has members" : NULL;
}

static const char *secret_changed(struct sighting *s)
{
	const char *slash = strrchr(s->facts->secret, '/'); /* after another model's UUID */

	/* A restored unit may have read it before its files were deleted. */
	return s->w->restores_seen || json_object_get(s->w->secrets_asked,
						      slash ? slash + 1 : s->facts->secret)
		       ? NULL
		       : "the unit has never read that secret";
}

/* The secret may have gone since the unit was told. */
static const char *owner_told(struct sighting *s)
{
	SCOPED(arena_free) struct arena a = { 0 };
	ROWS_EACH (secret, QUERY(s->w->sim, &a,
				 "SELECT a.name, latest, EXISTS (SELECT 1 FROM secret_reader"
				 "  WHERE secret_id = s.id AND tracks = ?) AS tracked"
				 " FROM secret s LEFT JOIN application a ON a.id = application_id"
				 " WHERE s.name = ?",
				 s->facts->secret_revision, secret_id_of(s->facts->secret))) {
		if (!row_is(secret, "name", s->facts->application))
			return "the secret is another's";
		/* An agent cannot know of a restore until it has connected again. */
		if (str_eq(s->facts->hook, "secret-remove") &&
		    s->w->restores_seen == s->w->sim->restores &&
		    (row_int(secret, "tracked") ||
		     row_int(secret, "latest") == s->facts->secret_revision))
			return "the revision is in use";
	}
	return NULL;
}

static const struct rule {
	const char *suffix;
	const char *(*apply)(struct sighting *);
	bool needs_relation;
} rules[] = {
	{ "secret-changed", secret_changed },
	{ "secret-rotate", owner_told },
	{ "secret-expired", owner_told },
	{ "secret-remove", owner_told },
	{ "install", install },
	{ "leader-elected", leadership },
	{ "leader-settings-changed", leadership },
	{ "upgrade-charm", upgrade_charm },
	{ "config-changed", config_changed },
	{ "start", start },
	{ "update-status", update_status },
	{ "stop", stop },
	{ "remove", remove_hook },
	{ "-relation-created", created },
	{ "-relation-joined", joined, true },
	{ "-relation-changed", changed, true },
	{ "-relation-departed", departed, true },
	{ "-relation-broken", broken, true },
};

/* The unit must start again, as the `converges` check will see. */
static void note_restores(struct witness *w, const char *hook, int64_t restores_seen)
{
	bool just_restored = restores_seen > w->restores_seen;

	w->restores_seen = restores_seen;
	w->may_drop |= just_restored && w->last_tore_down;
	w->may_revive |= just_restored && (w->stopped || w->removed);
	if (w->may_revive && !str_eq(hook, "remove")) {
		w->may_revive = false;
		w->may_install = w->removed;
		w->started = w->stopped = w->removed = false;
		w->revived = true;
	}
}

static const char *check_new_hook(struct sighting *s, const char *name)
{
	struct witness *w = s->w;
	const char *hook = s->facts->hook;
	/* A leader's or owner's hook is dropped once untrue, and update-status is owed to nobody.
	 */
	bool droppable = str_after(w->last, "leader-") || str_eq(w->last, "update-status") ||
			 (str_after(w->last, "secret-") && !str_after(w->last, "secret-changed"));
	if (w->unfinished && !droppable && !w->may_drop && !w->sim->skipped)
		return "the hook before it has not succeeded";
	if (w->owed[0] && !str_eq(w->owed, name))
		return "another hook is owed";
	w->owed[0] = '\0';

	if (s->facts->storage)
		return w->stopped ? "the unit has stopped" : NULL;
	if (!w->installed && !str_eq(hook, "install"))
		return "install has not run";
	if (w->removed || (w->stopped && !str_eq(hook, "remove")))
		return "the unit has been stopped";
	for (size_t i = 0; i < COUNT_OF(rules); i++) {
		if (!str_ends_with(hook, rules[i].suffix))
			continue;
		if (rules[i].needs_relation &&
		    (!s->relation || json_get_bool(s->relation, "broken")))
			return "the relation is not between created and broken";
		return rules[i].apply(s);
	}
	return "no such hook is expected";
}

static const char *check_relation_list(const struct sighting *s)
{
	SCOPED(arena_free) struct arena a = { 0 };
	if (!s->relation)
		return NULL;
	struct strings listed = context_relation_units(s->context, &a, s->facts->relation);
	bool same = listed.count == json_object_size(s->members);
	for (size_t i = 0; i < listed.count; i++)
		same &= json_object_get(s->members, listed.items[i]) != NULL;
	return same ? NULL : "relation-list is not what the hooks were told";
}

void witness_hook_begun(struct witness *w, struct hook_context *c, int64_t boot,
			int64_t restores_seen)
{
	struct sighting s = { w, c, context_facts(c), boot };
	s.relation = witness_relation(w, s.facts->relation);
	s.members = json_object_get(s.relation, "members");
	char name[sizeof w->last];
	label(name, s.facts->hook, s.facts);
	TRACE(w->sim, w->unit, "runs %s", name);

	note_restores(w, s.facts->hook, restores_seen);

	bool repeat = str_eq(name, w->last) && (w->unfinished || w->may_repeat) &&
		      !(w->revived && !w->stopped && str_eq(name, "stop"));
	const char *wrong = repeat ? NULL : check_new_hook(&s, name);
	if (!wrong)
		wrong = check_relation_list(&s);
	if (wrong)
		violation(w->sim, "hook-order", "%s ran \"%s\" after \"%s\", but %s", w->unit, name,
			  w->last, wrong);

	if (str_eq(name, "start"))
		w->started_in_boot = boot;
	if (str_eq(name, "install") || str_eq(name, "upgrade-charm"))
		w->prepared_charm = w->charm;
	memcpy(w->last, name, sizeof name);
	w->last_tore_down = is_teardown(s.facts->hook);
	w->may_drop = false;
	w->unfinished = true;
	w->may_repeat = false;
}

void witness_hook_ended(struct witness *w, bool succeeded)
{
	w->unfinished = !succeeded;
}

void witness_removed(struct witness *w)
{
	if (w->installed && !w->removed && !w->sim->forced && !w->sim->over)
		violation(w->sim, "hook-order", "%s was removed after \"%s\", without force",
			  w->unit, w->last);
}
