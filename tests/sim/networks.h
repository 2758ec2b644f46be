/* A machine's NICs, and what charms are told of their addresses. */
#pragma once

#include "cloud.h"

/* The first has the instance's own address. Each space that was asked for adds one. */
void networks_connect(struct machine *machine, struct server *server, struct spaces spaces);
/* As the agent's host gives them. */
json_t *networks_describe(void *machine, struct arena *a);
bool networks_change_a_lease(struct sim *sim);
void check_addresses_told(struct sim *sim, struct arena *a);
