#include "agent/tools/interface.h"

#include <arpa/inet.h>
#include <uv.h>

#include "base/file.h"

struct ip {
	int family;
	size_t size;
	uint8_t bytes[sizeof(struct in6_addr)];
};

static struct ip ip_from(int family, const struct sockaddr_in *v4, const struct sockaddr_in6 *v6)
{
	struct ip ip = { family, family == AF_INET ? sizeof v4->sin_addr : sizeof v6->sin6_addr };
	memcpy(ip.bytes, family == AF_INET ? (const void *)&v4->sin_addr : &v6->sin6_addr, ip.size);
	return ip;
}

static struct ip network_of(struct ip ip, struct ip mask)
{
	for (size_t i = 0; i < ip.size; i++)
		ip.bytes[i] &= mask.bytes[i];
	return ip;
}

static bool same_ip(struct ip a, struct ip b)
{
	return a.family == b.family && memcmp(a.bytes, b.bytes, a.size) == 0;
}

static const char *format_cidr(struct arena *a, struct ip network, struct ip mask)
{
	char text[INET6_ADDRSTRLEN] = "";
	inet_ntop(network.family, network.bytes, text, sizeof text);
	int prefix = 0;
	for (size_t i = 0; i < mask.size; i++)
		prefix += __builtin_popcount(mask.bytes[i]);
	return arena_printf(a, "%s/%d", text, prefix);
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
	struct ip wanted = { .family = strchr(address, ':') ? AF_INET6 : AF_INET };
	wanted.size = wanted.family == AF_INET ? sizeof(struct in_addr) : sizeof(struct in6_addr);
	uv_interface_address_t *entries = NULL;
	int count = 0;
	if (inet_pton(wanted.family, address, wanted.bytes) != 1 ||
	    uv_interface_addresses(&entries, &count) != 0)
		return found;

	for (int i = 0; i < count; i++) {
		const uv_interface_address_t *entry = &entries[i];
		int family = entry->address.address4.sin_family;
		struct ip own = ip_from(family, &entry->address.address4, &entry->address.address6);
		struct ip mask =
			ip_from(family, &entry->netmask.netmask4, &entry->netmask.netmask6);
		struct ip network = network_of(own, mask);
		/* Loopback answers for its whole network, where local machines live. */
		if (same_ip(own, wanted) ||
		    (entry->is_internal && same_ip(network, network_of(wanted, mask))))
			found = (struct interface){
				.name = arena_strdup(a, entry->name),
				.mac_address = entry->is_internal ? "" : format_mac(a, entry),
				.cidr = format_cidr(a, network, mask),
			};
	}
	uv_free_interface_addresses(entries, count);
	return found;
}

/* A row of the kernel's table begins with an interface, a destination and a gateway, in hex. */
static void add_gateways(struct arena *a, json_t *interfaces)
{
	struct err ignored;
	const char *table = file_read(a, "/proc/net/route", MIB, NULL, &ignored);
	struct strings routes = strings_split(a, str_or(table, ""), "\n");

	for (size_t i = 0; i < routes.count; i++) {
		struct strings cells = strings_split(a, routes.items[i], "\t");
		char text[INET_ADDRSTRLEN];

		if (cells.count < 3 || !str_eq(cells.items[1], "00000000"))
			continue;

		json_t *interface = json_object_get(interfaces, cells.items[0]);
		struct in_addr gateway = { (in_addr_t)strtoul(cells.items[2], NULL, 16) };

		if (interface && gateway.s_addr)
			json_put_text(interface, "gateway",
				      inet_ntop(AF_INET, &gateway, text, sizeof text));
	}
}

json_t *interfaces_describe(struct arena *a)
{
	json_t *interfaces = json_keep(a, json_object());
	uv_interface_address_t *entries = NULL;
	int count = 0;

	if (uv_interface_addresses(&entries, &count) != 0)
		return interfaces;
	for (int i = 0; i < count; i++) {
		const uv_interface_address_t *entry = &entries[i];
		const struct sockaddr_in6 *v6 = &entry->address.address6;
		char text[INET6_ADDRSTRLEN];

		if (entry->is_internal ||
		    (v6->sin6_family == AF_INET6 && IN6_IS_ADDR_LINKLOCAL(&v6->sin6_addr)) ||
		    uv_ip_name((const struct sockaddr *)v6, text, sizeof text) != 0)
			continue;

		json_t *interface = json_child_object(interfaces, entry->name);

		json_push(json_child_array(interface, "ip-addresses"), json_from_text(text));
		json_put_text(interface, "mac-address", format_mac(a, entry));
	}
	uv_free_interface_addresses(entries, count);
	add_gateways(a, interfaces);
	return interfaces;
}
