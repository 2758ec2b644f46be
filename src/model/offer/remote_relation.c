#include "model/offer/remote_relation.h"

#include "model/app/application.h"
#include "model/core/condemn.h"
#include "model/core/model.h"
#include "model/offer/access.h"
#include "model/offer/ingress.h"
#include "model/offer/offer.h"
#include "model/offer/saas.h"
#include "spec/names.h"
#include "spec/offer_url.h"

const struct row *remote_relation_get(struct txn *tx, int64_t relation_id)
{
	return sql_row(tx, SELECT_REMOTE_RELATIONS " WHERE id = ?", relation_id);
}

const struct row *remote_relation_with_token(struct txn *tx, int64_t model_id, const char *token)
{
	return sql_row(tx,
		       SELECT_REMOTE_RELATIONS " WHERE remote_relation.model_id = ? AND token = ?",
		       model_id, token);
}

/* The offering half */

/* As in Juju: "remote-" and its token's digits. */
static const struct row *consumer_for(struct txn *tx, const struct registration_request *r,
				      struct err *e)
{
	struct arena *a = tx->arena;
	int64_t model_id = row_int(r->offer, "model_id");
	const char *name = arena_printf(
		a, "remote-%s", strings_join(a, strings_split(a, r->application_token, "-"), ""));
	const struct row *consumer = any_application_lookup(tx, model_id, name);

	if (!consumer)
		return remote_application_add(tx, model_id, name, REMOTE_CONSUMER);
	/* The name is no secret, and must not lead to what another was granted. */
	if (!row_is(consumer, "remote", REMOTE_CONSUMER) ||
	    sql_int(tx, "SELECT 1 FROM remote_relation WHERE remote_id = ? AND user_id IS NOT ?",
		    row_id(consumer), row_id(r->user)))
		return err_null(e, ERR_ALREADY_EXISTS, "application \"%s\" already exists", name);
	return consumer;
}

static const struct row *offered_endpoint(struct txn *tx, const struct registration_request *r,
					  struct err *e)
{
	ROWS_EACH (endpoint, offer_endpoints(tx, r->offer))
		if (row_is(endpoint, "name", r->endpoint))
			return endpoint;
	return err_null(e, ERR_NOT_FOUND, "offer \"%s\" has no endpoint \"%s\"",
			row_text(r->offer, "name"), str_or(r->endpoint, ""));
}

static bool check_registration(struct txn *tx, const struct registration_request *r, struct err *e)
{
	if (offer_access_of(tx, r->user, r->offer) < OFFER_ACCESS_CONSUME)
		return err_set(e, ERR_UNAUTHORIZED, "permission denied");
	STRINGS_EACH (uuid, STRINGS_OF(str_or(r->model_uuid, ""), str_or(r->token, ""),
				       str_or(r->application_token, "")))
		if (!uuid_valid(uuid))
			return err_set(e, ERR_NOT_VALID,
				       "a relation's tokens and its model must be UUIDs");
	return true;
}

const struct row *remote_relation_register(struct txn *tx, const struct registration_request *r,
					   struct err *e)
{
	if (!check_registration(tx, r, e))
		return NULL;

	struct side own = { application_get(tx, row_int(r->offer, "application_id")),
			    offered_endpoint(tx, r, e) };
	struct side other = { own.endpoint ? consumer_for(tx, r, e) : NULL };
	if (!other.application)
		return NULL;
	other.endpoint = remote_application_put_endpoint(tx, other.application, r->consumer, e);

	struct pairing pairing;
	if (!other.endpoint || !pairing_of(own, other, &pairing, e))
		return NULL;

	int64_t model_id = row_int(r->offer, "model_id");
	int64_t id = relation_add_pairing(tx, model_get(tx, model_id), &pairing,
					  row_text(own.application, "name"), e);
	if (!id)
		return NULL;
	sql_exec(tx,
		 "INSERT INTO remote_relation (id, model_id, application_id, remote_id, offered,"
		 "  offer_uuid, model_uuid, token, application_token, consume_version, user_id,"
		 "  username, since, twin_id, external)"
		 " VALUES (?1, ?2, ?3, ?4, 1, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?13 IS NULL)",
		 id, model_id, row_id(own.application), row_id(other.application),
		 row_text(r->offer, "uuid"), r->model_uuid, r->token, r->application_token,
		 r->consume_version, row_id(r->user), row_text(r->user, "name"), tx->now,
		 sql_optional(r->twin_id));
	return remote_relation_get(tx, id);
}

