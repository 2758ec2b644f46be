#include "model/offer/saas.h"

#include "model/app/application.h"
#include "model/core/condemn.h"
#include "model/core/model.h"
#include "model/offer/access.h"
#include "model/offer/offer.h"
#include "model/offer/remote_relation.h"
#include "spec/names.h"

#define SELECT_SAAS "SELECT saas.*, name, life, force_at FROM saas JOIN application USING (id)"

const struct row *saas_get(struct txn *tx, int64_t id)
{
	return sql_row(tx, SELECT_SAAS " WHERE id = ?", id);
}

const struct row *saas_lookup(struct txn *tx, int64_t model_id, const char *name)
{
	return sql_row(tx, SELECT_SAAS " WHERE application.model_id = ? AND name = ?", model_id,
		       name);
}

struct rows saas_list(struct txn *tx, int64_t model_id)
{
	return sql_rows(tx, SELECT_SAAS " WHERE saas.model_id = ? ORDER BY name", model_id);
}

static const char *sequence_of(struct txn *tx, const char *name)
{
	return arena_printf(tx->arena, "saas:%s", name);
}

/* For an offer of this controller's. */
static bool complete(struct txn *tx, struct saas_request *request, struct err *e)
{
	const struct row *offer = offer_with_uuid(tx, request->offer_uuid);
	struct remote_endpoint *endpoints = NULL;
	size_t count = 0;

	if (offer_access_of(tx, request->user, offer) < OFFER_ACCESS_CONSUME)
		return err_set(e, ERR_UNAUTHORIZED, "permission denied");
	ROWS_EACH (row, offer_endpoints(tx, offer)) {
		struct remote_endpoint endpoint = remote_endpoint_of(row);

		/* The offering model applies it. A copy would outlast a refresh. */
		endpoint.limit = 0;
		ARENA_PUSH(tx->arena, endpoints, count, endpoint);
	}
	request->endpoints = endpoints;
	request->endpoint_count = count;
	request->model_uuid = row_text(model_get(tx, row_int(offer, "model_id")), "uuid");
	return true;
}

/* A saas keeps its controller's CA, so that nobody can have its macaroons sent elsewhere. */
static bool is_same_offer(const struct row *saas, const struct saas_request *request)
{
	const struct other_controller *other = request->controller;

	if (!row_is(saas, "offer_uuid", request->offer_uuid))
		return false;
	if (!other)
		return !saas_is_external(saas);
	return row_is(saas, "controller_uuid", other->uuid) &&
	       str_eq(str_or(row_text(saas, "ca_cert"), ""), str_or(other->ca_cert, ""));
}

/* A saas whose offer has gone gives up its name, once its relations have gone too. */
static bool replace_terminated(struct txn *tx, int64_t model_id, const struct saas_request *request,
			       struct err *e)
{
	const struct row *saas = saas_lookup(tx, model_id, request->name);

	if (!is_alive(saas) || is_same_offer(saas, request) ||
	    !str_eq(saas_status(tx, saas).status, SAAS_TERMINATED))
		return true;
	return (relations_of(tx, row_id(saas)).count == 0 &&
		application_delete_some(tx, application_get(tx, row_id(saas)))) ||
	       err_set(e, ERR_WAIT, "waiting for the relations of the earlier \"%s\" to be removed",
		       request->name);
}

static bool check_endpoint_kept(struct txn *tx, int64_t id, struct remote_endpoint endpoint,
				struct err *e)
{
	return !sql_int(tx,
			"SELECT 1 FROM relation_end JOIN relation ON relation.id = relation_id"
			" WHERE application_id = ? AND endpoint = ? AND life = 'alive'"
			"  AND (role != ? OR interface != ?)",
			id, endpoint.name, endpoint.role, endpoint.interface) ||
	       err_set(e, ERR_REFUSED, "conflicting endpoint %s", endpoint.name);
}

/* One that an alive relation uses stays, since the other controller may yet end that. */
static bool drop_endpoint(struct txn *tx, int64_t id, const char *name, struct err *e)
{
	const struct row *relation = sql_row(
		tx,
		"SELECT name, life FROM relation_end JOIN relation ON relation.id = relation_id"
		" WHERE application_id = ? AND endpoint = ? ORDER BY life",
		id, name);

	if (!relation)
		sql_exec(tx, "DELETE FROM endpoint WHERE application_id = ? AND name = ?", id,
			 name);
	return !relation || is_alive(relation) ||
	       err_set(e, ERR_WAIT, "waiting for the earlier relation \"%s\" to be removed",
		       row_text(relation, "name"));
}

static bool put_endpoints(struct txn *tx, int64_t id, const struct saas_request *request,
			  struct err *e)
{
	const struct row *application = application_get(tx, id);
	struct strings offered = { 0 };

	for (size_t i = 0; i < request->endpoint_count; i++) {
		if (!check_endpoint_kept(tx, id, request->endpoints[i], e) ||
		    !remote_application_put_endpoint(tx, application, request->endpoints[i], e))
			return false;
		strings_add(tx->arena, &offered, request->endpoints[i].name);
	}
	ROWS_EACH (endpoint, application_endpoints(tx, id))
		if (!strings_contain(offered, row_text(endpoint, "name")) &&
		    !drop_endpoint(tx, id, row_text(endpoint, "name"), e))
			return false;
	return true;
}

