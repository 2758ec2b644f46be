#include "model/bag.h"

const char *bag_merge(struct arena *a, const char *stored, const json_t *changes, struct err *e)
{
	const char *text = str_or(stored, "{}");
	json_t *bag = json_parse(a, text, strlen(text), e);
	if (!bag)
		return NULL;

	JSON_EACH_KEY (key, value, changes) {
		if (!json_is_string(value) && !json_is_null(value)) {
			err_set(e, ERR_NOT_VALID, "the value of \"%s\" must be text", key);
			return NULL;
		}
		if (json_string_length(value) == 0)
			json_object_del(bag, key);
		else
			json_object_set(bag, key, value);
	}

	const char *merged = json_canonical(a, bag);
	if (strlen(merged) <= BAG_MAX)
		return merged;
	err_set(e, ERR_LIMIT, "one bag of settings is limited to %zu MiB", BAG_MAX / MIB);
	return NULL;
}
