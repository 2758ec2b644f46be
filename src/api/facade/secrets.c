/* The Secrets facade, for users, and the agents' one method for secrets. */

#include "proto/secrets.h"
#include "api/agent/secret_fetch.h"
#include "api/rpc/access.h"
#include "api/rpc/facades.h"
#include "api/rpc/promises.h"
#include "api/rpc/slices.h"
#include "base/clock.h"
#include "model/app/application.h"
#include "model/app/unit.h"
#include "model/core/model.h"
#include "model/secret/requests.h"
#include "spec/names.h"
#include "spec/secret.h"

/* clang-format off */
STATIC_DOCUMENT(secret_params,
	("uri", TEXT, uri),
	("label", TEXT, label),
	("existing-label", TEXT, existing_label),
	("description", TEXT, description),
	("content", OBJECT, content),
	("auto-prune", BOOL, auto_prune),
	("rotate-policy", TEXT, rotate_policy, UNBUILT),
	("expire-time", TEXT, expire_time, UNBUILT),
	("revisions", LIST, revisions),
	("applications", STRINGS, applications));
/* clang-format on */

static const struct row *find(struct call *c, const char *uri, const char *name, struct err *e)
{
	if (!str_empty(uri)) {
		const struct row *secret = secret_find(c->tx, call_model_id(c), uri, e);

		if (!secret && e->code == ERR_NOT_FOUND)
			err_set(e, e->code, "secret \"secret:%s\" not found", secret_id_of(uri));
		return secret;
	}
	if (!str_empty(name))
		return secret_find_named(c->tx, call_model_id(c), name, e);
	return err_null(e, ERR_NOT_VALID, "must specify either URI or label");
}

static const struct row *find_users(struct call *c, const char *name, struct err *e)
{
	const struct secret_params *p = c->params;
	const struct row *secret = find(c, p->uri, name, e);

	if (!secret || secret_is_users(secret))
		return secret;
	return err_null(
		e, ERR_UNAUTHORIZED,
		"permission denied: secret \"%s\" belongs to a charm, which alone can change it",
		row_text(secret, "name"));
}

/* Clients send empty values for what they leave alone. */
static struct secret_change read_change(const struct secret_params *p)
{
	const json_t *data = fields_lookup(p->content, "data");

	return (struct secret_change){
		.content = json_object_size(data) ? data : NULL,
		.label = str_or(p->label, NULL),
		.description = str_or(p->description, NULL),
	};
}

static bool create(struct call *c, struct err *e)
{
	const struct secret_params *p = c->params;
	struct secret_change change = read_change(p);
	const char *id = str_empty(p->uri) ? secret_id_generate(c->arena, c->tx->random)
					   : secret_id_of(p->uri);

	if (!id)
		return err_set(e, ERR_NOT_VALID, "secret URI \"%s\" not valid", p->uri);
	if (!change.content)
		return err_set(e, ERR_NOT_VALID, "empty secret value not valid");
	if (!model_check_alive(c->model, e) ||
	    !secret_add(c->tx, c->host->secret_key, (struct secret_owner){ call_model_id(c) }, id,
			&change, e))
		return false;
	json_put_text(c->result, "result", arena_printf(c->arena, "secret:%s", id));
	return true;
}

static bool update(struct call *c, struct err *e)
{
	const struct secret_params *p = c->params;
	const struct row *secret = find_users(c, p->existing_label, e);
	struct secret_change change = read_change(p);
	bool sets_pruning = json_is_boolean(fields_lookup(c->sent, "auto-prune"));

	if (!secret)
		return false;
	if (!change.content && !change.label && !change.description && !sets_pruning)
		return err_set(e, ERR_NOT_VALID,
			       "at least one attribute to update must be specified");
	if (sets_pruning)
		secret_set_auto_prune(c->tx, secret, p->auto_prune);
	return secret_update(c->tx, c->host->secret_key, secret, &change, e);
}

static bool check_revision(const struct row *secret, int64_t number, struct err *e)
{
	/* The spelling is Juju's, which scripts may match. */
	return (number >= 1 && number <= row_int(secret, "latest")) ||
	       err_set(e, ERR_NOT_FOUND, "revison %lld for secret \"secret:%s\" not found",
		       (long long)number, row_text(secret, "name"));
}

/*
 * If only revisions that await pruning would be left, their readers decide whether the secret
 * outlives this one. So those that may yet let go are waited for.
 */
static bool await_readers(struct call *c, const struct row *secret, int64_t number, struct err *e)
{
	int64_t other = sql_int(
		c->tx,
		"SELECT max(number) FROM secret_revision WHERE secret_id = ? AND number != ?",
		row_id(secret), number);

	if (other > number || other >= secret_first_kept(secret))
		return true;
	SQL_EACH (unit, c->tx,
		  "SELECT unit.*, tracks FROM secret_reader JOIN unit ON unit.id = unit_id"
		  " WHERE secret_id = ? AND tracks < ?",
		  row_id(secret), number)
		if (!is_alive(unit) || unit_in_error(c->tx, unit) ||
		    !agent_is_current(c->host->presence, row_int(unit, "machine_id")))
			return err_set(e, ERR_WAIT,
				       "waiting for unit %s, which tracks revision %lld, to settle",
				       row_text(unit, "name"), (long long)row_int(unit, "tracks"));
	return true;
}

