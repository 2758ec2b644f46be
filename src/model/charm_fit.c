#include "model/charm_fit.h"

#include "model/application.h"
#include "model/condemn.h"
#include "spec/charm.h"
#include "spec/lxd_profile.h"

bool charm_check_runs(struct arena *a, const struct row *model, const struct row *charm, bool force,
		      struct err *e)
{
	json_t *document = row_json(a, charm, "document");

	if (charm_is_for_kubernetes(document))
		return err_set(e, ERR_NOT_SUPPORTED,
			       "charm \"%s\" is for Kubernetes, and Geas deploys to machines",
			       row_text(charm, "name"));
	return force || (charm_check_assumes(document, row_text(model, "agent_version"), e) &&
			 lxd_profile_check(json_object_get(document, "lxd-profile"), e));
}

/* {NAME: {role, interface, scope?, limit?, optional?}}, with the implicit one. */
static json_t *endpoints_of(struct arena *a, const struct row *charm)
{
	static const struct {
		const char *section, *role;
	} roles[] = { { "provides", "provider" }, { "requires", "requirer" }, { "peers", "peer" } };
	json_t *meta = json_object_get(row_json(a, charm, "document"), "meta");
	json_t *all = json_keep(a, json_pack("{s:{s:s, s:s}}", IMPLICIT_ENDPOINT, "role",
					     "provider", "interface", IMPLICIT_ENDPOINT));

	for (size_t i = 0; i < COUNT_OF(roles); i++) {
		JSON_EACH_KEY (name, endpoint, json_object_get(meta, roles[i].section)) {
			json_put_text(endpoint, "role", roles[i].role);
			json_object_set(all, name, endpoint);
		}
	}
	return all;
}

/* The relations of the application that those endpoints could not carry. */
static struct rows orphaned_relations(struct txn *tx, const struct row *application,
				      const json_t *endpoints)
{
	struct rows orphaned = { 0 };

	SQL_EACH (relation, tx,
		  "SELECT relation.*, endpoint, role FROM relation_end"
		  " JOIN relation ON relation.id = relation_id"
		  " WHERE application_id = ? AND life = 'alive' ORDER BY relation.id",
		  row_id(application)) {
		const json_t *endpoint = json_object_get(endpoints, row_text(relation, "endpoint"));
		bool narrowed = str_eq(json_get_text(endpoint, "scope"), "container") &&
				!has_container_scope(relation) && !row_int(relation, "is_peer");

		if (narrowed || !row_is(relation, "role", json_get_text(endpoint, "role")) ||
		    (!row_int(relation, "is_peer") &&
		     !row_is(relation, "interface", json_get_text(endpoint, "interface"))))
			ARENA_PUSH(tx->arena, orphaned.items, orphaned.count, relation);
	}
	return orphaned;
}

bool charm_check_relations(struct txn *tx, const struct row *application, const struct row *charm,
			   struct err *e)
{
	json_t *endpoints = endpoints_of(tx->arena, charm);

	ROWS_EACH (relation, orphaned_relations(tx, application, endpoints))
		if (!row_int(relation, "is_peer"))
			return err_set(e, ERR_NOT_VALID, "charm \"%s\" would break relation \"%s\"",
				       row_text(charm, "url"), row_text(relation, "name"));
	ROWS_EACH (relation, relations_of(tx, row_id(application))) {
		const char *endpoint = strchr(row_text(relation, "name"), ':') + 1;

		if (row_int(relation, "is_peer") && !is_alive(relation) &&
		    json_object_get(endpoints, endpoint))
			return err_set(e, ERR_WAIT,
				       "waiting for the earlier relation \"%s\" to be removed",
				       row_text(relation, "name"));
	}
	return true;
}

void application_add_endpoints(struct txn *tx, const struct row *application,
			       const struct row *charm)
{
	JSON_EACH_KEY (name, endpoint, endpoints_of(tx->arena, charm))
		sql_exec(
			tx,
			"INSERT INTO endpoint (model_id, application_id, name, role, interface, scope,"
			"  max_relations, optional) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)"
			" ON CONFLICT (application_id, name) DO UPDATE SET role = ?4, interface = ?5,"
			"  scope = ?6, max_relations = ?7, optional = ?8",
			row_int(application, "model_id"), row_id(application), name,
			json_get_text(endpoint, "role"), json_get_or(endpoint, "interface", name),
			json_get_or(endpoint, "scope", "global"), json_get_int(endpoint, "limit"),
			json_get_bool(endpoint, "optional"));
	relation_add_peers(tx, application);
}

void application_drop_other_endpoints(struct txn *tx, const struct row *application,
				      const struct row *charm)
{
	json_t *endpoints = endpoints_of(tx->arena, charm);
	struct removal_request request = { .plan = json_keep(tx->arena, json_object()) };

	ROWS_EACH (relation, orphaned_relations(tx, application, endpoints))
		condemn_relation(tx, relation, &request);
	ROWS_EACH (endpoint, application_endpoints(tx, row_id(application)))
		if (!json_object_get(endpoints, row_text(endpoint, "name")))
			sql_exec(tx, "DELETE FROM endpoint WHERE id = ?", row_id(endpoint));
}
