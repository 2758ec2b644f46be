/* Ranges of addresses: 10.0.0.0/8, fd00::/64. */
#pragma once

#include "base/arena.h"

struct cidr {
	int family;
	int64_t bits;
	uint8_t bytes[16]; /* of any address in the range */
};

MUST_USE bool cidr_parse(const char *text, struct cidr *range);
bool cidr_valid(const char *text);
/* False for a host that is not an address of the range's family. */
bool cidr_contains(struct cidr range, const char *host);
/* The same from text. False if either is malformed. */
bool host_in_network(const char *host, const char *cidr);
/* What precedes the prefix. */
char *cidr_address(struct arena *a, const char *text);
/* Of IPv4, within what no site routes outside, and with room for a few hosts. */
#define PRIVATE_SUBNET_PREFIX_MAX 29
bool cidr_is_private_subnet(const char *text);
bool cidrs_overlap(struct cidr one, struct cidr other);
bool cidr_is_within(struct cidr inner, struct cidr outer);
/* The range of that address alone. */
char *cidr_of_host(struct arena *a, const char *host);
/* With the range's first address. */
char *cidr_format(struct arena *a, struct cidr range);
