#include "model/secret/requests.h"

#include "model/app/application.h"
#include "model/app/leadership.h"
#include "model/app/unit.h"
#include "model/core/model.h"
#include "model/offer/saas.h"
#include "model/relation/relation.h"
#include "proto/secrets.h"
#include "spec/names.h"
#include "spec/secret.h"
#include "store/feed.h"

/* One hook's requests, as they are run. */
struct batch {
	struct txn *tx;
	struct secret_user user;
	int64_t model_id;
	json_t *stored; /* by id, each secret's `versioning` before the batch wrote to it */
	json_t *added;  /* a set of the ids of the secrets that it made */

	/* Of the last request. */
	struct secret_response result;
	struct secret_request write; /* itself, made fit to be run again later */
};

static bool leads(const struct batch *b, struct err *e)
{
	return leadership_check(b->tx, b->user.unit, b->user.term, e) ||
	       err_set(e, e->code, "this unit is not the leader");
}

static bool manages(const struct batch *b, const struct row *secret, struct err *e)
{
	if (!secret_belongs_to(secret, b->user.unit))
		return err_set(e, ERR_UNAUTHORIZED, "permission denied");
	return row_int(secret, "unit_id") || leads(b, e);
}

/* {revision, expiry, rotates}: what changes only once the hook's writes are committed. */
static const json_t *versioning(const struct batch *b, const struct row *secret)
{
	const json_t *stored = json_object_get(b->stored, row_text(secret, "name"));
	if (stored)
		return stored;

	json_t *current = json_keep(b->tx->arena, json_object());
	json_put_int(current, "revision", row_int(secret, "latest"));
	json_put_int(current, "expiry", secret_expiry(b->tx, secret));
	json_put_int(current, "rotates", row_int(secret, "rotate_at"));
	return current;
}

static bool is_new(const struct batch *b, const struct row *secret)
{
	return json_get_bool(b->added, row_text(secret, "name"));
}

static void note_write(struct batch *b, const struct row *secret)
{
	json_object_set(b->stored, row_text(secret, "name"), (json_t *)versioning(b, secret));
	b->result.as_leader = !row_int(secret, "unit_id");
}

static const struct row *find_to_write(struct batch *b, const struct secret_request *r,
				       struct err *e)
{
	const struct row *secret = secret_find(b->tx, b->model_id, r->id, e);

	if (!secret || !manages(b, secret, e))
		return NULL;
	note_write(b, secret);
	return secret;
}

static const struct row *find(const struct batch *b, const struct secret_request *r, struct err *e)
{
	return r->id ? secret_find(b->tx, b->model_id, r->id, e)
		     : secret_labelled(b->tx, b->user.unit, r->label);
}

/* To a unit that does not manage it, a secret's metadata does not exist. */
static const struct row *find_managed(const struct batch *b, const struct secret_request *r,
				      struct err *e)
{
	const struct row *secret = find(b, r, e);

	if (secret && manages(b, secret, e))
		return secret;
	return err_null(e, ERR_NOT_FOUND, "secret \"%s\" not found",
			str_or(r->id, str_or(r->label, "")));
}

/* Writing */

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
	if ((!units_own && !leads(b, e)) || !read_change(b, r, &change, e))
		return false;

	const struct row *secret = secret_add(b->tx, b->user.key, owner, id, &change, e);
	if (!secret)
		return false;
	note_write(b, secret);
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
	const struct row *secret = find_managed(b, r, e);
	struct secret_grantee grantee = find_grantee(b, r);

	if (!secret)
		return false;
	note_write(b, secret);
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

/* Reading */

/* An owner's label is the secret's own, which only the leader may change for an application. */
static bool relabel_own(struct batch *b, const struct row *secret, const char *label, struct err *e)
{
	struct err follower;

	if (row_is(secret, "label", label) || !manages(b, secret, &follower))
		return true;
	note_write(b, secret);
	return secret_update(b->tx, b->user.key, secret, &(struct secret_change){ .label = label },
			     e);
}

static bool check_consumer_label(struct batch *b, const struct row *secret, const char *label,
				 struct err *e)
{
	const struct row *unit = b->user.unit;
	struct secret_owner reader = { b->model_id, row_int(unit, "application_id"), row_id(unit) };

