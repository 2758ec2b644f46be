/* The CrossModelSecrets facade, and the watcher of revisions: our secrets, for another controller.
 */

#include "api/facade/cross_model/consumer.h"
#include "api/rpc/facades.h"
#include "model/offer/remote_relation.h"
#include "model/secret/remote.h"
#include "spec/secret.h"

/* clang-format off */
STATIC_DOCUMENT(read_params,
	("uri", TEXT, uri, REQUIRED),
	("application-token", TEXT, application_token, REQUIRED),
	("unit-id", INT, unit),
	("revision", INT, revision),
	("peek", BOOL, peek),
	("refresh", BOOL, refresh),
	("macaroons", LIST, macaroons));

STATIC_DOCUMENT(watch_params,
	("relation-token", TEXT, token, REQUIRED),
	("macaroons", LIST, macaroons));
/* clang-format on */

/* The relations over which the unit has been granted it, the best first. */
static struct rows find_routes(struct call *c, const struct row **secret)
{
	const struct read_params *p = c->params;
	struct err unknown;

	*secret = secret_find(c->tx, call_model_id(c), p->uri, &unknown);
	return sql_rows(c->tx,
			SELECT_REMOTE_RELATIONS
			" WHERE id IN (SELECT relation_id FROM secret_grant"
			"  WHERE secret_id = ?1 AND coalesce(remote_unit, ?2) = ?2)"
			" AND application_token = ?3 AND offered AND external"
			" ORDER BY suspended, life, id",
			row_id(*secret), p->unit, p->application_token);
}

/* Juju asks this with no macaroon, to learn which to show. The token alone opens nothing. */
static bool get_scope(struct call *c, struct err *e)
{
	const struct row *secret;
	struct rows halves = find_routes(c, &secret);

	if (halves.count == 0)
		return err_set(e, ERR_NOT_FOUND, "access to the secret not found");
	json_put_text(c->result, "result", row_text(halves.items[0], "token"));
	return true;
}

static bool give_content(struct call *c, const struct row *secret, const struct row *half,
			 struct err *e)
{
	const struct read_params *p = c->params;
	struct secret_fetch asked = { .revision = p->revision,
				      .peek = p->peek,
				      .refresh = p->refresh };
	int64_t number = secret_choose_revision(
		c->tx, secret, (struct external_reader){ half, p->unit }, &asked, e);
	json_t *data =
		number ? secret_content(c->tx, c->host->secret_key, secret, number, e) : NULL;

	if (!data)
		return false;
	json_object_set(json_child_object(c->result, "content"), "data", data);
	json_put_int(c->result, "latest-revision", p->peek || p->refresh ? number : 0);
	return true;
}

/* On any error but these words or "not found", Juju keeps its hook waiting while it asks again. */
static bool get_content(struct call *c, struct err *e)
{
	const struct read_params *p = c->params;
	const struct row *secret;
	struct consumer consumer;

	if (p->unit < 0 || p->unit > INT32_MAX)
		return err_set(e, ERR_NOT_VALID, "a remote unit's number is not valid");
	ROWS_EACH (half, find_routes(c, &secret))
		if (consumer_of_relation(c, row_text(half, "token"), p->macaroons.items, &consumer,
					 e) &&
		    consumer.may_consume)
			return give_content(c, secret, half, e);
	return permission_denied(e);
}

/* Juju has one watcher for a saas, so it covers all that model's relations to the offer. */
#define SIBLINGS_OF(one)                                                    \
	" JOIN registration sibling ON sibling.offer_id = " one ".offer_id" \
	"  AND sibling.model_uuid = " one ".model_uuid AND sibling.user_id = " one ".user_id"

static bool take_revisions(struct call *c, struct watcher *watcher)
{
	struct consumer consumer = consumer_of_watcher(c, watcher);
	const json_t *told = json_object_get(watcher->state, "told");
	json_t *latest = json_object(), *changes = json_child_array(c->result, "changes");

	SQL_EACH (
		secret, c->tx,
		"SELECT DISTINCT secret.name, latest FROM registration own" SIBLINGS_OF(
			"own") " CROSS JOIN remote_relation half ON half.model_id = sibling.model_id"
			       "  AND half.token = sibling.token"
			       " CROSS JOIN secret_grant ON relation_id = half.id"
			       " JOIN secret ON secret.id = secret_id WHERE own.id = ? AND NOT suspended",
		consumer.may_consume ? row_id(consumer.registration) : 0) {
		const char *name = row_text(secret, "name");

		json_put_int(latest, name, row_int(secret, "latest"));
		if (json_get_int(told, name) == row_int(secret, "latest"))
			continue;

		json_t *change = json_push(changes, json_object());
		json_put_text(change, "uri",
			      secret_uri(c->arena, row_text(c->model, "uuid"), name));
		json_put_int(change, "revision", row_int(secret, "latest"));
	}
	json_put(watcher->state, "told", latest);
	return json_array_size(changes) > 0;
}

#define REGISTRATIONS_OF_HALVES                                                                                \
	"SELECT sibling.id FROM remote_relation half"                                                          \
	" CROSS JOIN registration own ON own.model_id = half.model_id AND own.token = half.token" SIBLINGS_OF( \
		"own")

static const struct trigger of_revisions[] = {
	{ "secret", "id", "latest",
	  .fan_out = REGISTRATIONS_OF_HALVES
	  " WHERE half.id IN (SELECT relation_id FROM secret_grant WHERE secret_id = ?)" },
	{ "secret_grant", "relation_id", .fan_out = REGISTRATIONS_OF_HALVES " WHERE half.id = ?" },
	{ "remote_relation", "id", "suspended",
	  .fan_out = REGISTRATIONS_OF_HALVES " WHERE half.id = ?" },
	{ 0 },
};

static const struct watcher_kind revision_watcher = { "SecretsRevisionWatcher", take_revisions,
						      of_revisions };

static bool watch_revisions(struct call *c, struct err *e)
{
	const struct watch_params *p = c->params;
	struct consumer consumer;

	return consumer_of_relation(c, p->token, p->macaroons.items, &consumer, e) &&
	       consumer_watch(c, &consumer, &revision_watcher, row_id(consumer.registration), e);
}

const struct method cross_secret_methods[] = {
	{ "CrossModelSecrets", "GetSecretAccessScope", ACCESS_CONSUMER, get_scope,
	  PARAMS_OF(read_params), .items = "relations" },
	{ "CrossModelSecrets", "GetSecretContentInfo", ACCESS_CONSUMER, get_content,
	  PARAMS_OF(read_params), .items = "relations" },
	{ "CrossModelRelations", "WatchConsumedSecretsChanges", ACCESS_CONSUMER, watch_revisions,
	  PARAMS_OF(watch_params), .items = "relations" },
	{ "SecretsRevisionWatcher", "Next", ACCESS_CONSUMER, watcher_next_method, .patient = true },
	{ "SecretsRevisionWatcher", "Stop", ACCESS_CONSUMER, watcher_stop_method },
	{ 0 },
};
