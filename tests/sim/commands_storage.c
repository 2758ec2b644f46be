/* Commands on storage. */
#include <inttypes.h>

#include "author.h"
#include "spec/names.h"
#include "spec/storage.h"

static bool name_storage(struct author *u, json_t *item, const char *key)
{
	const char *name =
		blind(u) ? arena_printf(u->a, SIM_STORE "/%" PRId64, dice_below(u->dice, 4))
			 : pick(u, "SELECT name FROM storage WHERE model_id = ? ORDER BY name");
	if (!name)
		return false;
	json_put_text(item, key, storage_tag(u->a, "storage", name));
	say(u, "%s", name);
	return true;
}

static bool name_storage_user(struct author *u, json_t *item, const char *key)
{
	const char *name =
		pick(u, "SELECT name FROM unit JOIN storage_directive d USING (application_id)"
			" WHERE d.model_id = ? ORDER BY name");
	if (!name)
		return false;
	json_put_text(item, key, tag_format(u->a, TAG_UNIT, name));
	say(u, "%s", name);
	return true;
}

static bool add_storage(struct author *u)
{
	json_t *item = add_item(u, "storages");
	json_put_text(item, "name", dice_one_in(u->dice, 4) ? OPTIONAL_STORE : SIM_STORE);
	say(u, "%s", json_get_text(item, "name"));
	return name_storage_user(u, item, "unit");
}

static bool attach_storage(struct author *u)
{
	json_t *item = add_item(u, "ids");
	return name_storage_user(u, item, "unit-tag") && name_storage(u, item, "storage-tag");
}

static bool detach_storage(struct author *u)
{
	json_t *ids = json_child_array(json_child_object(u->command.params, "ids"), "ids");
	return name_storage(u, json_push(ids, json_object()), "storage-tag");
}

static bool remove_storage(struct author *u)
{
	json_t *item = add_item(u, "storage");
	json_put_bool(item, "destroy-storage", true);
	if (!name_storage(u, item, "tag"))
		return false;
	put_removal_flags(u, item, 2);
	return true;
}

const struct command_kind storage_kinds[] = {
	{ "add-storage", "Storage.AddToUnit", 8, add_storage },
	{ "attach-storage", "Storage.Attach", 6, attach_storage },
	{ "detach-storage", "Storage.DetachStorage", 6, detach_storage },
	{ "remove-storage", "Storage.Remove", 4, remove_storage },
	{ 0 },
};
