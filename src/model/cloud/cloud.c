#include "model/cloud/cloud.h"

#include "cloud/type.h"
#include "model/cloud/cloud_resource.h"
#include "model/core/model.h"
#include "model/core/model_config.h"

#define SELECT_CREDENTIALS                                                               \
	"SELECT credential.*, cloud.name AS cloud, user.name AS owner FROM " CREDENTIALS \
	" JOIN cloud ON cloud.id = cloud_id JOIN user ON user.id = owner_id"

/* What uses a cloud (?1) or a credential (?2), the living first. */
#define SELECT_USERS                                                                            \
	"SELECT 'model \"' || name || '\"' AS name, life FROM model"                            \
	" WHERE cloud_id = ?1 OR credential_id = ?2"                                            \
	" UNION ALL SELECT iif(kind = 'instance', 'the instance of removed machine', kind)"     \
	"  || ' ' || name, 'dying' FROM cloud_resource"                                         \
	" WHERE (cloud_id = ?1 OR credential_id = ?2) AND state IN ('destroying', 'releasing')" \
	" ORDER BY life"

const struct row *cloud_lookup(struct txn *tx, const char *name)
{
	return sql_row(tx, "SELECT * FROM cloud WHERE name = ?", name);
}

const struct row *cloud_find(struct txn *tx, const char *name, struct err *e)
{
	const struct row *cloud = cloud_lookup(tx, name);

	return cloud ? cloud
		     : entity_not_found(tx, "cloud", name,
					sql_strings(tx, "SELECT name FROM cloud"), e);
}

const struct row *cloud_add(struct txn *tx, const char *name, const json_t *definition,
			    struct err *e)
{
	const json_t *checked = cloud_check(tx->arena, name, definition, e);
	const struct row *namesake = cloud_lookup(tx, name);

	if (!checked)
		return NULL;
	if (namesake && !row_is(namesake, "definition", json_canonical(tx->arena, checked)))
		return err_null(e, ERR_ALREADY_EXISTS, "cloud \"%s\" already exists", name);
	if (!namesake)
		sql_exec(tx, "INSERT INTO cloud (name, type, definition) VALUES (?, ?, ?)", name,
			 json_get_text(checked, "type"), checked);
	return txn_ok(tx, e) ? cloud_lookup(tx, name) : NULL;
}

bool cloud_type_fits_controller(struct txn *tx, const char *type)
{
	const struct row *own = cloud_lookup(tx, row_text(controller_get(tx), "cloud"));

	return !cloud_type_get(type)->is_local || cloud_type_get(row_text(own, "type"))->is_local;
}

bool cloud_is_on_offer(struct txn *tx, const char *name)
{
	return cloud_type_get(name)->is_local && cloud_type_fits_controller(tx, name) &&
	       !cloud_lookup(tx, name);
}

const struct row *cloud_find_or_offer(struct txn *tx, const char *name, struct err *e)
{
	struct arena *a = tx->arena;

	if (!cloud_is_on_offer(tx, name))
		return cloud_find(tx, name, e);
	return cloud_add(tx, name, json_keep(a, cloud_type_built_in(a, cloud_type_get(name))), e);
}

bool cloud_update(struct txn *tx, const struct row *cloud, const json_t *definition, struct err *e)
{
	const char *name = row_text(cloud, "name");
	const json_t *checked = cloud_check(tx->arena, name, definition, e);

	if (!checked)
		return false;
	if (!row_is(cloud, "type", json_get_text(checked, "type")))
		return err_set(e, ERR_NOT_VALID, "the type of cloud \"%s\" cannot change from %s",
			       name, row_text(cloud, "type"));
	SQL_EACH (model, tx, "SELECT name, region FROM model WHERE cloud_id = ?", row_id(cloud))
		if (!strings_contain(cloud_regions(tx->arena, checked), row_text(model, "region")))
			return err_set(e, ERR_NOT_VALID, "model \"%s\" uses region \"%s\"",
				       row_text(model, "name"), row_text(model, "region"));
	if (sql_exec(tx, "UPDATE cloud SET definition = ?1 WHERE id = ?2 AND definition != ?1",
		     checked, row_id(cloud)))
		cloud_resources_retry(tx, row_id(cloud));
	return true;
}

/* `refusal` is Juju's, and a count of models ends it. */
static bool check_unused(struct txn *tx, struct rows users, const char *refusal, struct err *e)
{
	struct strings alive = { 0 };

	ROWS_EACH (user, users)
		if (is_alive(user))
			strings_add(tx->arena, &alive, row_text(user, "name"));
	if (alive.count)
		return err_set(e, ERR_REFUSED, "%s used by %zu model%s; that is %s", refusal,
			       alive.count, alive.count == 1 ? "" : "s",
			       strings_join(tx->arena, alive, ", "));
	return users.count == 0 || err_set(e, ERR_WAIT, "waiting for %s to be destroyed",
					   row_text(users.items[0], "name"));
}

/* A search for a late create holds up no removal, and cannot go on after one. */
static void end_searches(struct txn *tx, int64_t cloud_id, int64_t credential_id)
{
	sql_exec(
		tx,
		"DELETE FROM cloud_resource WHERE (cloud_id = ? OR credential_id = ?) AND state = 'gone'",
		cloud_id, credential_id);
}

bool cloud_remove(struct txn *tx, const struct row *cloud, struct err *e)
{
	if (!check_unused(tx, sql_rows(tx, SELECT_USERS, row_id(cloud), 0), "cloud is", e))
		return false;
	end_searches(tx, row_id(cloud), 0);
	sql_exec(tx, "DELETE FROM cloud WHERE id = ?", row_id(cloud));
	return true;
}

