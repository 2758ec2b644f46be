/* The network's host names, and the part of DNS that gives them. */
#pragma once

#include "base/buf.h"
#include "cloud/network/network.h"

/* By which a guest reaches what listens on the host's 127.0.0.1. */
#define HOST_ALIAS "geas-host"

MUST_USE bool names_add(const char *controller_dir, const char *name, const char *address,
			struct err *e);
/* Leaves an entry that has passed to another since. */
/* For a machine's other addresses, which its name does not lead to. */
MUST_USE bool names_add_reverse(const char *controller_dir, const char *name, const char *address,
				struct err *e);
void names_remove(const char *controller_dir, const char *name, const char *address);
/* A host name's address or an address's host name, or NULL. */
const char *names_find(struct arena *a, const char *controller_dir, const char *key);

/* False unless this is a DNS question about one of those names or addresses. */
bool names_answer(const char *controller_dir, const uint8_t *question, size_t length,
		  struct buf *reply);
/* "Server failure". Without it, a host that is offline would hold each lookup for 20 seconds. */
bool names_excuse(const uint8_t *question, size_t length, struct buf *reply);
