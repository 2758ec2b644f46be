/* The part of an audit that no listing of instances or volumes shows. */
#include "lifecycle/inventory.h"

/* The ids of those that are recorded, or carry the controller's mark. */
static json_t *index_instances(struct arena *a, const struct inventory *inventory)
{
	json_t *ids = json_keep(a, json_object());

	for (size_t i = 0; i < inventory->count; i++) {
		const struct inventory_item *item = &inventory->items[i];

		if (item->id && item->kind == CLOUD_INSTANCE && item->standing != STANDING_OTHERS)
			json_put_bool(ids, item->id, true);
	}
	return ids;
}

static bool was_listed(const struct inventory *inventory, const char *cloud)
{
	for (size_t i = 0; i < inventory->cloud_count; i++)
		if (str_eq(inventory->clouds[i].spec.name, cloud) && inventory->clouds[i].is_listed)
			return true;
	return false;
}

/* What a forgotten machine held goes with its instance. */
static bool is_left(const struct inventory *inventory, const json_t *instances, const json_t *held)
{
	bool is_machine = str_eq(json_get_text(held, "kind"), "machine");

	if (json_get_bool(held, "reported"))
		return true;
	if (json_object_get(instances, json_get_or(held, "instance-id", "")))
		return !is_machine;
	return !was_listed(inventory, json_get_text(held, "cloud"));
}

static json_t *describe_held(const json_t *held)
{
	const char *kind = json_get_text(held, "kind");
	json_t *entry = json_object();

	STRINGS_EACH (key, STRINGS_OF("kind", "cloud", "model", "model-uuid", "machine", "pool"))
		json_put_nonempty(entry, key, json_get_text(held, key));
	json_put_nonempty(entry, "volume-id", json_get_text(held, "token"));
	json_put_nonempty(entry, str_eq(kind, "storage") ? "storage" : "name",
			  json_get_text(held, str_eq(kind, "machine") ? "instance-id" : "name"));
	return entry;
}

json_t *leftovers_find(struct arena *a, const struct inventory *inventory)
{
	const json_t *instances = index_instances(a, inventory);
	const char *own_model = json_get_text(inventory->records, "own-model-uuid");
	json_t *found = json_keep(a, json_array());

	JSON_EACH (held, json_object_get(inventory->records, "unrecorded"))
		if (is_left(inventory, instances, held))
			json_push(found, describe_held(held));
	for (size_t i = 0; i < inventory->count; i++) {
		const struct inventory_item *item = &inventory->items[i];

		if (cloud_kinds[item->kind].shared && item->standing == STANDING_UNRECORDED &&
		    !str_eq(item->mark.model_uuid, own_model))
			json_push(found, inventory_item_describe(item));
	}
	return found;
}
