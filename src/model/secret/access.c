/* Who may read a secret, under which label, and at which revision. */

#include "model/app/unit.h"
#include "model/core/model.h"
#include "model/secret/remote.h"
#include "spec/names.h"
#include "spec/secret.h"

void secret_grant(struct txn *tx, const struct row *secret, struct secret_grantee grantee)
{
	sql_exec(
		tx,
		"INSERT INTO secret_grant (model_id, secret_id, application_id, unit_id, relation_id,"
		"  remote_unit) SELECT ?1, ?2, ?3, ?4, ?5, ?6 WHERE NOT EXISTS (SELECT 1 FROM secret_grant"
		"  WHERE secret_id = ?2 AND application_id = ?3 AND relation_id IS ?5"
		"  AND (unit_id IS NULL OR unit_id = ?4)"
		"  AND (remote_unit IS NULL OR remote_unit = ?6))",
		row_int(secret, "model_id"), row_id(secret), grantee.application_id,
		sql_optional(grantee.unit_id), sql_optional(grantee.relation_id),
		grantee.remote_unit);
}

void secret_revoke(struct txn *tx, const struct row *secret, struct secret_grantee grantee)
{
	sql_exec(tx,
		 "DELETE FROM secret_grant WHERE secret_id = ?1 AND application_id = ?2"
		 " AND ?3 IN (0, unit_id) AND ?4 IN (0, relation_id)"
		 " AND (?5 IS NULL OR remote_unit = ?5)",
		 row_id(secret), grantee.application_id, grantee.unit_id, grantee.relation_id,
		 grantee.remote_unit);
}

json_t *secret_grants(struct txn *tx, const struct row *secret, const char *target_key,
		      const char *scope_key)
{
	struct arena *a = tx->arena;
	json_t *grants = json_array();

	SQL_EACH (grant, tx,
		  "SELECT application.name AS application,"
		  "  coalesce(unit.name, application.name || '/' || remote_unit) AS unit,"
		  "  relation.name AS relation, model.uuid"
		  " FROM secret_grant g JOIN model ON model.id = g.model_id"
		  " JOIN application ON application.id = g.application_id"
		  " LEFT JOIN unit ON unit.id = g.unit_id"
		  " LEFT JOIN relation ON relation.id = g.relation_id"
		  " WHERE secret_id = ? AND (g.relation_id OR application.life = 'alive')"
		  " ORDER BY g.id",
		  row_id(secret)) {
		const char *unit = row_text(grant, "unit"), *relation = row_text(grant, "relation");
		json_t *item = json_push(grants, json_object());

		json_put_text(
			item, target_key,
			unit ? tag_format(a, TAG_UNIT, unit)
			     : tag_format(a, TAG_APPLICATION, row_text(grant, "application")));
		json_put_text(item, scope_key,
			      relation ? tag_format(a, TAG_RELATION, relation)
				       : tag_format(a, TAG_MODEL, row_text(grant, "uuid")));
		json_put_text(item, "role", "view");
	}
	return grants;
}

bool secret_belongs_to(const struct row *secret, const struct row *unit)
{
	int64_t owner = row_int(secret, "unit_id");

	return row_int(secret, "application_id") == row_int(unit, "application_id") &&
	       (!owner || owner == row_id(unit));
}

const char *secret_uri_for(struct txn *tx, const struct row *secret, const struct row *unit)
{
	int64_t model_id = row_int(secret, "model_id");
	const char *name = row_text(secret, "name");

	if (model_id == row_int(unit, "model_id"))
		return arena_printf(tx->arena, "secret:%s", name);
	return secret_uri(tx->arena, row_text(model_get(tx, model_id), "uuid"), name);
}

bool secret_readable_by(struct txn *tx, const struct row *secret, const struct row *unit)
{
	if (row_int(secret, "external"))
		return secret_routes(tx, unit,
				     secret_model_of(tx->arena, secret_uri_for(tx, secret, unit)))
			       .count > 0;
	if (row_int(secret, "model_id") != row_int(unit, "model_id"))
		return secret_readable_by_twin(tx, secret, unit);
	return secret_belongs_to(secret, unit) ||
	       sql_int(tx,
		       "SELECT 1 FROM secret_grant WHERE secret_id = ? AND application_id = ?"
		       " AND (unit_id IS NULL OR unit_id = ?)",
		       row_id(secret), row_int(unit, "application_id"), row_id(unit));
}