/* The offering model needs all of a saas's relations to be one user's. */
static void put_access(struct txn *tx, int64_t id, const struct saas_request *request)
{
	if (sql_int(tx,
		    "SELECT 1 FROM remote_relation JOIN relation USING (id)"
		    " WHERE remote_id = ? AND life = 'alive' AND (twin_id OR offer_token IS NOT NULL)",
		    id))
		return;
	if (request->controller)
		sql_exec(tx, "UPDATE saas SET macaroon = ? WHERE id = ?",
			 request->controller->macaroon, id);
	else
		sql_exec(tx, "UPDATE saas SET user_id = ? WHERE id = ?", row_id(request->user), id);
}

static bool check_name(struct txn *tx, int64_t model_id, const struct saas_request *request,
		       struct err *e)
{
	const char *name = request->name;
	const struct row *namesake = any_application_lookup(tx, model_id, name);
	const struct row *saas = saas_get(tx, row_id(namesake));

	if (!application_name_valid(name))
		return err_set(e, ERR_NOT_VALID, "name \"%s\" not valid", name);
	if (namesake && !is_alive(namesake))
		return err_set(e, ERR_WAIT, "waiting for the earlier \"%s\" to be removed", name);
	if (namesake && !saas)
		return err_set(
			e, ERR_ALREADY_EXISTS,
			"cannot add saas application \"%s\": local application with same name already exists",
			name);
	/* Not "saas application already exists", which Terraform takes for success. */
	if (saas && !is_same_offer(saas, request))
		return err_set(e, ERR_ALREADY_EXISTS,
			       "saas application called \"%s\" from a different %s already exists",
			       name,
			       row_is(saas, "model_uuid", request->model_uuid) ? "offer" : "model");
	return true;
}

static int64_t insert(struct txn *tx, int64_t model_id, const struct saas_request *request)
{
	int64_t id = row_id(remote_application_add(tx, model_id, request->name, REMOTE_SAAS));

	sql_exec(
		tx,
		"INSERT INTO saas (id, model_id, url, offer_uuid, model_uuid, consume_version, since)"
		" VALUES (?, ?, ?, ?, ?, ?, ?)",
		id, model_id, request->url, request->offer_uuid, request->model_uuid,
		sequence_next(tx, model_id, sequence_of(tx, request->name)) + 1, tx->now);
	return id;
}

const struct row *saas_add(struct txn *tx, const struct row *model,
			   const struct saas_request *given, struct err *e)
{
	struct saas_request request = *given;
	const struct other_controller *other = request.controller;

	if (!model_check_alive(model, e) || (!other && !complete(tx, &request, e)))
		return NULL;
	if (!uuid_valid(str_or(request.model_uuid, "")) ||
	    !uuid_valid(str_or(request.offer_uuid, "")))
		return err_null(e, ERR_NOT_VALID, "an offer needs its own UUID and its model's");
	if (row_is(model, "uuid", request.model_uuid))
		return err_null(e, ERR_NOT_SUPPORTED,
				"cannot consume an offer from the same model");
	if (!replace_terminated(tx, row_id(model), &request, e) ||
	    !check_name(tx, row_id(model), &request, e))
		return NULL;

	int64_t id = row_id(saas_lookup(tx, row_id(model), request.name))
			     ?: insert(tx, row_id(model), &request);
	if (other)
		sql_exec(tx,
			 "UPDATE saas SET controller_uuid = ?, controller_alias = ?, addresses = ?,"
			 "  ca_cert = ? WHERE id = ?",
			 other->uuid, other->alias,
			 json_keep(tx->arena, json_from_strings(other->addresses)), other->ca_cert,
			 id);
	put_access(tx, id, &request);
	return put_endpoints(tx, id, &request, e) ? saas_get(tx, id) : NULL;
}

bool saas_remove(struct txn *tx, int64_t model_id, const char *name,
		 const struct removal_request *request, struct err *e)
{
	const struct row *saas = saas_lookup(tx, model_id, name);

	if (!saas)
		return sequence_exists(tx, model_id, sequence_of(tx, name)) ||
		       err_set(e, ERR_NOT_FOUND, "saas application \"%s\" not found", name);
	condemn_application(tx, application_get(tx, row_id(saas)), request);
	return true;
}

bool saas_has_lost_access(struct txn *tx, const struct row *saas)
{
	return !saas_is_external(saas) &&
	       offer_access_of(tx, user_get(tx, row_int(saas, "user_id")),
			       offer_with_uuid(tx, row_text(saas, "offer_uuid"))) <
		       OFFER_ACCESS_CONSUME;
}

struct saas_status saas_status(struct txn *tx, const struct row *saas)
{
	const struct row *holder =
		saas_is_external(saas) ? saas : offer_with_uuid(tx, row_text(saas, "offer_uuid"));

	if (!holder)
		return (struct saas_status){ SAAS_TERMINATED, "offer has been removed",
					     row_int(saas, "since") };
	if (saas_has_lost_access(tx, saas))
		return (struct saas_status){ "error", SAAS_DENIED, row_int(saas, "since") };
	return (struct saas_status){ row_text(holder, "status"), row_text(holder, "message"),
				     row_int(holder, "since") };
}

void saas_set_status(struct txn *tx, const struct row *saas, const char *status,
		     const char *message)
{
	sql_exec(tx,
		 "UPDATE saas SET status = ?1, message = ?2, since = ?3"
		 " WHERE id = ?4 AND (status != ?1 OR message != ?2)",
		 status, str_or(message, ""), tx->now, row_id(saas));
	if (str_eq(status, SAAS_TERMINATED))
		SQL_EACH (half, tx, SELECT_REMOTE_RELATIONS " WHERE remote_id = ?", row_id(saas))
			remote_relation_release(tx, half);
}
