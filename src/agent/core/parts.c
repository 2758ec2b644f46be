#include "agent/core/parts.h"

static bool frame_awaits_part(const json_t *frame)
{
	return json_get_bool(json_object_get(frame, "push"), "more");
}

bool parts_want(const struct parts *parts, const json_t *frame)
{
	return parts->push || frame_awaits_part(frame);
}

/* A push's removals come before its documents, so a key may be in both. */
static void merge(json_t *whole, const json_t *part)
{
	if (json_get_bool(part, "full")) {
		json_object_clear(whole);
		json_put_bool(whole, "full", true);
	}

	json_t *set = json_child_object(whole, "set");
	JSON_EACH (key, json_object_get(part, "remove")) {
		json_object_del(set, json_string_value(key));
		json_array_append(json_child_array(whole, "remove"), key);
	}
	json_object_update(set, json_object_get(part, "set"));
	json_put_int(whole, "seq", json_get_int(part, "seq"));
}

bool parts_add(struct parts *parts, json_t *frame)
{
	const json_t *part = json_object_get(frame, "push");

	if (!parts->push)
		*parts = (struct parts){ json_object(), json_array() };
	if (part)
		merge(parts->push, part);
	else
		json_array_append(parts->replies, frame);
	return part && !frame_awaits_part(frame);
}

void parts_free(struct parts *parts)
{
	json_decref(parts->push);
	json_decref(parts->replies);
	*parts = (struct parts){ 0 };
}
