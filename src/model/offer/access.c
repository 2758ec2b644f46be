#include "model/offer/access.h"

#include "model/offer/offer.h"
#include "model/offer/remote_relation.h"

enum offer_access offer_granted(struct txn *tx, const struct row *user, const struct row *offer)
{
	return offer_access_parse(
		sql_text(tx, "SELECT access FROM offer_access WHERE offer_id = ? AND user_id IS ?",
			 row_id(offer), sql_optional(row_id(user))));
}

enum offer_access offer_access_of(struct txn *tx, const struct row *user, const struct row *offer)
{
	if (!offer || !user_may_log_in(user))
		return OFFER_ACCESS_NONE;
	if (user_model_access(tx, user, row_int(offer, "model_id")) == MODEL_ACCESS_ADMIN)
		return OFFER_ACCESS_ADMIN;
	return offer_granted(tx, user, offer);
}

void offer_grant(struct txn *tx, const struct row *offer, const struct row *user,
		 enum offer_access access)
{
	struct sql_value user_id = sql_optional(row_id(user));

	if (access == OFFER_ACCESS_NONE)
		sql_exec(tx, "DELETE FROM offer_access WHERE offer_id = ? AND user_id IS ?",
			 row_id(offer), user_id);
	else if (!sql_exec(tx,
			   "UPDATE offer_access SET access = ? WHERE offer_id = ? AND user_id IS ?",
			   offer_access_text(access), row_id(offer), user_id))
		sql_exec(tx, "INSERT INTO offer_access VALUES (?, ?, ?, ?)",
			 row_int(offer, "model_id"), row_id(offer), user_id,
			 offer_access_text(access));
}

bool offer_change_access(struct txn *tx, struct access_change change, const struct row *offer,
			 struct err *e)
{
	enum offer_access named = offer_access_parse(change.level);

	if (!named)
		return err_set(e, ERR_NOT_VALID, "\"%s\" offer access not valid",
			       str_or(change.level, ""));

	int level = access_changed_level(change, "offer", (int)named,
					 (int)offer_granted(tx, change.user, offer), e);
	if (level < 0)
		return false;
	offer_grant(tx, offer, change.user, (enum offer_access)level);
	offers_enforce_access(tx, row_id(change.user));
	return true;
}

void offers_enforce_access(struct txn *tx, int64_t user_id)
{
	const struct row *user = user_get(tx, user_id);

	SQL_EACH (half, tx,
		  SELECT_REMOTE_RELATIONS " WHERE user_id = ? AND life = 'alive' AND NOT suspended",
		  user_id)
		if (offer_access_of(tx, user, offer_with_uuid(tx, row_text(half, "offer_uuid"))) <
		    OFFER_ACCESS_CONSUME)
			remote_relation_set_suspended(
				tx, half, true,
				arena_printf(tx->arena, "%s may no longer consume the offer",
					     row_text(half, "username")));
}
