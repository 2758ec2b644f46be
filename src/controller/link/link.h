/* A link's life, which is the same for every kind. */
#pragma once

#include "controller/link/call.h"

/*
 * Finds or makes the link, on a connection to where `saas` leads. That is a row with a saas's
 * `model_id`, `addresses`, `ca_cert`, `model_uuid`, `offer_uuid` and `macaroon`.
 */
struct link *link_open(struct links *all, struct txn *tx, enum link_kind kind, int64_t id,
		       const struct row *saas);
/* There need be none. */
void link_end(struct links *all, enum link_kind kind, int64_t id);

/* `stored` is encrypted, or NULL. A renewed one is kept for as long as that stays the same. */
void link_use_macaroon(struct link *link, enum credential_kind kind, const char *offer_uuid,
		       const char *stored);

/* Whether it may make calls now. If not, `*delay` may say when to ask again. */
bool link_is_ready(struct link *link, const struct txn *tx, int64_t *delay);
/* After its calls have been made. Gives the time until it may try again, or 0. */
int64_t link_settle(struct link *link);

/* A warning in the model's log. */
void link_warn(const struct link *link, struct txn *tx, const char *message);
