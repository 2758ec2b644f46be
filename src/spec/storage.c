#include "spec/storage.h"

#include <ctype.h>

#include "base/fields.h"
#include "spec/names.h"
#include "spec/size.h"

bool storage_name_valid(const char *name)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *store, *number;

	return name && str_cut(&a, name, '/', &store, &number) && endpoint_name_valid(store) &&
	       str_made_of(number, DIGITS);
}

bool pool_name_valid(const char *name)
{
	return str_made_of(name, ALPHANUMERIC "-") && isalpha((unsigned char)*name) &&
	       strlen(name) <= NAME_MAX_LENGTH;
}

char *storage_tag(struct arena *a, const char *kind, const char *name)
{
	return str_translate(arena_printf(a, "%s-%s", kind, name), "/", "-");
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

static bool set_once(int64_t *slot, int64_t unset, int64_t value, const char *what, struct err *e)
{
	if (*slot != unset)
		return err_set(e, ERR_NOT_VALID,
			       "%s is already set to %lld, new value %lld not valid", what,
			       (long long)*slot, (long long)value);
	*slot = value;
	return true;
}

static bool read_part(const char *part, struct storage_directive *directive, struct err *e)
{
	int64_t number;

	if (pool_name_valid(part) && directive->pool)
		return err_set(e, ERR_NOT_VALID,
			       "pool name is already set to \"%s\", new value \"%s\" not valid",
			       directive->pool, part);
	if (pool_name_valid(part)) {
		directive->pool = part;
		return true;
	}
	if (*part == '-' && str_made_of(part + 1, DIGITS))
		return err_set(e, ERR_NOT_VALID,
			       "cannot parse count: count must be greater than zero, got \"%s\"",
			       part);
	if (str_made_of(part, DIGITS))
		return str_to_int(part, &number)
			       ? set_once(&directive->count, -1, number, "storage instance count",
					  e)
			       : err_set(e, ERR_NOT_VALID, "count %s is too large", part);
	if (!size_parse(part, &number, e))
		return err_set(
			e, ERR_NOT_VALID,
			"unrecognized storage constraint \"%s\" not valid; give a pool, a count"
			" or a size",
			part);
	return set_once(&directive->size, 0, number, "storage size", e);
}

static bool storage_directive_parse(struct arena *a, const char *text,
				    struct storage_directive *directive, struct err *e)
{
	struct strings parts = strings_split(a, text, ", ");

	*directive = (struct storage_directive){ .count = -1 };
	STRINGS_EACH (part, parts)
		if (!read_part(part, directive, e))
			return false;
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

	STRINGS_EACH (word, words) {
		const char *store = word, *text = "";
		struct storage_directive directive;

		str_cut(a, store, '=', &store, &text);
		if (!endpoint_name_valid(store))
			return err_null(e, ERR_USAGE,
					"expected \"name=constraints\" or \"name\", got \"%s\"",
					word);
		if (json_object_get(directives, store))
			return err_null(e, ERR_USAGE, "storage \"%s\" specified more than once",
					store);
		if (!storage_directive_parse(a, text, &directive, e)) {
			err_wrap(e, "cannot parse constraints for storage \"%s\"", store);
			e->code = ERR_USAGE;
			return NULL;
		}
		json_put(directives, store, storage_directive_to_json(directive));
	}
	return directives;
}
