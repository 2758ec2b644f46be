#include "model/relation/relation.h"

#include "model/app/application.h"
#include "model/app/subordinate.h"
#include "model/core/wait.h"
#include "model/offer/remote_relation.h"
#include "model/relation/endpoint.h"
#include "spec/names.h"

bool endpoint_names_parse(struct arena *a, struct strings texts, struct endpoint_name names[2],
			  struct err *e)
{
	if (texts.count != 2)
		return err_set(
			e, ERR_NOT_VALID,
			"cannot relate %zu endpoints; a relation must involve two applications",
			texts.count);

	for (size_t i = 0; i < 2; i++) {
		struct endpoint_name *name = &names[i];

		*name = (struct endpoint_name){ texts.items[i] };
		str_cut(a, texts.items[i], ':', &name->application, &name->endpoint);
		if (!application_name_valid(name->application) ||
		    (name->endpoint && !endpoint_name_valid(name->endpoint)))
			return err_set(e, ERR_NOT_VALID, "invalid endpoint \"%s\"", texts.items[i]);
	}
	return true;
}

const char *endpoint_names_format(struct arena *a, const struct endpoint_name names[2])
{
	return arena_printf(a, "%s%s%s %s%s%s", names[0].application, names[0].endpoint ? ":" : "",
			    str_or(names[0].endpoint, ""), names[1].application,
			    names[1].endpoint ? ":" : "", str_or(names[1].endpoint, ""));
}

const struct row *relation_get(struct txn *tx, int64_t id)
{
	return sql_row(tx, "SELECT * FROM relation WHERE id = ?", id);
}

const struct row *relation_lookup(struct txn *tx, int64_t model_id, int64_t number)
{
	return sql_row(tx, "SELECT * FROM relation WHERE model_id = ? AND number = ?", model_id,
		       number);
}

struct rows relations_of(struct txn *tx, int64_t application_id)
{
	return sql_rows(
		tx,
		"SELECT relation.* FROM relation_end JOIN relation ON relation.id = relation_id"
		" WHERE application_id = ? ORDER BY relation.id",
		application_id);
}

struct rows relation_ends(struct txn *tx, int64_t relation_id)
{
	return sql_rows(tx,
			"SELECT relation_end.id, application_id, endpoint, role, version,"
			"  application.name AS application, subordinate, remote, leader_id"
			" FROM relation_end JOIN application ON application.id = application_id"
			" WHERE relation_id = ? ORDER BY role DESC",
			relation_id);
}

struct rows relations_between(struct txn *tx, int64_t model_id, const struct endpoint_name names[2])
{
	const struct row *one = any_application_lookup(tx, model_id, names[0].application);
	const struct row *other = any_application_lookup(tx, model_id, names[1].application);

	return sql_rows(tx,
			"SELECT relation.* FROM relation_end AS one"
			" JOIN relation_end AS other USING (relation_id)"
			" JOIN relation ON relation.id = relation_id"
			" WHERE one.application_id = ?1 AND other.application_id = ?2 AND ?1 != ?2"
			" AND one.endpoint = coalesce(?3, one.endpoint)"
			" AND other.endpoint = coalesce(?4, other.endpoint) ORDER BY relation.id",
			row_id(one), row_id(other), names[0].endpoint, names[1].endpoint);
}

bool relation_ever_existed(struct txn *tx, int64_t model_id, const struct endpoint_name names[2])
{
	return sql_int(tx,
		       "SELECT 1 FROM relation_record"
		       " WHERE model_id = ? AND application = ? AND other_application = ?"
		       " AND endpoint = coalesce(?, endpoint)"
		       " AND other_endpoint = coalesce(?, other_endpoint)",
		       model_id, names[0].application, names[1].application, names[0].endpoint,
		       names[1].endpoint);
}

static int64_t insert(struct txn *tx, const char *name, const struct row *endpoint,
		      bool container_scope)
{
	int64_t model_id = row_int(endpoint, "model_id");

	return sql_insert(tx,
			  "INSERT INTO relation (model_id, number, name, is_peer, scope, interface,"
			  "  created) VALUES (?, ?, ?, ?, ?, ?, ?)",
			  model_id, sequence_next(tx, model_id, "relation"), name,
			  relation_role_of(endpoint) == ROLE_PEER,
			  container_scope ? "container" : "global", row_text(endpoint, "interface"),
			  tx->now);
}

static void insert_end(struct txn *tx, int64_t relation_id, const struct row *endpoint)
{
	sql_exec(tx,
		 "INSERT INTO relation_end (model_id, relation_id, application_id, endpoint, role)"
		 " VALUES (?, ?, ?, ?, ?)",
		 row_int(endpoint, "model_id"), relation_id, row_int(endpoint, "application_id"),
		 row_text(endpoint, "name"), row_text(endpoint, "role"));
}

static void record(struct txn *tx, const struct side *one, const struct side *other)
{
	/* A consumer's name is never given again, so its records would only pile up. */
	if (row_is(one->application, "remote", REMOTE_CONSUMER) ||
	    row_is(other->application, "remote", REMOTE_CONSUMER))
		return;
	sql_exec(tx, "INSERT OR IGNORE INTO relation_record VALUES (?, ?, ?, ?, ?)",
		 row_int(one->application, "model_id"), row_text(one->application, "name"),
		 row_text(other->application, "name"), row_text(one->endpoint, "name"),
		 row_text(other->endpoint, "name"));
}