	if (secret_label_check(b->tx, reader, row_id(secret), label, e))
		return true;
	if (e->code == ERR_ALREADY_EXISTS)
		err_set(e, e->code, "secret label \"%s\" for consumer \"%s\" already exists", label,
			tag_format(b->tx->arena, TAG_UNIT, row_text(unit, "name")));
	return err_wrap(e, "getting latest secret revision");
}

static bool track_external(struct batch *b, const struct row *secret, int64_t number,
			   const char *label, struct err *e)
{
	if (label && !check_consumer_label(b, secret, label, e))
		return false;
	secret_track(b->tx, secret, b->user.unit, number, label);
	return true;
}

/* Its write has the revision, so that it is recorded without asking again. */
static bool get_external(struct batch *b, const struct secret_request *r, const char *uri,
			 struct err *e)
{
	struct txn *tx = b->tx;
	const struct row *unit = b->user.unit, *secret = secret_external(tx, b->model_id, uri);
	int64_t tracked = r->revision ?: secret_tracked(tx, secret, unit);
	struct secret_fetch fetch = {
		unit,    secret_routes(tx, unit, secret_model_of(tx->arena, uri)),
		uri,     tracked,
		r->peek, r->refresh || !tracked,
	};
	int64_t latest = max_i64(row_int(secret, "latest"), tracked);

	if (!fetch.halves.count || (!r->revision && !b->user.fetch))
		return err_set(e, ERR_UNAUTHORIZED, "permission denied");
	if (!r->revision) {
		const json_t *answer = b->user.fetch(b->user.context, &fetch, e);

		b->result.content = json_object_get(answer, "data");
		if (!answer || !secret_content_check(b->result.content, e))
			return false;
		if (fetch.refresh)
			tracked = json_get_int(answer, "latest-revision");
		latest = tracked < 1 ? tracked : max_i64(latest, tracked);
	}
	b->write =
		(struct secret_request){ SECRET_VERB_GET, secret_id_of(uri),
					 r->id ? r->label : NULL, .uri = uri, .revision = tracked };
	secret = secret_note_remote_revision(
		tx, saas_get(tx, row_int(fetch.halves.items[0], "remote_id")), uri, latest, e);
	return secret && track_external(b, secret, tracked, b->write.label, e);
}

/* The model that the request's URI names, if that is not the unit's own. */
static const char *other_model_of(const struct batch *b, const struct secret_request *r)
{
	const char *uuid = secret_model_of(b->tx->arena, r->uri);

	return uuid && !row_is(model_get(b->tx, b->model_id), "uuid", uuid) ? uuid : NULL;
}

/* Nothing says whether a model that the unit has no relation to has the secret. */
static const struct row *find_to_read(const struct batch *b, const struct secret_request *r,
				      struct err *e)
{
	const char *uuid = other_model_of(b, r);
	int64_t model_id = uuid ? sql_int(b->tx,
					  "SELECT twin.model_id FROM remote_relation own"
					  " JOIN remote_relation twin ON twin.id = own.twin_id"
					  " WHERE own.application_id = ? AND own.model_uuid = ?",
					  row_int(b->user.unit, "application_id"), uuid)
				: b->model_id;
	const struct row *secret = r->id ? secret_find(b->tx, model_id, r->id, e) : find(b, r, e);

	if (secret)
		return secret;
	if (!r->id)
		return err_null(e, ERR_NOT_FOUND, "consumer label \"%s\" not found",
				str_or(r->label, ""));
	return err_null(e, ERR_NOT_FOUND, "secret \"%s\" not found",
			str_or(r->uri, arena_printf(b->tx->arena, "secret:%s", r->id)));
}

