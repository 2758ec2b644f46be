/* Secrets, their revisions, and who may read them. Content is stored only encrypted. */
#pragma once

#include "base/encrypt.h"
#include "model/core/entity.h"

#define KIND_SECRET "secret"

/* For each secret. Older ones that nobody tracks are removed, whatever the owner does. */
#define SECRET_UNUSED_REVISIONS_KEPT 100

const struct row *secret_get(struct txn *tx, int64_t id);
/* By any form of its URI. These say why they give NULL. */
const struct row *secret_find(struct txn *tx, int64_t model_id, const char *uri, struct err *e);
const struct row *secret_find_named(struct txn *tx, int64_t model_id, const char *name,
				    struct err *e);

static inline bool secret_is_users(const struct row *secret)
{
	return !row_int(secret, "application_id");
}

/* What is NULL or 0 stays as it is. */
struct secret_change {
	const json_t *content; /* see spec/secret.h */
	const char *label, *description, *rotation;
	int64_t expire_at; /* of the latest revision, after any new content */
};

/* Both ids are 0 for a user's secret. */
struct secret_owner {
	int64_t model_id, application_id, unit_id;
};

const struct row *secret_add(struct txn *tx, const struct encryption_key *key,
			     struct secret_owner owner, const char *name,
			     const struct secret_change *change, struct err *e);
/* Content that equals the latest makes no revision. */
MUST_USE bool secret_update(struct txn *tx, const struct encryption_key *key,
			    const struct row *secret, const struct secret_change *change,
			    struct err *e);
void secret_set_auto_prune(struct txn *tx, const struct row *secret, bool on);
void secret_schedule_rotation(struct txn *tx, int64_t id, int64_t time);
/* These two make the owner run secret-rotate and secret-expired. */
void secret_ask_rotation(struct txn *tx, int64_t id, int64_t again_at);
void secret_tell_expiry(struct txn *tx, const struct row *revision);
void secret_delete(struct txn *tx, const struct row *secret);
/* Safe to repeat. The secret goes with its last revision. */
MUST_USE bool secret_remove_revision(struct txn *tx, const struct row *secret, int64_t number,
				     struct err *e);

/* Without their content. */
struct rows secret_revisions(struct txn *tx, const struct row *secret);
/* When the latest revision expires, or 0. */
int64_t secret_expiry(struct txn *tx, const struct row *secret);
json_t *secret_content(struct txn *tx, const struct encryption_key *key, const struct row *secret,
		       int64_t number, struct err *e);

/* Access: access.c */

/* `unit_id` 0 is every unit of the application; `relation_id` 0 is no relation, or any. */
struct secret_grantee {
	int64_t application_id, unit_id, relation_id;
	struct sql_value remote_unit; /* in place of `unit_id`: a remote unit's number */
};

void secret_grant(struct txn *tx, const struct row *secret, struct secret_grantee grantee);
void secret_revoke(struct txn *tx, const struct row *secret, struct secret_grantee grantee);
/* A new array of {target, scope, role}, with these keys for the two tags. */
json_t *secret_grants(struct txn *tx, const struct row *secret, const char *target_key,
		      const char *scope_key);

/* Whether it is the unit's own, or its application's. */
bool secret_belongs_to(const struct row *secret, const struct row *unit);
/* It names the model only if that is not the unit's. */
const char *secret_uri_for(struct txn *tx, const struct row *secret, const struct row *unit);
/* Another controller has the last word on a secret of its own. */
bool secret_readable_by(struct txn *tx, const struct row *secret, const struct row *unit);
/* What the label means to the unit, as an owner's label or as its own for another's secret. */
const struct row *secret_labelled(struct txn *tx, const struct row *unit, const char *label);
/* Whether the label is short enough, and means no other secret to those who would use it. */
MUST_USE bool secret_label_check(struct txn *tx, struct secret_owner user, int64_t secret_id,
				 const char *label, struct err *e);

/* The revision that the unit tracks, or 0. */
int64_t secret_tracked(struct txn *tx, const struct row *secret, const struct row *unit);
/* A NULL label keeps the reader's. */
void secret_track(struct txn *tx, const struct row *secret, const struct row *unit, int64_t number,
		  const char *label);
/* The revisions before this one go once no unit tracks them. */
int64_t secret_first_kept(const struct row *secret);
/* Ends the tracking of units that lost access, then marks or removes what nobody tracks. */
void secret_prune(struct txn *tx, const struct row *secret);
