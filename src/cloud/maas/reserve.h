/* A device's interfaces: one for each NIC of its container, with a static address. */
#pragma once

#include "cloud/maas/client.h"
#include "cloud/nic.h"

/*
 * Adds whatever an earlier try has not, and fills in each NIC's address and the rest of its
 * configuration. A NIC on a subnet that MAAS does not know is left to that subnet's DHCP.
 */
MUST_USE bool maas_reserve(struct maas *m, const json_t *host, const json_t *device,
			   struct nics nics, struct err *e);
