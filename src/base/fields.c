#include "base/fields.h"

#include <strings.h>

static const char *const expected[] = {
	[SLOT_BOOL] = "a boolean",
	[SLOT_INT] = "an integer",
	[SLOT_TEXT] = "a string",
	[SLOT_STRINGS] = "a list of strings",
	[SLOT_DURATION] = "an integer of nanoseconds",
	[SLOT_OBJECT] = "an object",
	[SLOT_ARRAY] = "a list",
};

json_t *fields_lookup(const json_t *object, const char *key)
{
	json_t *found = json_object_get(object, key);
	if (!found) {
		JSON_EACH_KEY (name, value, object)
			if (strcasecmp(name, key) == 0)
				found = value;
	}
	return json_is_null(found) ? NULL : found;
}

static bool is_empty(const json_t *value)
{
	switch (json_typeof(value)) {
	case JSON_OBJECT:
		return json_object_size(value) == 0;
	case JSON_ARRAY:
		return json_array_size(value) == 0;
	case JSON_STRING:
		return json_string_length(value) == 0;
	case JSON_INTEGER:
	case JSON_REAL:
		return json_number_value(value) == 0;
	default:
		return !json_is_true(value);
	}
}

static bool store(struct arena *a, json_t *value, enum slot_kind kind, void *slot)
{
	switch (kind) {
	case SLOT_BOOL:
		*(bool *)slot = json_is_true(value);
		return json_is_boolean(value);
	case SLOT_INT:
		*(int64_t *)slot = json_integer_value(value);
		return json_is_integer(value);
	case SLOT_TEXT:
		*(const char **)slot = json_string_value(value);
		return json_is_string(value);
	case SLOT_STRINGS: {
		struct strings list = json_to_strings(a, value);
		*(struct strings *)slot = list;
		return json_is_array(value) && list.count == json_array_size(value);
	}
	case SLOT_DURATION:
		*(struct duration *)slot =
			(struct duration){ json_integer_value(value) / 1000000, .given = true };
		return json_is_integer(value);
	case SLOT_OBJECT:
		*(json_t **)slot = value;
		return json_is_object(value);
	case SLOT_ARRAY:
		((struct json_list *)slot)->items = value;
		return json_is_array(value);
	}
	abort();
}

bool fields_decode(struct arena *a, const json_t *object, const struct field *fields, void *into,
		   struct err *e)
{
	if (object && !json_is_object(object) && !json_is_null(object))
		return err_set(e, ERR_BAD_REQUEST, "expected an object");

	for (const struct field *field = fields; field && field->key; field++) {
		json_t *value = fields_lookup(object, field->key);
		if (!value && field->required)
			return err_set(e, ERR_BAD_REQUEST, "\"%s\" is required", field->key);
		if (!value)
			continue;
		if (field->unbuilt && !is_empty(value))
			return err_set(e, ERR_NOT_IMPLEMENTED, "\"%s\" is not implemented",
				       field->key);
		if (!field->unbuilt && !store(a, value, field->kind, (char *)into + field->offset))
			return err_set(e, ERR_BAD_REQUEST, "\"%s\" must be %s", field->key,
				       expected[field->kind]);
	}
	return true;
}
