/* A machine's link-layer devices. */
#pragma once

#include "store/sql.h"

/* For each machine. What an agent reports beyond them is left out. */
#define DEVICES_MAX 256
#define ADDRESSES_MAX 1024

/* Takes an agent's {NAME: network_interface}, with the addresses. NULL changes nothing. */
void devices_record(struct txn *tx, const struct row *machine, const json_t *reported);
/* Those that have addresses, as Client.FullStatus gives them. It belongs to the arena. */
json_t *devices_describe(struct txn *tx, int64_t machine_id);
