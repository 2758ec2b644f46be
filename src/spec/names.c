#include "spec/names.h"

#include <ctype.h>

#include "base/str.h"

#define LONGEST_NUMBER 18 /* digits that always fit in 64 bits */

static bool made_of(const char *name, const char *allowed)
{
	return str_made_of(name, allowed) && strlen(name) <= NAME_MAX_LENGTH;
}

/* The skip_ functions return what follows the thing at the start of the text, or NULL. */
static const char *skip_number(const char *text)
{
	size_t length = text ? strspn(text, DIGITS) : 0;
	if (length == 0 || length > LONGEST_NUMBER || (length > 1 && *text == '0'))
		return NULL;
	return text + length;
}

static const char *skip_application(const char *name)
{
	if (!name || !islower((unsigned char)*name))
		return NULL;
	for (const char *segment = name;;) {
		const char *end = segment + strspn(segment, LOWERCASE DIGITS);
		if (end == segment + strspn(segment, DIGITS) || end - name > NAME_MAX_LENGTH)
			return NULL;
		if (*end != '-')
			return end;
		segment = end + 1;
	}
}

bool application_name_valid(const char *name)
{
	return str_eq(skip_application(name), "");
}

bool unit_name_valid(const char *name)
{
	return str_eq(skip_number(str_after(skip_application(name), "/")), "");
}

bool machine_name_valid(const char *name)
{
	const char *rest = skip_number(name);
	while (rest && *rest == '/') {
		size_t type_length = strspn(rest + 1, LOWERCASE);
		rest = type_length ? skip_number(str_after(rest + 1 + type_length, "/")) : NULL;
	}
	return str_eq(rest, "") && strlen(name) <= NAME_MAX_LENGTH;
}

bool endpoint_name_valid(const char *name)
{
	if (!made_of(name, LOWERCASE DIGITS "-_") || !islower((unsigned char)*name))
		return false;
	for (const char *c = name; *c; c++)
		if (!isalnum((unsigned char)c[0]) && !isalnum((unsigned char)c[1]))
			return false;
	return true;
}

bool action_name_valid(const char *name)
{
	return made_of(name, LOWERCASE DIGITS "-") && *name != '-' && !str_ends_with(name, "-");
}

bool model_name_valid(const char *name)
{
	return made_of(name, LOWERCASE DIGITS "-") && *name != '-';
}

bool controller_name_valid(const char *name)
{
	return made_of(name, ALPHANUMERIC "-_.") && isalnum((unsigned char)*name);
}

static bool user_part_valid(const char *part)
{
	return made_of(part, ALPHANUMERIC ".+-") && part[1] && isalnum((unsigned char)part[0]) &&
	       isalnum((unsigned char)part[strlen(part) - 1]);
}

bool user_name_valid(const char *name)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *domain = NULL;
	if (name && str_cut(&a, name, '@', &name, &domain) && !user_part_valid(domain))
		return false;
	return user_part_valid(name);
}

bool uuid_valid(const char *text)
{
	static const char shape[] = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
	if (!made_of(text, DIGITS "abcdef-") || strlen(text) != strlen(shape))
		return false;
	for (size_t i = 0; shape[i]; i++)
		if ((shape[i] == '-') != (text[i] == '-'))
			return false;
	return true;
}

char *unit_application(struct arena *a, const char *unit)
{
	return arena_strndup(a, unit, strcspn(unit, "/"));
}

int64_t unit_number(const char *unit)
{
	const char *slash = strchr(unit, '/');
	return slash ? strtoll(slash + 1, NULL, 10) : -1;
}

static bool number_valid(const char *text)
{
	return str_eq(skip_number(text), "");
}

static bool number_or_uuid_valid(const char *text)
{
	return number_valid(text) || uuid_valid(text);
}

/* "web:db pg:db", or one endpoint for peers. */
static bool relation_key_valid(const char *key)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *second = NULL;
	str_cut(&a, key, ' ', &key, &second);
	return endpoint_name_valid(str_after(skip_application(key), ":")) &&
	       (!second || endpoint_name_valid(str_after(skip_application(second), ":")));
}

static const struct tag_form {
	const char *word;
	bool (*valid)(const char *name);
	/* Characters of the name, and what stands for each in the tag. */
	const char *in_name, *in_tag;
} forms[] = {
	[TAG_USER] = { "user", user_name_valid },
	[TAG_CONTROLLER] = { "controller", number_or_uuid_valid },
	[TAG_MODEL] = { "model", uuid_valid },
	[TAG_APPLICATION] = { "application", application_name_valid },
	[TAG_UNIT] = { "unit", unit_name_valid, "/", "-" },
	[TAG_MACHINE] = { "machine", machine_name_valid, "/", "-" },
	[TAG_RELATION] = { "relation", relation_key_valid, ": ", ".#" },
	[TAG_ACTION] = { "action", number_or_uuid_valid },
	[TAG_OPERATION] = { "operation", number_valid },
	[TAG_CLOUD] = { "cloud", controller_name_valid },
};

char *tag_format(struct arena *a, enum tag_kind kind, const char *name)
{
	char *tag = arena_printf(a, "%s-%s", forms[kind].word, name);

	return str_translate(tag, forms[kind].in_name ?: "", forms[kind].in_tag);
}

/* NULL unless the tag is a valid one of that kind. */
static const char *name_in_tag(struct arena *a, const char *tag, enum tag_kind kind)
{
	const struct tag_form *form = &forms[kind];
	char *name = arena_strdup(a, str_after(str_after(tag, form->word), "-"));
	/* python-libjuju leaves the slashes in a container's, and Juju takes it. */
	if (!name || (kind != TAG_MACHINE && strchr(name, '/')))
		return NULL;
	str_translate(kind == TAG_UNIT ? strrchr(name, '-') : name, form->in_tag ?: "",
		      form->in_name);
	if (!form->valid(name))
		return NULL;
	if (kind == TAG_USER && str_ends_with(name, "@local"))
		name[strlen(name) - strlen("@local")] = '\0';
	return name;
}

static bool kind_of_tag(const char *tag, enum tag_kind *kind, struct err *e)
{
	for (size_t i = 0; i < COUNT_OF(forms); i++) {
		if (str_after(str_after(str_or(tag, ""), forms[i].word), "-")) {
			*kind = (enum tag_kind)i;
			return true;
		}
	}
	return err_set(e, ERR_REFUSED, "\"%s\" is not a valid tag", str_or(tag, ""));
}

bool tag_parse(struct arena *a, const char *tag, enum tag_kind kind, const char **name,
	       struct err *e)
{
	const char *found = name_in_tag(a, tag, kind);
	enum tag_kind other;

	if (found) {
		*name = found;
		return true;
	}
	if (!kind_of_tag(tag, &other, e))
		return false;
	/* As in Juju, a tag that is no good as its own kind is refused as that. */
	return err_set(e, ERR_REFUSED, "\"%s\" is not a valid %s tag", tag,
		       forms[name_in_tag(a, tag, other) ? kind : other].word);
}

bool tag_parse_any(struct arena *a, const char *tag, enum tag_kind *kind, const char **name,
		   struct err *e)
{
	return kind_of_tag(tag, kind, e) && tag_parse(a, tag, *kind, name, e);
}

const char *tag_name(struct arena *a, const char *tag)
{
	enum tag_kind kind;
	const char *name;
	struct err not_a_tag;

	return tag_parse_any(a, str_or(tag, ""), &kind, &name, &not_a_tag) ? name : "";
}
