#include "agent/host/interfaces.h"

#include <arpa/inet.h>
#include <errno.h>
#include <linux/rtnetlink.h>
#include <net/if.h>

#include "base/file.h"
#include "base/idmap.h"
#include "spec/cidr.h"

/* The kernel sends no more at once. */
#define DATAGRAM_MAX (32 * KIB)
/* IPv4 has the last bit too, for a secondary address. */
#define PASSING_IPV6 (IFA_F_TENTATIVE | IFA_F_DADFAILED | IFA_F_TEMPORARY)

/* Messages */

struct messages {
	const struct nlmsghdr **items;
	size_t count;
};

/* Adds one datagram's. Sets errno on failure. */
static bool receive(struct arena *a, int fd, struct messages *messages)
{
	char bytes[DATAGRAM_MAX];
	ssize_t left = recv(fd, bytes, sizeof bytes, 0);

	if (left < 0)
		return false;
	for (const struct nlmsghdr *message =
		     memcpy(arena_alloc(a, (size_t)left), bytes, (size_t)left);
	     NLMSG_OK(message, left); message = NLMSG_NEXT(message, left))
		ARENA_PUSH(a, messages->items, messages->count, message);
	return true;
}

static bool dump(struct arena *a, uint16_t type, struct messages *messages)
{
	SCOPED(fd_close) int fd = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE);
	const struct {
		struct nlmsghdr header;
		struct ifinfomsg any;
	} request = { { sizeof request, type, NLM_F_REQUEST | NLM_F_DUMP } };

	if (fd < 0 || send(fd, &request, sizeof request, 0) < 0)
		return false;
	for (size_t next = 0; next < messages->count || receive(a, fd, messages); next++) {
		const struct nlmsghdr *message = messages->items[next];

		/* The change that interrupted it will be announced. */
		if (message->nlmsg_type == NLMSG_ERROR || message->nlmsg_flags & NLM_F_DUMP_INTR)
			return false;
		if (message->nlmsg_type == NLMSG_DONE) {
			messages->count = next;
			return true;
		}
	}
	return false;
}

struct span {
	const void *data; /* NULL for an attribute that is absent */
	size_t length;
};

static struct span attribute(struct span list, unsigned short type)
{
	ssize_t left = (ssize_t)list.length;

	for (const struct rtattr *item = list.data; RTA_OK(item, left); item = RTA_NEXT(item, left))
		if ((item->rta_type & NLA_TYPE_MASK) == type)
			return (struct span){ RTA_DATA(item), RTA_PAYLOAD(item) };
	return (struct span){ 0 };
}

static uint32_t number(struct span list, unsigned short type)
{
	const uint32_t *value = attribute(list, type).data;

	return value ? *value : 0;
}

/* Devices */

struct device {
	const char *name;
	uint32_t parent;
	bool is_listed;
	struct network_interface doc;
};

static const char *format_mac(struct arena *a, struct span hardware)
{
	struct strings octets = { 0 };

	for (size_t i = 0; i < hardware.length; i++)
		strings_add(a, &octets, str_hex(a, (const char *)hardware.data + i, 1));
	return strings_join(a, octets, ":");
}

static struct device read_device(struct arena *a, const struct nlmsghdr *message)
{
	const struct ifinfomsg *link = NLMSG_DATA(message);
	struct span list = { IFLA_RTA(link), IFLA_PAYLOAD(message) };
	const char *kind = attribute(attribute(list, IFLA_LINKINFO), IFLA_INFO_KIND).data;
	enum device_type type = str_eq(kind, "vlan") ? DEVICE_VLAN : device_type_parse(kind);
	bool is_on_own_link = type == DEVICE_VLAN && !attribute(list, IFLA_LINK_NETNSID).data;

	return (struct device){
		.name = attribute(list, IFLA_IFNAME).data,
		.parent = number(list, IFLA_MASTER) ?: is_on_own_link ? number(list, IFLA_LINK) : 0,
		.is_listed = !kind || type == DEVICE_VLAN || type == DEVICE_BOND,
		.doc = {
			.ip_addresses = { json_keep(a, json_array()) },
			.mac_address = format_mac(a, attribute(list, IFLA_ADDRESS)),
			.networks = json_keep(a, json_object()),
			.secondary = { json_keep(a, json_array()) },
			.type = type ?: DEVICE_ETHERNET,
			.mtu = number(list, IFLA_MTU),
			.down = !(link->ifi_flags & IFF_UP),
		},
	};
}

