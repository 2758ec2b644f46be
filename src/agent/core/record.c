#include "agent/core/record.h"

#include <inttypes.h>

#include "agent/core/secret_hooks.h"
#include "agent/core/storage_hooks.h"

/* A relation unit that has joined, before its first relation-changed. */
#define UNSEEN_VERSION (-1)

json_t *record_open(const json_t *saved, struct err *e)
{
	if (!saved)
		return json_pack("{si}", "version", RECORD_VERSION);

	SCOPED(arena_free) struct arena a = { 0 };
	int64_t version = json_get_int(saved, "version");
	if (version != RECORD_VERSION)
		return err_null(e, ERR_NOT_SUPPORTED, "its format is version %" PRId64 ", not %d",
				version, RECORD_VERSION);
	struct hook hook;
	if (json_object_get(saved, "hook") && !record_owed_hook(&a, saved, &hook))
		return err_null(e, ERR_NOT_VALID, "it names a hook that this agent does not know");

	json_t *record = json_deep_copy(saved);
	/* As in Juju, a follower hears of the leader's settings whenever its agent starts. */
	json_object_del(record, "leader-settings-version");
	return record;
}

void record_hide_restart(json_t *record, const json_t *saved)
{
	json_put(record, "leader-settings-version",
		 json_incref(json_object_get(saved, "leader-settings-version")));
}

/* That agent answered rightly for alpha, so only a unit that is bound elsewhere is owed a hook. */
bool record_adopt_network(json_t *record, const struct unit_view *view)
{
	const json_t *spaces = view->network.spaces;

	if (json_object_get(record, "network-digest") ||
	    !json_object_get(record, "config-digest") || json_object_size(spaces) != 1 ||
	    !json_object_get(spaces, ALPHA_ID))
		return false;
	json_put_text(record, "network-digest", view->network.digest);
	return true;
}

bool record_owed_hook(struct arena *a, const json_t *record, struct hook *hook)
{
	const json_t *owed = json_object_get(record, "hook");
	return owed && hook_decode(a, owed, hook);
}

json_t *record_relation(const json_t *record, int64_t id)
{
	return json_object_get(json_object_get(record, "relations"), id_key(id).text);
}

static void owe(json_t *record, const struct hook *hook)
{
	json_put(record, "hook", hook_encode(hook));
}

void record_unpacking(json_t *record)
{
	json_put_bool(record, "unpacking", true);
}

void record_unpacked(json_t *record, const char *url, const char *sha256, bool undoing)
{
	json_object_del(record, "unpacking");
	json_put_text(record, "charm-url", url);
	json_put_text(record, "charm-sha256", sha256);
	if (!json_get_bool(record, "installed"))
		return;
	if (!json_object_get(record, "hook"))
		owe(record, &(struct hook){ .kind = HOOK_UPGRADE_CHARM });
	else if (undoing)
		json_put_bool(record, "upgrade-owed", true);
}

static void relation_hook_begun(json_t *record, const struct hook *hook, const struct wanted *w)
{
	json_t *relations = json_child_object(record, "relations");
	json_t *relation = json_child_object(relations, id_key(hook->relation).text);
	json_t *relation_units = json_child_object(relation, "members");
	const char *remote = hook->remote_unit;

	if (hook->kind == HOOK_RELATION_CREATED) {
		json_put_text(relation, "endpoint", hook->endpoint);
		json_put_text(relation, "remote-application", hook->remote_application);
		json_put_bool(relation, "peer", hook->peer);
	} else if (hook->kind == HOOK_RELATION_JOINED) {
		json_put_int(relation_units, remote, UNSEEN_VERSION);
	} else if (hook->kind == HOOK_RELATION_CHANGED && remote) {
		struct relation_unit_doc relation_unit;
		wanted_relation_unit(w, hook->relation, remote, &relation_unit);
		json_put_int(relation_units, remote, relation_unit.version);
	} else if (hook->kind == HOOK_RELATION_CHANGED) {
		struct appdata_doc relation_data =
			wanted_appdata(w, hook->relation, hook->remote_application);
		json_put_int(relation, "application-version", relation_data.version);
	} else if (hook->kind == HOOK_RELATION_DEPARTED) {
		json_object_del(relation_units, remote);
	}
}

