/* People, and what they may do. */
#pragma once

#include "store/sql.h"

#define ADMIN_USER "admin"

/* Each includes those before it. */
enum model_access {
	MODEL_ACCESS_NONE,
	MODEL_ACCESS_READ,
	MODEL_ACCESS_WRITE,
	MODEL_ACCESS_ADMIN,
};

const char *model_access_name(enum model_access access);

int64_t user_add_admin(struct txn *tx, const char *generated_password);
const struct row *user_get(struct txn *tx, int64_t id);
const struct row *user_lookup(struct txn *tx, const char *name); /* or NULL */
bool user_is_superuser(const struct row *user);

/* A superuser is an admin of every model. */
enum model_access user_model_access(struct txn *tx, const struct row *user, int64_t model_id);
void user_grant(struct txn *tx, int64_t user_id, int64_t model_id, enum model_access access);