static void add_address(struct arena *a, const struct idmap *devices,
			const struct nlmsghdr *message)
{
	const struct ifaddrmsg *header = NLMSG_DATA(message);
	struct span list = { IFA_RTA(header), IFA_PAYLOAD(message) };
	/* On a point-to-point link, the second is the peer's. */
	const void *bytes = attribute(list, IFA_LOCAL).data ?: attribute(list, IFA_ADDRESS).data;
	struct device *device = idmap_get(devices, header->ifa_index);
	char value[INET6_ADDRSTRLEN];
	struct cidr network;

	if (!device || !bytes || header->ifa_scope >= RT_SCOPE_LINK ||
	    (header->ifa_family == AF_INET6 && header->ifa_flags & PASSING_IPV6) ||
	    !inet_ntop(header->ifa_family, bytes, value, sizeof value))
		return;
	device->is_listed = true;

	const char *range = arena_printf(a, "%s/%d", value, header->ifa_prefixlen);
	if (device->doc.down || !cidr_parse(range, &network))
		return;
	json_push(device->doc.ip_addresses.items, json_from_text(value));
	json_put_text(device->doc.networks, value, cidr_format(a, network));
	/* A virtual address often has a network to itself, and then the kernel calls it primary. */
	if (header->ifa_flags & IFA_F_SECONDARY || str_eq(range, cidr_of_host(a, value)))
		json_push(device->doc.secondary.items, json_from_text(value));
}

/* A row of the kernel's table begins with an interface, a destination and a gateway, in hex. */
static const char *gateway_of(struct arena *a, struct strings routes, const char *interface)
{
	const char *found = NULL;

	STRINGS_EACH (route, routes) {
		struct strings cells = strings_split(a, route, "\t");
		char text[INET_ADDRSTRLEN];

		if (cells.count < 3 || !str_eq(cells.items[0], interface) ||
		    !str_eq(cells.items[1], "00000000"))
			continue;

		struct in_addr gateway = { (in_addr_t)strtoul(cells.items[2], NULL, 16) };
		if (gateway.s_addr)
			found = arena_strdup(a, inet_ntop(AF_INET, &gateway, text, sizeof text));
	}
	return found;
}

json_t *interfaces_describe(UNUSED void *context, struct arena *a)
{
	SCOPED(idmap_free) struct idmap by_index = { 0 };
	struct messages links = { 0 }, addresses = { 0 };

	if (!dump(a, RTM_GETLINK, &links) || !dump(a, RTM_GETADDR, &addresses))
		return NULL;

	struct device *devices = arena_array(a, links.count, sizeof *devices);
	for (size_t i = 0; i < links.count; i++) {
		const struct ifinfomsg *link = NLMSG_DATA(links.items[i]);

		if (link->ifi_flags & IFF_LOOPBACK)
			continue;
		devices[i] = read_device(a, links.items[i]);
		idmap_put(&by_index, link->ifi_index, &devices[i]);
	}
	for (size_t i = 0; i < addresses.count; i++)
		add_address(a, &by_index, addresses.items[i]);

	json_t *interfaces = json_keep(a, json_object());
	struct err ignored;
	const char *table = file_read(a, "/proc/net/route", MIB, NULL, &ignored);
	struct strings routes = strings_split(a, str_or(table, ""), "\n");

	for (struct device *device = devices; device < devices + links.count; device++) {
		if (!device->is_listed)
			continue;

		const struct device *parent = idmap_get(&by_index, device->parent);
		device->doc.parent = parent ? parent->name : NULL;
		device->doc.gateway = gateway_of(a, routes, device->name);
		json_put(interfaces, device->name, ENCODE_STRUCT(network_interface, &device->doc));
	}
	return interfaces;
}

/* Watching */

/* A router's other routes may change all the time. */
static bool matters(const struct nlmsghdr *message)
{
	bool is_route = message->nlmsg_type == RTM_NEWROUTE || message->nlmsg_type == RTM_DELROUTE;

	return !is_route || ((const struct rtmsg *)NLMSG_DATA(message))->rtm_dst_len == 0;
}

static void on_news(uv_poll_t *poll, int status, UNUSED int events)
{
	struct interfaces_watch *watch = CONTAINER_OF(poll, struct interfaces_watch, poll);
	SCOPED(arena_free) struct arena a = { 0 };
	struct messages news = { 0 };

	while (receive(&a, watch->fd, &news))
		continue;

	bool changed = errno == ENOBUFS; /* some were lost */
	for (size_t i = 0; i < news.count; i++)
		changed |= matters(news.items[i]);
	/* libuv takes that loss for the socket's end. */
	if (status < 0)
		uv_poll_start(poll, UV_READABLE, on_news);
	if (changed)
		uplink_follow_network(watch->uplink);
}

bool interfaces_watch_start(struct interfaces_watch *watch, uv_loop_t *loop, struct uplink *uplink,
			    struct err *e)
{
	const struct sockaddr_nl groups = {
		.nl_family = AF_NETLINK,
		.nl_groups =
			RTMGRP_LINK | RTMGRP_IPV4_IFADDR | RTMGRP_IPV6_IFADDR | RTMGRP_IPV4_ROUTE,
	};

	watch->uplink = uplink;
	watch->fd = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC | SOCK_NONBLOCK, NETLINK_ROUTE);
	if (watch->fd < 0 || bind(watch->fd, (const struct sockaddr *)&groups, sizeof groups) != 0)
		return err_errno(e, "cannot watch the machine's addresses");
	uv_poll_init(loop, &watch->poll, watch->fd);
	uv_poll_start(&watch->poll, UV_READABLE, on_news);
	return true;
}

void interfaces_watch_stop(struct interfaces_watch *watch)
{
	uv_close((uv_handle_t *)&watch->poll, NULL);
	fd_close(&watch->fd);
}
