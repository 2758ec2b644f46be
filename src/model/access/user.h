/* People, and what they may do. */
#pragma once

#include "spec/access.h"
#include "store/sql.h"

int64_t user_add_admin(struct txn *tx, const char *generated_password);
const struct row *user_get(struct txn *tx, int64_t id);
const struct row *user_lookup(struct txn *tx, const char *name); /* or NULL */
bool user_is_superuser(const struct row *user);

/* A superuser is an admin of every model. */
enum model_access user_model_access(struct txn *tx, const struct row *user, int64_t model_id);
void user_grant(struct txn *tx, int64_t user_id, int64_t model_id, enum model_access access);

/* Neither disabled nor without access to the controller. False for NULL. */
bool user_may_log_in(const struct row *user);

/* The user has no password yet. */
const struct row *user_add(struct txn *tx, const char *name, const char *display_name,
			   const struct row *creator, struct err *e);
MUST_USE bool user_remove(struct txn *tx, const struct row *user, struct err *e);
MUST_USE bool user_set_disabled(struct txn *tx, const struct row *user, bool disabled,
				struct err *e);
/* One of the two is NULL. Either ends the logins that were made with the old password. */
void user_set_credentials(struct txn *tx, const struct row *user, const char *password_hash,
			  const char *encrypted_key);

/* As in Juju, revoking a level leaves the one below it. */
struct access_change {
	const struct row *user;
	const char *level;
	bool revoke;
};

/* The level that the change leaves, or -1. Revoking never raises it. */
int access_changed_level(struct access_change change, const char *place, int level, int held,
			 struct err *e);
MUST_USE bool user_change_model_access(struct txn *tx, struct access_change change,
				       int64_t model_id, struct err *e);
MUST_USE bool user_change_controller_access(struct txn *tx, struct access_change change,
					    struct err *e);
