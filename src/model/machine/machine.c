#include "model/machine/machine.h"

#include "cloud/type.h"
#include "model/access/password.h"
#include "model/controller/agent_binary.h"
#include "model/controller/upgrade.h"
#include "model/core/model.h"
#include "model/core/status.h"
#include "model/core/task.h"
#include "model/core/wait.h"
#include "model/machine/container.h"
#include "model/machine/instance.h"
#include "model/machine/manual_host.h"
#include "model/machine/zone_turn.h"
#include "model/network/machine_spaces.h"
#include "spec/constraints.h"
#include "spec/names.h"
#include "spec/version.h"

const struct row *machine_get(struct txn *tx, int64_t id)
{
	return sql_row(tx, "SELECT * FROM machine WHERE id = ?", id);
}

const struct row *machine_lookup(struct txn *tx, int64_t model_id, const char *name)
{
	return sql_row(tx, "SELECT * FROM machine WHERE model_id = ? AND name = ?", model_id, name);
}

const struct row *machine_find(struct txn *tx, int64_t model_id, const char *name, struct err *e)
{
	const struct row *machine = machine_lookup(tx, model_id, name);
	return machine ?: err_null(e, ERR_NOT_FOUND, "machine %s not found", name);
}

const struct row *machine_find_host(struct txn *tx, int64_t model_id, const char *name,
				    struct err *e)
{
	const struct row *machine =
		entity_if_alive(machine_find(tx, model_id, name, e), KIND_MACHINE, e);

	if (!row_int(machine, "is_controller"))
		return machine;
	return err_null(e, ERR_NOT_SUPPORTED,
			"machine %s runs the controller, and hosts nothing else", name);
}

/* The prefix is "" for machines, and "0/lxd/" for those containers. */
static const char *sequence_for(struct arena *a, const char *prefix)
{
	return arena_printf(a, "machine:%s", prefix);
}

bool machine_ever_existed(struct txn *tx, int64_t model_id, const char *name)
{
	const char *slash = strrchr(name, '/');
	const char *digits = slash ? slash + 1 : name;
	const char *prefix = arena_strndup(tx->arena, name, (size_t)(digits - name));
	int64_t number = 0;

	return machine_name_valid(name) && str_to_int(digits, &number) &&
	       sequence_has_given(tx, model_id, sequence_for(tx->arena, prefix), number);
}

struct rows machine_containers(struct txn *tx, int64_t id)
{
	return sql_rows(tx, "SELECT * FROM machine WHERE parent_id = ? ORDER BY id", id);
}

int64_t machine_count_hosted(struct txn *tx, int64_t model_id)
{
	return sql_int(tx, "SELECT count(*) FROM machine WHERE model_id = ? AND " MACHINE_HAS_AGENT,
		       model_id);
}

static const char *next_name(struct txn *tx, int64_t model_id, const char *prefix)
{
	int64_t number = sequence_next(tx, model_id, sequence_for(tx->arena, prefix));
	return arena_printf(tx->arena, "%s%lld", prefix, (long long)number);
}

static const struct row *insert(struct txn *tx, const struct row *model, const struct row *host,
				const struct machine_request *request)
{
	const char *prefix = host ? arena_printf(tx->arena, "%s/%s/", row_text(host, "name"),
						 request->placement.container)
				  : "";
	const char *password = random_secret(tx->random, tx->arena);
	int64_t id = sql_insert(
		tx,
		"INSERT INTO machine (model_id, name, parent_id, base, constraints, placement,"
		"  password_hash) VALUES (?, ?, ?, ?, ?, ?, ?)",
		row_id(model), next_name(tx, row_id(model), prefix), sql_optional(row_id(host)),
		request->base, request->constraints, request->placement.directive,
		password_hash_generated(tx->arena, password));
	const struct row *machine = machine_get(tx, id);

	tx->first_new_machine_id = tx->first_new_machine_id ?: id;
	status_set(tx, machine, STATUS_OF_MACHINE_AGENT, (struct status){ STATUS_PENDING });
	if (request->existing.id)
		manual_host_add(tx, model, machine, request->nonce, request->existing);
	else
		instance_add(tx, model, machine, password);
	if (host)
		container_add(tx, model, machine, host);
	else if (model_cloud_type(model)->takes_placement && !request->existing.id &&
		 !request->placement.directive)
		zone_turn_take(tx, machine, request->application);
	return machine;
}

static const struct row *add_container(struct txn *tx, const struct row *model,
				       const struct machine_request *request, struct err *e)
{
	const struct placement *placement = &request->placement;

	if (!str_eq(placement->container, CONTAINER_LXD))
		return err_null(e, ERR_NOT_SUPPORTED, "%s containers are not supported; use lxd",
				placement->container);
	if (!placement->machine)
		return insert(tx, model, insert(tx, model, NULL, request), request);

	const struct row *host = machine_find_host(tx, row_id(model), placement->machine, e);
	if (row_int(host, "parent_id"))
		return err_null(e, ERR_NOT_SUPPORTED,
				"machine %s is a container, and cannot host another",
				placement->machine);
	if (!host) {
		err_wrap(e, "cannot add a new machine");
		return NULL;
	}

	const char *architecture = machine_architecture(tx, host);
	const char *wanted = str_or(json_get_text(request->constraints, "arch"), architecture);
	if (str_eq(wanted, architecture))
		return insert(tx, model, host, request);
	return err_null(e, ERR_NOT_SUPPORTED,
			"machine %s is %s, so a container on it cannot have arch=%s",
			placement->machine, architecture, wanted);
}

