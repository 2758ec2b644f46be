/* The part of the Agent facade that the engine serves by a shorter path. */
#pragma once

#include "api/rpc/call.h"

/* Renews the machine's lease, and fills in the response of Hello or Keepalive. */
void agent_renew(struct presence *presence, int64_t machine_id, int64_t steady, json_t *response);
