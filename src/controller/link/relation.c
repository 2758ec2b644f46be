/* The consuming half of a relation registers, then tells its changes and follows the other's. */

#include "controller/link/fetch.h"
#include "controller/link/link.h"
#include "controller/link/retry.h"
#include "model/core/model.h"
#include "model/core/remedy.h"
#include "model/offer/dialling.h"
#include "model/offer/exchange.h"
#include "model/offer/ingress.h"
#include "model/offer/remote_relation.h"
#include "model/offer/saas.h"
#include "model/relation/scope.h"
#include "model/secret/remote.h"
#include "spec/names.h"

static json_t *item_for(struct txn *tx, const struct row *half)
{
	return json_keep(tx->arena,
			 json_pack("{s:s, s:s}", "relation-token", row_text(half, "token"),
				   "application-token", row_text(half, "application_token")));
}

static const struct row *end_of(struct txn *tx, const struct row *half, const char *column)
{
	return sql_row(
		tx,
		"SELECT endpoint.* FROM relation_end JOIN endpoint"
		" ON endpoint.application_id = relation_end.application_id AND name = endpoint"
		" WHERE relation_id = ? AND relation_end.application_id = ?",
		row_id(half), row_int(half, column));
}

/* Registering. It is never repeated with Juju, where that would bring back what it has ended. */

static bool take_registration(const struct reply *reply, struct err *e)
{
	const json_t *result = json_object_get(reply->result, "result");

	return half_set_registered(reply->tx, reply->link->all->host.key, reply->entity,
				   json_get_text(result, "relation-token"),
				   json_object_get(result, "macaroon"), e);
}

static bool take_registration_refusal(const struct reply *reply, const struct err *why UNUSED)
{
	if (!is_alive(reply->entity))
		remote_relation_release(reply->tx, reply->entity);
	return !is_alive(reply->entity);
}

static const struct remote_method register_relation = {
	.facade = RELATIONS_FACADE,
	.name = "RegisterRemoteRelations",
	.list = "relations",
	.credential = CREDENTIAL_OFFER,
	.take = take_registration,
	.refused = take_registration_refusal,
};

static void ask_to_register(struct link *link, struct txn *tx, const struct row *half)
{
	const struct row *own = end_of(tx, half, "application_id");
	json_t *item = item_for(tx, half);
	json_t *endpoint = json_child_object(item, "remote-endpoint");

	json_put_text(endpoint, "name", row_text(own, "name"));
	json_put_text(endpoint, "role", row_text(own, "role"));
	json_put_text(endpoint, "interface", row_text(own, "interface"));
	json_put_int(endpoint, "limit", row_int(own, "max_relations"));
	json_put_text(item, "local-endpoint-name", row_text(end_of(tx, half, "remote_id"), "name"));
	json_put_text(
		item, "source-model-tag",
		tag_format(tx->arena, TAG_MODEL, row_text(model_get(tx, link->model_id), "uuid")));
	json_put_text(item, "offer-uuid", row_text(half, "offer_uuid"));
	json_put_int(item, "consume-version", row_int(half, "consume_version"));
	half_set_announced(tx, half);
	link_ask(link, tx, &register_relation, item, 0);
}

/* Life and suspension */

static void end_relation(const struct reply *reply, bool other_half_gone)
{
	if (is_alive(reply->entity))
		link_warn(reply->link, reply->tx,
			  arena_printf(reply->tx->arena,
				       "the offering model has ended the relation \"%s\"",
				       row_text(reply->entity, "name")));
	if (other_half_gone)
		remote_relation_release(reply->tx, reply->entity);
	else
		remote_relation_condemn(reply->tx, reply->entity);
}

static bool take_life(const struct reply *reply, struct err *e UNUSED)
{
	const json_t *changes = json_object_get(reply->result, "changes");
	const json_t *change = json_array_get(changes, json_array_size(changes) - 1);
	enum life life = life_parse(json_get_text(change, "life"));

	if (life == LIFE_DYING || life == LIFE_DEAD)
		end_relation(reply, life == LIFE_DEAD);
	else if (change)
		remote_relation_set_suspended(reply->tx, reply->entity,
					      json_get_bool(change, "suspended"),
					      json_get_text(change, "suspended-reason"));
	return true;
}

/* Geas gives the offer's UUID as its token, and remembers each relation that has ended. */
static bool is_lost_by_restore(const struct row *half)
{
	return is_alive(half) && row_is(half, "offer_token", row_text(half, "offer_uuid"));
}

