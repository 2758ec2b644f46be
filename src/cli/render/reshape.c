#include "cli/render/reshape.h"

bool reshape_is_empty(const json_t *value)
{
	if (json_is_number(value) || json_is_true(value))
		return false;
	return json_string_length(value) + json_array_size(value) + json_object_size(value) == 0;
}

void reshape_put(json_t *object, const char *key, json_t *value)
{
	if (reshape_is_empty(value))
		json_decref(value);
	else
		json_put(object, key, value);
}

static void copy(json_t *to, const json_t *from, const char *keys, bool as_text)
{
	while (*keys) {
		size_t length = strcspn(keys, " "), to_length = strcspn(keys, "= ");
		size_t skipped = to_length < length ? to_length + 1 : 0;
		json_t *value = json_object_getn(from, keys + skipped, length - skipped);

		if (as_text)
			json_object_setn_new(to, keys, to_length,
					     json_from_text(json_string_value(value)));
		else if (!reshape_is_empty(value))
			json_object_setn(to, keys, to_length, value);
		keys += length + strspn(keys + length, " ");
	}
}

void reshape_copy(json_t *to, const json_t *from, const char *keys)
{
	copy(to, from, keys, false);
}

void reshape_texts(json_t *to, const json_t *from, const char *keys)
{
	copy(to, from, keys, true);
}

json_t *reshape_each(const json_t *items, const char *keys)
{
	json_t *views = json_array();

	JSON_EACH (item, items)
		reshape_copy(json_push(views, json_object()), item, keys);
	return views;
}

const json_t *reshape_find(const json_t *items, const char *key, const char *text)
{
	JSON_EACH (item, items)
		if (str_eq(json_get_text(item, key), text))
			return item;
	return NULL;
}

struct strings reshape_ordered_keys(struct arena *a, const json_t *object)
{
	struct strings keys = { 0 };

	JSON_EACH_KEY (key, value, object)
		strings_add(a, &keys, key);
	strings_sort_natural(keys);
	return keys;
}

static json_t *in_order(struct arena *a, const json_t *object, struct strings keys)
{
	json_t *sorted = json_keep(a, json_object());

	STRINGS_EACH (key, keys)
		json_object_set(sorted, key, json_object_get(object, key));
	return sorted;
}

json_t *reshape_sorted(struct arena *a, const json_t *object)
{
	return in_order(a, object, reshape_ordered_keys(a, object));
}

json_t *reshape_alphabetical(struct arena *a, const json_t *object)
{
	return in_order(a, object, json_sorted_keys(a, object));
}

const char *reshape_untag(const json_t *object, const char *key)
{
	const char *dash = strchr(json_get_or(object, key, ""), '-');

	return dash ? dash + 1 : "";
}
