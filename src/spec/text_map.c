#include "spec/text_map.h"

/* Not all JSON is YAML: Python writes an emoji as two escapes, which YAML refuses. */
static json_t *from_json(struct arena *a, struct yaml_input input)
{
	struct err ignored;
	const char *text = str_skip_bom(input.bytes);
	json_t *map = json_parse(a, text, input.length - (size_t)(text - input.bytes), &ignored);
	if (!json_is_object(map))
		return NULL;
	JSON_EACH_KEY (key, value, map) {
		if (json_is_null(value))
			json_put_text(map, key, "");
		else if (json_is_integer(value) || json_is_boolean(value))
			json_put_text(map, key, json_text(a, value));
		else if (!json_is_string(value))
			return NULL; /* YAML keeps the spelling of 20.10 */
	}
	return map;
}

json_t *text_map_read(struct arena *a, struct yaml_input input, struct err *e)
{
	json_t *map = from_json(a, input);
	if (map)
		return map;

	const struct yaml_node *root = yaml_read(a, input, e);
	map = json_keep(a, json_object());
	return root && yaml_to_text_map(root, map, e) ? map : NULL;
}

size_t text_map_entry_size(const char *key, const json_t *value)
{
	return json_quoted_length(key, strlen(key)) + strlen(":,") +
	       json_quoted_length(json_string_value(value) ?: "", json_string_length(value));
}

size_t text_map_size(const json_t *map)
{
	size_t bytes = 0;

	JSON_EACH_KEY (key, value, map)
		bytes += text_map_entry_size(key, value);
	return bytes;
}

bool text_map_admits(const json_t *map, const json_t *changes, struct text_map_limit limit,
		     struct err *e)
{
	size_t added = 0, removed = 0, keys = json_object_size(map);

	JSON_EACH_KEY (key, value, changes) {
		const json_t *old = json_object_get(map, key);

		if (!json_is_string(value) && !json_is_null(value))
			return err_set(e, ERR_NOT_VALID, "the value of \"%s\" must be text", key);
		if (old) {
			removed += text_map_entry_size(key, old);
			keys--;
		}
		if (json_string_length(value)) {
			added += text_map_entry_size(key, value);
			keys++;
		}
	}
	if (keys > TEXT_MAP_KEYS_MAX && keys > json_object_size(map))
		return err_set(e, ERR_LIMIT, "%s are limited to %d keys", limit.what,
			       TEXT_MAP_KEYS_MAX);
	return added <= removed || text_map_size(map) + added - removed <= limit.bytes ||
	       err_set(e, ERR_LIMIT, "%s are limited to %zu MiB, as JSON", limit.what,
		       limit.bytes / MIB);
}