static bool get(struct batch *b, const struct secret_request *r, struct err *e)
{
	struct txn *tx = b->tx;
	const struct row *unit = b->user.unit;
	const char *label = r->id ? r->label : NULL, *other_model = other_model_of(b, r);

	if (other_model && secret_routes(tx, unit, other_model).count)
		return get_external(b, r, r->uri, e);

	const struct row *secret = find_to_read(b, r, e);
	if (!secret)
		return false;
	if (!secret_readable_by(tx, secret, unit))
		return err_set(e, ERR_UNAUTHORIZED, "permission denied");
	if (row_int(secret, "external"))
		return get_external(b, r, secret_uri_for(tx, secret, unit), e);

	bool own = secret_belongs_to(secret, unit);
	if (label &&
	    !(own ? relabel_own(b, secret, label, e) : check_consumer_label(b, secret, label, e)))
		return false;

	/* A first read starts at what is stored, even if this hook has set a newer value. */
	int64_t latest = row_int(secret, "latest");
	int64_t tracked = r->refresh ? latest : secret_tracked(tx, secret, unit);
	if (!tracked)
		tracked = json_get_int(versioning(b, secret), "revision");
	/* Reading back what the hook has just added does not make the unit a consumer. */
	if (!is_new(b, secret))
		secret_track(tx, secret, unit, tracked, own ? NULL : label);

	b->write.id = row_text(secret, "name");
	b->write.label = label;
	if (row_int(secret, "model_id") != b->model_id)
		b->write.uri = secret_uri_for(tx, secret, unit);
	b->result.content = secret_content(tx, b->user.key, secret, r->peek ? latest : tracked, e);
	return b->result.content != NULL;
}

static void put_time(struct arena *a, json_t *object, const char *key, int64_t time)
{
	if (time)
		json_put_text(object, key, time_format_seconds(a, time));
}

/* A lease fences writes. A leader whose lease has lapsed is not told that its secrets are gone. */
static struct batch in_present_term(const struct batch *b)
{
	struct batch reader = *b;

	reader.user.term =
		row_int(application_get(b->tx, row_int(b->user.unit, "application_id")), "term");
	return reader;
}

static bool info(struct batch *b, const struct secret_request *r, struct err *e)
{
	struct batch reader = in_present_term(b);
	const struct row *secret = find_managed(&reader, r, e);

	if (!secret)
		return false;

	const json_t *stored = versioning(b, secret);
	const char *rotation = row_text(secret, "rotation");
	json_t *all = b->result.info = json_keep(b->tx->arena, json_object());
	json_t *details = json_child_object(all, row_text(secret, "name"));
	json_t *grants = json_keep(b->tx->arena, secret_grants(b->tx, secret, "target", "scope"));

	json_put_int(details, "revision", json_get_int(stored, "revision"));
	json_put_text(details, "label", row_text(secret, "label"));
	json_put_text(details, "owner", row_int(secret, "unit_id") ? KIND_UNIT : KIND_APPLICATION);
	json_put_nonempty(details, "description", row_text(secret, "description"));
	json_put_nonempty(details, "rotation", rotation || is_new(b, secret) ? rotation : "never");
	put_time(b->tx->arena, details, "expiry",
		 secret_expiry(b->tx, secret) ?: json_get_int(stored, "expiry"));
	/* A new secret's first period begins only when the hook ends. */
	if (!is_new(b, secret))
		put_time(b->tx->arena, details, "rotates", json_get_int(stored, "rotates"));
	json_set_unless_empty(details, "access", grants);
	return true;
}

static bool ids(struct batch *b, UNUSED const struct secret_request *r, struct err *e)
{
	const struct row *unit = b->user.unit;
	struct batch reader = in_present_term(b);
	struct strings names =
		sql_strings(b->tx,
			    "SELECT name FROM secret WHERE application_id = ?"
			    " AND iif(unit_id, unit_id = ?, ?) ORDER BY name",
			    row_int(unit, "application_id"), row_id(unit), leads(&reader, e));

	b->result.ids.items = json_keep(b->tx->arena, json_from_strings(names));
	return true;
}

/* Running */

static bool (*const verbs[])(struct batch *b, const struct secret_request *r, struct err *e) = {
	[SECRET_VERB_ADD] = add,
	[SECRET_VERB_SET] = set,
	[SECRET_VERB_REMOVE] = remove_secret,
	[SECRET_VERB_GRANT] = grant,
	[SECRET_VERB_REVOKE] = revoke,
	[SECRET_VERB_GET] = get,
	[SECRET_VERB_INFO] = info,
	[SECRET_VERB_IDS] = ids,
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
