/*
 * JSON Schema draft 4, without references or formats. A keyword of the wrong shape is ignored.
 * Errors are worded as Juju's, but give a value, which may be a secret, only if its type is wrong.
 */
#include "spec/charm/action_params.h"

#include <math.h>

#include "base/suggest.h"
#include "spec/pattern.h"

#define STEPS_PER_VALUE 100
/* Below this, a whole double is an int64_t. */
#define EXACT_INTEGERS 0x1p63

/* A value under one schema. */
struct check {
	struct arena *arena;
	struct err *error;
	int64_t *budget;
	const json_t *schema, *value;
	const char *path;   /* (root).a.0 */
	struct buf *faults; /* what does not fit, separated by "; " */
};

/* These give false only if the schema itself cannot be used. */
static bool check_value(struct check c);

static const json_t *keyword(struct check c, const char *name)
{
	return json_object_get(c.schema, name);
}

static struct check under(struct check c, const json_t *schema)
{
	c.schema = schema;
	return c;
}

static struct check member(struct check c, const char *key, const json_t *schema)
{
	c.value = json_object_get(c.value, key);
	c.path = arena_printf(c.arena, "%s.%s", c.path, key);
	return under(c, schema);
}

PRINTF(2, 3) static bool refuse(struct check c, const char *fmt, ...)
{
	va_list args;
	va_start(args, fmt);
	const char *cause = arena_vprintf(c.arena, fmt, args);
	va_end(args);
	if (c.faults->len < sizeof c.error->msg)
		buf_printf(c.faults, "%s%s : %s", c.faults->len ? "; " : "", c.path, cause);
	return true;
}

static bool is_whole(const json_t *value)
{
	return json_is_real(value) && fmod(json_real_value(value), 1) == 0;
}

static const char *type_of(const json_t *value)
{
	static const char *const names[] = {
		[JSON_OBJECT] = "object",   [JSON_ARRAY] = "array", [JSON_STRING] = "string",
		[JSON_INTEGER] = "integer", [JSON_REAL] = "number", [JSON_TRUE] = "boolean",
		[JSON_FALSE] = "boolean",   [JSON_NULL] = "null",
	};
	return names[is_whole(value) ? JSON_INTEGER : json_typeof(value)];
}

static bool has_type(struct check c)
{
	struct strings wanted = json_to_strings(c.arena, keyword(c, "type"));
	if (json_is_string(keyword(c, "type")))
		strings_add(c.arena, &wanted, json_string_value(keyword(c, "type")));
	if (wanted.count == 0 || strings_contain(wanted, type_of(c.value)) ||
	    (json_is_number(c.value) && strings_contain(wanted, "number")))
		return true;
	refuse(c,
	       wanted.count > 1 ? "must be of type [%s], given %.80s"
				: "must be of type %s, given %.80s",
	       strings_join(c.arena, wanted, ","), json_text(c.arena, c.value));
	return false;
}

static bool same(const json_t *a, const json_t *b)
{
	bool mixed = json_is_number(a) && json_is_number(b) && json_typeof(a) != json_typeof(b);
	return mixed ? json_number_value(a) == json_number_value(b) : json_equal(a, b);
}

static bool check_enum(struct check c)
{
	const json_t *choices = keyword(c, "enum");
	JSON_EACH (choice, choices)
		if (same(choice, c.value))
			return true;
	return !json_is_array(choices) ||
	       refuse(c, "must match one of the enum values %s", json_text(c.arena, choices));
}

/* `sign` is 1 where the value must be above the bound, and -1 where below. */
static bool check_bound(struct check c, const char *name, const char *exclusive, int sign)
{
	const json_t *bound = keyword(c, name);
	bool strict = json_is_true(keyword(c, exclusive));
	double margin = sign * (json_number_value(c.value) - json_number_value(bound));
	if (!json_is_number(bound) || margin > 0 || (margin == 0 && !strict))
		return true;
	return refuse(c, "must be %s than %s%s", sign > 0 ? "greater" : "lower",
		      strict ? "" : "or equal to ", json_text(c.arena, bound));
}

