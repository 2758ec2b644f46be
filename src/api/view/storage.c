#include "api/view/storage.h"

#include "model/cloud/cloud_resource.h"
#include "model/core/wait.h"
#include "model/machine/machine.h"
#include "model/storage/storage.h"
#include "spec/names.h"

const char *call_storage_name(const struct call *c, const char *tag, struct err *e)
{
	const char *name = storage_untag(c->arena, KIND_STORAGE, tag);
	enum tag_kind kind;
	const char *other;

	if (!name && (str_after(tag, "storage-") || tag_parse_any(c->arena, tag, &kind, &other, e)))
		err_set(e, ERR_REFUSED, "\"%s\" is not a valid storage tag", tag);
	return name;
}

static const char *status_word(struct txn *tx, const struct row *storage, const struct row *wait)
{
	struct rows attachments = storage_attachments(tx, row_id(storage));

	if (row_text(wait, "last_error"))
		return "error";
	if (!is_alive(storage) && !attachments.count)
		return "destroying";
	if (!wait)
		return attachments.count ? "attached" : "detached";
	if (!storage_holder(tx, storage))
		return "detaching";
	return row_int(storage, "made") ? "attaching" : "pending";
}

static json_t *status_of(const struct call *c, const struct row *storage)
{
	const struct row *wait = wait_get(c->tx, (struct entity){ KIND_STORAGE, row_id(storage) });
	json_t *status = json_object();

	if (row_is(wait, "blocker_kind", KIND_VOLUME))
		wait = wait_get(c->tx, (struct entity){ KIND_VOLUME, row_id(storage) });

	const char *reason = str_or(row_text(wait, "reason"), ""),
		   *error = row_text(wait, "last_error");
	reason = str_or(str_after(reason, "is "), reason);
	json_put_text(status, "status", status_word(c->tx, storage, wait));
	json_put_text(status, "info",
		      error ? arena_printf(c->arena, "%s: %s", reason, error) : reason);
	json_put_text(status, "since", time_format(c->arena, row_int(storage, "since")));
	return status;
}

static bool is_block(const struct row *storage)
{
	return row_is(storage, "kind", STORAGE_BLOCK);
}

json_t *view_storage(const struct call *c, const struct row *storage)
{
	struct arena *a = c->arena;
	const char *tag = storage_tag(a, KIND_STORAGE, row_text(storage, "name"));
	json_t *view = json_object();

	json_put_text(view, "storage-tag", tag);
	json_put_text(view, "owner-tag", "");
	json_put_int(view, "kind",
		     is_block(storage) ? STORAGE_KIND_BLOCK : STORAGE_KIND_FILESYSTEM);
	json_put_text(view, "life", row_text(storage, "life"));
	json_put_bool(view, "persistent", row_int(storage, "persistent"));
	json_put(view, "status", status_of(c, storage));
	ROWS_EACH (row, storage_attachments(c->tx, row_id(storage))) {
		const char *unit = tag_format(a, TAG_UNIT, row_text(row, "unit"));
		json_t *attachment =
			json_child_object(json_child_object(view, "attachments"), unit);

		json_put_text(view, "owner-tag", unit);
		json_put_text(attachment, "storage-tag", tag);
		json_put_text(attachment, "unit-tag", unit);
		json_put_text(attachment, "machine-tag",
			      tag_format(a, TAG_MACHINE, row_text(row, "machine")));
		json_put_text(attachment, "location", row_text(row, "location"));
		json_put_text(attachment, "life", row_text(row, "life"));
	}
	return view;
}

static const char *provider_id(const struct call *c, const struct row *storage, const char *kind,
			       const char *name)
{
	if (row_int(storage, "persistent"))
		return row_text(cloud_resource_of(c->tx, CLOUD_VOLUME, row_id(storage)), "name");
	return row_is(storage, "provider", PROVIDER_ROOTFS) ? name
							    : storage_tag(c->arena, kind, name);
}

json_t *view_storage_backing(const struct call *c, const struct row *storage)
{
	struct arena *a = c->arena;
	const char *kind = is_block(storage) ? KIND_VOLUME : STORAGE_FILESYSTEM;
	const char *machine = row_text(machine_get(c->tx, row_int(storage, "machine_id")), "name");
	const char *name = arena_printf(a, "%lld", (long long)row_int(storage, "number"));
	json_t *view = json_object();
	json_t *info = json_child_object(view, "info");

	if (!row_int(storage, "persistent"))
		name = arena_printf(a, "%s/%s", machine, name);

	const char *id = provider_id(c, storage, kind, name);
	json_put_text(view, arena_printf(a, "%s-tag", kind), storage_tag(a, kind, name));
	json_put_text(view, "life", row_text(storage, "life"));
	json_put(view, "status", status_of(c, storage));
	json_put(view, "storage", view_storage(c, storage));
	json_put_text(info, arena_printf(a, "%s-id", kind), row_int(storage, "made") ? id : "");
	json_put_text(info, "pool", row_text(storage, "pool"));
	json_put_int(info, "size", row_int(storage, "size"));
	if (is_block(storage))
		json_put_bool(info, "persistent", row_int(storage, "persistent"));
	if (storage_step_of(storage) != STORAGE_STEP_ATTACH)
		return view;

	json_t *attachment = json_child_object(json_child_object(view, "machine-attachments"),
					       tag_format(a, TAG_MACHINE, machine));
	json_put_text(attachment, is_block(storage) ? "device-link" : "mount-point",
		      row_int(storage, "done") ? row_text(storage, "location") : "");
	json_put_bool(attachment, "read-only", row_int(storage, "read_only"));
	json_put_text(attachment, "life", "alive");
	return view;
}

static bool is_selected(struct txn *tx, const struct row *storage, const struct selection *only)
{
	ROWS_EACH (attachment, storage_attachments(tx, row_id(storage)))
		if (idmap_get(&only->matched_units, row_int(attachment, "unit_id")))
			return true;
	return false;
}

void status_put_storage(const struct call *c, const struct selection *only, json_t *status)
{
	SQL_EACH (storage, c->tx, "SELECT * FROM storage WHERE model_id = ? ORDER BY id",
		  call_model_id(c)) {
		if (only && !is_selected(c->tx, storage, only))
			continue;

		json_t *backing = json_push(
			json_child_array(status, is_block(storage) ? "volumes" : "filesystems"),
			view_storage_backing(c, storage));
		json_array_append(json_child_array(status, "storage"),
				  json_object_get(backing, "storage"));
	}
}
