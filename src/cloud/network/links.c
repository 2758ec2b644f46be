#include "cloud/network/links.h"

#include <arpa/inet.h>
#include <errno.h>
#include <linux/fib_rules.h>
#include <linux/rtnetlink.h>
#include <linux/veth.h>
#include <net/if.h>

#include "base/buf.h"
#include "base/file.h"
#include "spec/cidr.h"

#define CREATE (NLM_F_CREATE | NLM_F_EXCL)
#define IPV4_SIZE sizeof(struct in_addr)
#define LAST_RESORT 1000 /* a route's metric */

static void add_aligned(struct buf *body, const void *bytes, size_t length)
{
	buf_append(body, bytes, length);
	while (body->len % RTA_ALIGNTO)
		buf_putc(body, '\0');
}

static void add(struct buf *body, unsigned short type, const void *bytes, size_t length)
{
	buf_append(body, &(struct rtattr){ RTA_LENGTH(length), type }, sizeof(struct rtattr));
	add_aligned(body, bytes, length);
}

static void add_text(struct buf *body, unsigned short type, const char *text)
{
	add(body, type, text, strlen(text) + 1);
}

static void add_number(struct buf *body, unsigned short type, uint32_t number)
{
	add(body, type, &number, sizeof number);
}

/* Gives the type of the first reply; 0, with errno set, on failure. */
static uint16_t ask(uint16_t type, uint16_t flags, const struct buf *body)
{
	SCOPED(fd_close) int fd = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE);
	struct nlmsghdr header = { NLMSG_LENGTH(body->len), type,
				   NLM_F_REQUEST | NLM_F_ACK | flags };
	struct iovec parts[] = { { &header, sizeof header }, { body->data, body->len } };
	const struct msghdr message = { .msg_iov = parts, .msg_iovlen = COUNT_OF(parts) };
	struct {
		struct nlmsghdr header;
		struct nlmsgerr outcome;
	} reply;

	if (fd < 0 || sendmsg(fd, &message, 0) < 0 || recv(fd, &reply, sizeof reply, 0) < 0)
		return 0;
	errno = reply.header.nlmsg_type == NLMSG_ERROR ? -reply.outcome.error : 0;
	return errno ? 0 : reply.header.nlmsg_type;
}

static void begin_link(struct buf *body, const char *name, unsigned flags)
{
	const struct ifinfomsg link = { .ifi_flags = flags, .ifi_change = flags };

	add_aligned(body, &link, sizeof link);
	add_text(body, IFLA_IFNAME, name);
}

bool link_add_bridge(const char *name, const struct ether_addr *hardware, struct err *e)
{
	SCOPED(buf_free) struct buf body = { 0 };
	SCOPED(buf_free) struct buf info = { 0 };

	begin_link(&body, name, IFF_UP);
	add(&body, IFLA_ADDRESS, hardware, sizeof *hardware);
	add_text(&info, IFLA_INFO_KIND, "bridge");
	add(&body, IFLA_LINKINFO, info.data, info.len);
	return ask(RTM_NEWLINK, CREATE, &body) || err_errno(e, "cannot make a bridge");
}

bool link_add_cable(const struct cable *cable, struct err *e)
{
	SCOPED(buf_free) struct buf body = { 0 };
	SCOPED(buf_free) struct buf info = { 0 };
	SCOPED(buf_free) struct buf data = { 0 };
	SCOPED(buf_free) struct buf peer = { 0 };

	begin_link(&peer, cable->peer_name, 0);
	add_number(&peer, IFLA_NET_NS_FD, (uint32_t)cable->peer_netns);
	add(&peer, IFLA_ADDRESS, &cable->peer_hardware, sizeof cable->peer_hardware);
	add(&data, VETH_INFO_PEER, peer.data, peer.len);
	add_text(&info, IFLA_INFO_KIND, "veth");
	add(&info, IFLA_INFO_DATA, data.data, data.len);

	begin_link(&body, cable->name, IFF_UP);
	add_number(&body, IFLA_MASTER, if_nametoindex(cable->bridge));
	add(&body, IFLA_LINKINFO, info.data, info.len);
	if (ask(RTM_NEWLINK, CREATE, &body))
		return true;
	return errno == EEXIST ? err_set(e, ERR_ALREADY_EXISTS, "link %s exists", cable->name)
			       : err_errno(e, "cannot make a veth pair");
}

bool link_set_up(const char *name, struct err *e)
{
	SCOPED(buf_free) struct buf body = { 0 };

	begin_link(&body, name, IFF_UP);
	return ask(RTM_NEWLINK, 0, &body) || err_errno(e, "cannot bring up link %s", name);
}

bool link_remove(const char *name, struct err *e)
{
	SCOPED(buf_free) struct buf body = { 0 };

	begin_link(&body, name, 0);
	return ask(RTM_DELLINK, 0, &body) || errno == ENODEV ||
	       err_errno(e, "cannot remove link %s", name);
}

bool link_has_ports(const char *bridge, bool *has, struct err *e)
{
	SCOPED(buf_free) struct buf body = { 0 };
	unsigned index = if_nametoindex(bridge);

	add_aligned(&body, &(struct ifinfomsg){ 0 }, sizeof(struct ifinfomsg));
	add_number(&body, IFLA_MASTER, index);

	uint16_t first = index ? ask(RTM_GETLINK, NLM_F_DUMP, &body) : NLMSG_DONE;
	*has = first == RTM_NEWLINK;
	return first || err_errno(e, "cannot list the ports of %s", bridge);
}