static void note_resources(json_t *record, const struct unit_view *view)
{
	json_object_del(record, "resources-digest");
	json_put_nonempty(record, "resources-digest", view->edition.resources_digest);
}

void record_hook_begun(json_t *record, const struct hook *hook, const struct unit_view *view,
		       const char *boot_id)
{
	owe(record, hook);
	if (view->unit.id)
		json_put_int(record, "unit-id", view->unit.id);
	if (hook_of_relation(hook)) {
		relation_hook_begun(record, hook, view->wanted);
	} else if (hook_of_secret(hook)) {
		secret_hook_begun(record, hook, view);
	} else if (hook_of_storage(hook)) {
		storage_hook_begun(record, hook);
	} else if (hook->kind == HOOK_LEADER_ELECTED) {
		json_put_int(record, "leader-term", view->application.term);
		json_object_del(record, "leader-settings-version");
	} else if (hook->kind == HOOK_LEADER_SETTINGS_CHANGED) {
		json_put_int(record, "leader-settings-version",
			     view->application.leader_settings_version);
	} else if (hook->kind == HOOK_CONFIG_CHANGED) {
		json_put_text(record, "config-digest", view->config_digest);
		json_put_text(record, "address", view->wanted->machine.address);
		json_put_nonempty(record, "network-digest", view->network.digest);
	} else if (hook->kind == HOOK_UPGRADE_CHARM) {
		json_object_del(record, "upgrade-owed");
		/* As in Juju, a follower's new charm hears of the leader's settings. */
		json_object_del(record, "leader-settings-version");
		note_resources(record, view);
	} else if (hook->kind == HOOK_INSTALL) {
		note_resources(record, view);
	} else if (hook->kind == HOOK_START) {
		json_put_text(record, "boot-id", boot_id);
	}
}

void record_hook_done(json_t *record, const struct hook *hook)
{
	json_object_del(record, "hook");
	json_object_del(record, "failed");
	json_object_del(record, "failures");
	json_object_del(record, "last-error");

	struct hook next = *hook;
	switch (hook->kind) {
	case HOOK_INSTALL:
		json_put_bool(record, "installed", true);
		break;
	case HOOK_START:
		json_put_bool(record, "started", true);
		json_object_del(record, "revived");
		break;
	case HOOK_STOP:
		json_put_bool(record, "stopped", true);
		break;
	case HOOK_REMOVE:
		json_put_bool(record, "removed", true);
		break;
	case HOOK_UPGRADE_CHARM:
		next.kind = HOOK_CONFIG_CHANGED;
		break;
	case HOOK_CONFIG_CHANGED:
		if (!json_get_bool(record, "started"))
			next.kind = HOOK_START;
		break;
	case HOOK_STORAGE_DETACHING:
		storage_forget(record, hook);
		break;
	case HOOK_RELATION_JOINED:
		next.kind = HOOK_RELATION_CHANGED;
		break;
	case HOOK_RELATION_BROKEN:
		record_forget_relation(record, hook->relation);
		break;
	default:
		break;
	}
	if (next.kind != hook->kind)
		owe(record, &next);
}

void record_hook_dropped(json_t *record, const struct hook *hook)
{
	if (hook_of_secret(hook))
		secret_hook_forget(record, hook);
	record_hook_done(record, hook);
}

void record_hook_failed(json_t *record, const struct hook *hook, const char *error)
{
	owe(record, hook);
	json_put_bool(record, "failed", true);
	json_put_int(record, "failures", json_get_int(record, "failures") + 1);
	json_put_text(record, "last-error", error);
}

void record_hook_retry(json_t *record)
{
	json_object_del(record, "failed");
}

void record_forget_relation(json_t *record, int64_t id)
{
	json_object_del(json_object_get(record, "relations"), id_key(id).text);
}
