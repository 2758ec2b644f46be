/* docs/troubleshooting.md lists these too. */

#include "model/core/remedy.h"

#include <fnmatch.h>

#include "model/core/model.h"
#include "model/machine/instance.h"
#include "model/machine/machine.h"
#include "spec/hook_needs.h"
#include "spec/names.h"

#define IF_LOST "for a machine that is lost for good, there is remove-machine --force"

/* A * stands for the subject, and a second for its tag or cloud. The first row that fits counts. */
static const struct {
	const char *command, *note;
} remedies[] = {
	[REMEDY_SKIP_HUNG_HOOK] = { "geas resolved * --kill-hook --no-retry",
				    "only if the hook has hung again: its work is left undone" },
	[REMEDY_KILL_HOOK] = { "geas resolved * --kill-hook",
			       "only if the hook has hung: debug-log shows what it is doing" },
	[REMEDY_SKIP_HOOK] = { "geas resolved * --no-retry",
			       "this skips the hook; refresh --force-units brings a mended charm" },
	[REMEDY_RETRY_HOOK] = { "geas resolved *",
				"once the cause is mended; a mended charm needs refresh --force-units;"
				" --no-retry would skip the hook" },
	[REMEDY_CHANGE_CLOUD] = { "geas add-model * *",
				  "the hook seems to need systemd or a port below 1024, which this cloud"
				  " lacks, so deploy the charm in the new model; resolved would retry it here" },
	[REMEDY_TAKE_DEBUG_SESSION] = { "geas debug-hooks *",
					"this takes over the session; finish the hook there, or detach"
					" and it runs as usual" },
	[REMEDY_CANCEL_TASK] = { "geas cancel-task *", "only if the task has hung" },
	[REMEDY_START_LOCAL] = { "geas start-controller *",
				 "on the controller's host; it starts only what is down" },
	[REMEDY_START_MACHINE] = { "geas start-machine *" },
	[REMEDY_RESTART_SANDBOX] = { "geas ssh root@* kill -HUP 1",
				     "this restarts the agent, and no workload" },
	[REMEDY_RESTART_MEMBER] = { "geas ssh -m controller * sudo systemctl restart jujud-machine-0",
				    "if its machine is off, start-controller switches it on; " IF_LOST },
	[REMEDY_RESTART_SERVICE] = { "geas ssh * sudo systemctl restart jujud-*",
				     "if the machine is off, switch it on; " IF_LOST },
	[REMEDY_RETRY_CLOUD] = { "geas retry-provisioning *", "once the cause is mended" },
	[REMEDY_GIVE_UP_MACHINE] = { "geas remove-machine * --force",
				     "this gives up the machine, with its units and their data" },
	[REMEDY_GIVE_UP_STORAGE] = { "geas remove-storage --force *",
				     "this gives up the storage, with any data on it" },
	[REMEDY_RESUME_ROLLOUT] = { "geas rollout resume *" },
	[REMEDY_UPGRADE_MODEL] = { "geas upgrade-model",
				   "with --abort, it gives up an upgrade that has stopped" },
	[REMEDY_UPGRADE_CONTROLLER] = { "geas upgrade-controller" },
	[REMEDY_ADD_BINARY] = { "geas sync-agent-binary --agent-version *",
				"add --file with a Geas for that architecture, unless agent-metadata-url has one; 3.6.100 has only amd64, so upgrade-model first" },
	[REMEDY_CONSUME_AGAIN] = { "geas consume *",
				   "only if that controller has moved, or access has been granted anew;"
				   " for one that is gone for good, there is remove-saas --force" },
	[REMEDY_GIVE_UP_RELATION] = { "geas remove-relation * --force",
				      "only if the other controller is gone, or its units are stuck" },
};

static const char *fill(struct arena *a, enum remedy remedy, const char *subject,
			const char *second)
{
	const char *before, *middle, *after;

	if (!str_cut(a, remedies[remedy].command, '*', &before, &after))
		return remedies[remedy].command;
	if (!str_cut(a, after, '*', &middle, &after))
		return arena_printf(a, "%s%s%s", before, subject, after);
	return arena_printf(a, "%s%s%s%s%s", before, subject, middle,
			    second ?: tag_format(a, TAG_MACHINE, subject), after);
}

const char *remedy_command(struct arena *a, enum remedy remedy, const char *subject)
{
	return fill(a, remedy, subject, NULL);
}

const char *remedy_note(const char *command)
{
	for (size_t i = 0; command && i < COUNT_OF(remedies); i++)
		if (fnmatch(remedies[i].command, command, 0) == 0)
			return remedies[i].note;
	return NULL;
}

const char *remedy_change_cloud(struct txn *tx, const struct row *unit, const char *error)
{
	struct arena *a = tx->arena;
	const struct row *model = model_get(tx, row_int(unit, "model_id"));
	const char *cloud = model_cloud_type(model)->systemd_cloud;

	/* An existing host has a systemd of its own, whatever the model's cloud. */
	if (!cloud || !instance_is_sandbox(tx, row_int(unit, "machine_id")) ||
	    !hook_needs_find(a, strings_split(a, str_or(error, ""), "\n")))
		return NULL;

	const char *stem = arena_printf(a, "%s-%s", row_text(model, "name"), cloud), *name = stem;
	for (int number = 2; sql_int(tx, "SELECT 1 FROM model WHERE owner_id = ? AND name = ?",
				     row_int(model, "owner_id"), name);
	     number++)
		name = arena_printf(a, "%s-%d", stem, number);
	return fill(a, REMEDY_CHANGE_CLOUD, name, cloud);
}

const char *remedy_give_up_relation(struct arena *a, const struct row *relation)
{
	return remedy_command(a, REMEDY_GIVE_UP_RELATION,
			      arena_printf(a, "%lld", (long long)row_int(relation, "number")));
}

static const char *start_local(struct txn *tx)
{
	return remedy_command(tx->arena, REMEDY_START_LOCAL, row_text(controller_get(tx), "name"));
}

const char *remedy_start(struct txn *tx, const struct row *machine)
{
	if (instance_is_sandbox(tx, row_id(machine)))
		return start_local(tx);
	if (!instance_can_start(tx, row_id(machine)))
		return remedy_restart_agent(tx, machine);
	return remedy_command(tx->arena, REMEDY_START_MACHINE, row_text(machine, "name"));
}

const char *remedy_restart_agent(struct txn *tx, const struct row *machine)
{
	bool in_sandbox = instance_is_sandbox(tx, row_id(machine));

	return remedy_command(tx->arena,
			      in_sandbox ? REMEDY_RESTART_SANDBOX : REMEDY_RESTART_SERVICE,
			      row_text(machine, "name"));
}

const char *remedy_restart_member(struct txn *tx, const struct row *machine)
{
	if (model_is_local(model_get(tx, row_int(machine, "model_id"))) &&
	    !machine_has_agent(machine))
		return start_local(tx);
	return remedy_command(tx->arena, REMEDY_RESTART_MEMBER, row_text(machine, "name"));
}
