/* Decides what becomes of storage, and says so in the removal's plan. */

#include "model/cloud/cloud_resource.h"
#include "model/core/condemn.h"
#include "model/machine/unrecorded.h"
#include "model/storage/limits.h"
#include "model/storage/storage.h"

static void end_attachments(struct txn *tx, const struct row *storage,
			    const struct removal_request *request)
{
	sql_exec(tx,
		 "UPDATE storage_attachment SET life = 'dying',"
		 " force_at = coalesce(min(force_at, ?1), force_at, ?1) WHERE storage_id = ?2",
		 sql_optional(request->force ? tx->uptime + request->grace : 0), row_id(storage));
}

/* A fate is decided only once. */
static void condemn(struct txn *tx, const struct row *storage,
		    const struct removal_request *request, bool release, const char *reason)
{
	end_attachments(tx, storage, request);
	if (!is_alive(storage))
		return;
	sql_exec(tx, "UPDATE storage SET life = 'dying', released = ? WHERE id = ?", release,
		 row_id(storage));

	const struct row *volume = cloud_resource_of(tx, CLOUD_VOLUME, row_id(storage));
	if (release && volume)
		reason = arena_printf(tx->arena, "its data stays in the cloud, as volume %s",
				      row_text(volume, "name"));
	plan_add(request, "removes", KIND_STORAGE, storage, reason);
}

static bool ever_existed(struct txn *tx, int64_t model_id, const char *name)
{
	const char *store, *digits;
	int64_t number;

	return storage_name_valid(name) && str_cut(tx->arena, name, '/', &store, &digits) &&
	       str_to_int(digits, &number) &&
	       sequence_has_given(tx, model_id, KIND_STORAGE, number) &&
	       sequence_exists(tx, model_id, arena_printf(tx->arena, "store:%s", store)) &&
	       !sql_int(
		       tx,
		       "SELECT 1 FROM storage WHERE model_id = ? AND number = ? AND life = 'alive'",
		       model_id, number);
}

/* `holder` may be NULL. */
static bool check_can_spare(struct txn *tx, const struct row *storage, const struct row *holder,
			    const struct removal_request *request, struct err *e)
{
	const struct row *directive = sql_row(
		tx,
		"SELECT declared, (SELECT count(*) FROM storage_attachment a"
		"  JOIN storage ON storage.id = storage_id"
		"  WHERE unit_id = ?1 AND a.life = 'alive' AND storage.store = ?2) AS attached"
		" FROM unit JOIN storage_directive USING (application_id) WHERE unit.id = ?1 AND store = ?2",
		row_int(holder, "unit_id"), row_text(storage, "store"));
	if (!directive || request->force)
		return true;

	return storage_check_change(row_json(tx->arena, directive, "declared"),
				    row_int(directive, "attached"), -1, e);
}

bool storage_detach(struct txn *tx, int64_t model_id, const char *name, const char *unit,
		    const struct removal_request *request, struct err *e)
{
	const struct row *storage = storage_find(tx, model_id, name, e);
	if (!storage)
		return ever_existed(tx, model_id, name);

	const struct row *holder = storage_holder(tx, storage);
	if (holder && unit && !row_is(holder, "unit", unit))
		return err_set(e, ERR_NOT_FOUND, "storage %s is not attached to %s", name, unit);
	if (!check_can_spare(tx, storage, holder, request, e))
		return err_wrap(e, "cannot destroy storage attachment %s:%s", name,
				row_text(holder, "unit"));
	end_attachments(tx, storage, request);
	return true;
}

/* Only its import can make it ours to destroy. Gives false. */
static bool advise_import(struct txn *tx, int64_t model_id, const char *name, struct err *e)
{
	ROWS_EACH (found, unrecorded_storage(tx, model_id, name))
		err_set(e, ERR_NOT_FOUND,
			"it was made after the restored backup; first run"
			" \"geas import-filesystem %s %s %.*s\"",
			json_get_or(row_json(tx->arena, found, "details"), "provider", ""),
			row_text(found, "name"), (int)strcspn(name, "/"), name);
	return false;
}

