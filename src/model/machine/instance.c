#include "model/machine/instance.h"

#include "model/core/model.h"
#include "model/core/status.h"
#include "model/machine/container.h"
#include "model/machine/machine.h"
#include "model/network/address.h"

const struct row *instance_get(struct txn *tx, int64_t machine_id)
{
	return sql_row(tx,
		       "SELECT cloud_resource.*, agent_password, charm_profile, applied_profile,"
		       "  start_wanted, start_error, setup_step, setup_error,"
		       "  cloud.type AS cloud_type FROM instance"
		       " JOIN cloud_resource ON owner_id = instance.id AND kind = 'instance'"
		       " JOIN cloud ON cloud.id = cloud_id WHERE instance.id = ?",
		       machine_id);
}

/* A tombstone has no machine to show it on. */
static void show(struct txn *tx, const struct row *instance, enum status_word status,
		 const char *message)
{
	const struct row *machine = machine_get(tx, row_int(instance, "owner_id"));

	if (machine)
		status_set(tx, machine, STATUS_OF_INSTANCE, (struct status){ status, message });
}

void instance_add(struct txn *tx, const struct row *model, const struct row *machine,
		  const char *agent_password)
{
	cloud_resource_add(tx, CLOUD_INSTANCE, model, row_id(machine), row_text(machine, "name"),
			   random_secret(tx->random, tx->arena));
	sql_exec(tx, "INSERT INTO instance (id, model_id, agent_password) VALUES (?, ?, ?)",
		 row_id(machine), row_id(model), agent_password);
	status_set(tx, machine, STATUS_OF_INSTANCE, (struct status){ STATUS_PENDING });
}

static void forget_password(struct txn *tx, const struct row *instance)
{
	sql_exec(tx, "UPDATE instance SET agent_password = NULL WHERE id = ?",
		 row_int(instance, "owner_id"));
}

static void inspect_soon(struct txn *tx, const struct row *instance)
{
	sql_exec(tx, "UPDATE cloud_resource SET retry_at = ? WHERE id = ?",
		 tx->uptime + INSTANCE_FIRST_INSPECTION, row_id(instance));
}

static void store_setup(struct txn *tx, int64_t machine_id, const char *step, const char *error)
{
	sql_exec(tx, "UPDATE instance SET setup_step = ?, setup_error = ? WHERE id = ?", step,
		 error, machine_id);
}

void instance_created(struct txn *tx, const struct row *instance, struct instance_details details)
{
	int64_t id = row_int(instance, "owner_id");

	cloud_resource_made(tx, instance, details.id);
	forget_password(tx, instance);
	store_setup(tx, id, NULL, NULL);
	inspect_soon(tx, instance);
	sql_exec(tx,
		 "UPDATE machine SET instance_id = ?, hostname = ?, address = ?, hardware = ?,"
		 " image_base = ? WHERE id = ?",
		 details.id, details.hostname, details.address,
		 machine_hardware_with_zone(tx, machine_get(tx, id), details.hardware),
		 details.image_base, id);
	addresses_record_provider(tx, id, STRINGS_OF(details.address));
	show(tx, instance, STATUS_RUNNING, "Running");
}

void instance_awaits_image(struct txn *tx, const struct row *instance, const char *message)
{
	sql_exec(tx, "UPDATE cloud_resource SET condition = ?, last_error = NULL WHERE id = ?",
		 condition_text(CONDITION_STARTING), row_id(instance));
	show(tx, instance, STATUS_ALLOCATING, message);
}

/* Whether the script has said anything that still holds. */
static bool show_setup(struct txn *tx, const struct row *instance)
{
	const char *step = row_text(instance, "setup_step");
	const char *error = row_text(instance, "setup_error");

	if (error)
		show(tx, instance, STATUS_PROVISIONING_ERROR, error);
	else if (step)
		show(tx, instance, STATUS_ALLOCATING, step);
	return step || error;
}

void instance_note_setup(struct txn *tx, const struct row *machine, const char *step,
			 const char *error)
{
	const struct row *instance = instance_get(tx, row_id(machine));

	if (!is_wanted(instance) || machine_has_called_in(machine))
		return;
	store_setup(tx, row_id(machine), step, error);
	if (!show_setup(tx, instance_get(tx, row_id(machine))))
		show(tx, instance, STATUS_ALLOCATING, "starting its agent");
}

void instance_failed(struct txn *tx, const struct row *instance, const char *error, bool hopeless)
{
	store_setup(tx, row_int(instance, "owner_id"), NULL, NULL);
	cloud_resource_failed(tx, instance, error, hopeless);
	show(tx, instance, is_wanted(instance) ? STATUS_PROVISIONING_ERROR : STATUS_ERROR, error);
}

void instance_inspected(struct txn *tx, const struct row *instance, enum condition condition,
			const char *message)
{
	bool starting = condition == CONDITION_STARTING;
	int64_t attempts = row_int(instance, "attempts") + 1;
	int64_t delay =
		starting ? backoff(attempts, CLOUD_FIRST_RETRY, 2 * INSTANCE_FIRST_INSPECTION)
			 : backoff(attempts, 2 * INSTANCE_FIRST_INSPECTION, CLOUD_LONGEST_RETRY);

	sql_exec(
		tx,
		"UPDATE cloud_resource SET attempts = ?, retry_at = ?, condition = ?, last_error = ?"
		" WHERE id = ?",
		attempts, tx->uptime + delay, condition_text(condition), starting ? NULL : message,
		row_id(instance));
	if ((starting || (!condition && !message)) && show_setup(tx, instance))
		return;
	if (starting)
		show(tx, instance, STATUS_ALLOCATING, message);
	else if (condition == CONDITION_FAILED)
		show(tx, instance, STATUS_PROVISIONING_ERROR, message);
	else if (condition == CONDITION_STOPPED)
		show(tx, instance, STATUS_STOPPED, str_or(message, "Stopped"));
	else if (message)
		show(tx, instance, STATUS_UNKNOWN, message);
	else
		show(tx, instance, STATUS_RUNNING, "Running");
}

