#include "spec/charm/lxd_profile.h"

bool lxd_profile_check(const json_t *profile, struct err *e)
{
	JSON_EACH_KEY (name, device, json_object_get(profile, "devices")) {
		const char *type = json_get_or(device, "type", "");

		if (!str_has_word("unix-char unix-block gpu usb", type))
			return err_set(e, ERR_NOT_VALID,
				       "invalid lxd-profile.yaml: contains device type \"%s\"; use"
				       " --force to allow it",
				       type);
	}
	JSON_EACH_KEY (key, value, json_object_get(profile, "config"))
		STRINGS_EACH (refused, STRINGS_OF("boot", "limits", "migration"))
			if (str_after(key, refused))
				return err_set(e, ERR_NOT_VALID,
					       "invalid lxd-profile.yaml: contains config value"
					       " \"%s\"; use --force to allow it",
					       key);
	return true;
}

void lxd_profile_merge(json_t *into, const json_t *profile)
{
	STRINGS_EACH (key, STRINGS_OF("config", "devices")) {
		json_t *section = json_object_get(profile, key);

		if (json_object_size(section))
			json_object_update_missing(json_child_object(into, key), section);
	}
}
