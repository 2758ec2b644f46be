#include "base/json.h"

static void release(void *value)
{
	json_decref(value);
}

json_t *json_keep(struct arena *a, json_t *value)
{
	return value ? arena_defer(a, release, value) : NULL;
}

json_t *json_from_text(const char *text)
{
	size_t length = text ? strlen(text) : 0;

	if (utf8_valid(text, length))
		return json_stringn_nocheck(text ?: "", length);
	SCOPED(free_pointer) char *repaired = xstrdup(text);
	utf8_repair(repaired, length);
	return json_string(repaired);
}

json_t *json_from_strings(struct strings list)
{
	json_t *array = json_array();
	for (size_t i = 0; i < list.count; i++)
		json_push(array, json_from_text(list.items[i]));
	return array;
}

struct strings json_to_strings(struct arena *a, const json_t *array)
{
	struct strings list = { 0 };
	JSON_EACH (item, array)
		if (json_is_string(item))
			strings_add(a, &list, json_string_value(item));
	return list;
}

struct strings json_sorted_keys(struct arena *a, const json_t *object)
{
	struct strings keys = { 0 };
	JSON_EACH_KEY (key, value, object)
		strings_add(a, &keys, arena_strdup(a, key));
	strings_sort(keys);
	return keys;
}

const char *json_get_text(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

const char *json_get_or(const json_t *object, const char *key, const char *fallback)
{
	const char *text = json_get_text(object, key);
	return text ? text : fallback;
}

int64_t json_get_int(const json_t *object, const char *key)
{
	return json_integer_value(json_object_get(object, key));
}

bool json_get_bool(const json_t *object, const char *key)
{
	return json_is_true(json_object_get(object, key));
}

json_t *json_put(json_t *object, const char *key, json_t *value)
{
	SCOPED(free_pointer) char *repaired = NULL;
	if (key && !utf8_valid(key, strlen(key))) {
		key = repaired = xstrdup(key);
		utf8_repair(repaired, strlen(repaired));
	}
	return json_object_set_new_nocheck(object, key, value) == 0 ? value : NULL;
}

void json_put_text(json_t *object, const char *key, const char *text)
{
	json_put(object, key, json_from_text(text));
}

void json_put_int(json_t *object, const char *key, int64_t value)
{
	json_put(object, key, json_integer(value));
}

void json_put_bool(json_t *object, const char *key, bool value)
{
	json_put(object, key, json_boolean(value));
}

void json_put_nonempty(json_t *object, const char *key, const char *text)
{
	if (!str_empty(text))
		json_put_text(object, key, text);
}

void json_set_unless_empty(json_t *object, const char *key, json_t *container)
{
	if (json_object_size(container) || json_array_size(container))
		json_object_set(object, key, container);
}

json_t *json_child_object(json_t *object, const char *key)
{
	json_t *child = json_object_get(object, key);
	return json_is_object(child) ? child : json_put(object, key, json_object());
}

json_t *json_child_array(json_t *object, const char *key)
{
	json_t *child = json_object_get(object, key);
	return json_is_array(child) ? child : json_put(object, key, json_array());
}

json_t *json_push(json_t *array, json_t *value)
{
	return json_array_append_new(array, value) == 0 ? value : NULL;
}
