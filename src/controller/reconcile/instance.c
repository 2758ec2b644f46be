/* An instance is also started and configured, and is inspected while its agent stays away. */

#include "model/machine/instance.h"

#include "controller/reconcile/instance_job.h"
#include "model/controller/agent_binary.h"
#include "model/core/remedy.h"
#include "model/machine/container.h"
#include "model/machine/machine.h"
#include "model/machine/zone_turn.h"
#include "model/network/container_nics.h"

/* Gives a wait's remedy, where that depends on the machine's cloud. */
typedef const char *adviser(struct txn *tx, const struct row *machine);

struct facts {
	const struct row *instance;
	const struct row *machine; /* NULL for a tombstone */
	const struct row *host;    /* of a container */
	/* Of a machine yet to be made: see agent_binary_lacking. */
	const char *architecture, *lacking;
	const struct row *fellow; /* likewise: see zone_turn_awaited */
	bool awaits_host_agent;   /* to say which devices a container can share */
	bool connected;
	int64_t left_at;
	struct cloud_step plain; /* as for any cloud resource */
};

/* No command can name a tombstone. */
static const char *command(struct arena *a, const struct facts *f, enum remedy remedy)
{
	return f->machine ? remedy_command(a, remedy, row_text(f->machine, "name")) : NULL;
}

static struct cloud_step decide_destroy(struct arena *a, const struct facts *f)
{
	struct cloud_step step = f->plain;

	step.wait.reason = arena_printf(a, "has an instance that %s %s",
					step.wait.last_error ? "could not be" : "is being",
					step.action == CLOUD_DISOWN ? "given up" : "destroyed");
	if (step.wait.last_error)
		step.wait.remedy = command(a, f, REMEDY_RETRY_CLOUD);
	return step;
}

static const char *setup_reason(struct arena *a, const struct facts *f)
{
	return arena_printf(a, "is being prepared: %s", row_text(f->instance, "setup_step"));
}

static struct cloud_step decide_create(struct arena *a, const struct facts *f)
{
	struct cloud_step step = f->plain;

	if (f->host && (!row_text(f->host, "instance_id") || f->awaits_host_agent))
		return (struct cloud_step){ .wait = { "is waiting for its host",
						      { KIND_INSTANCE, row_id(f->host) } } };
	if (f->fellow)
		return (struct cloud_step){
			.wait = { arena_printf(a, "is waiting to learn the zone of machine %s",
					       row_text(f->fellow, "name")),
				  { KIND_INSTANCE, row_id(f->fellow) } }
		};
	if (f->lacking) {
		struct wait wait = {
			arena_printf(a,
				     "needs the %s agent binary for %s, which the controller lacks",
				     f->lacking, f->architecture),
			.remedy = remedy_command(a, REMEDY_ADD_BINARY, f->lacking),
			.failed = true,
		};
		return (struct cloud_step){ .wait = wait };
	}
	if (row_text(f->instance, "setup_step"))
		step.wait = (struct wait){ setup_reason(a, f) };
	else if (step.wait.last_error)
		step.wait.remedy = command(a, f, REMEDY_RETRY_CLOUD);
	else if (condition_of(f->instance) == CONDITION_STARTING)
		step.wait.reason = "is waiting for its image to be downloaded";
	return step;
}

/* A repeated create may have found an instance from before, so this follows every create. */
static struct cloud_step decide_configure(const struct facts *f)
{
	struct cloud_step step = { true, CLOUD_CONFIGURE,
				   .wait = { "is being given its charms' LXD profiles" } };

	if (row_text(f->instance, "last_error")) {
		step.not_before = row_int(f->instance, "retry_at");
		step.wait =
			cloud_attempt(f->instance, "could not be given its charms' LXD profiles");
	}
	return step;
}

static const char *absence_reason(const struct facts *f)
{
	static const char *const reasons[] = {
		[CONDITION_STARTING] = "has an instance that is being installed",
		[CONDITION_FAILED] = "has an instance that the cloud could not install",
		[CONDITION_STOPPED] = "has an instance that is stopped",
		[CONDITION_MISSING] = "has lost its instance",
	};

	if (condition_of(f->instance))
		return reasons[condition_of(f->instance)];
	if (f->connected)
		return "has no address yet";
	if (!machine_has_called_in(f->machine))
		return "is running, but its agent has not called in";
	/* Until the cloud has been asked, presence alone says this, and nothing is written. */
	return row_int(f->instance, "attempts") ? "has an agent that is not connected" : NULL;
}

static void tell_of_setup(struct arena *a, const struct facts *f, struct wait *wait)
{
	const char *error = row_text(f->instance, "setup_error");

	if (error)
		*wait = (struct wait){ "could not be prepared", .last_error = error,
				       .failed = true };
	else if (row_text(f->instance, "setup_step"))
		*wait = (struct wait){ setup_reason(a, f) };
}

