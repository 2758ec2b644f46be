#include "cloud/local/local.h"

const struct cloud_type local_cloud_type = {
	.name = "local",
	.auth_type = "empty",
	.region = "localhost",
	.built_in = { "local", "Sandboxes on this host" },
	.open_local = local_provider,
	.is_local = true,
	.virt_type = "container",
	.systemd_cloud = "system",
	.first_model = "default",
	.doctor = { "this user can run sandboxes", .check = local_check_host },
};
