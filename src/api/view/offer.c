#include "api/view/offer.h"

#include "api/view/entities.h"
#include "base/clock.h"
#include "model/app/application.h"
#include "model/core/model.h"
#include "model/offer/access.h"
#include "model/offer/dialling.h"
#include "model/offer/ingress.h"
#include "model/offer/offer.h"
#include "model/offer/remote_relation.h"
#include "model/offer/saas.h"

/* Juju gives no limit: it is the offering model that applies one. */
static json_t *view_endpoint(const struct row *endpoint)
{
	return json_pack("{s:s, s:s, s:s, s:i}", "name", row_text(endpoint, "name"), "role",
			 row_text(endpoint, "role"), "interface", row_text(endpoint, "interface"),
			 "limit", 0);
}

static json_t *view_endpoints(struct rows endpoints)
{
	json_t *list = json_array();

	ROWS_EACH (endpoint, endpoints)
		json_push(list, view_endpoint(endpoint));
	return list;
}

static json_t *view_user(const struct row *user, const char *access)
{
	json_t *view = json_object();

	json_put_text(view, "user", row_text(user, "name") ?: EVERYONE);
	json_put_text(view, "display-name", row_text(user, "display_name"));
	json_put_text(view, "access", access);
	return view;
}

json_t *view_offer(struct txn *tx, const struct row *offer, const struct row *reader)
{
	const struct row *model = model_get(tx, row_int(offer, "model_id"));
	enum offer_access access = offer_access_of(tx, reader, offer);
	json_t *view = json_object();

	json_put_text(view, "source-model-tag",
		      tag_format(tx->arena, TAG_MODEL, row_text(model, "uuid")));
	json_put_text(view, "offer-uuid", row_text(offer, "uuid"));
	json_put_text(view, "offer-url", offer_url(tx, offer));
	json_put_text(view, "offer-name", row_text(offer, "name"));
	json_put_text(view, "application-description", row_text(offer, "description"));
	json_put(view, "endpoints", view_endpoints(offer_endpoints(tx, offer)));

	json_t *users = json_child_array(view, "users");

	json_push(users, view_user(reader, offer_access_text(access)));
	if (access < OFFER_ACCESS_ADMIN)
		return view;
	SQL_EACH (user, tx,
		  "SELECT name, display_name, offer_access.access FROM offer_access"
		  " LEFT JOIN user ON user.id = user_id"
		  " WHERE offer_id = ? AND user_id IS NOT ? ORDER BY name",
		  row_id(offer), row_id(reader))
		json_push(users, view_user(user, row_text(user, "access")));
	return view;
}

static json_t *status_of(struct arena *a, const char *status, const char *message, int64_t since)
{
	json_t *view = view_status(a, NULL);

	json_put_text(view, "status", status);
	json_put_text(view, "info", message);
	json_put_text(view, "since", time_format(a, since));
	return view;
}

json_t *view_half_status(struct txn *tx, const struct row *half)
{
	struct relation_status status = remote_relation_status(tx, half);
	json_t *view = status_of(tx->arena, status.status, status.message, status.since);

	view_add_wait(tx, view, KIND_REMOTE_RELATION, half);
	return view;
}

json_t *view_saas_status(struct txn *tx, const struct row *saas)
{
	struct saas_status status = saas_status(tx, saas);
	json_t *view = status_of(tx->arena, status.status, status.message, status.since);

	view_add_wait(tx, view, KIND_APPLICATION, saas);
	view_add_wait(tx, view, KIND_SAAS, saas);
	return view;
}

