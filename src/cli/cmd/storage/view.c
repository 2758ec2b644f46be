#include "cli/cmd/storage/view.h"

#include "cli/render/reshape.h"
#include "cli/render/times.h"
#include "spec/names.h"
#include "spec/settings/arguments.h"
#include "spec/storage.h"

static const char *storage_name(struct arena *a, const json_t *storage)
{
	return str_or(storage_untag(a, "storage", json_get_text(storage, "storage-tag")), "");
}

static void put_life_and_status(struct arena *a, json_t *view, const json_t *details, bool utc)
{
	const json_t *status = json_object_get(details, "status");

	json_put_text(view, "life", json_get_text(details, "life"));

	json_t *shown = json_child_object(view, "status");
	json_put_text(shown, "current", json_get_text(status, "status"));
	json_put_nonempty(shown, "message", json_get_text(status, "info"));
	json_put_nonempty(shown, "since",
			  time_display_status(a, json_get_text(status, "since"), utc));
}

static void put_units(struct arena *a, json_t *view, const json_t *storage)
{
	JSON_EACH_KEY (tag, attachment, json_object_get(storage, "attachments")) {
		json_t *units = json_child_object(json_child_object(view, "attachments"), "units");
		json_t *unit = json_child_object(units, tag_name(a, tag));

		json_put_text(unit, "machine",
			      tag_name(a, json_get_text(attachment, "machine-tag")));
		reshape_copy(unit, attachment, "location life");
	}
}

static void put_machines(struct arena *a, json_t *view, const json_t *details, const char *kind)
{
	JSON_EACH_KEY (tag, attachment, json_object_get(details, "machine-attachments")) {
		json_t *all = json_child_object(json_child_object(view, "attachments"), "machines");
		json_t *shown = json_child_object(all, tag_name(a, tag));

		if (str_eq(kind, STORAGE_FILESYSTEM))
			json_put_text(shown, "mount-point",
				      json_get_text(attachment, "mount-point"));
		reshape_copy(shown, attachment, "device=device-name device-link");
		json_put_bool(shown, "read-only", json_get_bool(attachment, "read-only"));
		json_put_nonempty(shown, "life", json_get_text(attachment, "life"));
	}
}

static json_t *shape_storage(struct arena *a, const json_t *storage, bool utc)
{
	json_t *view = json_object();
	bool block = json_get_int(storage, "kind") == STORAGE_KIND_BLOCK;

	json_put_text(view, "kind", block ? STORAGE_BLOCK : STORAGE_FILESYSTEM);
	put_life_and_status(a, view, storage, utc);
	json_put_bool(view, "persistent", json_get_bool(storage, "persistent"));
	put_units(a, view, storage);
	return view;
}

/* `kind` is filesystem or volume. */
static void add_backings(struct arena *a, json_t *all, const json_t *lists, const char *kind,
			 bool utc)
{
	const char *plural = arena_printf(a, "%ss", kind);

	JSON_EACH (details, json_object_get(lists, plural)) {
		const json_t *info = json_object_get(details, "info");
		const json_t *storage = json_object_get(details, "storage");
		const char *tag = json_get_text(details, arena_printf(a, "%s-tag", kind));
		json_t *view = json_child_object(json_child_object(all, plural),
						 str_or(storage_untag(a, kind, tag), ""));

		json_put_nonempty(view, "provider-id",
				  json_get_text(info, arena_printf(a, "%s-id", kind)));
		json_put_text(view, "storage", storage_name(a, storage));
		put_machines(a, view, details, kind);
		put_units(a, view, storage);
		json_put_text(view, "pool", json_get_text(info, "pool"));
		json_put_int(view, "size", json_get_int(info, "size"));
		json_put(view, "persistent", json_incref(json_object_get(info, "persistent")));
		put_life_and_status(a, view, details, utc);
	}
}

json_t *storage_view_make(struct arena *a, const json_t *lists, bool utc)
{
	json_t *all = json_object();

	JSON_EACH (storage, json_object_get(lists, "storage"))
		json_put(json_child_object(all, "storage"), storage_name(a, storage),
			 shape_storage(a, storage, utc));
	add_backings(a, all, lists, STORAGE_FILESYSTEM, utc);
	add_backings(a, all, lists, "volume", utc);
	JSON_EACH_KEY (key, section, all)
		json_object_set(all, key, reshape_sorted(a, section));
	return all;
}

/* Juju's JSON capitalises this one key, and both formats have it even when it is null. */
static json_t *spell_filesystem(const json_t *filesystem, bool as_json)
{
	json_t *attachments = json_object_get(filesystem, "attachments") ?: json_null();
	json_t *spelt = json_object();

	JSON_EACH_KEY (key, value, filesystem) {
		if (str_eq(key, "pool"))
			json_object_set(spelt, as_json ? "Attachments" : "attachments",
					attachments);
		json_object_set(spelt, key, value);
	}
	return spelt;
}

void storage_view_spell(const struct invocation *in, const json_t *view)
{
	json_t *filesystems = json_object_get(view, "filesystems");

	JSON_EACH_KEY (id, filesystem, filesystems)
		json_put(filesystems, id, spell_filesystem(filesystem, str_eq(in->format, "json")));
}

json_t *storage_tags(struct arena *a, struct strings names, struct err *e)
{
	json_t *tags = json_keep(a, json_array());

	names = settings_keys(a, names);
	STRINGS_EACH (name, names) {
		if (!storage_name_valid(name))
			return err_null(e, ERR_NOT_VALID, "storage ID \"%s\" not valid", name);
		json_push(tags, json_from_text(storage_tag(a, "storage", name)));
	}
	return tags;
}

bool storage_put_options(struct arena *a, json_t *params, struct strings directives,
			 struct strings attached, struct err *e)
{
	json_t *stores = storage_directives_parse(a, directives, e);
	json_t *tags = stores ? storage_tags(a, attached, e) : NULL;

	json_set_unless_empty(params, "storage", stores);
	json_set_unless_empty(params, "attach-storage", tags);
	return tags != NULL;
}
