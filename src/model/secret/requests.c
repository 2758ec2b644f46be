#include "model/secret/requests.h"

#include "model/app/application.h"
#include "model/app/unit.h"
#include "model/offer/saas.h"
#include "model/relation/relation.h"
#include "model/secret/batch.h"
#include "spec/names.h"
#include "spec/secret.h"
#include "store/feed.h"

/* Writing */

static const struct row *find_to_write(struct batch *b, const struct secret_request *r,
				       struct err *e)
{
	const struct row *secret = secret_find(b->tx, b->model_id, r->id, e);

	if (!secret || !batch_manages(b, secret, e))
		return NULL;
	batch_note_write(b, secret);
	return secret;
}

static bool read_change(struct batch *b, const struct secret_request *r,
			struct secret_change *change, struct err *e)
{
	*change = (struct secret_change){ r->content, r->label, r->description, r->rotation };
	if (!r->expire)
		return true;
	if (!secret_expiry_parse(r->expire, b->tx->now, &change->expire_at, e))
		return false;
	b->write.expire = time_format(b->tx->arena, change->expire_at);
	return true;
}

static bool add(struct batch *b, const struct secret_request *r, struct err *e)
{
	const struct row *unit = b->user.unit;
	bool units_own = str_eq(r->owner, KIND_UNIT);
	struct secret_owner owner = { b->model_id, row_int(unit, "application_id"),
				      units_own ? row_id(unit) : 0 };
	const char *id = secret_id_of(r->id);
	struct secret_change change;

	if (!id)
		return err_set(e, ERR_NOT_VALID, "the new secret's id is not valid");
	if ((!units_own && !batch_leads(b, e)) || !read_change(b, r, &change, e))
		return false;

	const struct row *secret = secret_add(b->tx, b->user.key, owner, id, &change, e);
	if (!secret)
		return false;
	batch_note_write(b, secret);
	json_put_bool(b->added, id, true);
	return true;
}

static bool set(struct batch *b, const struct secret_request *r, struct err *e)
{
	const struct row *secret = find_to_write(b, r, e);
	struct secret_change change;

	return secret && read_change(b, r, &change, e) &&
	       secret_update(b->tx, b->user.key, secret, &change, e);
}

static bool remove_secret(struct batch *b, const struct secret_request *r, struct err *e)
{
	const struct row *secret = find_to_write(b, r, e);

	/* Removals take effect when the hook ends, so it may repeat one of its own. */
	if (!secret && e->code == ERR_NOT_FOUND)
		return json_object_get(b->stored, str_or(secret_id_of(r->id), "")) != NULL;
	if (secret && r->revision)
		return secret_remove_revision(b->tx, secret, r->revision, e);
	if (secret)
		secret_delete(b->tx, secret);
	return secret != NULL;
}

/* Its `application_id` is 0 if it has gone, which leaves nothing to grant or revoke. */
static struct secret_grantee find_grantee(const struct batch *b, const struct secret_request *r)
{
	struct txn *tx = b->tx;
	const struct row *application = any_application_lookup(tx, b->model_id, r->application);
	struct secret_grantee grantee = { row_id(application) };

	if (r->unit && is_remote(application) && unit_name_valid(r->unit)) {
		grantee.remote_unit = sql_from_integer(unit_number(r->unit));
	} else if (r->unit) {
		const struct row *unit = unit_lookup(tx, b->model_id, r->unit);

		grantee = (struct secret_grantee){ row_int(unit, "application_id"), row_id(unit) };
	}
	if (!r->has_relation)
		return grantee;

	grantee.relation_id = row_id(relation_lookup(tx, b->model_id, r->relation));
	bool related = sql_int(tx,
			       "SELECT 1 FROM relation_end near JOIN relation_end far"
			       " USING (relation_id) WHERE relation_id = ?"
			       " AND near.application_id = ? AND far.application_id = ?",
			       grantee.relation_id, row_int(b->user.unit, "application_id"),
			       grantee.application_id);
	return related ? grantee : (struct secret_grantee){ 0 };
}

/* We do not know a remote application's units, and it may itself have gone since the hook began. */
static bool may_have_existed(const struct batch *b, const char *unit)
{
	if (!unit_name_valid(unit))
		return false;

	const char *application = unit_application(b->tx->arena, unit);
	return is_remote(any_application_lookup(b->tx, b->model_id, application)) ||
	       !application_ever_existed(b->tx, b->model_id, application) ||
	       unit_ever_existed(b->tx, b->model_id, unit);
}

