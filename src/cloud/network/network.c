#include "cloud/network/network.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "cloud/image/id_range.h"
#include "cloud/network/links.h"
#include "cloud/network/netns.h"
#include "cloud/network/way_out.h"

#define MEMBERS_DIR "members"
/* Where every member holds the hub, for others to find. It stays open when a member execs. */
#define HUB_FD 64
#define BRIDGE "br0"
#define GUEST_LINK "eth0"
#define USUAL_LOOPBACK "127.0.0.1/8"

struct ether_addr network_hardware_address(const char *address)
{
	struct ether_addr hardware = { { 0x02, 0x67 } };

	inet_pton(AF_INET, address, hardware.ether_addr_octet + 2);
	return hardware;
}

/* IPv6 would chatter, and has no way out. A kernel may lack it. */
static bool disable_ipv6(const char *setting, struct err *e)
{
	return netns_set(setting, "1", e) || e->code == ERR_NOT_FOUND;
}

/* Lets 127.0.0.0/8 cross links. systemd would put the usual address back, were it missing. */
static bool free_loopback_range(struct err *e)
{
	return netns_set("ipv4/conf/all/route_localnet", "1", e) && link_set_up("lo", e) &&
	       link_remove_address("lo", USUAL_LOOPBACK, e) &&
	       link_add_bare_address("lo", USUAL_LOOPBACK, e);
}

static bool configure_hub(UNUSED void *context, struct err *e)
{
	struct ether_addr hardware = network_hardware_address(NETWORK_GATEWAY);

	return free_loopback_range(e) && netns_set("ipv4/ip_forward", "1", e) &&
	       disable_ipv6("ipv6/conf/default/disable_ipv6", e) &&
	       link_add_address("lo", NETWORK_NAMESERVERS, e) &&
	       link_add_bridge(BRIDGE, &hardware, e) &&
	       link_add_address(BRIDGE, NETWORK_GATEWAY "/24", e);
}

static bool create_hub(struct network *network, struct err *e)
{
	if (!id_range_enter(e) || !way_out_disown(network, e))
		return false;
	network->hub = netns_create(e);
	return network->hub >= 0 && netns_call(network->hub, configure_hub, NULL, e);
}

/* Leaves the hub at -1 if that member has ended. */
static bool take_hub(struct network *network, const char *record, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	SCOPED(fd_close) int member = -1;
	const char *identity = file_read(&a, record, KIB, NULL, e);

	if (!identity || !process_find(record, &member, e))
		return e->code == ERR_NOT_FOUND;

	long pid = strtol(identity, NULL, 10);
	SCOPED(fd_close)
	int user = open(arena_printf(&a, "/proc/%ld/ns/user", pid), O_RDONLY | O_CLOEXEC);

	network->hub = open(arena_printf(&a, "/proc/%ld/fd/%d", pid, HUB_FD), O_RDONLY | O_CLOEXEC);
	/* The PID was the member's only if that still runs. */
	if (member < 0 || user < 0 || process_await(member, 0))
		fd_close(&network->hub);
	return network->hub < 0 || geteuid() == 0 || setns(user, CLONE_NEWUSER) == 0 ||
	       err_errno(e, "cannot enter the machines' user namespace");
}

bool network_visit(struct arena *a, const char *controller_dir, struct network *network,
		   struct err *e)
{
	*network = (struct network){ path_join(a, controller_dir, NETWORK_DIR), -1 };

	const char *members = path_join(a, network->directory, MEMBERS_DIR);
	struct strings names;

	if (!dir_list(a, members, &names, e))
		return false;
	STRINGS_EACH (name, names) {
		if (!take_hub(network, path_join(a, members, name), e))
			return false;
		if (network->hub >= 0)
			return true;
	}
	return err_set(e, ERR_NOT_FOUND, "no machine of the network is running");
}

static char *member_path(struct arena *a, const char *controller_dir, const char *member)
{
	return arena_printf(a, "%s/" NETWORK_DIR "/" MEMBERS_DIR "/%s", controller_dir, member);
}

int network_lock(const struct network *network, struct err *e)
{
	int fd = open(network->directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0 || flock(fd, LOCK_EX) != 0) {
		err_errno(e, "cannot lock %s", network->directory);
		fd_close(&fd);
	}
	return fd;
}

bool network_join(struct arena *a, const char *controller_dir, const char *member,
		  struct network *network, struct err *e)
{
	const char *record = member_path(a, controller_dir, member);

	*network = (struct network){ path_join(a, controller_dir, NETWORK_DIR), -1 };
	if (!dir_make(path_parent(a, record), 0700, e))
		return false;

	SCOPED(fd_close) int lock = network_lock(network, e);
	if (lock < 0 || (!network_visit(a, controller_dir, network, e) &&
			 (e->code != ERR_NOT_FOUND || !create_hub(network, e))))
		return false;
	if (dup2(network->hub, HUB_FD) < 0)
		return err_errno(e, "cannot hold the network");
	close(network->hub);
	network->hub = HUB_FD;
	return process_record(record, getpid(), e);
}

void network_forget(const char *controller_dir, const char *member)
{
	SCOPED(arena_free) struct arena a = { 0 };

	unlink(member_path(&a, controller_dir, member));
}

struct plug {
	struct arena *arena;
	int guest;
	const char *address, *subnet;
};

static char *cable_name(const struct plug *plug)
{
	return arena_printf(plug->arena, "veth%08x", ntohl(inet_addr(plug->address)));
}

static bool plug_hub_end(void *context, struct err *e)
{
	const struct plug *plug = context;
	const struct cable cable = { cable_name(plug), BRIDGE, GUEST_LINK, plug->guest,
				     network_hardware_address(plug->address) };

	return link_add_cable(&cable, e) && link_add_route(BRIDGE, plug->subnet, NULL, e);
}

bool network_bring_up(const char *link, const char *address, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };

	return disable_ipv6(arena_printf(&a, "ipv6/conf/%s/disable_ipv6", link), e) &&
	       link_add_address(link, address, e) && link_set_up(link, e);
}

static bool plug_guest_end(void *context, struct err *e)
{
	const struct plug *plug = context;
	const char *address =
		arena_printf(plug->arena, "%s%s", plug->address, strchrnul(plug->subnet, '/'));

	return free_loopback_range(e) && link_add_address("lo", GUEST_LOOPBACK, e) &&
	       network_bring_up(GUEST_LINK, address, e) &&
	       link_add_route(GUEST_LINK, "0.0.0.0/0", NETWORK_GATEWAY, e);
}

bool network_plug(const struct network *network, int guest, const char *address, const char *subnet,
		  struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct plug plug = { &a, guest, address, subnet };

	return netns_call(network->hub, plug_hub_end, &plug, e) &&
	       netns_call(guest, plug_guest_end, &plug, e);
}

static bool unplug(void *plug, struct err *e)
{
	return link_remove(cable_name(plug), e);
}

bool network_unplug(const struct network *network, const char *address, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };

	return netns_call(network->hub, unplug, &(struct plug){ &a, .address = address }, e);
}