static bool check_number(struct check c)
{
	const json_t *step = keyword(c, "multipleOf");
	double size = json_number_value(step);
	double value = json_number_value(c.value);
	/* The margin lets 0.3 be a multiple of 0.1, though neither is exact in binary. */
	if (size > 0 && fabs(remainder(value, size)) > fabs(value) * 1e-15)
		refuse(c, "must be a multiple of %s", json_text(c.arena, step));
	return check_bound(c, "minimum", "exclusiveMinimum", 1) &&
	       check_bound(c, "maximum", "exclusiveMaximum", -1);
}

/* A pair of keywords that bound a size, and the words around the bound in a fault. */
struct size_rule {
	const char *least, *most;
	const char *too_few, *too_many, *things;
};

static const struct size_rule string_size = { "minLength", "maxLength",
					      "string length must be greater or equal to",
					      "string length must be lower or equal to", "" };
static const struct size_rule array_size = { "minItems", "maxItems", "array must have at least",
					     "array must have at the most", " items" };
static const struct size_rule object_size = { "minProperties", "maxProperties",
					      "must have at least", "must have at the most",
					      " properties" };

static bool check_size(struct check c, const struct size_rule *rule, size_t count)
{
	const json_t *least = keyword(c, rule->least), *most = keyword(c, rule->most);
	if (json_is_number(least) && (double)count < json_number_value(least))
		return refuse(c, "%s %s%s", rule->too_few, json_text(c.arena, least), rule->things);
	if (json_is_number(most) && (double)count > json_number_value(most))
		return refuse(c, "%s %s%s", rule->too_many, json_text(c.arena, most), rule->things);
	return true;
}

static bool check_string(struct check c)
{
	const char *text = json_string_value(c.value);
	const char *pattern = json_get_text(c.schema, "pattern");
	size_t characters = 0;
	for (const char *byte = text; *byte; byte++)
		characters += (*byte & 0xc0) != 0x80;
	bool found = true;
	return check_size(c, &string_size, characters) &&
	       (!pattern || pattern_search(pattern, text, c.budget, &found, c.error)) &&
	       (found || refuse(c, "does not match pattern '%s'", pattern));
}

static bool check_unique(struct check c)
{
	SCOPED(json_release) json_t *seen = json_object();
	*c.budget -= STEPS_PER_VALUE * (int64_t)json_array_size(c.value);
	JSON_EACH (item, c.value)
		json_put_bool(seen, json_canonical(c.arena, item), true);
	return json_object_size(seen) == json_array_size(c.value) ||
	       refuse(c, "array items must be unique");
}

static bool check_array(struct check c)
{
	const json_t *items = keyword(c, "items");
	for (size_t i = 0; i < json_array_size(c.value); i++) {
		struct check item = c;
		item.value = json_array_get(c.value, i);
		item.path = arena_printf(c.arena, "%s.%zu", c.path, i);
		item.schema = items;
		if (json_is_array(items))
			item.schema = json_array_get(items, i) ?: keyword(c, "additionalItems");
		if (json_is_false(item.schema))
			return refuse(c, "no additional item allowed on array");
		if (!check_value(item))
			return false;
	}
	return check_size(c, &array_size, json_array_size(c.value)) &&
	       (!json_is_true(keyword(c, "uniqueItems")) || check_unique(c));
}

/* `before` and `after` surround the name of each that is absent. */
static void check_present(struct check c, const json_t *names, const char *before,
			  const char *after)
{
	JSON_EACH (name, names) {
		const char *key = json_string_value(name);
		if (key && !json_object_get(c.value, key))
			refuse(c, "%s%s%s", before, key, after);
	}
}

static bool check_member(struct check c, const char *key)
{
	const json_t *properties = keyword(c, "properties");
	const json_t *declared = json_object_get(properties, key);
	bool known = declared != NULL;
	if (!check_value(member(c, key, declared)))
		return false;
	JSON_EACH_KEY (pattern, schema, keyword(c, "patternProperties")) {
		bool found;
		if (!pattern_search(pattern, key, c.budget, &found, c.error) ||
		    (found && !check_value(member(c, key, schema))))
			return false;
		known |= found;
	}
	const json_t *others = keyword(c, "additionalProperties");
	if (!known && json_is_false(others))
		return refuse(c, "additional property \"%s\" is not allowed%s", key,
			      suggest_hint(c.arena, key, json_sorted_keys(c.arena, properties)));
	return known || check_value(member(c, key, others));
}

