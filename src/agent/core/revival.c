#include "agent/core/revival.h"

#include "agent/core/storage_hooks.h"

static bool relation_stays(const struct unit_view *view, int64_t id, struct relation_view *relation)
{
	return relation_view(view, id, relation) && relation->alive && !view->dying &&
	       (relation->in_scope || relation->eligible);
}

bool teardown_lapsed(const struct hook *hook, const struct unit_view *view)
{
	struct relation_view relation;

	if (!view->exists)
		return false;
	switch (hook->kind) {
	case HOOK_STOP:
	case HOOK_REMOVE:
		return !view->dying;
	case HOOK_STORAGE_DETACHING:
		return storage_is_back(view, hook->attachment, hook->storage);
	case HOOK_RELATION_BROKEN:
		return relation_stays(view, hook->relation, &relation);
	case HOOK_RELATION_DEPARTED:
		return relation_stays(view, hook->relation, &relation) &&
		       relation_keeps(view, &relation, hook->remote_unit,
				      &(struct relation_unit_doc){ 0 });
	default:
		return false;
	}
}

/* A remove hook that did not finish may have left data, which install could overwrite. */
static void start_afresh(json_t *record)
{
	bool removed = json_get_bool(record, "removed");

	STRINGS_EACH (undone, STRINGS_OF("started", "stopped", "removed", "config-digest",
					 "leader-term", "leader-settings-version"))
		json_object_del(record, undone);
	if (removed)
		json_object_del(record, "installed");
	else
		json_put_bool(record, "revived", true);
}

/* The part of it that ran may have done anything, so it counts as done. */
static bool drop_owed_teardown(json_t *record, const struct unit_view *view)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct hook hook;

	if (!record_owed_hook(&a, record, &hook) || !teardown_lapsed(&hook, view))
		return false;
	if (hook.kind == HOOK_REMOVE)
		hook.kind = HOOK_STOP;
	record_hook_done(record, &hook);
	return true;
}

bool record_revive(json_t *record, const struct unit_view *view)
{
	bool changed = drop_owed_teardown(record, view);

	changed |= storage_forget_superseded(record, view);
	if (view->dying || !(json_get_bool(record, "stopped") || json_get_bool(record, "removed")))
		return changed;
	start_afresh(record);
	return true;
}