static bool remove_secret(struct call *c, struct err *e)
{
	const struct secret_params *p = c->params;
	const struct row *secret = find_users(c, p->label, e);

	if (!secret)
		return false;
	if (json_array_size(p->revisions.items) == 0) {
		secret_delete(c->tx, secret);
		return true;
	}
	/* The last reader of a revision may have gone in this very turn. */
	secret_prune(c->tx, secret);
	JSON_EACH (number, p->revisions.items)
		if (!check_revision(secret, json_integer_value(number), e) ||
		    !await_readers(c, secret, json_integer_value(number), e) ||
		    !secret_remove_revision(c->tx, secret, json_integer_value(number), e))
			return false;
	return true;
}

static bool grant_to(struct call *c, const struct row *secret, const char *name, struct err *e)
{
	const struct row *application = call_application(c, name, e);

	if (application)
		secret_grant(c->tx, secret, (struct secret_grantee){ row_id(application) });
	else if (e->code == ERR_NOT_FOUND)
		err_set(e, e->code, "invalid subject reference: saas %s", e->msg);
	return application != NULL;
}

static bool revoke_from(struct call *c, const struct row *secret, const char *name, struct err *e)
{
	const struct row *application = application_find(c->tx, call_model_id(c), name, e);

	if (!application)
		return application_ever_existed(c->tx, call_model_id(c), name);
	secret_revoke(c->tx, secret, (struct secret_grantee){ row_id(application) });
	return true;
}

/* An unknown name fails the call. An unknown URI, like an application, fails results. */
static bool change_access(struct call *c, typeof(grant_to) *change, struct err *e)
{
	const struct secret_params *p = c->params;
	const struct row *secret = find_users(c, p->label, e);
	if (!secret && (e->code != ERR_NOT_FOUND || str_empty(p->uri)))
		return false;

	const char *id = secret ? row_text(secret, "name") : secret_id_of(p->uri);
	json_t *results = json_child_array(c->result, "results");
	STRINGS_EACH (name, p->applications) {
		struct err failure = secret ? (struct err){ 0 } : *e;
		json_t *result = json_push(results, json_object());

		if (secret && change(c, secret, name, &failure))
			continue;
		err_wrap(&failure, "cannot change access to \"secret:%s\" for \"%s\"", id, name);
		json_put(result, "error", error_to_json(&failure));
	}
	return true;
}

static bool grant(struct call *c, struct err *e)
{
	return change_access(c, grant_to, e);
}

static bool revoke(struct call *c, struct err *e)
{
	return change_access(c, revoke_from, e);
}

/* Listing */

STATIC_DOCUMENT(list_params, ("show-secrets", BOOL, reveal), ("filter", OBJECT, filter));

/* clang-format off */
STATIC_DOCUMENT(filter,
	("uri", TEXT, uri),
	("label", TEXT, label),
	("owner-tag", TEXT, owner),
	("revision", INT, revision));
/* clang-format on */

static const char *owner_tag(const struct call *c, const struct row *secret)
{
	const struct row *unit = unit_get(c->tx, row_int(secret, "unit_id"));
	const struct row *application = application_get(c->tx, row_int(secret, "application_id"));

	if (unit)
		return tag_format(c->arena, TAG_UNIT, row_text(unit, "name"));
	if (application)
		return tag_format(c->arena, TAG_APPLICATION, row_text(application, "name"));
	return tag_format(c->arena, TAG_MODEL, row_text(c->model, "uuid"));
}

static void put_time(const struct call *c, json_t *object, const char *key, int64_t time)
{
	if (!time)
		return;

	/* As in Juju, a whole second has no fraction: an expiry reads back as it was given. */
	char *text = time_format(c->arena, time);
	if (time % SECOND == 0)
		text = arena_printf(c->arena, "%.*sZ", (int)strcspn(text, "."), text);
	json_put_text(object, key, text);
}