static bool grant(struct batch *b, const struct secret_request *r, struct err *e)
{
	const struct row *secret = batch_find_managed(b, r, e);
	struct secret_grantee grantee = find_grantee(b, r);

	if (!secret)
		return false;
	batch_note_write(b, secret);
	if (r->unit && !may_have_existed(b, r->unit))
		return err_set(e, ERR_NOT_VALID, "there is no unit \"%s\"", r->unit);
	/* Only a consumer dials, so the offering controller could never fetch it. */
	if (saas_is_external(saas_get(b->tx, grantee.application_id)))
		return err_set(
			e, ERR_NOT_SUPPORTED,
			"sharing consumer secrets across a cross model relation not supported"
			" between controllers");
	if (grantee.relation_id)
		secret_grant(b->tx, secret, grantee);
	return true;
}

static bool revoke(struct batch *b, const struct secret_request *r, struct err *e)
{
	const struct row *secret = find_to_write(b, r, e);

	if (secret)
		secret_revoke(b->tx, secret, find_grantee(b, r));
	return secret != NULL;
}

/* Running */

static bool (*const verbs[])(struct batch *b, const struct secret_request *r, struct err *e) = {
	[SECRET_VERB_ADD] = add,
	[SECRET_VERB_SET] = set,
	[SECRET_VERB_REMOVE] = remove_secret,
	[SECRET_VERB_GRANT] = grant,
	[SECRET_VERB_REVOKE] = revoke,
	[SECRET_VERB_GET] = batch_get,
	[SECRET_VERB_INFO] = batch_info,
	[SECRET_VERB_IDS] = batch_ids,
};

static bool run(struct batch *b, struct secret_request request, struct err *e)
{
	b->result = (struct secret_response){ 0 };
	b->write = request;
	return verbs[request.verb](b, &request, e);
}

static bool run_sent(struct batch *b, const json_t *sent, struct err *e)
{
	struct secret_request request = { 0 };

	return fields_decode(b->tx->arena, sent, secret_request_fields, &request, e) &&
	       run(b, request, e);
}

/* A secret that has gone since the hook wrote to it is skipped. */
static bool run_pending(struct batch *b, const json_t *pending, struct err *e)
{
	JSON_EACH (request, pending)
		if (!run_sent(b, request, e) && e->code != ERR_NOT_FOUND)
			return false;
	return true;
}

static struct batch batch_new(struct txn *tx, struct secret_user user)
{
	return (struct batch){ tx, user, row_int(user.unit, "model_id"),
			       json_keep(tx->arena, json_object()),
			       json_keep(tx->arena, json_object()) };
}

/* A reader is recorded at once, so that what it has read is not pruned before its hook ends. */
static bool track_now(struct txn *tx, struct secret_user user, struct secret_request request)
{
	struct savepoint savepoint = txn_savepoint(tx);
	struct batch b = batch_new(tx, user);
	struct err needs_pending;

	if (run(&b, request, &needs_pending))
		return txn_keep(tx, savepoint, &needs_pending);
	txn_undo(tx, savepoint);
	return false;
}

/* By which the unit finds the secret now. They tell its agent which requests a write concerns. */
static json_t *stored_labels(const struct batch *b, const char *id)
{
	return json_from_strings(sql_strings(
		b->tx,
		"SELECT label FROM secret WHERE model_id = ?1 AND name = ?2 AND application_id = ?3"
		"  AND label IS NOT NULL"
		" UNION ALL SELECT reader.label FROM secret"
		"  JOIN secret_reader reader ON secret_id = secret.id AND reader.unit_id = ?4"
		"  WHERE secret.model_id = ?1 AND name = ?2 AND reader.label IS NOT NULL",
		b->model_id, secret_id_of(id), row_int(b->user.unit, "application_id"),
		row_id(b->user.unit)));
}

bool secret_request_try(struct txn *tx, struct secret_user user, const json_t *pending,
			const json_t *request, json_t *result, struct err *e)
{
	struct batch b = batch_new(tx, user);
	struct savepoint before = txn_savepoint(tx);
	bool ready = run_pending(&b, pending, e);

	struct savepoint between = txn_savepoint(tx);
	bool ran = ready && run_sent(&b, request, e);
	bool changed = feed_since(tx, between).count > 0;
	txn_undo(tx, between);
	txn_undo(tx, before);
	if (!ran)
		return false;

	bool written_to = json_object_get(b.stored, str_or(b.write.id, ""));
	if (b.write.verb < SECRET_VERB_GET ||
	    (changed && (written_to || !track_now(tx, user, b.write)))) {
		b.result.write = json_keep(tx->arena, ENCODE_STRUCT(secret_request, &b.write));
		b.result.labels.items = json_keep(tx->arena, stored_labels(&b, b.write.id));
	}
	fields_encode(result, secret_response_fields, &b.result);
	return true;
}

bool secret_requests_commit(struct txn *tx, struct secret_user user, const json_t *pending,
			    struct err *e)
{
	struct batch b = batch_new(tx, user);

	return run_pending(&b, pending, e);
}
