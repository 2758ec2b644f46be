#include "cloud/system/driver.h"
#include "cloud/system/system.h"
#include "spec/cidr.h"

static struct provider *open_provider(struct arena *a, const char *controller_dir)
{
	return sandbox_provider(a, controller_dir, &system_cloud_type);
}

static bool check_new_subnet(const char *cidr, struct err *e)
{
	return cidr_is_private_subnet(cidr) ||
	       err_set(e, ERR_NOT_VALID,
		       "subnet \"%s\" not valid: give a private IPv4 subnet of at least /%d, such as"
		       " 10.1.0.0/24",
		       cidr, PRIVATE_SUBNET_PREFIX_MAX);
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
	.meets_spaces = true,
	.check_new_subnet = check_new_subnet,
	.first_model = "default",
	.doctor = { "this user can run machines with systemd", .check = system_check_host,
		    .caveats = system_caveats },
};
