/*
 * A device reserves addresses for a container. Its host name ends with the container's token, and
 * its parent, the container's host, carries the rest of the mark.
 */
#pragma once

#include "cloud/maas/client.h"
#include "cloud/provider.h"

struct maas_devices {
	struct provider provider;
	const struct maas_account *account;
};

extern const struct provider_ops maas_device_ops;
