#include "model/offer/offer.h"

#include "model/app/application.h"
#include "model/app/charm.h"
#include "model/core/condemn.h"
#include "model/core/model.h"
#include "model/offer/access.h"
#include "model/offer/remote_relation.h"
#include "spec/names.h"

const struct row *offer_get(struct txn *tx, int64_t id)
{
	return sql_row(tx, "SELECT * FROM offer WHERE id = ?", id);
}

const struct row *offer_lookup(struct txn *tx, int64_t model_id, const char *name)
{
	return sql_row(tx, "SELECT * FROM offer WHERE model_id = ? AND name = ?", model_id, name);
}

const struct row *offer_with_uuid(struct txn *tx, const char *uuid)
{
	return sql_row(tx, "SELECT * FROM offer WHERE uuid = ?", uuid);
}

struct rows offers_of(struct txn *tx, int64_t application_id)
{
	return sql_rows(tx, "SELECT * FROM offer WHERE application_id = ? ORDER BY name",
			application_id);
}

struct rows offers_in_model(struct txn *tx, int64_t model_id)
{
	return sql_rows(tx, "SELECT * FROM offer WHERE model_id = ? ORDER BY name", model_id);
}

const char *offer_url(struct txn *tx, const struct row *offer)
{
	const struct row *model = model_get(tx, row_int(offer, "model_id"));

	return arena_printf(tx->arena, "%s/%s.%s", row_text(model, "owner"),
			    row_text(model, "name"), row_text(offer, "name"));
}

struct rows offer_endpoints(struct txn *tx, const struct row *offer)
{
	return sql_rows(tx,
			"SELECT endpoint.* FROM offer_endpoint JOIN endpoint ON name = endpoint"
			" WHERE offer_id = ? AND application_id = ? ORDER BY name",
			row_id(offer), row_int(offer, "application_id"));
}

struct rows offer_relations(struct txn *tx, const struct row *offer)
{
	return sql_rows(tx,
			SELECT_REMOTE_RELATIONS " WHERE offer_uuid = ? AND offered = 1 ORDER BY id",
			row_text(offer, "uuid"));
}

/* The offered endpoint of each of its alive relations. */
static struct strings endpoints_in_use(struct txn *tx, const struct row *offer)
{
	return sql_strings(tx,
			   "SELECT endpoint FROM remote_relation JOIN relation USING (id)"
			   " JOIN relation_end ON relation_id = relation.id"
			   "  AND relation_end.application_id = remote_relation.application_id"
			   " WHERE offer_uuid = ? AND offered = 1 AND life = 'alive'",
			   row_text(offer, "uuid"));
}

static bool check_endpoint(struct txn *tx, const struct row *application, const char *name,
			   struct err *e)
{
	const struct row *endpoint = endpoint_find(tx, application, name, e);

	if (!endpoint)
		return err_wrap(
			e, "getting relation endpoint for relation \"%s\" and application \"%s\"",
			name, row_text(application, "name"));
	if (has_container_scope(endpoint))
		return err_set(
			e, ERR_NOT_VALID,
			"can only offer endpoints with global scope, provided scope \"container\"");
	return relation_role_of(endpoint) != ROLE_PEER ||
	       err_set(e, ERR_NOT_VALID, "cannot offer the peer endpoint \"%s\"", name);
}

static bool check_request(struct txn *tx, const struct row *application, const char *name,
			  struct strings endpoints, struct err *e)
{
	if (!application_name_valid(name))
		return err_set(e, ERR_NOT_VALID, "offer name \"%s\" not valid", name);
	STRINGS_EACH (endpoint, endpoints)
		if (!check_endpoint(tx, application, endpoint, e))
			return false;
	return endpoints.count || err_set(e, ERR_NOT_VALID, "it needs an endpoint");
}

static bool check_update(struct txn *tx, const struct row *offer, const struct row *application,
			 struct strings endpoints, struct err *e)
{
	STRINGS_EACH (used, endpoints_in_use(tx, offer))
		if (row_int(offer, "application_id") != row_id(application) ||
		    !strings_contain(endpoints, used))
			return err_set(
				e, ERR_NOT_VALID,
				"updating offer %s:%s would remove endpoint \"%s\" which has active consumers",
				row_text(application, "name"),
				strings_join(tx->arena, endpoints, ", "), used);
	return true;
}