static bool take_life_refusal(const struct reply *reply, const struct err *why)
{
	bool gone = reply->is_first && why->code == ERR_NOT_FOUND;

	if (gone && is_lost_by_restore(reply->entity)) {
		half_forget_registration(reply->tx, reply->entity);
		return false;
	}
	if (gone)
		end_relation(reply, true);
	else if (why->code == ERR_UNAUTHORIZED && !row_int(reply->entity, "suspended"))
		remote_relation_set_suspended(reply->tx, reply->entity, true,
					      "offer permission revoked");
	return gone;
}

static const struct remote_method watch_life = {
	.facade = RELATIONS_FACADE,
	.name = "WatchRelationsSuspendedStatus",
	.list = "args",
	.credential = CREDENTIAL_RELATION,
	.watcher = "RelationStatusWatcher",
	.take = take_life,
	.refused = take_life_refusal,
};

/* Units and data */

static bool take_changes(const struct reply *reply, struct err *e)
{
	json_t *change = json_object_get(reply->result, "changes");

	if (!json_is_object(change))
		return err_set(e, ERR_NOT_VALID, "it has no changes");
	/* Juju leaves out settings that are empty. */
	if (reply->is_first && !json_object_get(change, "application-settings"))
		json_child_object(change, "application-settings");
	return exchange_apply(reply->tx, reply->entity, change, reply->is_first, e);
}

static const struct remote_method watch_changes = {
	.facade = RELATIONS_FACADE,
	.name = "WatchRelationChanges",
	.list = "args",
	.credential = CREDENTIAL_RELATION,
	.watcher = "RemoteRelationWatcher",
	.take = take_changes,
};

static const struct remote_method publish_changes = {
	.facade = RELATIONS_FACADE,
	.name = "PublishRelationChanges",
	.list = "changes",
	.credential = CREDENTIAL_RELATION,
};

/* One at a time, since Juju serves a connection's calls in any order. */
static void publish(struct link *link, struct txn *tx, const struct row *half)
{
	struct conversation *said = &link->said;

	if (link_has_call(link, &publish_changes, 0))
		return;
	if (!said->told)
		said->told = json_object();

	json_t *item = item_for(tx, half);
	json_t *change = exchange_describe(tx, half, said->told);
	if (!change && is_alive(half))
		return;
	if (!change && said->told_dying) {
		if (!scope_first_unit(tx, row_id(half)))
			remote_relation_release(tx, half);
		return;
	}
	if (change)
		json_object_update(item, change);
	/* Juju lets no unit enter a dying relation, and then refuses the whole change. */
	if (!is_alive(half))
		json_object_del(item, "changed-units");
	json_put_text(item, "life", life_text(is_alive(half) ? LIFE_ALIVE : LIFE_DYING));
	said->told_dying = !is_alive(half);
	link_ask(link, tx, &publish_changes, item, 0);
}

/* Secrets */

static bool take_revisions(const struct reply *reply, struct err *e)
{
	const struct row *saas = saas_get(reply->tx, row_int(reply->entity, "remote_id"));

	JSON_EACH (change, json_object_get(reply->result, "changes"))
		if (!secret_note_remote_revision(reply->tx, saas, json_get_or(change, "uri", ""),
						 json_get_int(change, "revision"), e))
			return false;
	return true;
}

static bool take_revisions_refusal(const struct reply *reply, const struct err *why)
{
	return reply->link->said.lacks_secrets = why->code == ERR_NOT_IMPLEMENTED;
}

static const struct remote_method watch_secrets = {
	.facade = RELATIONS_FACADE,
	.name = "WatchConsumedSecretsChanges",
	.list = "relations",
	.credential = CREDENTIAL_OFFER,
	.watcher = "SecretsRevisionWatcher",
	.take = take_revisions,
	.refused = take_revisions_refusal,
};

/* Firewalls. The requirer's addresses open the provider's. */

static bool take_ingress_accepted(const struct reply *reply, struct err *e UNUSED)
{
	retry_note_success(&reply->link->said.firewall, reply->link->all);
	return true;
}

/* Nothing says when the offering model changes its rule, so this is tried again. */
static bool take_ingress_refusal(const struct reply *reply, const struct err *why)
{
	struct conversation *said = &reply->link->said;

	if (why->code != ERR_FORBIDDEN)
		return false;
	retry_note_failure(&said->firewall, reply->link->all, reply->tx, why);
	return true;
}

static const struct remote_method publish_ingress = {
	.facade = RELATIONS_FACADE,
	.name = "PublishIngressNetworkChanges",
	.list = "changes",
	.credential = CREDENTIAL_RELATION,
	.take = take_ingress_accepted,
	.refused = take_ingress_refusal,
};