/* The consuming half */

/* A dying relation's is not reused, so that a new one never meets it in the other model. */
static const char *application_token(struct txn *tx, const struct side *own, const struct row *saas)
{
	return sql_text(tx,
			"SELECT application_token FROM remote_relation JOIN relation USING (id)"
			" WHERE remote_id = ? AND application_id = ? AND life = 'alive'",
			row_id(saas), row_id(own->application))
		       ?: random_uuid(tx->random, tx->arena);
}

static bool add_twin(struct txn *tx, const struct row *half, const struct row *saas,
		     const struct side *own, const struct side *offered, struct err *e)
{
	struct registration_request request = {
		.offer = offer_with_uuid(tx, row_text(saas, "offer_uuid")),
		.user = user_get(tx, row_int(saas, "user_id")),
		.endpoint = row_text(offered->endpoint, "name"),
		.consumer = remote_endpoint_of(own->endpoint),
		.model_uuid = row_text(model_get(tx, row_int(half, "model_id")), "uuid"),
		.token = row_text(half, "token"),
		.application_token = row_text(half, "application_token"),
		.consume_version = row_int(half, "consume_version"),
		.twin_id = row_id(half),
	};

	tx->other_model_id = row_int(request.offer, "model_id");

	const struct row *twin = remote_relation_register(tx, &request, e);
	if (!twin)
		return err_wrap(e, "cannot relate to %s", row_text(saas, "url"));
	sql_exec(tx, "UPDATE remote_relation SET twin_id = ? WHERE id = ?", row_id(twin),
		 row_id(half));
	return ingress_check(tx, row_int(twin, "model_id"), half_ingress(tx, twin), e);
}

bool remote_relation_consume(struct txn *tx, int64_t relation_id, const struct pairing *pairing,
			     struct strings via, struct err *e)
{
	size_t remote = is_remote(pairing->sides[1].application);
	const struct side *own = &pairing->sides[1 - remote], *offered = &pairing->sides[remote];
	const struct row *saas = saas_get(tx, row_id(offered->application));

	if (!via_check(via, e))
		return false;
	if (str_eq(saas_status(tx, saas).status, SAAS_TERMINATED))
		return err_set(
			e, ERR_REFUSED,
			"remote offer %s is terminated; consume a new one, or run \"geas remove-saas %s\"",
			row_text(saas, "name"), row_text(saas, "name"));
	if (saas_has_lost_access(tx, saas))
		return err_set(e, ERR_UNAUTHORIZED,
			       "cannot relate to %s: " SAAS_DENIED "; grant that again, or remove"
			       " the saas's relations and consume it as another user",
			       row_text(saas, "url"));
	sql_exec(
		tx,
		"INSERT INTO remote_relation (id, model_id, application_id, remote_id, offered,"
		"  offer_uuid, model_uuid, token, application_token, consume_version, via, since, external)"
		" VALUES (?, ?, ?, ?, 0, ?, ?, ?, ?, ?, ?, ?, ?)",
		relation_id, row_int(saas, "model_id"), row_id(own->application), row_id(saas),
		row_text(saas, "offer_uuid"), row_text(saas, "model_uuid"),
		random_uuid(tx->random, tx->arena), application_token(tx, own, saas),
		row_int(saas, "consume_version"),
		via.count ? strings_join(tx->arena, via, ",") : NULL, tx->now,
		saas_is_external(saas));
	return saas_is_external(saas) ||
	       add_twin(tx, remote_relation_get(tx, relation_id), saas, own, offered, e);
}

void remote_relation_condemn(struct txn *tx, const struct row *half)
{
	struct removal_request request = plain_removal(tx->arena);

	condemn_relation(tx, relation_get(tx, row_id(half)), &request);
}

void remote_relation_release(struct txn *tx, const struct row *half)
{
	remote_relation_condemn(tx, half);
	sql_exec(tx, "UPDATE remote_relation SET released = 1 WHERE id = ?", row_id(half));
}
