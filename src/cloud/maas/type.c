#include "cloud/maas/client.h"
#include "cloud/maas/maas.h"

const struct cloud_type maas_cloud_type = {
	.name = "maas",
	.title = "Metal As A Service",
	.auth_type = "oauth1",
	.attributes = "maas-oauth",
	.region = "default",
	.needs_endpoint = true,
	.open = maas_provider,
	.takes_placement = true,
	.ignored_constraints = "allocate-public-ip cpu-power instance-role instance-type"
			       " root-disk-source virt-type",
	.reserves_container_addresses = true,
	.create_lifetime = MAAS_LONGEST_CALL,
	.lists_subnets = true,
	.has_own_spaces = true,
	.meets_spaces = true,
	.doctor = { "MAAS answers, and takes the API key",
		    "see geas show-cloud for the endpoint, and geas add-credential for the key" },
};
