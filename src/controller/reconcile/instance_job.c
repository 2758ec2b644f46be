#include "controller/reconcile/instance_job.h"

#include "model/controller/agent_binary.h"
#include "model/controller/cluster.h"
#include "model/core/model.h"
#include "model/core/model_config.h"
#include "model/machine/container.h"
#include "model/machine/instance.h"
#include "model/machine/machine.h"
#include "model/machine/zone_turn.h"
#include "model/network/address.h"
#include "model/network/container_nics.h"
#include "model/network/machine_spaces.h"
#include "proto/calls.h"
#include "spec/names.h"

#define MODULE "geas.provisioner"

static void describe_create(const struct pass *pass, const struct row *instance,
			    struct cloud_job *job)
{
	struct arena *a = &job->arena;
	struct instance_request *request = &job->request;
	const struct row *machine = machine_get(pass->tx, job->owner_id);
	const struct row *model = model_get(pass->tx, row_int(instance, "model_id"));
	const struct row *profile = cloud_resource_of(pass->tx, CLOUD_PROFILE, row_id(model));
	struct strings addresses = cluster_addresses(pass->tx, pass->host->api_addresses);

	request->agent = (struct agent_identity){
		.controller_uuid = request->mark.controller_uuid,
		.model_uuid = request->mark.model_uuid,
		.machine = arena_strdup(a, row_text(instance, "name")),
		.password = arena_strdup(a, row_text(instance, "agent_password")),
		.ca_cert = arena_strdup(a, pass->host->ca_cert),
	};
	for (size_t i = 0; i < addresses.count; i++)
		strings_add(a, &request->agent.api_addresses, arena_strdup(a, addresses.items[i]));
	request->may_download = condition_of(instance) == CONDITION_STARTING;
	request->joins_cluster = row_int(machine, "is_controller");
	request->profile.name = arena_strdup(a, row_text(profile, "name"));
	request->profile.token = arena_strdup(a, row_text(profile, "token"));
	request->binary_sha256 =
		arena_strdup(a, row_text(agent_binary_for_new(pass->tx, machine), "sha256"));
	request->base = arena_strdup(a, row_text(machine, "base"));
	request->constraints = row_json(a, machine, "constraints");
	request->placement = arena_strdup(a, row_text(machine, "placement"));
	request->spaces = machine_spaces_needed(pass->tx, a, machine);
	request->excluded_spaces = machine_spaces_excluded(pass->tx, a, machine);
	request->zone_turns = zone_turns_of(pass->tx, a, job->owner_id);
	request->model_config = json_keep(a, json_deep_copy(model_config(pass->tx, model)));
}

void instance_job_describe(const struct pass *pass, const struct row *instance,
			   struct cloud_job *job)
{
	const struct row *container = container_get(pass->tx, job->owner_id);

	/* A container itself is its host's work, so what a cloud does for one is its device. */
	if (container) {
		const struct row *host = machine_get(pass->tx, row_int(container, "host_id"));

		job->for_device = true;
		job->instance_id = NULL;
		job->request.host_instance =
			arena_strdup(&job->arena, row_text(host, "instance_id"));
		job->request.nics = container_nics(&job->arena, container);
	}
	job->request.charm_profile = row_json(&job->arena, instance, "charm_profile");
	if (job->action == CLOUD_CREATE)
		describe_create(pass, instance, job);
}

static void log_about(const struct pass *pass, const struct row *instance, enum log_level level,
		      const char *message)
{
	struct arena *a = pass->tx->arena;
	const struct row *model = model_get(pass->tx, row_int(instance, "model_id"));
	if (!model)
		return;

	struct log_line line = { tag_format(a, TAG_MACHINE, row_text(instance, "name")),
				 time_format(a, pass->tx->now), log_level_name(level), MODULE,
				 .message = message };
	json_t *record = json_keep(a, ENCODE_STRUCT(log_line, &line));
	pass->host->log(pass->host->context, row_text(model, "uuid"), record);
}

/* A bundle may be meant for several clouds, so these are not refused. */
static void warn_of_ignored(const struct pass *pass, const struct row *instance,
			    const struct cloud_job *job)
{
	const struct cloud_type *type = model_cloud_type(instance);

	JSON_EACH_KEY (key, value, job->for_device ? NULL : job->request.constraints)
		if (str_has_word(str_or(type->ignored_constraints, ""), key))
			log_about(pass, instance, LOG_WARNING,
				  arena_printf(pass->tx->arena,
					       "a %s cloud ignores the constraint \"%s\"",
					       type->name, key));
}

static const enum condition conditions[] = {
	[INSTANCE_RUNNING] = CONDITION_NONE,
	[INSTANCE_STOPPED] = CONDITION_STOPPED,
	[INSTANCE_STARTING] = CONDITION_STARTING,
	[INSTANCE_FAILED] = CONDITION_FAILED,
};

