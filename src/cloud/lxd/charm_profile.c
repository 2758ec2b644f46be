/*
 * Charms' profiles go in the container's own config, so there is no further object to own or to
 * leak. The container remembers which keys and devices are theirs.
 */

#include "cloud/lxd/client.h"

#define RECORD_KEY "user.geas-charm-profile"

static const char *const sections[] = { "config", "devices" };

void lxd_put_charm_profile(struct arena *a, json_t *instance, const json_t *profile)
{
	json_t *config = json_child_object(instance, "config");
	const char *text = json_get_or(config, RECORD_KEY, "{}");
	struct err ignored;
	const json_t *earlier = json_parse(a, text, strlen(text), &ignored);
	json_t *added = json_keep(a, json_object());

	for (size_t i = 0; i < COUNT_OF(sections); i++) {
		json_t *own = json_child_object(instance, sections[i]);

		JSON_EACH (name, json_object_get(earlier, sections[i]))
			json_object_del(own, str_or(json_string_value(name), ""));
		/* As over any profile, the container's own settings win. Our mark is among them. */
		JSON_EACH_KEY (name, value, json_object_get(profile, sections[i])) {
			if (json_object_get(own, name))
				continue;
			json_object_set(own, name, value);
			json_push(json_child_array(added, sections[i]), json_string(name));
		}
	}
	json_object_del(config, RECORD_KEY);
	if (json_object_size(added))
		json_put_text(config, RECORD_KEY, json_canonical(a, added));
}

static void put_profile(struct arena *a, json_t *instance, const void *profile)
{
	lxd_put_charm_profile(a, instance, profile);
}

bool lxd_configure(struct provider *provider, const struct owned *proof, const json_t *profile,
		   struct err *e)
{
	return lxd_edit(CONTAINER_OF(provider, struct lxd, instances), proof, put_profile, profile,
			e);
}
