#include "model/core/condemn.h"

#include "model/app/subordinate.h"
#include "model/app/unit.h"
#include "model/core/model.h"
#include "model/core/model_config.h"
#include "model/machine/machine.h"
#include "model/machine/manual_host.h"
#include "model/offer/offer.h"
#include "model/offer/remote_relation.h"
#include "model/storage/storage.h"

#define KEPT_REASON "its instance keeps running"
#define UNMADE_REASON \
	"its instance is kept only if the cloud makes it before the machine is forced out"

/* It takes a deadline or NULL, and an id. A deadline only moves closer. */
#define MARK_DYING(table)                                                               \
	"UPDATE " table " SET life = iif(life = 'alive', 'dying', life), force_at = ?1" \
	" WHERE id = ?2 AND (life = 'alive' OR ?1 < coalesce(force_at, ?1 + 1))"

struct kind {
	const char *name;
	const char *mark_dying;
	int64_t steps; /* of grace: what it holds has had its own first */
};

static const struct kind units = { KIND_UNIT, MARK_DYING("unit"), 1 };
static const struct kind relations = { KIND_RELATION, MARK_DYING("relation"), 1 };
static const struct kind applications = { KIND_APPLICATION, MARK_DYING("application"), 1 };
static const struct kind saas = { REMOTE_SAAS, MARK_DYING("application"), 1 };
static const struct kind machines = { KIND_MACHINE, MARK_DYING("machine"), 2 };
static const struct kind models = { KIND_MODEL, MARK_DYING("model"), 2 };

void plan_add(const struct removal_request *request, const char *list, const char *kind,
	      const struct row *entity, const char *reason)
{
	json_t *item =
		json_push(json_child_array(request->plan, list), json_pack("{s:s}", "kind", kind));

	json_put_text(item, "name", row_text(entity, "name"));
	json_put_nonempty(item, "reason", reason);
	if (entity && row_has_column(entity, "instance_id"))
		json_put_nonempty(item, "instance-id", row_text(entity, "instance_id"));
}

/* The plan lists what this command changed, and always what it named. */
static void mark(struct txn *tx, const struct kind *kind, const struct row *entity,
		 const struct removal_request *request, const char *reason)
{
	int64_t force_at = request->force ? tx->uptime + kind->steps * request->grace : 0;

	if (sql_exec(tx, kind->mark_dying, sql_optional(force_at), row_id(entity)))
		plan_add(request, "removes", kind->name, entity, reason);
	else if (json_array_size(json_object_get(request->plan, "removes")) == 0)
		plan_add(request, "removes", kind->name, entity, "it is already being removed");
}

void condemn_unit(struct txn *tx, const struct row *unit, const struct removal_request *request,
		  const char *reason)
{
	mark(tx, &units, unit, request, reason);
	condemn_storage_of_unit(tx, unit, request);
	ROWS_EACH (subordinate, unit_subordinates(tx, row_id(unit))) {
		mark(tx, &units, subordinate, request,
		     arena_printf(tx->arena, "it is a subordinate of %s", row_text(unit, "name")));
		condemn_storage_of_unit(tx, subordinate, request);
	}
}

void condemn_relation(struct txn *tx, const struct row *relation,
		      const struct removal_request *request)
{
	int64_t twin_id = row_int(remote_relation_get(tx, row_id(relation)), "twin_id");

	mark(tx, &relations, relation, request, NULL);
	/* Nobody may force another model's units. */
	if (twin_id)
		sql_exec(tx, relations.mark_dying, sql_optional(0), twin_id);
	ROWS_EACH (subordinate, subordinates_orphaned_by(tx, relation))
		condemn_unit(tx, subordinate, request, "no relation ties it to its principal");
}

void condemn_application(struct txn *tx, const struct row *application,
			 const struct removal_request *request)
{
	mark(tx, row_is(application, "remote", REMOTE_SAAS) ? &saas : &applications, application,
	     request, NULL);
	ROWS_EACH (offer, offers_of(tx, row_id(application)))
		offer_condemn(tx, offer, request);
	ROWS_EACH (unit, units_of_application(tx, row_id(application)))
		condemn_unit(tx, unit, request, NULL);
	/* Its last hooks can still read its peer relations, which go only with its record. */
	ROWS_EACH (relation, relations_of(tx, row_id(application)))
		if (!row_int(relation, "is_peer"))
			condemn_relation(tx, relation, request);
}