static bool check_object(struct check c)
{
	JSON_EACH_KEY (key, needs, keyword(c, "dependencies")) {
		if (!json_object_get(c.value, key))
			continue;
		check_present(c, needs, "has a dependency on ", "");
		if (!check_value(under(c, needs)))
			return false;
	}
	check_size(c, &object_size, json_object_size(c.value));
	check_present(c, keyword(c, "required"), "\"", "\" property is missing and required");
	JSON_EACH_KEY (key, value, c.value)
		if (!check_member(c, key))
			return false;
	return true;
}

static bool count_fit(struct check c, const json_t *schema, size_t *fits)
{
	SCOPED(buf_free) struct buf faults = { 0 };
	c.faults = &faults;
	bool usable = check_value(under(c, schema));
	*fits += faults.len == 0;
	return usable;
}

static bool check_alternatives(struct check c, const char *name, size_t most, const char *wanted)
{
	size_t fits = 0;
	JSON_EACH (schema, keyword(c, name))
		if (!count_fit(c, schema, &fits))
			return false;
	return !json_is_array(keyword(c, name)) || (fits >= 1 && fits <= most) ||
	       refuse(c, "must validate %s schema (%s)", wanted, name);
}

static bool check_combinations(struct check c)
{
	JSON_EACH (schema, keyword(c, "allOf"))
		if (!check_value(under(c, schema)))
			return false;
	size_t forbidden = 0;
	if (json_is_object(keyword(c, "not")) && !count_fit(c, keyword(c, "not"), &forbidden))
		return false;
	if (forbidden)
		refuse(c, "must not validate the schema (not)");
	return check_alternatives(c, "anyOf", SIZE_MAX, "at least one") &&
	       check_alternatives(c, "oneOf", 1, "one and only one");
}

static bool check_value(struct check c)
{
	if (json_is_false(c.schema))
		return refuse(c, "is not allowed");
	if (!json_is_object(c.schema))
		return true;
	*c.budget -= STEPS_PER_VALUE + (int64_t)(json_string_length(c.value) / 4 +
						 json_array_size(keyword(c, "enum")));
	if (*c.budget <= 0)
		return err_set(c.error, ERR_LIMIT, "checking the parameters takes too many steps");
	SCOPED(arena_free) struct arena scratch = { 0 };
	c.arena = &scratch;
	if (!has_type(c))
		return true;
	return check_enum(c) && (!json_is_number(c.value) || check_number(c)) &&
	       (!json_is_string(c.value) || check_string(c)) &&
	       (!json_is_array(c.value) || check_array(c)) &&
	       (!json_is_object(c.value) || check_object(c)) && check_combinations(c);
}

/* Juju has one kind of number, and gives a charm 2.0 as 2. A new reference. */
static json_t *with_integers(json_t *value)
{
	if (is_whole(value) && fabs(json_real_value(value)) < EXACT_INTEGERS)
		return json_integer((json_int_t)json_real_value(value));
	JSON_EACH (item, value)
		json_array_set_new(value, item_index, with_integers(item));
	JSON_EACH_KEY (key, item, value)
		json_object_set_new(value, key, with_integers(item));
	return json_incref(value);
}

/* An absent object is made if something in it has a default. */
static void fill_defaults(const json_t *schema, json_t *object)
{
	JSON_EACH_KEY (key, property, json_object_get(schema, "properties")) {
		json_t *value = json_object_get(object, key);
		if (!value)
			value = json_put(object, key,
					 json_deep_copy(json_object_get(property, "default")));
		SCOPED(json_release) json_t *inner = value ? json_incref(value) : json_object();
		if (json_is_object(inner))
			fill_defaults(property, inner);
		if (!value && json_object_size(inner))
			json_object_set(object, key, inner);
	}
}

json_t *action_params_prepare(struct arena *a, const json_t *schema, const json_t *given,
			      int64_t *steps_left, struct err *e)
{
	bool none = !given || json_is_null(given);
	json_t *params = json_keep(a, none ? json_object() : json_deep_copy(given));
	SCOPED(buf_free) struct buf faults = { 0 };
	if (!check_value((struct check){ a, e, steps_left, schema, params, "(root)", &faults }) ||
	    (faults.len && !err_set(e, ERR_NOT_VALID, "%s", buf_text(&faults)))) {
		err_wrap(e, "validation failed");
		return NULL;
	}
	fill_defaults(schema, params);
	return json_keep(a, with_integers(params));
}
