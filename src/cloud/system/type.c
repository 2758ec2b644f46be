#include "cloud/system/driver.h"
#include "cloud/system/system.h"

static struct provider *open_provider(struct arena *a, const char *controller_dir)
{
	return sandbox_provider(a, controller_dir, &system_cloud_type);
}

const struct cloud_type system_cloud_type = {
	.name = "system",
	.auth_type = "empty",
	.region = "localhost",
	.built_in = { "system", "Machines with systemd on this host" },
	.open_local = open_provider,
	.sandbox_driver = &system_driver,
	.is_local = true,
	.virt_type = "container",
	.first_model = "default",
	.doctor = { "this user can run machines with systemd", .check = system_check_host,
		    .caveats = system_caveats },
};
