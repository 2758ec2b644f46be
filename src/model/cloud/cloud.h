/* The clouds that a controller knows, and its users' credentials for them. */
#pragma once

#include "cloud/cloud_spec.h"
#include "model/core/entity.h"

#define CREDENTIAL_MAX MIB

/* What a credential's encryption is bound to, so that no row can take another's content. */
#define CREDENTIAL_PLACE "format('credential %d %d %s', cloud_id, owner_id, name)"

/*
 * The table `credential`, decrypted: the only way to read `content`. One that the key does not open
 * counts as removed. A backup of 3.6.100 has them in clear.
 */
#define CREDENTIALS                                                             \
	"(SELECT id, cloud_id, owner_id, name, iif(content GLOB '{*', content," \
	"  decrypt(" CREDENTIAL_PLACE ", content)) AS content"                  \
	" FROM credential) AS credential"

const struct row *cloud_lookup(struct txn *tx, const char *name);
/* Says why it gives NULL. */
const struct row *cloud_find(struct txn *tx, const char *name, struct err *e);
/* Whether a cloud of that type could work here. Only a local controller has room for sandboxes. */
bool cloud_type_fits_controller(struct txn *tx, const char *type);
/* A local controller has every local cloud, each from the first time that it is wanted. */
bool cloud_is_on_offer(struct txn *tx, const char *name);
const struct row *cloud_find_or_offer(struct txn *tx, const char *name, struct err *e);
/* Adding an equal one again is no error. */
const struct row *cloud_add(struct txn *tx, const char *name, const json_t *definition,
			    struct err *e);
MUST_USE bool cloud_update(struct txn *tx, const struct row *cloud, const json_t *definition,
			   struct err *e);
/* With its credentials. Waits for dying models; refused while anything else uses it. */
MUST_USE bool cloud_remove(struct txn *tx, const struct row *cloud, struct err *e);

/*
 * The cloud of a model or an instance: any row with `cloud_id`, `region` and `credential_id`.
 * It belongs to `a`, and holds the credential, so no log or untrusted charm may see it.
 */
struct cloud_spec cloud_spec_of(struct txn *tx, struct arena *a, const struct row *user_of_cloud);

/* Rows have the names of their `cloud` and `owner`. */
const struct row *credential_get(struct txn *tx, int64_t id);
/* These skip credentials that were removed. */
const struct row *credential_find(struct txn *tx, struct credential_id id, struct err *e);
struct rows credentials_of(struct txn *tx, const struct row *owner);
struct credential_id credential_id_of(const struct row *credential);
struct rows credential_models(struct txn *tx, const struct row *credential);

/* Adds it, or replaces it. What was failing for want of it is tried again at once. */
const struct row *credential_put(struct txn *tx, const struct row *cloud, const struct row *owner,
				 const char *name, const json_t *content, struct err *e);
/* Waits for dying models. Unless forced, it is refused while anything else uses it. */
MUST_USE bool credential_remove(struct txn *tx, const struct row *credential, bool force,
				struct err *e);
/* For a new model: the named one, or else the owner's only one. *id is 0 if there is none. */
MUST_USE bool credential_choose(struct txn *tx, const struct row *cloud, const struct row *owner,
				const char *name, int64_t *id, struct err *e);
