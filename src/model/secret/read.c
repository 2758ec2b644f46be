/* The requests of secret-get, secret-info-get and secret-ids. */

#include "model/app/application.h"
#include "model/core/model.h"
#include "model/offer/saas.h"
#include "model/secret/batch.h"
#include "spec/names.h"
#include "spec/secret.h"

/* An owner's label is the secret's own, which only the leader may change for an application. */
static bool relabel_own(struct batch *b, const struct row *secret, const char *label, struct err *e)
{
	struct err follower;

	if (row_is(secret, "label", label) || !batch_manages(b, secret, &follower))
		return true;
	batch_note_write(b, secret);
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
	const struct row *secret =
		r->id ? secret_find(b->tx, model_id, r->id, e) : batch_find(b, r, e);

	if (secret)
		return secret;
	if (!r->id)
		return err_null(e, ERR_NOT_FOUND, "consumer label \"%s\" not found",
				str_or(r->label, ""));
	return err_null(e, ERR_NOT_FOUND, "secret \"%s\" not found",
			str_or(r->uri, arena_printf(b->tx->arena, "secret:%s", r->id)));
}

bool batch_get(struct batch *b, const struct secret_request *r, struct err *e)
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
		tracked = json_get_int(batch_versioning(b, secret), "revision");
	/* Reading back what the hook has just added does not make the unit a consumer. */
	if (!batch_is_new(b, secret))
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

bool batch_info(struct batch *b, const struct secret_request *r, struct err *e)
{
	struct batch reader = in_present_term(b);
	const struct row *secret = batch_find_managed(&reader, r, e);

	if (!secret)
		return false;

	const json_t *stored = batch_versioning(b, secret);
	const char *rotation = row_text(secret, "rotation");
	json_t *all = b->result.info = json_keep(b->tx->arena, json_object());
	json_t *details = json_child_object(all, row_text(secret, "name"));
	json_t *grants = json_keep(b->tx->arena, secret_grants(b->tx, secret, "target", "scope"));

	json_put_int(details, "revision", json_get_int(stored, "revision"));
	json_put_text(details, "label", row_text(secret, "label"));
	json_put_text(details, "owner", row_int(secret, "unit_id") ? KIND_UNIT : KIND_APPLICATION);
	json_put_nonempty(details, "description", row_text(secret, "description"));
	json_put_nonempty(details, "rotation",
			  rotation || batch_is_new(b, secret) ? rotation : "never");
	put_time(b->tx->arena, details, "expiry",
		 secret_expiry(b->tx, secret) ?: json_get_int(stored, "expiry"));
	/* A new secret's first period begins only when the hook ends. */
	if (!batch_is_new(b, secret))
		put_time(b->tx->arena, details, "rotates", json_get_int(stored, "rotates"));
	json_set_unless_empty(details, "access", grants);
	return true;
}

bool batch_ids(struct batch *b, UNUSED const struct secret_request *r, struct err *e)
{
	const struct row *unit = b->user.unit;
	struct batch reader = in_present_term(b);
	struct strings names =
		sql_strings(b->tx,
			    "SELECT name FROM secret WHERE application_id = ?"
			    " AND iif(unit_id, unit_id = ?, ?) ORDER BY name",
			    row_int(unit, "application_id"), row_id(unit), batch_leads(&reader, e));

	b->result.ids.items = json_keep(b->tx->arena, json_from_strings(names));
	return true;
}
