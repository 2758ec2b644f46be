#include "model/access/user.h"

#include "model/access/password.h"
#include "model/offer/access.h"
#include "spec/names.h"

#define DISPLAY_NAME_MAX 200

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

static enum model_access granted_access(struct txn *tx, int64_t user_id, int64_t model_id)
{
	const char *name =
		sql_text(tx, "SELECT access FROM model_access WHERE model_id = ? AND user_id = ?",
			 model_id, user_id);
	return model_access_parse(name);
}

enum model_access user_model_access(struct txn *tx, const struct row *user, int64_t model_id)
{
	return user_is_superuser(user) ? MODEL_ACCESS_ADMIN
				       : granted_access(tx, row_id(user), model_id);
}

void user_grant(struct txn *tx, int64_t user_id, int64_t model_id, enum model_access access)
{
	sql_exec(tx,
		 "INSERT INTO model_access (model_id, user_id, access) VALUES (?1, ?2, ?3)"
		 " ON CONFLICT (model_id, user_id) DO UPDATE SET access = ?3",
		 model_id, user_id, model_access_text(access));
}

static enum controller_access controller_access_of(const struct row *user)
{
	return controller_access_parse(row_text(user, "access"));
}

bool user_may_log_in(const struct row *user)
{
	return controller_access_of(user) != CONTROLLER_ACCESS_NONE && !row_int(user, "disabled");
}

static bool check_new_name(struct txn *tx, const char *name, struct err *e)
{
	if (!user_name_valid(name) || strchr(name, '@'))
		return err_set(e, ERR_REFUSED, "invalid user name \"%s\"", name);

	const char *taken =
		sql_text(tx, "SELECT name FROM user WHERE name = ? COLLATE NOCASE", name);
	return !taken || err_set(e, ERR_ALREADY_EXISTS, "user %s already exists", name);
}

const struct row *user_add(struct txn *tx, const char *name, const char *display_name,
			   const struct row *creator, struct err *e)
{
	if (!check_new_name(tx, name, e))
		return NULL;
	if (strlen(display_name) > DISPLAY_NAME_MAX)
		return err_null(e, ERR_LIMIT, "a display name has at most %d bytes",
				DISPLAY_NAME_MAX);
	return user_get(tx,
			sql_insert(tx,
				   "INSERT INTO user (name, display_name, access, created, creator)"
				   " VALUES (?, ?, 'login', ?, ?)",
				   name, display_name, tx->now, row_text(creator, "name")));
}

/* So that somebody can always undo what was done to the others. */
static bool spare_owner(const struct row *user, const char *refusal, struct err *e)
{
	return !row_is(user, "name", ADMIN_USER) || err_set(e, ERR_REFUSED, "%s", refusal);
}

bool user_remove(struct txn *tx, const struct row *user, struct err *e)
{
	struct strings models = sql_strings(
		tx, "SELECT name FROM model WHERE owner_id = ? ORDER BY name", row_id(user));

	if (!spare_owner(user, "cannot delete controller owner \"" ADMIN_USER "\"", e))
		return false;
	if (models.count)
		return err_set(e, ERR_NOT_VALID,
			       "user \"%s\" owns models; disable the user, or first destroy: %s",
			       row_text(user, "name"), strings_join(tx->arena, models, ", "));

	const char *borrowed =
		sql_text(tx,
			 "SELECT model.name FROM model JOIN credential"
			 " ON credential.id = credential_id WHERE credential.owner_id = ?",
			 row_id(user));
	if (borrowed)
		return err_set(
			e, ERR_NOT_VALID,
			"model \"%s\" uses a credential of user \"%s\"; first give it another"
			" with \"geas set-credential\"",
			borrowed, row_text(user, "name"));
	sql_exec(tx, "DELETE FROM credential WHERE owner_id = ?", row_id(user));
	sql_exec(tx, "DELETE FROM model_access WHERE user_id = ?", row_id(user));
	sql_exec(tx, "DELETE FROM user WHERE id = ?", row_id(user));
	offers_enforce_access(tx, row_id(user));
	return true;
}

bool user_set_disabled(struct txn *tx, const struct row *user, bool disabled, struct err *e)
{
	if (disabled &&
	    !spare_owner(user, "failed to disable user: cannot disable controller model owner", e))
		return false;
	sql_exec(tx, "UPDATE user SET disabled = ? WHERE id = ?", disabled, row_id(user));
	offers_enforce_access(tx, row_id(user));
	return true;
}

void user_set_credentials(struct txn *tx, const struct row *user, const char *password_hash,
			  const char *encrypted_key)
{
	sql_exec(tx,
		 "UPDATE user SET password_hash = ?, registration_key = ?,"
		 " password_serial = password_serial + 1 WHERE id = ?",
		 password_hash, encrypted_key, row_id(user));
}

int access_changed_level(struct access_change change, const char *place, int level, int held,
			 struct err *e)
{
	if (change.revoke && held == 0)
		err_set(e, ERR_NOT_FOUND,
			"could not revoke %s access: %s user \"%s\" does not exist", place, place,
			str_or(row_text(change.user, "name"), EVERYONE));
	else if (change.revoke)
		return held < level ? held : level - 1;
	else if (held >= level)
		err_set(e, ERR_REFUSED, "user already has \"%s\" access or greater", change.level);
	else
		return level;
	return -1;
}

bool user_change_model_access(struct txn *tx, struct access_change change, int64_t model_id,
			      struct err *e)
{
	int64_t user_id = row_id(change.user);
	enum model_access named;

	if (!model_access_require(change.level, &named, e))
		return false;

	int level = access_changed_level(change, "model", (int)named,
					 (int)granted_access(tx, user_id, model_id), e);

	if (level == MODEL_ACCESS_NONE)
		sql_exec(tx, "DELETE FROM model_access WHERE model_id = ? AND user_id = ?",
			 model_id, user_id);
	else if (level > 0)
		user_grant(tx, user_id, model_id, (enum model_access)level);
	offers_enforce_access(tx, user_id);
	return level >= 0;
}

bool user_change_controller_access(struct txn *tx, struct access_change change, struct err *e)
{
	enum controller_access named;

	if (!controller_access_require(change.level, &named, e))
		return false;

	int level = access_changed_level(change, "controller", (int)named,
					 (int)controller_access_of(change.user), e);
	if (level < 0)
		return change.revoke ? false : err_wrap(e, "could not grant controller access");
	if (!spare_owner(change.user, "cannot take access from the controller's owner", e))
		return false;
	sql_exec(tx, "UPDATE user SET access = ? WHERE id = ?",
		 str_or(controller_access_text(level), ""), row_id(change.user));
	offers_enforce_access(tx, row_id(change.user));
	return true;
}
