#include "spec/settings/setting.h"

#include "base/clock.h"
#include "base/yaml.h"
#include "spec/size.h"

const struct setting *setting_find(const struct setting *table, const char *name)
{
	for (; table->name; table++)
		if (str_eq(table->name, name))
			return table;
	return NULL;
}

struct strings setting_names(struct arena *a, const struct setting *table)
{
	struct strings names = { 0 };

	for (; table->name; table++)
		strings_add(a, &names, table->name);
	return names;
}

const char *setting_text(struct arena *a, const json_t *value)
{
	if (!value || json_is_null(value))
		return "";
	return json_is_string(value) ? json_string_value(value) : json_text(a, value);
}

/* Juju's wording, which names Go's types. */
static json_t *mismatch(struct arena *a, const char *name, const char *wanted, const json_t *value,
			struct err *e)
{
	const char *type = json_is_string(value)    ? "string"
			   : json_is_boolean(value) ? "bool"
			   : json_is_number(value)  ? "float64"
			   : json_is_array(value)   ? "list"
						    : "map";

	return err_null(e, ERR_REFUSED, "%s: expected %s, got %s(%s)", name, wanted, type,
			json_text(a, value));
}

static json_t *to_list(struct arena *a, const char *name, const json_t *value, struct err *e)
{
	const json_t *list = value;

	if (json_is_string(value)) {
		list = yaml_parse(a, json_string_value(value), json_string_length(value), name, e);
		if (!list)
			return NULL;
	}
	if (!json_is_array(list))
		return mismatch(a, name, "list", value, e);
	JSON_EACH (item, list)
		if (!json_is_string(item))
			return mismatch(a, name, "string", item, e);
	return json_deep_copy(list);
}

static json_t *to_pairs(struct arena *a, const char *name, const json_t *value, struct err *e)
{
	json_t *pairs = json_keep(a, json_object());
	struct strings words = json_is_array(value) ? json_to_strings(a, value)
			       : json_is_object(value)
				       ? (struct strings){ 0 }
				       : strings_split(a, setting_text(a, value), " ");

	JSON_EACH_KEY (key, item, value)
		json_put_text(pairs, key, setting_text(a, item));
	STRINGS_EACH (word, words) {
		const char *key, *text;

		if (!str_cut(a, word, '=', &key, &text) || !*key)
			return err_null(e, ERR_REFUSED, "%s: expected \"key=value\", got \"%s\"",
					name, word);
		json_put_text(pairs, key, text);
	}
	return json_incref(pairs);
}

static json_t *to_type(struct arena *a, const struct setting *setting, const json_t *value,
		       struct err *e)
{
	const char *name = setting->name;
	const char *text = setting_text(a, value);
	bool flag = false;
	int64_t number = 0;

	switch (setting->type) {
	case SETTING_BOOL:
		return str_to_bool(text, &flag) ? json_boolean(flag)
						: mismatch(a, name, "bool", value, e);
	case SETTING_INT:
		return str_to_int(text, &number) ? json_integer(number)
						 : mismatch(a, name, "number", value, e);
	case SETTING_LIST:
		return to_list(a, name, value, e);
	case SETTING_PAIRS:
		return to_pairs(a, name, value, e);
	case SETTING_TEXT:
	case SETTING_DURATION:
	case SETTING_SIZE:
		if (json_is_object(value) || json_is_array(value))
			return mismatch(a, name, "string", value, e);
		return json_string(text);
	}
	abort();
}

json_t *setting_default(const struct setting *setting)
{
	if (!setting->fallback)
		return NULL;
	if (setting->type == SETTING_TEXT)
		return json_string(setting->fallback);

	SCOPED(arena_free) struct arena a = { 0 };
	SCOPED(json_release) json_t *text = json_string(setting->fallback);
	struct err impossible;

	return to_type(&a, setting, text, &impossible);
}

/* Juju's words, with our own as advice. */
static bool check_amount(const struct setting *setting, const char *text, struct err *e)
{
	int64_t amount;
	bool is_size = setting->type == SETTING_SIZE;

	if (is_size ? size_parse(text, &amount, e) : duration_parse(text, &amount, e))
		return true;
	if (is_size)
		err_set(e, ERR_REFUSED,
			"expected a non-negative number, got \"%s\"; write it like 512M or 5G",
			text);
	else
		err_set(e, ERR_REFUSED, "time: %s duration \"%s\"; write it like 30s or 1h15m",
			str_to_int(text, &amount) ? "missing unit in" : "invalid", text);
	if (setting->context)
		return err_wrap(e, "%s", setting->context);
	if (is_size)
		return err_wrap(e, "invalid %s in configuration", setting->name);
	return err_wrap(e, "%s: conversion to duration", setting->name);
}

static bool check_value(struct arena *a, const struct setting *setting, const json_t *value,
			struct err *e)
{
	const char *text = setting_text(a, value);

	if (setting->choices && !str_has_word(setting->choices, text))
		return err_set(e, ERR_REFUSED, "%s: expected one of [%s], got \"%s\"",
			       setting->name, setting->choices, text);
	if ((setting->type == SETTING_DURATION || setting->type == SETTING_SIZE) &&
	    !check_amount(setting, text, e))
		return false;
	return !setting->check || setting->check((struct proposal){ a, setting, value, text }, e);
}

json_t *setting_coerce(struct arena *a, const struct setting *setting, const json_t *value,
		       struct err *e)
{
	json_t *typed = json_keep(a, to_type(a, setting, value, e));

	return typed && check_value(a, setting, typed, e) ? json_incref(typed) : NULL;
}

/* 24h and 24h0m0s are one value, and so are 5G and 5120M. */
static bool is_default(struct arena *a, const struct setting *setting, const json_t *value)
{
	bool (*parse)(const char *, int64_t *, struct err *) =
		setting->type == SETTING_DURATION ? duration_parse
		: setting->type == SETTING_SIZE   ? size_parse
						  : NULL;
	const char *text = setting_text(a, value);
	int64_t given, usual;
	struct err unreadable;

	if (!setting->fallback)
		return !*text || str_eq(text, "[]");
	if (parse && parse(text, &given, &unreadable) &&
	    parse(setting->fallback, &usual, &unreadable))
		return given == usual;
	return json_equal(value, json_keep(a, setting_default(setting)));
}

json_t *setting_kept_warning(const struct err *e)
{
	return json_sprintf("%s, so it is kept but has no effect", e->msg);
}

bool setting_check_built(struct arena *a, const struct setting *setting, const json_t *value,
			 struct err *e)
{
	if (!setting->unbuilt || is_default(a, setting, value) ||
	    str_has_word(setting->also ?: "", setting_text(a, value)))
		return true;
	return err_set(e, ERR_NOT_SUPPORTED, "setting \"%s\" is not built%s", setting->name,
		       setting->also ? " for that value" : "");
}
