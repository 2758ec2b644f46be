#include "agent/core/secret_hooks.h"

static const json_t *hooks_due(const struct unit_view *view)
{
	const json_t *document = json_object_get(wanted_all(view->wanted, "secrets"), view->name);
	return json_object_get(document, "due");
}

/* For a hook as the controller lists it, which is also how hook_encode writes one. */
static const char *key_of(struct arena *a, const json_t *hook)
{
	return arena_printf(a, "%s %s %s", json_get_or(hook, "kind", ""),
			    json_get_or(hook, "secret", ""),
			    id_key(json_get_int(hook, "revision")).text);
}

bool secret_hook_next(struct arena *a, const json_t *record, const struct unit_view *view,
		      struct hook *hook)
{
	const json_t *told = json_object_get(record, "secrets");
	JSON_EACH (due, hooks_due(view))
		if (json_get_int(told, key_of(a, due)) != json_get_int(due, "serial") &&
		    hook_decode(a, due, hook))
			return true;
	return false;
}

void secret_hook_begun(json_t *record, const struct hook *hook, const struct unit_view *view)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *begun = key_of(&a, json_keep(&a, hook_encode(hook)));
	const json_t *before = json_object_get(record, "secrets");
	json_t *told = json_object();

	/* What is no longer due is forgotten, which bounds the record. */
	JSON_EACH (due, hooks_due(view)) {
		const char *key = key_of(&a, due);
		json_t *serial = str_eq(key, begun) ? json_object_get(due, "serial")
						    : json_object_get(before, key);
		json_put(told, key, json_incref(serial));
	}
	json_put(record, "secrets", told);
}

bool secret_hook_lapsed(const struct hook *hook, const struct unit_view *view)
{
	/* A failed secret-changed may have refreshed the secret already, and must still be run. */
	if (!hook_of_secret(hook) || hook->kind == HOOK_SECRET_CHANGED)
		return false;

	SCOPED(arena_free) struct arena a = { 0 };
	const char *owed = key_of(&a, json_keep(&a, hook_encode(hook)));
	JSON_EACH (due, hooks_due(view))
		if (str_eq(key_of(&a, due), owed))
			return false;
	return true;
}
