#include "model/offer/remote_application.h"

#include "model/app/application.h"
#include "model/core/wait.h"
#include "model/relation/endpoint.h"
#include "spec/names.h"

#define INTERFACE_MAX 256

const struct row *any_application_lookup(struct txn *tx, int64_t model_id, const char *name)
{
	return application_get(
		tx, sql_int(tx, "SELECT id FROM application WHERE model_id = ? AND name = ?",
			    model_id, name));
}

const struct row *remote_application_add(struct txn *tx, int64_t model_id, const char *name,
					 const char *kind)
{
	return application_get(
		tx,
		sql_insert(
			tx,
			"INSERT INTO application (model_id, name, subordinate, base, constraints, remote)"
			" VALUES (?, ?, 0, '', '{}', ?)",
			model_id, name, kind));
}

const struct row *remote_application_put_endpoint(struct txn *tx, const struct row *application,
						  struct remote_endpoint endpoint, struct err *e)
{
	enum relation_role role = relation_role_parse(endpoint.role);

	if (!endpoint.name || !endpoint_name_valid(endpoint.name))
		return err_null(e, ERR_NOT_VALID, "endpoint name \"%s\" not valid",
				str_or(endpoint.name, ""));
	if (role != ROLE_PROVIDER && role != ROLE_REQUIRER)
		return err_null(e, ERR_NOT_VALID,
				"endpoint \"%s\" is neither a provider nor a requirer",
				endpoint.name);
	if (str_empty(endpoint.interface) || strlen(endpoint.interface) > INTERFACE_MAX)
		return err_null(e, ERR_NOT_VALID,
				"endpoint \"%s\" needs an interface of at most %d bytes",
				endpoint.name, INTERFACE_MAX);
	sql_exec(tx,
		 "INSERT INTO endpoint (model_id, application_id, name, role, interface, scope,"
		 "  max_relations, optional) VALUES (?1, ?2, ?3, ?4, ?5, 'global', ?6, 0)"
		 " ON CONFLICT (application_id, name) DO UPDATE SET role = ?4, interface = ?5,"
		 "  max_relations = ?6",
		 row_int(application, "model_id"), row_id(application), endpoint.name,
		 endpoint.role, endpoint.interface, max_i64(endpoint.limit, 0));
	return endpoint_find(tx, application, endpoint.name, e);
}

void remote_application_drop_if_unused(struct txn *tx, int64_t id)
{
	const struct row *application = application_get(tx, id);

	if (!row_is(application, "remote", REMOTE_CONSUMER) || relations_of(tx, id).count)
		return;
	wait_clear(tx, (struct entity){ KIND_APPLICATION, id });
	sql_exec(tx, "DELETE FROM application WHERE id = ?", id);
}