static void publish_egress(struct link *link, struct txn *tx, const struct row *half)
{
	struct conversation *said = &link->said;
	struct strings subnets = half_egress(tx, half);
	const char *text = strings_join(tx->arena, subnets, ",");
	bool retry_due = said->firewall.failing && !retry_delay(&said->firewall, link->all);

	if (link_has_call(link, &publish_ingress, 0) ||
	    (str_eq(said->told_egress, text) && !retry_due))
		return;
	free(said->told_egress);
	said->told_egress = xstrdup(text);

	json_t *item = item_for(tx, half);
	json_put(item, "networks", json_from_strings(subnets));
	json_put_bool(item, "ingress-required", subnets.count > 0);
	link_ask(link, tx, &publish_ingress, item, 0);
}

static bool take_egress(const struct reply *reply, struct err *e)
{
	struct strings subnets =
		json_to_strings(reply->tx->arena, json_object_get(reply->result, "changes"));

	return half_set_ingress(reply->tx, reply->entity, subnets, e);
}

static const struct remote_method watch_egress = {
	.facade = RELATIONS_FACADE,
	.name = "WatchEgressAddressesForRelations",
	.list = "args",
	.credential = CREDENTIAL_RELATION,
	.watcher = "StringsWatcher",
	.take = take_egress,
};

/* The steps, in order */

static void watch(struct link *link, struct txn *tx, const struct row *half,
		  const struct remote_method *method, bool wanted)
{
	if (!wanted)
		link_stop_watching(link, method);
	else if (!link_has_call(link, method, 0))
		link_ask(link, tx, method, item_for(tx, half), 0);
}

static void converse(struct link *link, struct txn *tx, const struct row *half)
{
	if (!row_text(half, "offer_token")) {
		if (!link_has_call(link, &register_relation, 0))
			ask_to_register(link, tx, half);
		return;
	}
	watch(link, tx, half, &watch_life, true);
	if (!link_is_watching(link, &watch_life))
		return;

	bool active = is_alive(half) && !row_int(half, "halted");
	bool provides = row_is(end_of(tx, half, "application_id"), "role", "provider");
	watch(link, tx, half, &watch_changes, active);
	watch(link, tx, half, &watch_secrets, active && !link->said.lacks_secrets);
	watch(link, tx, half, &watch_egress, active && provides);
	if (is_alive(half) && !active) {
		conversation_forget(&link->said);
		return;
	}
	if (active && !provides)
		publish_egress(link, tx, half);
	publish(link, tx, half);
}

static struct wait wait_of(struct txn *tx, const struct link *link, const struct row *half,
			   const char *url)
{
	struct arena *a = tx->arena;
	const struct retry_state *firewall = &link->said.firewall;
	struct wait wait = { arena_printf(a, "is waiting for the controller of %s", url) };

	if (link->connection->state != CONNECTION_UP)
		wait.blocker = (struct entity){ KIND_SAAS, row_int(half, "remote_id") };
	else if (link->retry.failing)
		wait = retry_wait(&link->retry, arena_printf(a, "cannot keep up with %s", url));
	else if (firewall->failing && is_alive(half))
		wait = retry_wait(firewall, arena_printf(a, "may not connect to %s", url));
	else if (!link_awaits_answer(link))
		return (struct wait){ 0 };

	if (!is_alive(half) && (link->retry.failing || link->connection->retry.failing)) {
		/* The saas's own advice would give up more. */
		wait = retry_wait(link->connection->retry.failing ? &link->connection->retry
								  : &link->retry,
				  arena_printf(a, "cannot tell %s that it is ending", url));
		wait.remedy = remedy_give_up_relation(a, half);
	}
	return wait;
}

int64_t relation_link_advance(struct links *all, struct txn *tx, int64_t id)
{
	const struct row *half = remote_relation_get(tx, id);
	struct entity entity = { KIND_REMOTE_RELATION, id };
	bool dials = half_dials(half);

	if (dials && !is_alive(half) && !row_int(half, "announced")) {
		remote_relation_release(tx, half);
		dials = false;
	}
	if (!dials) {
		link_end(all, LINK_RELATION, id);
		wait_clear(tx, entity);
		return 0;
	}

	const struct row *saas = saas_get(tx, row_int(half, "remote_id"));
	struct link *link = link_open(all, tx, LINK_RELATION, id, saas);
	int64_t delay;

	link_use_macaroon(link, CREDENTIAL_RELATION, row_text(half, "offer_uuid"),
			  row_text(half, "macaroon"));
	if (link_is_ready(link, tx, &delay)) {
		converse(link, tx, half);
		delay = sooner(link_settle(link), retry_delay(&link->said.firewall, all));
	}

	struct wait wait = wait_of(tx, link, half, row_text(saas, "url"));
	wait_set(tx, link->model_id, entity, row_text(half, "name"), &wait);
	return sooner(delay, fetches_advance(link, tx, half));
}
