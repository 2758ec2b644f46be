#include "spec/network.h"

#include <ctype.h>

struct strings spaces_names(struct arena *a, struct spaces spaces)
{
	struct strings names = { 0 };

	for (size_t i = 0; i < spaces.count; i++)
		strings_add(a, &names, spaces.items[i].name);
	return names;
}

bool space_name_valid(const char *name)
{
	return str_made_of(name, LOWERCASE DIGITS "-") && *name != '-' &&
	       !str_ends_with(name, "-") && !strstr(name, "--");
}

const char *space_name_from_cloud(struct arena *a, const char *name)
{
	struct buf kept = { 0 };

	for (const char *at = str_or(name, ""); *at; at++) {
		char lower = (char)tolower((unsigned char)*at);

		if (strchr(LOWERCASE DIGITS "- ", lower))
			buf_printf(&kept, "%c", lower);
	}
	return str_or(strings_join(a, strings_split(a, buf_finish(&kept, a), "- "), "-"), "empty");
}

struct strings constraints_spaces(struct arena *a, const json_t *constraints)
{
	return json_to_strings(a, json_object_get(constraints, "spaces"));
}

bool constraints_exclude_space(const json_t *constraints, const char *name)
{
	JSON_EACH (item, json_object_get(constraints, "spaces"))
		if (str_eq(str_after(json_string_value(item), "^"), name))
			return true;
	return false;
}