static json_t *proxy_settings(struct txn *tx, struct arena *a)
{
	struct strings keys = STRINGS_OF("http-proxy", "https-proxy", "no-proxy", "juju-http-proxy",
					 "juju-https-proxy", "juju-no-proxy");
	int64_t model_id = controller_model_id(tx);
	json_t *settings = json_keep(a, json_object());

	STRINGS_EACH (key, keys)
		json_put_nonempty(settings, key, model_setting(tx, model_id, key));
	return settings;
}

struct cloud_spec cloud_spec_of(struct txn *tx, struct arena *a, const struct row *user_of_cloud)
{
	const struct row *cloud =
		sql_row(tx, "SELECT * FROM cloud WHERE id = ?", row_int(user_of_cloud, "cloud_id"));
	const struct row *credential = credential_get(tx, row_int(user_of_cloud, "credential_id"));
	struct cloud_spec spec = cloud_spec_make(
		a, row_text(cloud, "name"), row_json(tx->arena, cloud, "definition"),
		row_text(user_of_cloud, "region"), row_text(credential, "name"),
		row_json(tx->arena, credential, "content"));

	spec.project = arena_strdup(a, row_text(user_of_cloud, "project"));
	spec.settings = proxy_settings(tx, a);
	return spec;
}

const struct row *credential_get(struct txn *tx, int64_t id)
{
	return sql_row(tx, SELECT_CREDENTIALS " WHERE credential.id = ?", id);
}

const struct row *credential_find(struct txn *tx, struct credential_id id, struct err *e)
{
	const struct row *credential =
		sql_row(tx,
			SELECT_CREDENTIALS " WHERE cloud.name = ? AND user.name = ?"
					   " AND credential.name = ? AND content IS NOT NULL",
			id.cloud, id.owner, id.name);

	if (!credential)
		err_set(e, ERR_NOT_FOUND, "credential \"%s\" not found for cloud \"%s\"", id.name,
			id.cloud);
	return credential;
}

struct rows credentials_of(struct txn *tx, const struct row *owner)
{
	return sql_rows(tx,
			SELECT_CREDENTIALS " WHERE owner_id = ? AND content IS NOT NULL"
					   " ORDER BY cloud.name, credential.name",
			row_id(owner));
}

struct credential_id credential_id_of(const struct row *credential)
{
	return (struct credential_id){ row_text(credential, "cloud"), row_text(credential, "owner"),
				       row_text(credential, "name") };
}

struct rows credential_models(struct txn *tx, const struct row *credential)
{
	return sql_rows(tx,
			"SELECT * FROM model WHERE credential_id = ? AND life = 'alive'"
			" ORDER BY name",
			row_id(credential));
}

const struct row *credential_put(struct txn *tx, const struct row *cloud, const struct row *owner,
				 const char *name, const json_t *content, struct err *e)
{
	struct credential_id id = { row_text(cloud, "name"), row_text(owner, "name"), name };
	const json_t *checked = credential_check(
		tx->arena, row_json(tx->arena, cloud, "definition"), id, content, e);
	if (!checked)
		return NULL;

	const struct row *same = credential_find(tx, id, e);
	const char *text = json_canonical(tx->arena, checked);
	if (row_is(same, "content", text))
		return same;
	if (strlen(text) > CREDENTIAL_MAX &&
	    strlen(text) > strlen(str_or(row_text(same, "content"), "")))
		return err_null(e, ERR_LIMIT,
				"cannot store more than %zu KiB as the content of one credential",
				CREDENTIAL_MAX / KIB);
	sql_exec(tx,
		 "INSERT INTO credential (cloud_id, owner_id, name, content)"
		 " SELECT *, encrypt(" CREDENTIAL_PLACE ", ?4)"
		 " FROM (SELECT ?1 AS cloud_id, ?2 AS owner_id, ?3 AS name) WHERE true"
		 " ON CONFLICT DO UPDATE SET content = excluded.content",
		 row_id(cloud), row_id(owner), name, text);
	cloud_resources_retry(tx, row_id(cloud));
	return credential_find(tx, id, e);
}

bool credential_remove(struct txn *tx, const struct row *credential, bool force, struct err *e)
{
	struct rows users = sql_rows(tx, SELECT_USERS, 0, row_id(credential));
	const char *refusal =
		arena_printf(tx->arena, "cannot revoke credential %s: it is still",
			     credential_tag_format(tx->arena, credential_id_of(credential)));

	if (!force && !check_unused(tx, users, refusal, e))
		return false;
	if (users.count) {
		sql_exec(tx, "UPDATE credential SET content = NULL WHERE id = ?",
			 row_id(credential));
		return true;
	}
	end_searches(tx, 0, row_id(credential));
	sql_exec(tx, "DELETE FROM credential WHERE id = ?", row_id(credential));
	return true;
}

bool credential_choose(struct txn *tx, const struct row *cloud, const struct row *owner,
		       const char *name, int64_t *id, struct err *e)
{
	struct credential_id wanted = { row_text(cloud, "name"), row_text(owner, "name"), name };
	struct strings names = { 0 };

	if (name) {
		*id = row_id(credential_find(tx, wanted, e));
		return *id != 0 || str_eq(name, NO_CREDENTIAL);
	}
	*id = 0;
	ROWS_EACH (credential, credentials_of(tx, owner)) {
		if (row_int(credential, "cloud_id") != row_id(cloud))
			continue;
		strings_add(tx->arena, &names, row_text(credential, "name"));
		*id = row_id(credential);
	}
	return names.count <= 1 ||
	       err_set(e, ERR_NOT_VALID,
		       "cloud \"%s\" has several credentials (%s); choose one with --credential",
		       wanted.cloud, strings_join(tx->arena, names, ", "));
}