static bool read_range(const char *text, struct cidr *range, struct err *e)
{
	return (cidr_parse(text, range) && range->family == AF_INET) ||
	       err_set(e, ERR_NOT_VALID, "\"%s\" is not a range of IPv4 addresses", text);
}

static bool change_address(uint16_t type, uint32_t flags, const char *name, const char *address,
			   struct err *e)
{
	SCOPED(buf_free) struct buf body = { 0 };
	bool is_loopback = str_eq(name, "lo");
	struct cidr range;

	if (!read_range(address, &range, e))
		return false;

	const struct ifaddrmsg header = {
		.ifa_family = AF_INET,
		.ifa_prefixlen = (uint8_t)range.bits,
		.ifa_scope = is_loopback ? RT_SCOPE_HOST : RT_SCOPE_UNIVERSE,
		.ifa_index = if_nametoindex(name),
	};
	uint32_t broadcast;

	memcpy(&broadcast, range.bytes, IPV4_SIZE);
	broadcast |= htonl((uint32_t)((uint64_t)UINT32_MAX >> range.bits));
	add_aligned(&body, &header, sizeof header);
	add(&body, IFA_LOCAL, range.bytes, IPV4_SIZE);
	add_number(&body, IFA_FLAGS, flags);
	if (!is_loopback)
		add_number(&body, IFA_BROADCAST, broadcast);
	return ask(type, type == RTM_NEWADDR ? CREATE : 0, &body) ||
	       err_errno(e, "cannot change the address %s of link %s", address, name);
}

bool link_add_address(const char *name, const char *address, struct err *e)
{
	return change_address(RTM_NEWADDR, 0, name, address, e);
}

bool link_add_bare_address(const char *name, const char *address, struct err *e)
{
	return change_address(RTM_NEWADDR, IFA_F_NOPREFIXROUTE, name, address, e);
}

bool link_remove_address(const char *name, const char *address, struct err *e)
{
	return change_address(RTM_DELADDR, 0, name, address, e);
}

static bool begin_route(struct buf *body, struct rtmsg route, const char *range, struct err *e)
{
	struct cidr target;

	if (!read_range(range, &target, e))
		return false;
	route.rtm_family = AF_INET;
	route.rtm_dst_len = (uint8_t)target.bits;
	route.rtm_protocol = RTPROT_STATIC;
	add_aligned(body, &route, sizeof route);
	add(body, RTA_DST, target.bytes, IPV4_SIZE);
	return true;
}

static bool add_route(uint8_t table, const char *name, const char *range, const char *gateway,
		      struct err *e)
{
	SCOPED(buf_free) struct buf body = { 0 };
	const struct rtmsg route = {
		.rtm_table = table,
		.rtm_scope = gateway ? RT_SCOPE_UNIVERSE : RT_SCOPE_LINK,
		.rtm_type = RTN_UNICAST,
		.rtm_flags = gateway ? RTNH_F_ONLINK : 0,
	};

	if (!begin_route(&body, route, range, e))
		return false;
	add_number(&body, RTA_OIF, if_nametoindex(name));
	if (gateway)
		add_number(&body, RTA_GATEWAY, inet_addr(gateway));
	return ask(RTM_NEWROUTE, NLM_F_CREATE | NLM_F_REPLACE, &body) ||
	       err_errno(e, "cannot add a route to %s", range);
}

bool link_add_route(const char *name, const char *range, const char *gateway, struct err *e)
{
	return add_route(RT_TABLE_MAIN, name, range, gateway, e);
}

bool link_add_route_for(const char *sources, uint8_t table, const char *name, const char *range,
			struct err *e)
{
	SCOPED(buf_free) struct buf body = { 0 };
	struct cidr from;

	if (!read_range(sources, &from, e))
		return false;

	const struct fib_rule_hdr rule = { AF_INET, .src_len = (uint8_t)from.bits, .table = table,
					   .action = FR_ACT_TO_TBL };

	add_aligned(&body, &rule, sizeof rule);
	add(&body, FRA_SRC, from.bytes, IPV4_SIZE);
	add_number(&body, FRA_PRIORITY, table);
	if (!ask(RTM_NEWRULE, CREATE, &body) && errno != EEXIST)
		return err_errno(e, "cannot add a routing rule for %s", sources);
	return add_route(table, name, range, NULL, e);
}

bool link_block_range(const char *range, bool blocked, struct err *e)
{
	SCOPED(buf_free) struct buf body = { 0 };
	const struct rtmsg route = { .rtm_table = RT_TABLE_MAIN, .rtm_type = RTN_UNREACHABLE };

	if (!begin_route(&body, route, range, e))
		return false;
	add_number(&body, RTA_PRIORITY, LAST_RESORT);
	return (blocked ? ask(RTM_NEWROUTE, NLM_F_CREATE | NLM_F_REPLACE, &body)
			: ask(RTM_DELROUTE, 0, &body) || errno == ESRCH) ||
	       err_errno(e, "cannot change the route to %s", range);
}
