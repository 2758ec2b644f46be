#include "cli/storage_view.h"

#include "cli/reshape.h"
#include "cli/settings.h"
#include "cli/status_view.h"
#include "cli/table.h"
#include "cli/times.h"
#include "spec/names.h"
#include "spec/storage.h"

static const char *name_in(struct arena *a, const char *tag)
{
	enum tag_kind kind;
	const char *name;
	struct err e;

	return tag_parse_any(a, str_or(tag, ""), &kind, &name, &e) ? name : "";
}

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
	static const struct key_copy keys[] = { { "location" }, { "life" }, { 0 } };

	JSON_EACH_KEY (tag, attachment, json_object_get(storage, "attachments")) {
		json_t *units = json_child_object(json_child_object(view, "attachments"), "units");
		json_t *unit = json_child_object(units, name_in(a, tag));

		json_put_text(unit, "machine",
			      name_in(a, json_get_text(attachment, "machine-tag")));
		reshape_copy(unit, attachment, keys);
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
		JSON_EACH_KEY (machine, attachment, json_object_get(details, "machine-attachments"))
			json_object_set(json_child_object(json_child_object(view, "attachments"),
							  "machines"),
					name_in(a, machine), attachment);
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
	return all;
}

static void add_rows(struct table *t, const json_t *backings, const char *type)
{
	JSON_EACH_KEY (id, backing, backings) {
		const json_t *units =
			json_object_get(json_object_get(backing, "attachments"), "units");
		const json_t *status = json_object_get(backing, "status");
		const char *unit = NULL, *current = json_get_or(status, "current", "");
		double size = (double)json_get_int(backing, "size");

		JSON_EACH_KEY (name, attachment, units)
			unit = name;
		table_row(t);
		table_cell(t, unit);
		table_cell(t, json_get_text(backing, "storage"));
		table_cell(t, type);
		table_cell(t, json_get_text(backing, "pool"));
		table_cell(t, json_get_text(json_object_get(units, str_or(unit, "")), "location"));
		if (size < KIB)
			table_cellf(t, "%.0f MiB", size);
		else
			table_cellf(t, "%.1f GiB", size / KIB);
		table_cell_colored(t, status_color(current), current);
		table_cell(t, json_get_text(status, "message"));
	}
}

void storage_view_print(struct invocation *in, const json_t *view)
{
	struct table t =
		table_new(in, "Storage Unit|Storage ID|Type|Pool|Mountpoint|Size|Status|Message");

	add_rows(&t, json_object_get(view, "filesystems"), STORAGE_FILESYSTEM);
	add_rows(&t, json_object_get(view, "volumes"), STORAGE_BLOCK);
	if (json_object_size(view))
		table_print(&t);
}

json_t *storage_tags(struct arena *a, struct strings names, struct err *e)
{
	json_t *tags = json_keep(a, json_array());

	names = settings_keys(a, names);
	for (size_t i = 0; i < names.count; i++) {
		if (!storage_name_valid(names.items[i])) {
			err_set(e, ERR_USAGE, "storage ID \"%s\" not valid: it looks like data/0",
				names.items[i]);
			return NULL;
		}
		json_push(tags, json_from_text(storage_tag(a, "storage", names.items[i])));
	}
	return tags;
}

bool storage_put_options(struct arena *a, json_t *params, struct strings directives,
			 struct strings attached, struct err *e)
{
	json_t *stores = storage_directives_parse(a, directives, e);
	json_t *tags = stores ? storage_tags(a, attached, e) : NULL;

	if (json_object_size(stores))
		json_object_set(params, "storage", stores);
	if (json_array_size(tags))
		json_object_set(params, "attach-storage", tags);
	return tags != NULL;
}
