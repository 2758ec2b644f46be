/*
 * Machines' loopback addresses. A link in the controller's directory keeps an address from that
 * controller's other machines. A lease keeps it from everyone else on the host: a socket, bound to
 * the address, that the machine's first process holds.
 */
#pragma once

#include "cloud/local/sandbox.h"

/* For machines with a network of their own. It is far from the controller's other addresses. */
char *address_loopback_subnet(struct arena *a, const char *controller_uuid);

/*
 * Sets s->address to a free one, in s->subnet if it has one, and s->nics to one on each of
 * s->networks. Gives the first one's lease; -1 on failure.
 */
int address_allocate(struct arena *a, struct sandbox *s, struct err *e);
/* -1 on failure: ERR_ALREADY_EXISTS if a running machine has the address. */
int address_lease(const char *address, struct err *e);
void address_release(const struct sandbox *s);