/* Replacing a lost instance is the operator's call. */
static struct cloud_step decide_absent(struct arena *a, const struct facts *f, adviser **advise)
{
	enum condition condition = condition_of(f->instance);
	struct cloud_step step = {
		.acts = true,
		.action = CLOUD_INSPECT,
		.not_before = max_i64(row_int(f->instance, "retry_at"),
				      f->left_at + INSTANCE_FIRST_INSPECTION),
		.wait = cloud_attempt(f->instance, absence_reason(f)),
	};

	if (condition == CONDITION_STARTING)
		step.not_before = row_int(f->instance, "retry_at");
	step.wait.failed = condition == CONDITION_MISSING || condition == CONDITION_FAILED;
	/* Its script knows more than a cloud that sees nothing wrong. */
	if (!condition || condition == CONDITION_STARTING)
		tell_of_setup(a, f, &step.wait);
	if (step.wait.failed)
		step.wait.remedy = command(a, f, REMEDY_GIVE_UP_MACHINE);
	else if (condition == CONDITION_STOPPED)
		*advise = remedy_start;
	else if (!f->connected && machine_has_called_in(f->machine))
		*advise = step.wait.last_error ? remedy_start : remedy_restart_agent;
	return step;
}

static struct cloud_step choose_step(struct arena *a, const struct facts *f, adviser **advise)
{
	if (!is_wanted(f->instance))
		return decide_destroy(a, f);
	if (!row_text(f->instance, "provider_id"))
		return decide_create(a, f);
	if (row_int(f->instance, "start_wanted"))
		return (struct cloud_step){ true, CLOUD_START, .wait.reason = "is being started" };
	if (f->connected && (f->host || row_text(f->machine, "address")))
		return instance_awaits_profile(f->instance) ? decide_configure(f)
							    : (struct cloud_step){ 0 };
	return decide_absent(a, f, advise);
}

/* Whether an unwanted container is gone without a word from its host. */
static bool went_by_itself(struct txn *tx, const struct row *container)
{
	int64_t host_id = row_int(container, "host_id");
	const struct row *host = instance_get(tx, host_id);

	return row_int(container, "serial") == 0 || condition_of(host) == CONDITION_MISSING ||
	       (!host && !machine_get(tx, host_id));
}

/* Then the step is the cloud's. */
static bool awaits_device(const struct row *container)
{
	return device_state_of(container) == DEVICE_WANTED ||
	       device_state_of(container) == DEVICE_LEAVING;
}

/* A container's step is taken by its host's agent. */
static void delegate(struct pass *pass, const struct row *container, struct cloud_step *step,
		     adviser **advise)
{
	struct entity host = { KIND_INSTANCE, row_int(container, "host_id") };
	bool due = step->acts && step->not_before <= pass->tx->uptime;

	if (due)
		instance_job_assign(pass->tx, container, step->action);
	else
		container_assign(pass->tx, row_id(container), NULL);
	if ((due || *advise) && !agent_is_connected(pass->presence, host.id)) {
		step->wait.blocker = host;
		*advise = NULL;
	}
	step->acts &= !due;
}

static void catch_up(struct pass *pass, const struct row *resource)
{
	struct txn *tx = pass->tx;
	int64_t id = row_int(resource, "owner_id");
	const struct row *container = container_get(tx, id);

	if (row_text(container, "result")) {
		instance_job_record_container(pass, container);
		container = container_get(tx, id);
	}
	/* Some settings work only if a container starts with them, so the create must have them. */
	if (!row_text(resource, "provider_id"))
		charm_profile_reconciler.run(pass, id);
	if (container)
		container_settle_nics(tx, container);
	if (container && !is_wanted(resource) && device_state_of(container) != DEVICE_LEAVING &&
	    went_by_itself(tx, container))
		container_or_instance_gone(tx, resource);
}

static struct cloud_step decide(struct pass *pass, const struct row *instance)
{
	struct txn *tx = pass->tx;
	int64_t id = row_int(instance, "owner_id");
	const struct row *container = container_get(tx, id);
	const struct row *machine = machine_get(tx, id);
	struct facts facts = {
		.instance = instance,
		.machine = machine,
		.host = machine_get(tx, row_int(machine, "parent_id")),
		.connected = agent_is_connected(pass->presence, id),
		.left_at = tx->uptime - agent_time_away(pass->presence, id),
		.plain = cloud_step_plain(pass, instance),
	};

	facts.awaits_host_agent =
		container && !row_text(container, "job") && !machine_has_called_in(facts.host);
	/* A container gets its host's own binary. */
	if (machine && !container && !row_text(instance, "provider_id")) {
		facts.architecture = machine_architecture(tx, machine);
		facts.lacking = agent_binary_lacking(tx, machine);
		facts.fellow = zone_turn_awaited(tx, id);
	}

	adviser *advise = NULL;
	struct cloud_step step = choose_step(tx->arena, &facts, &advise);

	if (container && !awaits_device(container))
		delegate(pass, container, &step, &advise);
	if (advise && step.wait.reason)
		step.wait.remedy = advise(tx, machine);
	return step;
}

const struct cloud_kind_ops instance_ops = {
	.get = instance_get,
	.catch_up = catch_up,
	.decide = decide,
	.describe = instance_job_describe,
	.record = instance_job_record,
};
