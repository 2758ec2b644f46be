#include "agent/tools/interface.h"

#include <arpa/inet.h>
#include <uv.h>

#include "base/str.h"
#include "spec/cidr.h"

static struct cidr range_of(const uv_interface_address_t *entry)
{
	struct cidr range = { entry->address.address4.sin_family };
	bool v4 = range.family == AF_INET;
	size_t size = v4 ? sizeof(struct in_addr) : sizeof(struct in6_addr);
	const uint8_t *mask = v4 ? (const uint8_t *)&entry->netmask.netmask4.sin_addr
				 : entry->netmask.netmask6.sin6_addr.s6_addr;

	memcpy(range.bytes,
	       v4 ? (const void *)&entry->address.address4.sin_addr
		  : &entry->address.address6.sin6_addr,
	       size);
	for (size_t i = 0; i < size; i++)
		range.bits += __builtin_popcount(mask[i]);
	return range;
}

static const char *format_mac(struct arena *a, const uv_interface_address_t *entry)
{
	struct strings octets = { 0 };
	for (size_t i = 0; i < sizeof entry->phys_addr; i++)
		strings_add(a, &octets, str_hex(a, &entry->phys_addr[i], 1));
	return strings_join(a, octets, ":");
}

struct interface interface_holding(struct arena *a, const char *address)
{
	struct interface found = { "", "", "" };
	uv_interface_address_t *entries = NULL;
	int count = 0;
	if (uv_interface_addresses(&entries, &count) != 0)
		return found;

	for (int i = 0; i < count; i++) {
		const uv_interface_address_t *entry = &entries[i];
		struct cidr network = range_of(entry), held = network;

		/* Loopback answers for its whole network, where local machines live. */
		if (!entry->is_internal)
			held.bits = 8 * sizeof held.bytes;
		if (cidr_contains(held, address))
			found = (struct interface){
				.name = arena_strdup(a, entry->name),
				.mac_address = entry->is_internal ? "" : format_mac(a, entry),
				.cidr = cidr_format(a, network),
			};
	}
	uv_free_interface_addresses(entries, count);
	return found;
}