static json_t *view_connection(struct txn *tx, const struct row *half)
{
	struct strings ingress = half_ingress(tx, half);
	json_t *view = json_object();

	json_put_text(view, "source-model-tag",
		      tag_format(tx->arena, TAG_MODEL, row_text(half, "model_uuid")));
	json_put_int(view, "relation-id", row_int(half, "number"));
	json_put_text(view, "username", row_text(half, "username"));
	json_put_text(view, "endpoint",
		      sql_text(tx,
			       "SELECT endpoint FROM relation_end"
			       " WHERE relation_id = ? AND application_id = ?",
			       row_id(half), row_int(half, "application_id")));
	json_object_del(json_put(view, "status", view_half_status(tx, half)), "data");
	json_put(view, "ingress-subnets", ingress.count ? json_from_strings(ingress) : json_null());
	return view;
}

void view_offer_use(struct txn *tx, const struct row *offer, bool for_admin, json_t *into)
{
	const struct row *application =
		for_admin ? application_get(tx, row_int(offer, "application_id")) : NULL;

	json_put_text(into, "application-name", row_text(application, "name"));
	json_put_text(into, "charm-url", row_text(application, "charm_url"));
	if (!for_admin)
		return;
	ROWS_EACH (half, offer_relations(tx, offer))
		json_push(json_child_array(into, "connections"), view_connection(tx, half));
}

static bool is_joined(struct txn *tx, int64_t relation_id)
{
	return str_eq(remote_relation_status(tx, remote_relation_get(tx, relation_id)).status,
		      "joined");
}

/* Whether the model's saas-ingress-allow refuses the relation is slow to work out. */
void view_offer_counts(struct txn *tx, const struct row *offer, json_t *into)
{
	bool refuses_some = !ingress_check(tx, row_int(offer, "model_id"),
					   STRINGS_OF("0.0.0.0/0", "::/0"), &(struct err){ 0 });
	struct rows relations =
		sql_rows(tx,
			 "SELECT id, life = 'alive' AND NOT halted AND EXISTS (SELECT 1"
			 "  FROM relation_unit WHERE relation_id = relation.id"
			 "  AND left_at IS NULL AND machine_id) AS entered"
			 " FROM remote_relation JOIN relation USING (id)"
			 " WHERE offer_uuid = ? AND offered = 1",
			 row_text(offer, "uuid"));
	int64_t active = 0;

	ROWS_EACH (relation, relations)
		active += row_int(relation, "entered") &&
			  (!refuses_some || is_joined(tx, row_id(relation)));
	json_put_int(into, "active-connected-count", active);
	json_put_int(into, "total-connected-count", (int64_t)relations.count);
}

json_t *view_offer_status(struct txn *tx, const struct row *offer)
{
	const struct row *application = application_get(tx, row_int(offer, "application_id"));
	json_t *view = json_object();

	json_put_text(view, "offer-name", row_text(offer, "name"));
	json_put_text(view, "application-name", row_text(application, "name"));
	json_put_text(view, "charm", row_text(application, "charm_url"));

	json_t *endpoints = json_child_object(view, "endpoints");

	ROWS_EACH (endpoint, offer_endpoints(tx, offer))
		json_put(endpoints, row_text(endpoint, "name"), view_endpoint(endpoint));
	view_offer_counts(tx, offer, view);
	return view;
}

json_t *view_saas(struct txn *tx, const struct row *saas)
{
	json_t *view = json_object();

	json_put_text(view, "offer-url", row_text(saas, "url"));
	json_put_text(view, "offer-name", row_text(saas, "name"));
	json_put(view, "endpoints", view_endpoints(application_endpoints(tx, row_id(saas))));
	json_put_text(view, "life", view_life(saas));

	json_t *related = json_child_object(view, "relations");

	SQL_EACH (end, tx,
		  "SELECT DISTINCT endpoint, name FROM remote_relation"
		  " JOIN relation_end ON relation_id = remote_relation.id"
		  "  AND relation_end.application_id = remote_id"
		  " JOIN application ON application.id = remote_relation.application_id"
		  " WHERE remote_id = ? ORDER BY 1, 2",
		  row_id(saas))
		json_push(json_child_array(related, row_text(end, "endpoint")),
			  json_from_text(row_text(end, "name")));
	return view;
}
