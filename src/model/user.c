#include "model/user.h"

#include "model/password.h"

static const char *const access_names[] = {
	[MODEL_ACCESS_NONE] = "",
	[MODEL_ACCESS_READ] = "read",
	[MODEL_ACCESS_WRITE] = "write",
	[MODEL_ACCESS_ADMIN] = "admin",
};

const char *model_access_name(enum model_access access)
{
	return access_names[access];
}

int64_t user_add_admin(struct txn *tx, const char *generated_password)
{
	return sql_insert(tx,
			  "INSERT INTO user (name, display_name, password_hash, access, created)"
			  " VALUES (?1, ?1, ?2, 'superuser', ?3)",
			  ADMIN_USER, password_hash_generated(tx->arena, generated_password),
			  tx->now);
}

const struct row *user_get(struct txn *tx, int64_t id)
{
	return sql_row(tx, "SELECT * FROM user WHERE id = ?", id);
}

const struct row *user_lookup(struct txn *tx, const char *name)
{
	return sql_row(tx, "SELECT * FROM user WHERE name = ?", name);
}

bool user_is_superuser(const struct row *user)
{
	return row_is(user, "access", "superuser");
}

enum model_access user_model_access(struct txn *tx, const struct row *user, int64_t model_id)
{
	if (user_is_superuser(user))
		return MODEL_ACCESS_ADMIN;

	const char *name =
		sql_text(tx, "SELECT access FROM model_access WHERE model_id = ? AND user_id = ?",
			 model_id, row_id(user));
	int access = str_index(access_names, COUNT_OF(access_names), name);
	return access < 0 ? MODEL_ACCESS_NONE : (enum model_access)access;
}

void user_grant(struct txn *tx, int64_t user_id, int64_t model_id, enum model_access access)
{
	sql_exec(tx,
		 "INSERT INTO model_access (model_id, user_id, access) VALUES (?1, ?2, ?3)"
		 " ON CONFLICT (model_id, user_id) DO UPDATE SET access = ?3",
		 model_id, user_id, model_access_name(access));
}