/* As in Juju, this does not outlive the model, nor reach manual hosts. */
static bool is_spared_by_model(struct txn *tx, const struct row *machine)
{
	int64_t model_id = row_int(machine, "model_id");

	return str_eq(model_setting(tx, model_id, "provisioner-harvest-mode"), "none") &&
	       is_alive(model_get(tx, model_id)) && is_alive(controller_get(tx)) &&
	       !manual_host_get(tx, row_id(machine));
}

void condemn_vacated_machine(struct txn *tx, const struct row *machine,
			     const struct removal_request *request, const char *reason)
{
	struct removal_request harvest = *request;

	harvest.keep_instance |= is_spared_by_model(tx, machine);

	bool keep = harvest.keep_instance && is_alive(machine);
	if (keep)
		sql_exec(tx, "UPDATE machine SET keep_instance = 1 WHERE id = ?", row_id(machine));
	if (keep || row_int(machine, "keep_instance"))
		reason = request->force && !row_text(machine, "instance_id") ? UNMADE_REASON
									     : KEPT_REASON;
	else if (manual_host_get(tx, row_id(machine)))
		reason = "Geas leaves the host, which keeps running";
	mark(tx, &machines, machine, request, reason);
	condemn_storage_on_machine(tx, machine, &harvest);
}

static void condemn_with_units(struct txn *tx, const struct row *machine,
			       const struct removal_request *request, const char *reason)
{
	/* The machine is going, so there is no point in waiting for hooks on it. */
	struct removal_request at_once = *request;
	at_once.grace = 0;

	condemn_vacated_machine(tx, machine, request, reason);
	ROWS_EACH (unit, units_on_machine(tx, row_id(machine)))
		if (!row_int(unit, "principal_id"))
			condemn_unit(tx, unit, &at_once, NULL);
}

void condemn_machine(struct txn *tx, const struct row *machine,
		     const struct removal_request *request, const char *reason)
{
	if (!reason && !machine_has_agent(machine))
		reason = "its controller stops, and its instance stays";
	condemn_with_units(tx, machine, request, reason);
	ROWS_EACH (container, machine_containers(tx, row_id(machine)))
		condemn_with_units(tx, container, request, NULL);
}

/* A model's plan names every instance, also those that were going already. */
static void plan_dying_machines(struct txn *tx, const struct row *model,
				const struct removal_request *request)
{
	SQL_EACH (going, tx,
		  "SELECT cloud_resource.name, provider_id AS instance_id,"
		  "  state = 'releasing' OR keep_instance AS keeps"
		  " FROM cloud_resource LEFT JOIN machine ON machine.id = owner_id"
		  " WHERE cloud_resource.model_id = ? AND kind = 'instance' AND life IS NOT 'alive'"
		  " ORDER BY owner_id",
		  row_id(model))
		plan_add(request, "removes", KIND_MACHINE, going,
			 row_int(going, "keeps") ? KEPT_REASON : "it is already being removed");
}

void condemn_model(struct txn *tx, const struct row *model, const struct removal_request *request)
{
	if (row_int(model, "is_controller"))
		plan_add(request, "removes", KIND_MODEL, model, NULL);
	else
		mark(tx, &models, model, request, NULL);
	condemn_storage_in_model(tx, model, request);
	SQL_EACH (own, tx, "SELECT * FROM machine WHERE model_id = ? AND is_controller ORDER BY id",
		  row_id(model))
		if (row_text(own, "instance_id"))
			plan_add(request, "removes", KIND_MACHINE, own, "it runs the controller");
	plan_dying_machines(tx, model, request);
	SQL_EACH (
		application, tx,
		"SELECT * FROM application WHERE model_id = ? AND remote IS NOT 'consumer' ORDER BY id",
		row_id(model))
		condemn_application(tx, application, request);
	SQL_EACH (machine, tx,
		  "SELECT * FROM machine WHERE model_id = ? AND NOT is_controller ORDER BY id",
		  row_id(model))
		condemn_vacated_machine(tx, machine, request, NULL);
}