static const struct row *named(struct txn *tx, int64_t model_id, const char *name)
{
	return sql_row(tx, "SELECT * FROM relation WHERE model_id = ? AND name = ?", model_id,
		       name);
}

/* Whether the endpoint has room for one more. `dying_too` counts relations that are going. */
static bool has_room(struct txn *tx, const struct side *side, bool dying_too)
{
	int64_t limit = row_int(side->endpoint, "max_relations");

	return limit == 0 ||
	       limit > sql_int(tx,
			       "SELECT count(*) FROM relation_end"
			       " JOIN relation ON relation.id = relation_id"
			       " WHERE application_id = ? AND endpoint = ? AND (? OR life = 'alive')",
			       row_id(side->application), row_text(side->endpoint, "name"),
			       dying_too);
}

static bool check_allowed(struct txn *tx, const struct row *model, const struct pairing *pairing,
			  struct err *e)
{
	const char *name = pairing_name(tx->arena, pairing);

	if (is_alive(named(tx, row_id(model), name)))
		return err_set(e, ERR_ALREADY_EXISTS,
			       "cannot add relation \"%s\": relation %s; it already exists", name,
			       name);
	for (const struct side *side = pairing->sides; side < pairing->sides + 2; side++)
		if (!has_room(tx, side, false))
			return err_set(
				e, ERR_LIMIT,
				"cannot add relation \"%s\": establishing a new relation for %s"
				" would exceed its maximum relation limit of %lld",
				name, side_name(tx->arena, side),
				(long long)row_int(side->endpoint, "max_relations"));
	return subordinate_check_base(tx, model, pairing, e);
}

/* These only delay: every refusal has been decided already, from the target state. */
static bool check_way_clear(struct txn *tx, const struct row *model, const struct pairing *pairing,
			    struct err *e)
{
	const char *name = pairing_name(tx->arena, pairing);

	if (named(tx, row_id(model), name))
		return err_set(e, ERR_WAIT, "waiting for the earlier relation \"%s\" to be removed",
			       name);
	for (const struct side *side = pairing->sides; side < pairing->sides + 2; side++)
		if (!has_room(tx, side, true))
			return err_set(e, ERR_WAIT,
				       "waiting for an earlier relation of %s to be removed",
				       side_name(tx->arena, side));
	return subordinates_await_earlier(tx, pairing, e);
}

int64_t relation_add_pairing(struct txn *tx, const struct row *model, const struct pairing *pairing,
			     const char *named_first, struct err *e)
{
	if (!check_allowed(tx, model, pairing, e) || !check_way_clear(tx, model, pairing, e) ||
	    !subordinate_require_spaces(tx, pairing, e))
		return 0;

	int64_t id = insert(tx, pairing_name(tx->arena, pairing), pairing->sides[0].endpoint,
			    pairing_has_container_scope(pairing));
	size_t first = !row_is(pairing->sides[0].application, "name", named_first);
	for (size_t i = 0; i < 2; i++) {
		insert_end(tx, id, pairing->sides[i ^ first].endpoint);
		record(tx, &pairing->sides[i], &pairing->sides[1 - i]);
	}
	subordinates_add_for(tx, pairing);
	return id;
}

static bool crosses_models(const struct pairing *pairing)
{
	return is_remote(pairing->sides[0].application) || is_remote(pairing->sides[1].application);
}

static bool check_crossing(const struct pairing *pairing, struct strings via, struct err *e)
{
	const struct row *one = pairing->sides[0].application,
			 *other = pairing->sides[1].application;

	if (!crosses_models(pairing))
		return via.count == 0 ||
		       err_set(e, ERR_NOT_SUPPORTED,
			       "integration via subnets for non cross model relations not supported");
	if (is_remote(one) && is_remote(other))
		return err_set(e, ERR_NOT_VALID,
			       "cannot add relation between saas applications \"%s\" and \"%s\"",
			       row_text(one, "name"), row_text(other, "name"));
	return !pairing_has_container_scope(pairing) ||
	       err_set(e, ERR_NOT_VALID,
		       "local endpoint must be globally scoped for remote relations");
}

const struct row *relation_add(struct txn *tx, const struct row *model,
			       const struct endpoint_name names[2], struct strings via,
			       struct err *e)
{
	struct pairing pairing;

	if (!pairing_infer(tx, row_id(model), names, &pairing, e) ||
	    !check_crossing(&pairing, via, e))
		return NULL;

	int64_t id = relation_add_pairing(tx, model, &pairing, names[0].application, e);
	if (!id || (crosses_models(&pairing) && !remote_relation_consume(tx, id, &pairing, via, e)))
		return NULL;
	return relation_get(tx, id);
}

void relation_add_peers(struct txn *tx, const struct row *application)
{
	ROWS_EACH (endpoint, application_endpoints(tx, row_id(application))) {
		const char *name = side_name(tx->arena, &(struct side){ application, endpoint });

		if (relation_role_of(endpoint) == ROLE_PEER &&
		    !named(tx, row_int(application, "model_id"), name))
			insert_end(tx, insert(tx, name, endpoint, false), endpoint);
	}
}

void relation_delete(struct txn *tx, const struct row *relation)
{
	int64_t remote_id = row_int(remote_relation_get(tx, row_id(relation)), "remote_id");

	wait_clear(tx, (struct entity){ KIND_RELATION, row_id(relation) });
	sql_exec(tx, "DELETE FROM relation WHERE id = ?", row_id(relation));
	if (remote_id)
		remote_application_drop_if_unused(tx, remote_id);
}