/* For an application, every label that one of its units uses counts. */
static int64_t find_label(struct txn *tx, struct secret_owner user, const char *label,
			  int64_t except)
{
	return sql_int(tx,
		       "SELECT id FROM secret WHERE model_id = ?1 AND label = ?4 AND id != ?5"
		       "  AND +application_id IS ?2 AND (?3 IN (0, unit_id) OR unit_id IS NULL)"
		       " UNION ALL SELECT secret_id FROM unit"
		       "  JOIN secret_reader ON unit_id = unit.id AND label = ?4"
		       "  WHERE application_id = ?2 AND ?3 IN (0, unit.id) AND secret_id != ?5",
		       user.model_id, sql_optional(user.application_id), user.unit_id, label,
		       except);
}

const struct row *secret_labelled(struct txn *tx, const struct row *unit, const char *label)
{
	struct secret_owner user = { row_int(unit, "model_id"), row_int(unit, "application_id"),
				     row_id(unit) };

	return secret_get(tx, find_label(tx, user, label, 0));
}

bool secret_label_check(struct txn *tx, struct secret_owner user, int64_t secret_id,
			const char *label, struct err *e)
{
	const char *what = user.application_id ? "label" : "name";

	if (strlen(label) > SECRET_TEXT_MAX)
		return err_set(e, ERR_LIMIT, "a secret's %s is limited to %zu bytes", what,
			       SECRET_TEXT_MAX);
	if (find_label(tx, user, label, secret_id))
		return err_set(e, ERR_ALREADY_EXISTS, "secret with %s \"%s\" already exists", what,
			       label);
	return true;
}

int64_t secret_tracked(struct txn *tx, const struct row *secret, const struct row *unit)
{
	return sql_int(tx, "SELECT tracks FROM secret_reader WHERE secret_id = ? AND unit_id = ?",
		       row_id(secret), row_id(unit));
}

void secret_track(struct txn *tx, const struct row *secret, const struct row *unit, int64_t number,
		  const char *label)
{
	sql_exec(tx,
		 "INSERT INTO secret_reader (model_id, secret_id, unit_id, tracks, label)"
		 " VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (secret_id, unit_id)"
		 " DO UPDATE SET tracks = ?4, label = coalesce(?5, label)",
		 row_int(secret, "model_id"), row_id(secret), row_id(unit), number, label);
}

int64_t secret_first_kept(const struct row *secret)
{
	return row_int(secret, row_int(secret, "auto_prune") ? "latest" : "prune_before");
}

void secret_prune(struct txn *tx, const struct row *secret)
{
	int64_t id = row_id(secret), latest = row_int(secret, "latest");

	/*
	 * A unit at the latest revision holds nothing back, so only those that lag are checked. Of
	 * another controller's secret, we may not know the latest.
	 */
	SQL_EACH (reader, tx,
		  "SELECT id, unit_id FROM secret_reader WHERE secret_id = ? AND tracks != ?", id,
		  row_int(secret, "external") ? 0 : latest)
		if (!secret_readable_by(tx, secret, unit_get(tx, row_int(reader, "unit_id"))))
			sql_exec(tx, "UPDATE secret_reader SET tracks = NULL WHERE id = ?",
				 row_id(reader));
	secret_prune_external_readers(tx, secret);
	sql_exec(tx,
		 "UPDATE secret_revision SET unused = 1 WHERE secret_id = ?1 AND NOT unused"
		 " AND number != ?2 AND number NOT IN"
		 "  (SELECT tracks FROM secret_reader WHERE secret_id = ?1 AND tracks IS NOT NULL"
		 "   UNION ALL SELECT tracks FROM secret_external_reader WHERE secret_id = ?1)",
		 id, latest);
	sql_exec(tx,
		 "DELETE FROM secret_revision WHERE id IN (SELECT id FROM secret_revision"
		 "  WHERE secret_id = ? AND unused ORDER BY number DESC LIMIT -1 OFFSET ?)",
		 id, SECRET_UNUSED_REVISIONS_KEPT);
	/* The newest is spared, so that only a command ends a secret, never a reader's going. */
	sql_exec(tx,
		 "DELETE FROM secret_revision WHERE secret_id = ?1 AND unused AND number < ?2"
		 " AND number < (SELECT max(number) FROM secret_revision WHERE secret_id = ?1)",
		 id, secret_first_kept(secret));
}
