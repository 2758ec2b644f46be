#include "model/app/charm_fit.h"

#include "model/app/application.h"
#include "model/app/charm.h"
#include "model/app/subordinate.h"
#include "model/core/condemn.h"
#include "model/core/model.h"
#include "spec/charm/charm.h"
#include "spec/charm/lxd_profile.h"
#include "spec/os_base.h"
#include "spec/version.h"

struct strings charm_supported_bases(struct arena *a, const struct row *charm)
{
	return charm_bases(a, charm_parsed(a, charm));
}

bool charm_lists_base(struct arena *a, const struct row *charm, const char *base)
{
	struct strings bases = charm_supported_bases(a, charm);

	return bases.count == 0 || strings_contain(bases, base);
}

bool charm_check_base(struct txn *tx, const struct row *charm, const char *base,
		      const struct fit_options *options, struct err *e)
{
	struct strings bases = charm_supported_bases(tx->arena, charm);
	const char *listed = strings_join(tx->arena, bases, ", ");

	if (bases.count == 0 || strings_contain(bases, base))
		return true;
	if (!options->force && !options->force_base &&
	    !model_runs_any_base(tx, model_get(tx, row_int(charm, "model_id"))))
		return err_set(
			e, ERR_INCOMPATIBLE_BASE,
			options->is_new
				? "base \"%s/stable\" is not supported, supported bases are: %s; use --force to deploy it anyway"
				: "base \"%s\" not supported by charm, the charm supported bases are: %s",
			base, listed);
	if (options->warnings)
		json_push(options->warnings,
			  json_sprintf("the charm was made for %s, and will run on %s", listed,
				       base));
	return true;
}

/* A subordinate runs on its principals' machines. */
static bool check_bases(struct txn *tx, const struct row *application, const struct row *charm,
			const struct fit_options *options, struct err *e)
{
	if (!charm_check_base(tx, charm, row_text(application, "base"), options, e))
		return false;
	if (!row_int(application, "subordinate"))
		return true;
	ROWS_EACH (attached, applications_attached_to(tx, row_id(application))) {
		const struct row *principal = application_get(tx, row_id(attached));

		if (!charm_check_base(tx, charm, row_text(principal, "base"), options, e))
			return err_wrap(e, "on \"%s\"", row_text(principal, "name"));
	}
	return true;
}

/* Those that it lists for the base, or if it does not list the base, for any. */
bool charm_check_architecture(struct arena *a, const struct row *charm, const char *base,
			      const char *architecture, struct err *e)
{
	const json_t *document = charm_parsed(a, charm);
	bool has_base = strings_contain(charm_bases(a, document), base);
	json_t *listed = json_keep(a, json_object());

	JSON_EACH (entry, json_object_get(json_object_get(document, "manifest"), "bases")) {
		const json_t *names = json_object_get(entry, "architectures");
		const char *theirs;

		if (has_base && (!base_from_json(a, entry, &theirs, e) || !str_eq(theirs, base)))
			continue;
		if (json_array_size(names) == 0)
			return true;
		JSON_EACH (name, names)
			json_put_bool(listed, str_or(json_string_value(name), ""), true);
	}
	return json_object_size(listed) == 0 || json_object_get(listed, "all") ||
	       json_object_get(listed, architecture) ||
	       err_set(e, ERR_NOT_SUPPORTED,
		       "the charm is made for %s, and its machines would be %s",
		       strings_join(a, json_sorted_keys(a, listed), ", "), architecture);
}

static bool check_minimum_version(const json_t *meta, const char *ours, struct err *e)
{
	const char *least = json_get_or(meta, "min-juju-version", "0.0.0");
	struct version needed, present;

	return version_parse(least, &needed, e) && version_parse(ours, &present, e) &&
	       (version_compare(needed, present) <= 0 ||
		err_set(e, ERR_NOT_SUPPORTED,
			"charm's min version (%s) is higher than this juju model's version (%s)",
			least, ours));
}