static json_t *describe(const struct call *c, const struct row *secret, int64_t only_revision)
{
	json_t *item = json_object();
	json_t *revisions = json_child_array(item, "revisions");

	json_put_text(item, "uri", arena_printf(c->arena, "secret:%s", row_text(secret, "name")));
	json_put_int(item, "version", 1);
	json_put_text(item, "owner-tag", owner_tag(c, secret));
	json_put_nonempty(item, "label", row_text(secret, "label"));
	json_put_nonempty(item, "description", row_text(secret, "description"));
	json_put_nonempty(item, "rotate-policy", row_text(secret, "rotation"));
	json_put_int(item, "latest-revision", row_int(secret, "latest"));
	json_put_text(item, "latest-revision-checksum", "");
	put_time(c, item, "next-rotate-time", row_int(secret, "rotate_at"));
	put_time(c, item, "latest-expire-time", secret_expiry(c->tx, secret));
	put_time(c, item, "create-time", row_int(secret, "created"));
	put_time(c, item, "update-time", row_int(secret, "updated"));
	json_set_unless_empty(
		item, "access",
		json_keep(c->arena, secret_grants(c->tx, secret, "target-tag", "scope-tag")));

	ROWS_EACH (revision, secret_revisions(c->tx, secret)) {
		if (only_revision && only_revision != row_int(revision, "number"))
			continue;

		json_t *entry = json_push(revisions, json_object());
		json_put_int(entry, "revision", row_int(revision, "number"));
		json_put_text(entry, "backend-name", "internal");
		put_time(c, entry, "create-time", row_int(revision, "created"));
		put_time(c, entry, "update-time", row_int(revision, "updated"));
		put_time(c, entry, "expire-time", row_int(revision, "expire_at"));
	}
	return item;
}

/* A checksum lets a password be guessed, so it is never stored, and shown only with the value. */
static void reveal(const struct call *c, const struct row *secret, int64_t number, json_t *item)
{
	struct promise checksum = { PROMISED_CHECKSUM, row_id(secret), row_int(secret, "latest"),
				    .key = c->host->secret_key };
	struct promise value = { PROMISED_SECRET, row_id(secret), number ?: checksum.other_id,
				 .key = checksum.key };

	json_put(item, "latest-revision-checksum", promise_make(c->tx, checksum));
	json_put(item, "value", promise_make(c->tx, value));
}

/* An array of their ids, which lasts from one slice to the next. */
static json_t *matching(struct call *c, const struct filter *f)
{
	json_t *ids = json_keep(&c->progress->arena, json_array());
	const char *name = secret_id_of(f->uri), *label = str_or(f->label, NULL);
	struct rows found;

	if (name)
		found = sql_rows(
			c->tx,
			"SELECT id FROM secret WHERE model_id = ?1 AND name = ?2 AND (?3 IS NULL OR label = ?3)",
			call_model_id(c), name, label);
	else if (label)
		found = sql_rows(
			c->tx, "SELECT id FROM secret WHERE model_id = ? AND label = ? ORDER BY id",
			call_model_id(c), label);
	else
		found = sql_rows(
			c->tx,
			"SELECT id FROM secret WHERE model_id = ? AND NOT external ORDER BY id",
			call_model_id(c));
	ROWS_EACH (secret, found)
		json_push(ids, json_integer(row_id(secret)));
	return ids;
}

static bool list(struct call *c, struct err *e)
{
	const struct list_params *p = c->params;
	struct slices *slices = slices_resume(c);
	struct filter f = { 0 };

	if ((p->reveal && !access_check(c, ACCESS_ADMIN, e)) ||
	    !fields_decode(c->arena, p->filter, filter_fields, &f, e))
		return false;
	if (!str_empty(f.uri) && !secret_id_of(f.uri))
		return err_set(e, ERR_NOT_VALID, "secret URI \"%s\" not valid", f.uri);

	slices->plan = slices->plan ?: matching(c, &f);
	for (; slices->done < json_array_size(slices->plan); slices->done++) {
		if (!slices_go_on(c, slices, e))
			return false;

		const struct row *secret = secret_get(
			c->tx, json_integer_value(json_array_get(slices->plan, slices->done)));
		if (!secret || (!str_empty(f.owner) && !str_eq(f.owner, owner_tag(c, secret))))
			continue;
		if (f.revision && !check_revision(secret, f.revision, e))
			return false;

		json_t *item = json_push(slices->results, describe(c, secret, f.revision));
		if (p->reveal)
			reveal(c, secret, f.revision, item);
	}
	json_object_set(c->result, "results", slices->results);
	return true;
}

/* Agents */

static bool use_secret(struct call *c, struct err *e)
{
	const struct secret_call *p = c->params;
	struct secret_user user = { c->host->secret_key, c->unit, p->term,
				    .fetch = call_fetch_secret, .context = c };

	return secret_request_try(c->tx, user, p->pending.items, p->request, c->result, e);
}

const struct method secret_methods[] = {
	{ "Agent", "UseSecret", ACCESS_AGENT, use_secret, FOR_UNIT(secret_call) },
	{ "Secrets", "ListSecrets", ACCESS_READ, list, PARAMS_OF(list_params) },
	{ "Secrets", "CreateSecrets", ACCESS_WRITE, create, PARAMS_OF(secret_params),
	  .items = "args" },
	{ "Secrets", "UpdateSecrets", ACCESS_WRITE, update, PARAMS_OF(secret_params),
	  .items = "args" },
	{ "Secrets", "RemoveSecrets", ACCESS_WRITE, remove_secret, PARAMS_OF(secret_params),
	  .items = "args" },
	{ "Secrets", "GrantSecret", ACCESS_WRITE, grant, PARAMS_OF(secret_params) },
	{ "Secrets", "RevokeSecret", ACCESS_WRITE, revoke, PARAMS_OF(secret_params) },
	{ 0 },
};
