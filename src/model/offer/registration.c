#include "model/offer/registration.h"

const struct row *registration_with_token(struct txn *tx, int64_t model_id, const char *token)
{
	return sql_row(tx,
		       "SELECT registration.*, offer.uuid AS offer_uuid FROM registration"
		       " JOIN offer ON offer.id = offer_id"
		       " WHERE registration.model_id = ? AND token = ?",
		       model_id, token);
}

bool registration_supersede(struct txn *tx, const struct registration_request *r)
{
	struct rows halves = sql_rows(
		tx,
		SELECT_REMOTE_RELATIONS
		" WHERE +offer_uuid = ?1 AND offered AND external AND NOT released"
		" AND application_token = ?2 AND +user_id = ?3 AND (consume_version < ?4"
		"  OR 2 = (SELECT count(*) FROM relation_end WHERE relation_id = relation.id"
		"   AND endpoint = iif(relation_end.application_id = remote_id, ?5, ?6)))",
		row_text(r->offer, "uuid"), r->application_token, row_id(r->user),
		r->consume_version, r->consumer.name, r->endpoint);

	ROWS_EACH (half, halves)
		remote_relation_release(tx, half);
	return halves.count > 0;
}

static bool make_room(struct txn *tx, const struct registration_request *r, struct err *e)
{
	int64_t offer_id = row_id(r->offer), user_id = row_id(r->user);

	return sql_int(tx, "SELECT count(*) FROM registration WHERE offer_id = ? AND user_id = ?",
		       offer_id, user_id) < REGISTRATIONS_MAX ||
	       sql_exec(
		       tx,
		       "DELETE FROM registration WHERE id = (SELECT min(id) FROM registration old"
		       "  WHERE offer_id = ? AND user_id = ? AND NOT EXISTS (SELECT 1"
		       "   FROM remote_relation WHERE model_id = old.model_id AND token = old.token))",
		       offer_id, user_id) ||
	       err_set(e, ERR_LIMIT,
		       "one user has at most %d relations to an offer from other controllers",
		       REGISTRATIONS_MAX);
}

bool registration_add(struct txn *tx, const struct registration_request *r, struct err *e)
{
	if (!remote_relation_register(tx, r, e) || !make_room(tx, r, e))
		return false;
	sql_exec(tx,
		 "INSERT INTO registration (model_id, offer_id, token, model_uuid, user_id)"
		 " VALUES (?, ?, ?, ?, ?)",
		 row_int(r->offer, "model_id"), row_id(r->offer), r->token, r->model_uuid,
		 row_id(r->user));
	return true;
}
