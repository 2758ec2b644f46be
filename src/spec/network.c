#include "spec/network.h"

#include <ctype.h>

json_t *spaces_to_json(struct spaces spaces)
{
	json_t *array = json_array();

	for (size_t i = 0; i < spaces.count; i++) {
		const struct space *space = &spaces.items[i];
		json_t *object = json_push(array, json_object());

		json_put_text(object, "name", space->name);
		json_put_nonempty(object, "provider-id", space->provider_id);
		for (size_t j = 0; j < space->subnets.count; j++) {
			const struct subnet *subnet = &space->subnets.items[j];
			json_t *item =
				json_push(json_child_array(object, "subnets"), json_object());

			json_put_text(item, "cidr", subnet->cidr);
			json_put_nonempty(item, "provider-id", subnet->provider_id);
			json_put_nonempty(item, "network", subnet->network);
			json_put_int(item, "vlan-tag", subnet->vlan_tag);
		}
	}
	return array;
}

struct spaces spaces_from_json(struct arena *a, const json_t *array)
{
	struct spaces spaces = { 0 };

	JSON_EACH (object, array) {
		struct space space = { .name = json_get_or(object, "name", ""),
				       .provider_id = json_get_text(object, "provider-id") };

		JSON_EACH (item, json_object_get(object, "subnets"))
			ARENA_PUSH(a, space.subnets.items, space.subnets.count,
				   (struct subnet){
					   .cidr = json_get_or(item, "cidr", ""),
					   .provider_id = json_get_or(item, "provider-id", ""),
					   .network = json_get_or(item, "network", ""),
					   .vlan_tag = json_get_int(item, "vlan-tag"),
				   });
		ARENA_PUSH(a, spaces.items, spaces.count, space);
	}
	return spaces;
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

bool constraints_exclude_space(const json_t *constraints, const char *name)
{
	JSON_EACH (item, json_object_get(constraints, "spaces"))
		if (str_eq(str_after(json_string_value(item), "^"), name))
			return true;
	return false;
}
