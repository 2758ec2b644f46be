/* Who may see, consume and manage an offer. */
#pragma once

#include "model/access/user.h"

/* An admin of its model is an admin of the offer. One who cannot log in has none, as has NULL. */
enum offer_access offer_access_of(struct txn *tx, const struct row *user, const struct row *offer);
/* A NULL user stands for EVERYONE, in these three. */
enum offer_access offer_granted(struct txn *tx, const struct row *user, const struct row *offer);
void offer_grant(struct txn *tx, const struct row *offer, const struct row *user,
		 enum offer_access access);
MUST_USE bool offer_change_access(struct txn *tx, struct access_change change,
				  const struct row *offer, struct err *e);
/* After any loss of access: suspends the user's relations to what they may no longer consume. */
void offers_enforce_access(struct txn *tx, int64_t user_id);
