/* One binary, several programs: argv picks the role. */

#include "agent/container.h"
#include "agent/host/debug_hook.h"
#include "agent/host/host.h"
#include "base/file.h"
#include "cli/cli.h"
#include "cli/cmd/ssh/sandbox_ssh.h"
#include "cloud/image/id_range.h"
#include "cloud/image/unpack.h"
#include "cloud/local/local.h"
#include "cloud/network/shell.h"
#include "cloud/system/system.h"
#include "controller/backup/backup.h"
#include "controller/daemon/api_table.h"
#include "controller/daemon/run.h"
#include "controller/directory/controller.h"
#include "hooktool/hooktool.h"
#include "parts/sandbox.h"
#include "spec/os_base.h"
#include "supervisor/supervisor.h"

struct role {
	/* A first argument, `internal-...`. The role sees it as argv[0]. */
	const char *argument;
	/* Or a test of the name that the binary was called by. */
	bool (*answers_to)(const char *program);
	int (*main)(int argc, char **argv);
};

/* Under any other name, such as geas, juju or jujud, the binary is the command line. */
static const struct role roles[] = {
	{ .answers_to = hooktool_exists, .main = hooktool_main },
	{ .answers_to = sandbox_ssh_answers_to, .main = sandbox_ssh_main },
	{ .argument = CONTROLLER_ROLE, .main = controller_role_main },
	{ .argument = RESTORE_ROLE, .main = restore_role_main },
	{ .argument = API_TABLE_ROLE, .main = api_table_main },
	{ .argument = ROLE_AGENT, .main = agent_main },
	{ .argument = ROLE_CONTAINER, .main = container_main },
	{ .argument = ROLE_DEBUG_HOOK, .main = debug_hook_main },
	{ .argument = ROLE_DEBUG_WINDOW, .main = debug_window_main },
	{ .argument = ROLE_SUPERVISOR, .main = supervisor_main },
	{ .argument = ROLE_SANDBOX, .main = local_sandbox_main },
	{ .argument = ROLE_SYSTEM_BOOT, .main = system_boot_main },
	{ .argument = ROLE_SYSTEM_REBOOT, .main = system_reboot_main },
	{ .argument = ROLE_SYSTEM_ERASE, .main = system_erase_main },
	{ .argument = ROLE_SSH_PROXY, .main = ssh_proxy_main },
	{ .argument = ROLE_ID_RANGE, .main = id_range_main },
	{ .argument = ROLE_UNPACK, .main = unpack_main },
	{ .argument = ROLE_BUILD, .main = build_sandbox_main },
	{ 0 },
};

int main(int argc, char **argv)
{
	const char *program = argc > 0 ? path_base(argv[0]) : "";

	for (const struct role *role = roles; role->main; role++) {
		if (role->answers_to && role->answers_to(program))
			return role->main(argc, argv);
	}
	base_learn_host_releases();
	for (const struct role *role = roles; role->main && argc > 1; role++) {
		if (str_eq(role->argument, argv[1]))
			return role->main(argc - 1, argv + 1);
	}
	return cli_main(argc, argv);
}
