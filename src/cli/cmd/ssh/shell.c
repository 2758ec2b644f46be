/* shell: a command on the network of a local controller's machines. */

#include "cloud/network/shell.h"

#include <unistd.h>

#include "cli/client/target.h"
#include "cli/command_list.h"
#include "net/openssh.h"
#include "net/web.h"

/* What the command may expect on this host's loopback, such as a package index. */
static struct strings endpoints_of(struct arena *a, const struct target *target)
{
	struct proxies proxies = proxies_from_environment();
	struct strings endpoints = { 0 };

	STRINGS_EACH (endpoint, target->endpoints)
		strings_add(a, &endpoints, endpoint);
	strings_add(a, &endpoints, str_or(proxies.http, ""));
	strings_add(a, &endpoints, str_or(proxies.https, ""));
	for (char **variable = environ; *variable; variable++)
		if (str_after(strchrnul(*variable, '='), "=http"))
			strings_add(a, &endpoints, strchr(*variable, '=') + 1);
	return endpoints;
}

static bool shell(struct invocation *in, struct err *e)
{
	struct arena *a = in->arena;
	struct strings argv = { 0 };
	struct target target;
	int wait_status = 0;

	if (!target_controller(in, NULL, &target, e))
		return false;
	if (!target.local_directory)
		return err_set(e, ERR_NOT_SUPPORTED,
			       "controller \"%s\" is not a local one that you bootstrapped, so it"
			       " has no network here",
			       target.controller);
	if (getenv(SHELL_VARIABLE))
		return err_set(e, ERR_NOT_SUPPORTED,
			       "this is a geas shell already; leave it first");

	STRINGS_EACH (word, in->args.count ? in->args : STRINGS_OF(str_or(getenv("SHELL"), "sh")))
		strings_add(a, &argv, word);
	strings_add(a, &argv, NULL);
	if (!network_shell(target.local_directory, endpoints_of(a, &target), argv.items,
			   &wait_status, e))
		return false;
	in->exit_status = shell_status(wait_status);
	return true;
}

const struct command cmd_shell = {
	.name = "shell",
	.usage = "[<command> [<argument> ...]]",
	.summary = "Run a command on the network of the system cloud's machines.",
	.help = "There, every machine answers at its address and host name, on every port. The\n"
		"command has this host's files, and reaches the controller and the outside as\n"
		"usual. With none, it starts $SHELL. The exit status is the command's.\n"
		"\n"
		"Examples:\n"
		"    geas shell pytest tests/integration\n"
		"    geas shell curl http://10.8.0.2/\n",
	.max_args = ANY_NUMBER,
	.flags_end_after = 1,
	.shared = WITH_CONTROLLER,
	.run = shell,
};