bool storage_remove(struct txn *tx, int64_t model_id, const char *name, bool even_attached,
		    const struct removal_request *request, struct err *e)
{
	const struct row *storage = storage_find(tx, model_id, name, e);
	const struct row *holder = storage_holder(tx, storage);
	bool release = request->storage == STORAGE_RELEASED;

	if (!storage && !ever_existed(tx, model_id, name))
		return advise_import(tx, model_id, name, e);
	if (release && !is_alive(storage))
		return err_set(e, ERR_NOT_FOUND,
			       "storage %s was removed already, so it cannot be released", name);
	if (!storage)
		return true;
	if (release && !row_int(storage, "persistent"))
		return err_set(e, ERR_NOT_SUPPORTED,
			       "storage provider \"%s\" does not support releasing storage",
			       row_text(storage, "provider"));
	if (holder && !even_attached)
		return err_set(e, ERR_STORAGE_ATTACHED, "storage is attached");
	if (!check_can_spare(tx, storage, holder, request, e))
		return false;
	if (!is_alive(storage))
		plan_add(request, "removes", KIND_STORAGE, storage, "it is already being removed");
	condemn(tx, storage, request, release, NULL);
	return true;
}

void condemn_storage_of_unit(struct txn *tx, const struct row *unit,
			     const struct removal_request *request)
{
	SQL_EACH (
		storage, tx,
		"SELECT storage.* FROM storage_attachment a JOIN storage ON storage.id = storage_id"
		" WHERE unit_id = ? AND a.life = 'alive' ORDER BY storage.id",
		row_id(unit)) {
		bool release =
			request->storage == STORAGE_RELEASED && row_int(storage, "persistent");

		if (release || request->storage == STORAGE_DESTROYED) {
			condemn(tx, storage, request, release, NULL);
			continue;
		}
		end_attachments(tx, storage, request);
		plan_add(request, "keeps", KIND_STORAGE, storage, "it is only detached");
	}
}

void condemn_storage_on_machine(struct txn *tx, const struct row *machine,
				const struct removal_request *request)
{
	const char *reason = request->keep_instance
				     ? "its data stays on the instance"
				     : arena_printf(tx->arena, "it cannot leave machine %s",
						    row_text(machine, "name"));

	SQL_EACH (storage, tx,
		  "SELECT * FROM storage WHERE machine_id = ? AND NOT persistent AND life = 'alive'"
		  " ORDER BY id",
		  row_id(machine))
		condemn(tx, storage, request, request->keep_instance, reason);
	SQL_EACH (found, tx,
		  "SELECT coalesce('' || (details ->> 'name'), name) AS name FROM unrecorded"
		  " WHERE machine_id = ? AND kind = ? ORDER BY id",
		  row_id(machine), KIND_STORAGE)
		plan_add(request, "removes", KIND_STORAGE, found,
			 arena_printf(tx->arena, "it is unrecorded, and %s", reason));
}

void condemn_storage_in_model(struct txn *tx, const struct row *model,
			      const struct removal_request *request)
{
	SQL_EACH (storage, tx, "SELECT * FROM storage WHERE model_id = ? ORDER BY id",
		  row_id(model))
		condemn(tx, storage, request,
			row_int(storage, "persistent") && request->storage != STORAGE_DESTROYED,
			NULL);
}

bool storage_check_fate(struct txn *tx, const struct row *model,
			const struct removal_request *request, struct err *e)
{
	const char *first = sql_text(
		tx,
		"SELECT name FROM storage WHERE model_id = ? AND persistent AND life = 'alive' ORDER BY id",
		row_id(model));

	return !first || request->storage != STORAGE_DETACHED ||
	       err_set(e, ERR_HAS_STORAGE,
		       "model \"%s\" has persistent storage, such as %s; use --destroy-storage, or"
		       " --release-storage to leave it in the cloud",
		       row_text(model, "name"), first);
}