void instance_learn_address(struct txn *tx, int64_t machine_id, const char *address)
{
	addresses_record_provider(tx, machine_id, STRINGS_OF(address));
}

void instance_seen_running(struct txn *tx, int64_t machine_id)
{
	const struct row *instance = cloud_resource_of(tx, CLOUD_INSTANCE, machine_id);

	if (!is_wanted(instance))
		return;
	cloud_resource_clear_attempts(tx, instance);
	store_setup(tx, machine_id, NULL, NULL);
	show(tx, instance, STATUS_RUNNING, "Running");
}

bool instance_is_sandbox(struct txn *tx, int64_t machine_id)
{
	return model_cloud_type(instance_get(tx, machine_id))->shares_host &&
	       !container_get(tx, machine_id);
}

bool instance_can_start(struct txn *tx, int64_t machine_id)
{
	const struct row *instance = instance_get(tx, machine_id);

	return instance &&
	       (container_get(tx, machine_id) || !model_cloud_type(instance)->uses_existing_hosts);
}

bool instance_request_start(struct txn *tx, const struct row *machine, struct err *e)
{
	const struct row *instance = instance_get(tx, row_id(machine));
	const char *name = row_text(machine, "name");

	if (!instance_can_start(tx, row_id(machine)))
		return err_set(e, ERR_NOT_SUPPORTED,
			       "the model has no instance for machine %s; switch its host on, and"
			       " its agent will return",
			       name);
	if (!is_wanted(instance))
		return err_set(e, ERR_NOT_VALID, "machine %s is being removed", name);
	if (!row_text(instance, "provider_id"))
		return err_set(e, ERR_NOT_VALID, "machine %s has not been created yet", name);
	sql_exec(tx, "UPDATE instance SET start_wanted = 1, start_error = NULL WHERE id = ?",
		 row_id(machine));
	return true;
}

void instance_start_answered(struct txn *tx, const struct row *instance, const char *error)
{
	int64_t id = row_int(instance, "owner_id");

	sql_exec(tx, "UPDATE instance SET start_wanted = 0, start_error = ? WHERE id = ?", error,
		 id);
	if (error || !is_wanted(instance) || !condition_of(instance))
		return;
	instance_seen_running(tx, id);
	inspect_soon(tx, instance);
}

bool instance_retry(struct txn *tx, const struct row *machine, struct err *e)
{
	const struct row *instance = instance_get(tx, row_id(machine));
	bool provisioned = is_wanted(instance) && row_text(instance, "provider_id");

	if (condition_of(instance) == CONDITION_FAILED)
		return err_set(
			e, ERR_NOT_IMPLEMENTED,
			"installing machine %s again is not built yet; remove it, and add another",
			row_text(machine, "name"));
	if (provisioned || !row_text(instance, "last_error"))
		return err_set(
			e, ERR_NOT_VALID, "machine %s is not in an error state (%s)",
			row_text(machine, "name"),
			row_text(status_get(tx, row_id(machine), STATUS_OF_INSTANCE), "status"));
	cloud_resource_clear_attempts(tx, instance);
	show(tx, instance, STATUS_PENDING, "trying again");
	return true;
}

void instance_unwant(struct txn *tx, const struct row *instance)
{
	forget_password(tx, instance);
	cloud_resource_unwant(tx, instance, false);
}

void instance_delete(struct txn *tx, const struct row *instance)
{
	sql_exec(tx, "DELETE FROM instance WHERE id = ?", row_int(instance, "owner_id"));
	cloud_resource_gone(tx, instance);
}

void instance_disown(struct txn *tx, const struct row *instance)
{
	int64_t id = row_int(instance, "owner_id");

	/* Its agent runs on, so a leader that was forced off it can only be waited out. */
	sql_exec(tx,
		 "UPDATE application SET deposed_machine_id = NULL WHERE deposed_machine_id = ?",
		 id);

	/* The mark must come off, or a later kill-controller would take the instance for ours. */
	if (container_get(tx, id) || model_cloud_type(instance)->uses_existing_hosts)
		instance_delete(tx, instance);
	else
		cloud_resource_unwant(tx, instance, true);
}

void instance_want_profile(struct txn *tx, const struct row *instance, const json_t *profile)
{
	const char *text = json_canonical(tx->arena, profile);

	if (row_is(instance, "charm_profile", text))
		return;
	sql_exec(tx, "UPDATE instance SET charm_profile = ? WHERE id = ?", text,
		 row_int(instance, "owner_id"));
	/* Any failure was that of the profile before. */
	if (instance_awaits_profile(instance) && row_text(instance, "provider_id") &&
	    !condition_of(instance))
		instance_seen_running(tx, row_int(instance, "owner_id"));
}

void instance_has_profile(struct txn *tx, int64_t machine_id, const json_t *profile)
{
	sql_exec(tx, "UPDATE instance SET applied_profile = coalesce(?, '{}') WHERE id = ?",
		 profile, machine_id);
}

bool instance_awaits_profile(const struct row *instance)
{
	return !str_eq(row_text(instance, "charm_profile"), row_text(instance, "applied_profile"));
}
