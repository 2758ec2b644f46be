/* add-machine. */
#include "cli/client/session.h"
#include "cli/cmd/machine/manual_machine.h"
#include "cli/command_list.h"
#include "cli/machine_args.h"
#include "cli/render/output.h"
#include "spec/limits.h"
#include "spec/names.h"
#include "spec/os_base.h"
#include "spec/placement.h"

struct add_machine_options {
	int64_t count;
	const char *base, *series, *private_key, *public_key;
	struct strings constraints;
};

static bool read_machine_placement(struct invocation *in, json_t *item, struct err *e)
{
	const struct add_machine_options *options = in->options;
	const char *text = in->args.count > 0 ? in->args.items[0] : "";
	const char *host = str_after(text, "lxd:");
	struct placement placement;

	if (options->private_key || options->public_key)
		return err_set(e, ERR_USAGE,
			       "--private-key and --public-key are for ssh:[USER@]HOST");
	if (host && !machine_name_valid(host))
		return err_set(e, ERR_USAGE,
			       "invalid value \"%s\" for \"lxd\" scope: expected machine-id", host);
	if (!placement_parse(in->arena, text, &placement, e))
		return false;
	if (placement.kind == PLACE_ON_MACHINE)
		return err_set(e, ERR_NOT_VALID,
			       "machine-id cannot be specified when adding machines");
	if (options->count > 1 && (placement.machine || placement.directive))
		return err_set(e, ERR_USAGE, "cannot use -n when specifying a placement directive");
	if (placement.kind != PLACE_ANYWHERE)
		json_put(item, "placement", placement_to_json(&placement, NULL));
	return true;
}

static bool describe_machine(struct invocation *in, json_t *item, struct err *e)
{
	const struct add_machine_options *options = in->options;
	json_t *constraints = constraints_from_args(in->arena, options->constraints, e);
	const char *base;

	if (!constraints || !base_from_args(in, options->base, options->series, &base, e))
		return false;
	json_object_set(item, "constraints", constraints);
	json_put(item, "jobs", json_pack("[s]", "JobHostUnits"));
	if (base)
		json_put(item, "base", base_to_json(base));
	return read_machine_placement(in, item, e);
}

static bool add_existing_host(struct invocation *in, const char *destination, struct err *e)
{
	const struct add_machine_options *options = in->options;
	struct manual_request request = {
		.destination = destination,
		.private_key = options->private_key,
		.public_key = options->public_key,
		.constraints = constraints_from_args(in->arena, options->constraints, e),
	};

	if (options->count != 1)
		return err_set(e, ERR_USAGE, "cannot use -n when specifying a placement directive");
	if (!request.constraints ||
	    !base_from_args(in, options->base, options->series, &request.base, e))
		return false;

	struct session *s = session_open_model(in, e);
	return s && manual_machine_add(s, &request, e);
}

static bool add_machine(struct invocation *in, struct err *e)
{
	const struct add_machine_options *options = in->options;
	json_t *item = json_keep(in->arena, json_object());

	if (in->args.count > 0 && str_after(in->args.items[0], "ssh:"))
		return add_existing_host(in, str_after(in->args.items[0], "ssh:"), e);
	/* Each machine is an item of the request, so a mistyped count must not fill the memory. */
	if (options->count < 1 || options->count > ADDITIONS_MAX)
		return err_set(e, ERR_USAGE,
			       "-n must be from 1 to %d; add more by further commands",
			       ADDITIONS_MAX);

	struct session *s = describe_machine(in, item, e) ? session_open_model(in, e) : NULL;
	json_t *params = json_pack("{s:b}", "all-or-nothing", true);

	for (int64_t i = 0; i < options->count; i++)
		json_array_append(json_child_array(params, "params"), item);

	json_t *response = session_call(s, "MachineManager.AddMachines", params, e);
	json_t *results = json_object_get(response, "machines");

	if (!response)
		return false;
	/* They are alike, and made all or none. */
	if (!results_check(results, e)) {
		output_info(in, "failed to create %zu machine%s", json_array_size(results),
			    json_array_size(results) == 1 ? "" : "s");
		return false;
	}
	JSON_EACH (result, results) {
		const char *name = json_get_or(result, "machine", "");

		output_info(in, "created %s %s", strchr(name, '/') ? "container" : "machine", name);
	}
	return true;
}

#define MACHINE_OPTION(member) AT(struct add_machine_options, member)

static const struct flag add_machine_flags[] = {
	{ NULL, 'n', "Number of machines (default 1)", MACHINE_OPTION(count) },
	{ "constraints", 0, "What the machines must have", MACHINE_OPTION(constraints) },
	{ "base", 0, "Operating system, such as ubuntu@24.04", MACHINE_OPTION(base) },
	{ "series", 0, NULL, MACHINE_OPTION(series) },
	{ "disks", 0, "Disks to attach", .kind = SLOT_TEXT, .unbuilt = true },
	{ "private-key", 0, "For ssh:, a key file to log in with", MACHINE_OPTION(private_key) },
	{ "public-key", 0, "For ssh:, a key file that ubuntu accepts too",
	  MACHINE_OPTION(public_key) },
	{ 0 },
};

const struct command cmd_add_machine = {
	.name = "add-machine",
	.usage = "[lxd | lxd:<machine> | ssh:[<user>@]<host> | <placement>]",
	.summary = "Add an empty machine or container to the model.",
	.help = "lxd:3 is a container on machine 3, and lxd a container on a new machine.\n"
		"The next unit that is deployed without --to may take an empty machine.\n"
		"\n"
		"ssh: installs an agent on a host of yours, which needs systemd, and root or\n"
		"sudo. Removing the machine takes Geas off the host, and leaves it running.\n"
		"\n"
		"Examples:\n"
		"    geas add-machine -n 2 --constraints mem=8G\n"
		"    geas add-machine lxd:0\n"
		"    geas add-machine ssh:root@10.0.0.7\n",
	.max_args = 1,
	.shared = WITH_MODEL | WITH_PREVIEW,
	OPTIONS(struct add_machine_options, add_machine_flags),
	.defaults = &(const struct add_machine_options){ .count = 1 },
	.run = add_machine,
};