static const struct row *insert(struct txn *tx, const struct row *application, const char *name,
				const struct row *owner)
{
	const struct row *offer = offer_get(
		tx,
		sql_insert(
			tx,
			"INSERT INTO offer (model_id, uuid, name, application_id, description, since)"
			" VALUES (?, ?, ?, ?, '', ?)",
			row_int(application, "model_id"), random_uuid(tx->random, tx->arena), name,
			row_id(application), tx->now));

	offer_grant(tx, offer, owner, OFFER_ACCESS_ADMIN);
	offer_grant(tx, offer, NULL, OFFER_ACCESS_READ);
	return offer;
}

static const char *charm_description(struct txn *tx, const struct row *application)
{
	const json_t *charm = charm_parsed(tx->arena, charm_of(tx, application));

	return json_get_or(json_object_get(charm, "meta"), "description", "");
}

const struct row *offer_put(struct txn *tx, const struct row *application,
			    const struct offer_request *request, struct err *e)
{
	int64_t model_id = row_int(application, "model_id");
	const char *name = str_or(request->name, row_text(application, "name"));
	const struct row *offer = offer_lookup(tx, model_id, name);

	if (!check_request(tx, application, name, request->endpoints, e) ||
	    (offer && !check_update(tx, offer, application, request->endpoints, e))) {
		err_wrap(e, "cannot %s application offer \"%s\"", offer ? "update" : "add", name);
		return NULL;
	}

	int64_t id = row_id(offer ?: insert(tx, application, name, request->owner));
	sql_exec(tx, "UPDATE offer SET application_id = ?, description = ? WHERE id = ?",
		 row_id(application), request->description ?: charm_description(tx, application),
		 id);
	STRINGS_EACH (old,
		      sql_strings(tx, "SELECT endpoint FROM offer_endpoint WHERE offer_id = ?", id))
		if (!strings_contain(request->endpoints, old))
			sql_exec(tx,
				 "DELETE FROM offer_endpoint WHERE offer_id = ? AND endpoint = ?",
				 id, old);
	STRINGS_EACH (endpoint, request->endpoints)
		sql_exec(tx, "INSERT OR IGNORE INTO offer_endpoint VALUES (?, ?, ?)", model_id, id,
			 endpoint);
	return offer_get(tx, id);
}

bool offer_remove(struct txn *tx, const struct row *offer, const struct removal_request *request,
		  struct err *e)
{
	size_t count = endpoints_in_use(tx, offer).count;

	if (count && !request->force)
		return err_set(e, ERR_REFUSED,
			       "cannot delete application offer \"%s\": offer has %zu relation%s",
			       row_text(offer, "name"), count, count == 1 ? "" : "s");
	offer_condemn(tx, offer, request);
	return true;
}

void offer_condemn(struct txn *tx, const struct row *offer, const struct removal_request *request)
{
	plan_add(request, "removes", KIND_OFFER, offer, NULL);
	ROWS_EACH (half, offer_relations(tx, offer)) {
		condemn_relation(tx, relation_get(tx, row_id(half)), request);
		/* A controller that hears of the offer's end says no more about its units. */
		if (row_int(half, "external"))
			remote_relation_release(tx, half);
	}
	sql_exec(tx, "DELETE FROM offer WHERE id = ?", row_id(offer));
}

bool offers_check_unused(struct txn *tx, const struct row *application, struct err *e)
{
	size_t count = 0;

	ROWS_EACH (offer, offers_of(tx, row_id(application)))
		count += endpoints_in_use(tx, offer).count;
	return count == 0 ||
	       err_set(e, ERR_REFUSED,
		       "cannot destroy application \"%s\": application is used by %zu consumer%s",
		       row_text(application, "name"), count, count == 1 ? "" : "s");
}

void offer_set_status(struct txn *tx, const struct row *offer, const struct row *status)
{
	sql_exec(tx,
		 "UPDATE offer SET status = ?1, message = ?2, since = ?3"
		 " WHERE id = ?4 AND (status != ?1 OR message != ?2)",
		 str_or(row_text(status, "status"), "unknown"),
		 str_or(row_text(status, "message"), ""), tx->now, row_id(offer));
}
