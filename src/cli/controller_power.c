/* start-controller and stop-controller. */
#include "cli/families.h"
#include "cli/local_controller.h"
#include "cli/output.h"
#include "cli/session.h"

static bool find_local(struct invocation *in, struct known_controller *controller, struct err *e)
{
	if (!known_controller_find(in, in->args.count ? in->args.items[0] : NULL, controller, e))
		return false;
	return controller->cloud == &local_cloud ||
	       err_set(e, ERR_NOT_SUPPORTED, "controller \"%s\" does not run on this host",
		       controller->name);
}

static bool start_controller(struct invocation *in, struct err *e)
{
	struct known_controller controller;
	if (!find_local(in, &controller, e) || !local_controller_start(in, &controller, e))
		return false;

	/*
	 * A daemon that was killed a moment ago still looks alive. Only an answer is proof, though
	 * one that was unregistered cannot be asked.
	 */
	if (controller.hosts.count && !session_open_controller(in, controller.name, e) &&
	    (e->code != ERR_UNREACHABLE || !local_controller_start(in, &controller, e) ||
	     !session_open_controller(in, controller.name, e)))
		return false;
	output_info(in, "Controller \"%s\" is running.", controller.name);
	return true;
}

static bool stop_controller(struct invocation *in, struct err *e)
{
	struct known_controller controller;
	if (!find_local(in, &controller, e) || !local_controller_stop(&controller, e))
		return false;
	output_info(in, "Controller \"%s\" and its machines are stopped.", controller.name);
	return true;
}

const struct command controller_power_commands[] = {
	{
		.name = "start-controller",
		.usage = "[<controller>]",
		.summary = "Start a local controller and its machines.",
		.help = "Use it after stop-controller, a crash or a reboot of the host. It starts only\n"
			"what is down, and succeeds if nothing is. On a machine that was stopped, each\n"
			"unit runs its start hook again.\n",
		.max_args = 1,
		.run = start_controller,
	},
	{
		.name = "stop-controller",
		.usage = "[<controller>]",
		.summary = "Stop a local controller and its machines.",
		.help = "Machines shut down as for a reboot: no hook runs, and workloads get SIGTERM.\n"
			"Models, files and addresses are kept for start-controller.\n",
		.max_args = 1,
		.run = stop_controller,
	},
	{ 0 },
};
