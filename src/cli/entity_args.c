#include "cli/entity_args.h"

static const struct entity_kind {
	const char *noun, *identifier;
	bool (*valid)(const char *name);
} kinds[] = {
	[TAG_APPLICATION] = { "application", "name", application_name_valid },
	[TAG_UNIT] = { "unit", "name", unit_name_valid },
	[TAG_MACHINE] = { "machine", "id", machine_name_valid },
};

bool entity_check(enum tag_kind kind, const char *name, struct err *e)
{
	if (kinds[kind].valid(name))
		return true;
	if (kind == TAG_APPLICATION && strlen(name) > NAME_MAX_LENGTH)
		return err_set(e, ERR_USAGE,
			       "invalid application name \"%s\": it has over %d characters", name,
			       NAME_MAX_LENGTH);
	return err_set(e, ERR_USAGE, "invalid %s %s \"%s\"", kinds[kind].noun,
		       kinds[kind].identifier, name);
}

bool entities_check(enum tag_kind kind, struct strings names, struct err *e)
{
	if (names.count == 0)
		return err_set(e, ERR_USAGE, "no %s specified", kinds[kind].noun);
	STRINGS_EACH (name, names) {
		if (!entity_check(kind, name, e))
			return false;
	}
	return true;
}

bool application_arg_check(struct strings args, struct err *e)
{
	if (args.count == 0)
		return err_set(e, ERR_USAGE, "no application name specified");
	return entity_check(TAG_APPLICATION, args.items[0], e);
}

bool unit_or_leader_valid(const char *name)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *application, *member;

	return unit_name_valid(name) ||
	       (str_cut(&a, name, '/', &application, &member) && str_eq(member, "leader") &&
		application_name_valid(application));
}

json_t *entity_tags(struct arena *a, enum tag_kind kind, struct strings names)
{
	json_t *tags = json_array();

	STRINGS_EACH (name, names)
		json_push(tags, json_from_text(tag_format(a, kind, name)));
	return tags;
}

json_t *entity_items(struct arena *a, enum tag_kind kind, struct strings names, const char *key)
{
	json_t *items = json_array();

	STRINGS_EACH (name, names)
		json_push(items, json_pack("{s:s}", key, tag_format(a, kind, name)));
	return items;
}

json_t *entity_params(struct arena *a, enum tag_kind kind, struct strings names)
{
	return json_pack("{s:o}", "entities", entity_items(a, kind, names, "tag"));
}

static bool endpoint_check(struct arena *a, const char *text, struct err *e)
{
	const char *application = text;
	const char *endpoint = NULL;

	if (str_cut(a, text, ':', &application, &endpoint) &&
	    (!*application || !endpoint_name_valid(endpoint)))
		return err_set(e, ERR_USAGE, "endpoint \"%s\" not valid", text);
	return application_name_valid(application) ||
	       err_set(e, ERR_USAGE, "application name \"%s\" not valid", application);
}

bool endpoints_check(struct arena *a, struct strings endpoints, struct err *e)
{
	if (endpoints.count != 2)
		return err_set(e, ERR_USAGE, "an integration must involve two applications");
	return endpoint_check(a, endpoints.items[0], e) && endpoint_check(a, endpoints.items[1], e);
}
