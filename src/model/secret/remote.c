#include "model/secret/remote.h"

#include "model/access/user.h"
#include "model/offer/access.h"
#include "model/offer/offer.h"
#include "model/offer/remote_relation.h"
#include "model/relation/scope.h"
#include "spec/names.h"
#include "spec/secret.h"

/* A suspended unit reads on until it has left, unless it is access that its user has lost. */
static bool outlasts_suspension(struct txn *tx, const struct row *twin, const struct row *unit)
{
	const struct row *offered =
		row_int(twin, "offered") ? twin : remote_relation_get(tx, row_int(twin, "twin_id"));

	return sql_int(tx,
		       "SELECT 1 FROM relation_unit"
		       " WHERE unit_id = ? AND relation_id = ? AND left_at IS NULL",
		       row_id(unit), row_id(twin)) &&
	       offer_access_of(tx, user_get(tx, row_int(offered, "user_id")),
			       offer_with_uuid(tx, row_text(offered, "offer_uuid"))) >=
		       OFFER_ACCESS_CONSUME;
}

bool secret_readable_by_twin(struct txn *tx, const struct row *secret, const struct row *unit)
{
	SQL_EACH (twin, tx,
		  "SELECT twin.* FROM remote_relation twin"
		  " CROSS JOIN secret_grant ON relation_id = twin.twin_id"
		  " WHERE twin.application_id = ?1 AND +secret_id = ?2"
		  " AND coalesce(remote_unit, ?3) = ?3",
		  row_int(unit, "application_id"), row_id(secret),
		  unit_number(row_text(unit, "name")))
		if (!row_int(twin, "suspended") || outlasts_suspension(tx, twin, unit))
			return true;
	return false;
}

bool secrets_held_by_twin(struct txn *tx, const struct row *half)
{
	return sql_int(tx, "SELECT 1 FROM secret_grant WHERE relation_id = ?", row_id(half)) &&
	       scope_first_unit(tx, row_int(half, "twin_id"));
}

/* The reader's side */

struct rows secret_routes(struct txn *tx, const struct row *unit, const char *model_uuid)
{
	return sql_rows(tx,
			SELECT_REMOTE_RELATIONS " WHERE application_id = ? AND model_uuid = ?"
						" AND external AND NOT offered ORDER BY id",
			row_int(unit, "application_id"), model_uuid);
}

const struct row *secret_external(struct txn *tx, int64_t model_id, const char *uri)
{
	return sql_row(tx, "SELECT * FROM secret WHERE model_id = ? AND name = ? AND external",
		       model_id, str_after(uri, "secret:"));
}

const struct row *secret_note_remote_revision(struct txn *tx, const struct row *saas,
					      const char *uri, int64_t revision, struct err *e)
{
	int64_t model_id = row_int(saas, "model_id");
	const char *id = secret_id_of(uri);

	if (!id || revision < 1 || revision > INT32_MAX)
		return err_null(e, ERR_NOT_VALID, "the secret's URI or revision is not valid");
	/* Juju leaves the model out, and a controller speaks for no other. */
	uri = secret_uri(tx->arena, row_text(saas, "model_uuid"), id);
	if (!secret_external(tx, model_id, uri) &&
	    sql_int(tx, "SELECT count(*) FROM secret WHERE application_id = ?", row_id(saas)) >=
		    EXTERNAL_SECRETS_MAX)
		return err_null(e, ERR_LIMIT, "a saas shares at most %d secrets",
				EXTERNAL_SECRETS_MAX);
	sql_exec(tx,
		 "INSERT INTO secret (model_id, name, application_id, latest, created, updated,"
		 "  external) VALUES (?1, ?2, ?3, ?4, ?5, ?5, 1)"
		 " ON CONFLICT (model_id, name) DO UPDATE SET latest = ?4",
		 model_id, str_after(uri, "secret:"), row_id(saas), revision, tx->now);
	return secret_external(tx, model_id, uri);
}

/* The owner's side */

static bool is_granted(struct txn *tx, const struct row *secret, struct external_reader reader)
{
	return sql_int(tx,
		       "SELECT 1 FROM secret_grant WHERE secret_id = ?1 AND application_id = ?2"
		       " AND relation_id = ?3 AND coalesce(remote_unit, ?4) = ?4",
		       row_id(secret), row_int(reader.half, "remote_id"), row_id(reader.half),
		       reader.number);
}

static bool check_room(struct txn *tx, const struct row *half, struct err *e)
{
	return sql_int(tx, "SELECT count(*) FROM secret_external_reader WHERE relation_id = ?",
		       row_id(half)) < EXTERNAL_READERS_MAX ||
	       err_set(e, ERR_LIMIT, "a relation's units track at most %d secrets in all",
		       EXTERNAL_READERS_MAX);
}

int64_t secret_choose_revision(struct txn *tx, const struct row *secret,
			       struct external_reader reader, const struct secret_fetch *asked,
			       struct err *e)
{
	bool suspended = row_int(reader.half, "suspended");
	int64_t tracked = sql_int(tx,
				  "SELECT tracks FROM secret_external_reader"
				  " WHERE relation_id = ? AND number = ? AND secret_id = ?",
				  row_id(reader.half), reader.number, row_id(secret));

	if (!is_granted(tx, secret, reader) || (suspended && !tracked))
		return err_set(e, ERR_UNAUTHORIZED, "permission denied");
	if (suspended)
		return tracked;

	int64_t number =
		asked->peek || asked->refresh ? row_int(secret, "latest") : asked->revision;
	if (number < 1)
		return err_set(e, ERR_NOT_VALID, "empty secret revision not valid");
	if (asked->peek && tracked)
		return number;
	if (!tracked && !check_room(tx, reader.half, e))
		return 0;
	/* The reader's controller knows best, since either may have been restored. */
	sql_exec(
		tx,
		"INSERT INTO secret_external_reader (model_id, secret_id, relation_id, number, tracks)"
		" VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE SET tracks = ?5",
		row_int(secret, "model_id"), row_id(secret), row_id(reader.half), reader.number,
		number);
	return number;
}

void secret_prune_external_readers(struct txn *tx, const struct row *secret)
{
	sql_exec(
		tx,
		"DELETE FROM secret_external_reader AS reader WHERE secret_id = ?1 AND ("
		" NOT EXISTS (SELECT 1 FROM secret_grant WHERE relation_id = reader.relation_id"
		"  AND +secret_id = ?1 AND coalesce(remote_unit, reader.number) = reader.number)"
		" OR EXISTS (SELECT 1 FROM relation_unit JOIN relation ON relation.id = relation_id"
		"  WHERE unit_id = -1 - reader.number AND relation_id = reader.relation_id"
		"  AND left_at IS NOT NULL AND life = 'alive' AND NOT halted))",
		row_id(secret));
}
