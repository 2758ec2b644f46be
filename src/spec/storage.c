#include "spec/storage.h"

#include <ctype.h>

#include "base/fields.h"
#include "spec/names.h"
#include "spec/size.h"

#define DIGITS "0123456789"

static bool is_number(const char *text)
{
	return *text && text[strspn(text, DIGITS)] == '\0';
}

bool storage_name_valid(const char *name)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *store, *number;

	return name && str_cut(&a, name, '/', &store, &number) && endpoint_name_valid(store) &&
	       is_number(number);
}

bool pool_name_valid(const char *name)
{
	for (const char *c = name; c && *c; c++)
		if (!isalnum((unsigned char)*c) && *c != '-')
			return false;
	return name && isalpha((unsigned char)*name) && strlen(name) <= NAME_MAX_LENGTH;
}

char *storage_tag(struct arena *a, const char *kind, const char *name)
{
	char *tag = arena_printf(a, "%s-%s", kind, name);

	for (char *slash = tag; (slash = strchr(slash, '/'));)
		*slash = '-';
	return tag;
}

const char *storage_untag(struct arena *a, const char *kind, const char *tag)
{
	char *name = arena_strdup(a, str_after(str_or(tag, ""), arena_printf(a, "%s-", kind)));
	bool is_storage = str_eq(kind, "storage");

	/* A store's own name may have hyphens. */
	for (char *hyphen; name && (hyphen = strrchr(name, '-'));) {
		*hyphen = '/';
		if (is_storage)
			break;
	}
	return !is_storage || storage_name_valid(name) ? name : NULL;
}

static bool read_part(const char *part, struct storage_directive *directive, struct err *e)
{
	const char *repeated = NULL;

	if (pool_name_valid(part)) {
		repeated = directive->pool ? "pool" : NULL;
		directive->pool = part;
	} else if (is_number(part)) {
		repeated = directive->count >= 0 ? "count" : NULL;
		if (!str_to_int(part, &directive->count))
			return err_set(e, ERR_NOT_VALID, "count %s is too large", part);
	} else {
		repeated = directive->size ? "size" : NULL;
		if (!size_parse(part, &directive->size, e))
			return err_set(e, ERR_NOT_VALID, "\"%s\" is no pool, count or size", part);
	}
	return !repeated || err_set(e, ERR_NOT_VALID, "the %s is given twice", repeated);
}

bool storage_directive_parse(struct arena *a, const char *text, struct storage_directive *directive,
			     struct err *e)
{
	struct strings parts = strings_split(a, text, ", ");

	*directive = (struct storage_directive){ .count = -1 };
	for (size_t i = 0; i < parts.count; i++)
		if (!read_part(parts.items[i], directive, e))
			return err_wrap(e, "cannot parse storage directive \"%s\"", text);
	return true;
}

bool storage_directive_from_json(struct arena *a, const json_t *value,
				 struct storage_directive *directive, struct err *e)
{
	static const struct field fields[] = {
		{ "pool", AT(struct storage_directive, pool) },
		{ "size", AT(struct storage_directive, size) },
		{ "count", AT(struct storage_directive, count) },
		{ 0 },
	};

	if (json_is_string(value))
		return storage_directive_parse(a, json_string_value(value), directive, e);
	*directive = (struct storage_directive){ .count = -1 };
	if (!fields_decode(a, value, fields, directive, e))
		return false;
	directive->pool = str_or(directive->pool, NULL);
	return directive->size >= 0 || err_set(e, ERR_NOT_VALID, "a size cannot be negative");
}

json_t *storage_directive_to_json(struct storage_directive directive)
{
	json_t *object = json_object();

	json_put_nonempty(object, "pool", directive.pool);
	if (directive.size)
		json_put_int(object, "size", directive.size);
	if (directive.count >= 0)
		json_put_int(object, "count", directive.count);
	return object;
}

json_t *storage_directives_parse(struct arena *a, struct strings words, struct err *e)
{
	json_t *directives = json_keep(a, json_object());

	for (size_t i = 0; i < words.count; i++) {
		const char *store = words.items[i], *text = "";
		struct storage_directive directive;

		str_cut(a, store, '=', &store, &text);
		if (!endpoint_name_valid(store)) {
			err_set(e, ERR_USAGE,
				"expected <store>[=<pool>,<count>,<size>], got \"%s\"",
				words.items[i]);
			return NULL;
		}
		if (json_object_get(directives, store)) {
			err_set(e, ERR_USAGE, "storage \"%s\" specified more than once", store);
			return NULL;
		}
		if (!storage_directive_parse(a, text, &directive, e)) {
			e->code = ERR_USAGE;
			return NULL;
		}
		json_put(directives, store, storage_directive_to_json(directive));
	}
	return directives;
}