/* {NAME: {role, interface, scope?, limit?, optional?}}, with the implicit one. */
static json_t *endpoints_of(struct arena *a, const struct row *charm)
{
	static const struct {
		const char *section, *role;
	} roles[] = { { "provides", "provider" }, { "requires", "requirer" }, { "peers", "peer" } };
	json_t *meta = json_object_get(charm_parsed(a, charm), "meta");
	json_t *all = json_keep(a, json_pack("{s:{s:s, s:s}}", IMPLICIT_ENDPOINT, "role",
					     "provider", "interface", IMPLICIT_ENDPOINT));

	for (size_t i = 0; i < COUNT_OF(roles); i++) {
		JSON_EACH_KEY (name, endpoint, json_object_get(meta, roles[i].section)) {
			json_put_text(json_put(all, name, json_copy(endpoint)), "role",
				      roles[i].role);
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

static bool check_relations(struct txn *tx, const struct row *application, const struct row *charm,
			    struct err *e)
{
	json_t *endpoints = endpoints_of(tx->arena, charm);

	ROWS_EACH (relation, orphaned_relations(tx, application, endpoints))
		if (!row_int(relation, "is_peer"))
			return err_set(e, ERR_NOT_VALID, "would break relation \"%s\"",
				       row_text(relation, "name"));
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

static bool check_limits(struct txn *tx, const struct row *application, const struct row *charm,
			 struct err *e)
{
	json_t *endpoints = endpoints_of(tx->arena, charm);

	SQL_EACH (used, tx,
		  "SELECT endpoint, count(*) AS relations FROM relation_end"
		  " JOIN relation ON relation.id = relation_id"
		  " WHERE application_id = ? AND life = 'alive' GROUP BY endpoint",
		  row_id(application)) {
		const char *name = row_text(used, "endpoint");
		long long limit = json_get_int(json_object_get(endpoints, name), "limit");
		long long count = row_int(used, "relations");

		if (limit > 0 && count > limit)
			return err_set(
				e, ERR_LIMIT,
				"new charm version imposes a maximum relation limit of %lld for %s:%s"
				" which cannot be satisfied by the number of already established"
				" relations (%lld)",
				limit, row_text(application, "name"), name, count);
	}
	return true;
}

bool charm_check_fit(struct txn *tx, const struct row *application, const struct row *charm,
		     const struct fit_options *options, struct err *e)
{
	const struct row *model = model_get(tx, row_int(application, "model_id"));
	const char *version = row_text(model, "agent_version");
	json_t *document = charm_parsed(tx->arena, charm);
	const json_t *meta = json_object_get(document, "meta");

	if (charm_is_for_kubernetes(document))
		return err_set(e, ERR_NOT_SUPPORTED,
			       "charm \"%s\" is for Kubernetes, and Geas deploys to machines",
			       row_text(charm, "name"));
	if (json_get_bool(meta, "subordinate") != row_int(application, "subordinate"))
		return err_set(e, ERR_NOT_VALID, "cannot change an application's subordinacy");
	if (!check_minimum_version(meta, version, e) ||
	    !check_bases(tx, application, charm, options, e))
		return false;
	if (!options->force &&
	    (!charm_check_architecture(tx->arena, charm, row_text(application, "base"),
				       application_architecture(tx, application), e) ||
	     !charm_check_assumes(document, version, e) ||
	     !lxd_profile_check(json_object_get(document, "lxd-profile"), e) ||
	     (!options->is_new && !check_limits(tx, application, charm, e))))
		return false;
	return options->is_new || check_relations(tx, application, charm, e);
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
	struct removal_request request = plain_removal(tx->arena);

	ROWS_EACH (relation, orphaned_relations(tx, application, endpoints))
		condemn_relation(tx, relation, &request);
	ROWS_EACH (endpoint, application_endpoints(tx, row_id(application)))
		if (!json_object_get(endpoints, row_text(endpoint, "name")))
			sql_exec(tx, "DELETE FROM endpoint WHERE id = ?", row_id(endpoint));
}
