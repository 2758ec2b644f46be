/*
 * What is stored of our dealings with the controllers whose offers we consume. A `half` is as
 * remote_relation_get gives it. What comes from another controller is checked here.
 */
#pragma once

#include "base/encrypt.h"
#include "model/offer/saas.h"

/* Kinds of wait. */
#define KIND_SAAS "saas"
#define KIND_REMOTE_RELATION "remote relation"

#define OTHER_ADDRESSES_MAX 100

/* A saas's, a half's or a farewell's. NULL if it cannot be read. */
json_t *macaroon_decrypt(struct arena *a, const struct encryption_key *key, const char *offer_uuid,
			 const char *stored);

MUST_USE bool other_addresses_check(struct arena *a, struct strings addresses, struct err *e);
MUST_USE bool saas_set_addresses(struct txn *tx, const struct row *saas, struct strings addresses,
				 struct err *e);
/* The offer's model has migrated. The macaroon stays. */
MUST_USE bool saas_move(struct txn *tx, const struct row *saas, const struct other_controller *to,
			struct err *e);

/* Whether it consumes from another controller, and has still to do with it. False for NULL. */
bool half_dials(const struct row *half);
void half_set_announced(struct txn *tx, const struct row *half);
MUST_USE bool half_set_registered(struct txn *tx, const struct encryption_key *key,
				  const struct row *half, const char *offer_token,
				  const json_t *macaroon, struct err *e);
void half_forget_registration(struct txn *tx, const struct row *half);

/* Before a half is deleted. It does nothing unless the other controller may still have it. */
void farewell_add(struct txn *tx, const struct row *half);
/* Its `model_id` is 0. */
const struct row *farewell_get(struct txn *tx, int64_t id);
void farewell_delete(struct txn *tx, int64_t id);
