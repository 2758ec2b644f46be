#include "cloud/local/driver.h"
#include "cloud/local/local.h"

static const struct sandbox_driver local_driver = {
	.role = ROLE_SANDBOX,
	/* Longer than the supervisor gives the agent and the workloads together. */
	.grace = 20 * SECOND,
};

struct provider *local_provider(struct arena *a, const char *controller_dir)
{
	return sandbox_provider(a, controller_dir, &local_cloud_type);
}

const struct cloud_type local_cloud_type = {
	.name = "local",
	.auth_type = "empty",
	.region = "localhost",
	.built_in = { "local", "Sandboxes on this host" },
	.open_local = local_provider,
	.sandbox_driver = &local_driver,
	.is_local = true,
	.shares_host = true,
	.virt_type = "container",
	.systemd_cloud = "system",
	.first_model = "default",
	.doctor = { "this user can run sandboxes", .check = local_check_host },
};