/* A container is LXD's to make, wherever its host is. */
static bool check_constraints(struct txn *tx, const struct row *model,
			      const struct machine_request *request, struct err *e)
{
	bool on_host = request->placement.kind == PLACE_IN_CONTAINER && request->placement.machine;

	return cloud_check_constraints(on_host ? cloud_type_of_containers : model_cloud_type(model),
				       request->constraints, e) &&
	       (on_host || model_check_architecture(tx, model, request->constraints, e));
}

static const struct row *place(struct txn *tx, const struct row *model,
			       const struct machine_request *request, struct err *e)
{
	const char *container = json_get_or(request->constraints, "container", "");
	struct machine_request contained = *request;

	switch (request->placement.kind) {
	case PLACE_ON_MACHINE:
		return err_null(e, ERR_NOT_VALID,
				"a new machine cannot be placed on machine %s; use lxd:%s",
				request->placement.machine, request->placement.machine);
	case PLACE_IN_CONTAINER:
		return add_container(tx, model, request, e);
	case PLACE_BY_CLOUD:
		if (model_cloud_type(model)->takes_placement)
			return insert(tx, model, NULL, request);
		return err_null(e, ERR_NOT_VALID,
				"unknown placement directive \"%s\" for the %s cloud",
				request->placement.directive, model_cloud_type(model)->name);
	case PLACE_ANYWHERE:
		if (str_empty(container) || str_eq(container, "none"))
			return insert(tx, model, NULL, request);
		contained.placement.container = container;
		return add_container(tx, model, &contained, e);
	}
	abort();
}

const struct row *machine_add(struct txn *tx, const struct row *model,
			      const struct machine_request *request, struct err *e)
{
	if (!model_check_alive(model, e))
		return NULL;
	if (request->existing.id) {
		/* Read again, for its hardware. */
		const struct row *machine =
			machine_get(tx, row_id(insert(tx, model, NULL, request)));

		return agent_binary_require(tx, machine, e) ? machine : NULL;
	}
	if (model_cloud_type(model)->uses_existing_hosts && !request->placement.machine)
		return err_null(
			e, ERR_NOT_SUPPORTED,
			"use \"geas add-machine ssh:[user@]<host>\" to provision machines; the manual cloud"
			" makes no machines, so name one with --to");
	if (!check_constraints(tx, model, request, e))
		return NULL;

	const struct row *machine = place(tx, model, request, e);
	return machine && machine_require_constraints(tx, machine, e) ? machine : NULL;
}

const struct row *machine_add_controller(struct txn *tx, const struct row *model,
					 struct controller_host host)
{
	const char *hardware = arena_printf(tx->arena, "arch=%s", version_architecture());
	int64_t id = sql_insert(
		tx,
		"INSERT INTO machine (model_id, name, is_controller, base, constraints,"
		"  agent_version, instance_id, hostname, address, hardware)"
		" VALUES (?1, ?2, 1, ?3, '{}', ?4, coalesce(?8, ?5, 'controller'), ?5, ?6, ?7)",
		row_id(model), next_name(tx, row_id(model), ""), host.base, version_current(),
		host.hostname, host.address, str_or(host.hardware, hardware), host.instance_id);
	const struct row *machine = machine_get(tx, id);

	status_set(tx, machine, STATUS_OF_MACHINE_AGENT, (struct status){ STATUS_STARTED });
	status_set(tx, machine, STATUS_OF_INSTANCE, (struct status){ STATUS_RUNNING, "Running" });
	return machine;
}

void machine_called_in(struct txn *tx, const struct row *machine, const char *version,
		       const char *hostname)
{
	sql_exec(
		tx,
		"UPDATE machine SET agent_version = ?, hostname = coalesce(nullif(?, ''), hostname)"
		" WHERE id = ?",
		version, hostname, row_id(machine));
	status_set(tx, machine, STATUS_OF_MACHINE_AGENT, (struct status){ STATUS_STARTED });
	instance_seen_running(tx, row_id(machine));
}

void machine_delete(struct txn *tx, const struct row *machine)
{
	int64_t id = row_id(machine);

	tasks_abandon(tx, id, 0, "its machine was removed");
	status_forget(tx, id, STATUS_OF_MACHINE_AGENT);
	status_forget(tx, id, STATUS_OF_INSTANCE);
	wait_clear(tx, (struct entity){ KIND_MACHINE, id });
	wait_clear(tx, (struct entity){ KIND_UPGRADE, id });
	sql_exec(tx, "DELETE FROM machine WHERE id = ?", id);
}

const char *machine_zone(struct txn *tx, const struct row *machine)
{
	while (row_int(machine, "parent_id"))
		machine = machine_get(tx, row_int(machine, "parent_id"));
	return hardware_zone(tx->arena, row_text(machine, "hardware"));
}

const char *machine_hardware_with_zone(struct txn *tx, const struct row *machine,
				       const char *hardware)
{
	const char *zone = machine_zone(tx, machine);

	if (!zone || !hardware || hardware_zone(tx->arena, hardware))
		return hardware;
	return arena_printf(tx->arena, "%s " ZONE_FACT "%s", hardware, zone);
}
