#include "cloud/network/spaces.h"

#include <arpa/inet.h>
#include <net/if.h>

#include "base/file.h"
#include "cloud/network/links.h"
#include "cloud/network/netns.h"
#include "spec/cidr.h"

#define VISITORS_TABLE 76

struct nic {
	const char *address, *subnet;
	const char *bridge, *cable, *guest_link; /* names */
	int guest;
	struct ether_addr hardware;
};

static bool read_nic(struct arena *a, const char *address, struct nic *nic, struct err *e)
{
	struct cidr range;
	uint32_t number;

	if (!cidr_parse(address, &range) || range.family != AF_INET)
		return err_set(e, ERR_NOT_VALID, "\"%s\" is not an IPv4 address with a prefix",
			       address);
	memcpy(&number, range.bytes, sizeof number);
	number = ntohl(number);

	uint32_t first = number & ~(uint32_t)((uint64_t)UINT32_MAX >> range.bits);
	*nic = (struct nic){
		.address = address,
		.subnet = cidr_format(a, range),
		.bridge = arena_printf(a, "br%08x-%d", first, (int)range.bits),
		.cable = arena_printf(a, "veth%08x-%d", number, (int)range.bits),
		.hardware = network_hardware_address(cidr_address(a, address)),
	};
	return true;
}

static bool make_bridge(const struct nic *nic, struct err *e)
{
	struct ether_addr hardware = network_hardware_address(NETWORK_GATEWAY);

	return (if_nametoindex(nic->bridge) || link_add_bridge(nic->bridge, &hardware, e)) &&
	       link_add_route_for(NETWORK_VISITORS, VISITORS_TABLE, nic->bridge, nic->subnet, e) &&
	       link_block_range(nic->subnet, true, e);
}

static bool plug_hub_end(void *context, struct err *e)
{
	const struct nic *nic = context;
	const struct cable cable = { nic->cable, nic->bridge, nic->guest_link, nic->guest,
				     nic->hardware };

	return make_bridge(nic, e) && link_add_cable(&cable, e);
}

static bool plug_guest_end(void *context, struct err *e)
{
	const struct nic *nic = context;

	return network_bring_up(nic->guest_link, nic->address, e);
}

bool spaces_plug(const struct network *network, int guest, struct strings addresses, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	SCOPED(fd_close) int lock = -1;

	if (addresses.count && (lock = network_lock(network, e)) < 0)
		return false;
	for (size_t i = 0; i < addresses.count; i++) {
		struct nic nic = { 0 };

		if (!read_nic(&a, addresses.items[i], &nic, e))
			return false;
		nic.guest = guest;
		nic.guest_link = arena_printf(&a, "eth%zu", i + 1);
		if (!netns_call(network->hub, plug_hub_end, &nic, e) ||
		    !netns_call(guest, plug_guest_end, &nic, e))
			return false;
	}
	return true;
}

static bool unplug(void *context, struct err *e)
{
	const struct nic *nic = context;
	bool in_use = true;

	if (!link_remove(nic->cable, e) || !link_has_ports(nic->bridge, &in_use, e))
		return false;
	return in_use || (link_remove(nic->bridge, e) && link_block_range(nic->subnet, false, e));
}

bool spaces_unplug(const struct network *network, struct strings addresses, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	SCOPED(fd_close) int lock = -1;

	if (addresses.count && (lock = network_lock(network, e)) < 0)
		return false;
	STRINGS_EACH (address, addresses) {
		struct nic nic = { 0 };

		if (!read_nic(&a, address, &nic, e) || !netns_call(network->hub, unplug, &nic, e))
			return false;
	}
	return true;
}