static void record_create(struct txn *tx, const struct row *instance, const struct cloud_job *job)
{
	const struct instance *made = &job->instance;
	bool hopeless = job->error.code == ERR_NOT_VALID || job->error.code == ERR_NOT_SUPPORTED;

	if (job->ok && made->nics.count)
		container_put_nics(tx, job->owner_id, made->nics);
	if (job->ok && job->for_device)
		container_device_made(tx, instance);
	else if (job->ok)
		instance_created(
			tx, instance,
			(struct instance_details){
				made->id, made->hostname, made->address, made->hardware,
				model_cloud_type(instance)->is_local ? made->base : NULL });
	else if (is_wanted(instance) && job->error.code == ERR_WAIT)
		instance_awaits_image(tx, instance, job->error.msg);
	else if (is_wanted(instance))
		instance_failed(tx, instance, job->error.msg, hopeless);
	if (job->ok && !job->for_device) {
		zone_turn_settle(tx, job->owner_id, made->hardware);
		addresses_record_provider(tx, job->owner_id, made->addresses);
	}
	if (job->ok && made->message && is_wanted(instance))
		instance_inspected(tx, instance_get(tx, job->owner_id), conditions[made->power],
				   made->message);
}

static void record_configure(struct txn *tx, const struct row *instance,
			     const struct cloud_job *job)
{
	if (job->ok) {
		instance_has_profile(tx, job->owner_id, job->request.charm_profile);
		instance_seen_running(tx, job->owner_id);
	} else if (is_wanted(instance) && instance_awaits_profile(instance)) {
		instance_failed(tx, instance, job->error.msg, false);
	}
}

/* Then nobody needs the cloud's opinion any more. */
static bool speaks_for_itself(const struct pass *pass, int64_t machine_id)
{
	return agent_is_connected(pass->presence, machine_id) &&
	       row_text(machine_get(pass->tx, machine_id), "address");
}

static void record_inspection(const struct pass *pass, const struct row *instance,
			      const struct cloud_job *job)
{
	enum condition condition = job->ok ? conditions[job->instance.power] : CONDITION_NONE;

	if (!is_wanted(instance))
		return;
	if (job->ok && job->instance.addresses.count)
		addresses_record_provider(pass->tx, job->owner_id, job->instance.addresses);
	else if (job->ok)
		instance_learn_address(pass->tx, job->owner_id, job->instance.address);
	if (speaks_for_itself(pass, job->owner_id)) {
		instance_seen_running(pass->tx, job->owner_id);
		return;
	}
	if (job->error.code == ERR_NOT_FOUND || job->error.code == ERR_NOT_OWNED)
		condition = CONDITION_MISSING;
	instance_inspected(pass->tx, instance, condition,
			   job->ok ? job->instance.message : job->error.msg);
}

void instance_job_record(const struct pass *pass, const struct row *instance,
			 const struct cloud_job *job)
{
	bool moot = job->error.code == ERR_WAIT ||
		    (job->action == CLOUD_INSPECT && speaks_for_itself(pass, job->owner_id));

	/* A repeated error is logged once; status has its count. */
	if (!job->ok && !moot && !row_is(instance, "last_error", job->error.msg))
		log_about(pass, instance, LOG_ERROR, job->error.msg);
	if (job->ok && job->lost_mark)
		log_about(
			pass, instance, LOG_ERROR,
			arena_printf(pass->tx->arena,
				     "instance %s no longer carries our mark, so it is left alone",
				     job->instance_id));

	switch (job->action) {
	case CLOUD_CREATE:
		record_create(pass->tx, instance, job);
		if (job->ok)
			warn_of_ignored(pass, instance, job);
		break;
	case CLOUD_CONFIGURE:
		record_configure(pass->tx, instance, job);
		break;
	case CLOUD_INSPECT:
		record_inspection(pass, instance, job);
		break;
	case CLOUD_START:
		instance_start_answered(pass->tx, instance, job->ok ? NULL : job->error.msg);
		break;
	case CLOUD_DESTROY:
	case CLOUD_DISOWN:
		if (job->ok && job->for_device)
			instance_delete(pass->tx, instance);
		else if (job->ok)
			container_or_instance_gone(pass->tx, instance);
		else
			instance_failed(pass->tx, instance, job->error.msg, false);
		break;
	case CLOUD_SWEEP:
	case CLOUD_MOVE:
		break;
	}
}

static const char *const action_names[] = {
	[CLOUD_CREATE] = "create", [CLOUD_INSPECT] = "inspect",     [CLOUD_DESTROY] = "destroy",
	[CLOUD_DISOWN] = "disown", [CLOUD_CONFIGURE] = "configure", [CLOUD_START] = "start",
};

void instance_job_assign(struct txn *tx, const struct row *container, enum cloud_action action)
{
	container_assign(tx, row_id(container), action_names[action]);
}

void instance_job_record_container(const struct pass *pass, const struct row *container)
{
	struct container_result result =
		DECODE(container_result, row_json(pass->tx->arena, container, "result"));
	struct cloud_job job = {
		.action =
			str_index(action_names, COUNT_OF(action_names), row_text(container, "job")),
		.owner_id = row_id(container),
		.request.charm_profile = result.charm_profile,
		.ok = !result.error,
		.instance.id = str_or(result.instance_id, ""),
		.instance.power = result.stopped ? INSTANCE_STOPPED : INSTANCE_RUNNING,
		.instance.hostname = result.hostname,
		.instance.address = result.address,
		.instance.hardware = result.hardware,
		.instance.nics = nics_from_json(pass->tx->arena, result.nics.items),
	};

	if (result.error)
		err_set(&job.error, err_code_parse(result.code), "%s", result.error);
	container_assign(pass->tx, row_id(container), NULL);
	instance_job_record(pass, instance_get(pass->tx, row_id(container)), &job);
}
