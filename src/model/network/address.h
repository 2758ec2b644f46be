/*
 * Machines' addresses, which their agents and their clouds report. An address is in its subnet's
 * space, or without one in alpha. Each change picks the machine's preferred addresses again.
 */
#pragma once

#include "store/sql.h"

struct address {
	const char *value;
	const char *device, *mac_address; /* NULL unless the agent has reported it */
	const char *cidr;                 /* may be NULL */
	const char *space;
	int64_t space_id; /* 0 if no subnet holds it */
	bool secondary;
};

struct addresses {
	struct address *items;
	size_t count;
};

#define ADDRESSES_EACH(item, list)                                                            \
	for (struct addresses item##_rest = (list); item##_rest.count; item##_rest.count = 0) \
		for (const struct address *item = item##_rest.items; item##_rest.count;       \
		     item++, item##_rest.count--)

/* Those that can be used, each once: the private one, and then the most public first. */
struct addresses addresses_of(struct txn *tx, const struct row *machine);
/* The names of the spaces that it has an address in, sorted. */
struct strings machine_spaces(struct txn *tx, const struct row *machine);

/* The row's `address` is the private one. */
static inline const char *machine_public_address(const struct row *machine)
{
	return row_text(machine, "public_address") ?: row_text(machine, "address");
}

/* Replaces what the cloud has said, with its own choice first. A list of none changes nothing. */
void addresses_record_provider(struct txn *tx, int64_t machine_id, struct strings values);
/* The same for the agent. Only their value, device, cidr and secondary count. */
void addresses_record_machine(struct txn *tx, const struct row *machine, struct addresses held);
/* Call it once the model has gained or lost subnets. */
void addresses_link_subnets(struct txn *tx, int64_t model_id);
