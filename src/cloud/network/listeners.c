#include "cloud/network/listeners.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/tcp.h>

#include "base/file.h"
#include "cloud/network/netns.h"

/* From here up, the kernel gives UDP ports to clients, which look just like servers. */
#define FIRST_EPHEMERAL_PORT 32768
#define DUMP_SIZE (32 * KIB)
#define GROUP(number) (1U << ((number)-1))

int listeners_open(int netns, struct err *e)
{
	return netns_socket(netns, AF_NETLINK, SOCK_RAW, NETLINK_SOCK_DIAG, e);
}

static bool takes(const struct inet_diag_msg *socket, struct in_addr address)
{
	const uint32_t *bound = socket->id.idiag_src;
	bool is_mapped = socket->idiag_family == AF_INET6 && bound[2] == htonl(0xffff);
	uint32_t ipv4 = bound[is_mapped ? 3 : 0];

	if (socket->idiag_family == AF_INET6 && !is_mapped)
		return !(bound[0] | bound[1] | bound[2] | bound[3]);
	return ipv4 == INADDR_ANY || ipv4 == address.s_addr;
}

static bool request_dump(int diagnostics, int type, uint8_t family)
{
	const struct {
		struct nlmsghdr header;
		struct inet_diag_req_v2 body;
	} request = {
		{ sizeof request, SOCK_DIAG_BY_FAMILY, NLM_F_REQUEST | NLM_F_DUMP },
		{ family, type == SOCK_STREAM ? IPPROTO_TCP : IPPROTO_UDP,
		  .idiag_states = 1U << (type == SOCK_STREAM ? TCP_LISTEN : TCP_CLOSE) },
	};

	return send(diagnostics, &request, sizeof request, 0) >= 0;
}

/* The kernel fills each part of a dump as the last is read, so this never has to wait. */
static bool read_dump(struct arena *a, int diagnostics, int type, struct in_addr address,
		      struct listeners *found)
{
	struct nlmsghdr *buffer = arena_alloc(a, DUMP_SIZE);
	ssize_t left;

	while ((left = recv(diagnostics, buffer, DUMP_SIZE, 0)) > 0) {
		for (struct nlmsghdr *m = buffer; NLMSG_OK(m, left); m = NLMSG_NEXT(m, left)) {
			if (m->nlmsg_type != SOCK_DIAG_BY_FAMILY)
				return true;

			const struct inet_diag_msg *socket = NLMSG_DATA(m);
			uint16_t port = ntohs(socket->id.idiag_sport);

			if (takes(socket, address) &&
			    (type == SOCK_STREAM || port < FIRST_EPHEMERAL_PORT))
				ARENA_PUSH(a, found->ports, found->count, port);
		}
	}
	return false;
}

bool listeners_list(struct arena *a, int diagnostics, int type, struct in_addr address,
		    struct listeners *found, struct err *e)
{
	static const uint8_t families[] = { AF_INET, AF_INET6 };

	*found = (struct listeners){ 0 };
	for (size_t i = 0; i < COUNT_OF(families); i++)
		if (!request_dump(diagnostics, type, families[i]) ||
		    !read_dump(a, diagnostics, type, address, found))
			return err_errno(e, "cannot list the machine's ports");
	return true;
}

int listeners_watch_closing(int netns, struct err *e)
{
	/* A socket that had a peer was no listener, and must not wake us. */
	static struct sock_filter unconnected[] = {
		BPF_STMT(BPF_LD | BPF_H | BPF_ABS,
			 NLMSG_HDRLEN + offsetof(struct inet_diag_msg, id.idiag_dport)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 0, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, UINT32_MAX),
		BPF_STMT(BPF_RET | BPF_K, 0),
	};
	const struct sock_fprog filter = { COUNT_OF(unconnected), unconnected };
	const struct sockaddr_nl groups = {
		AF_NETLINK,
		.nl_groups = GROUP(SKNLGRP_INET_TCP_DESTROY) | GROUP(SKNLGRP_INET_UDP_DESTROY) |
			     GROUP(SKNLGRP_INET6_TCP_DESTROY) | GROUP(SKNLGRP_INET6_UDP_DESTROY),
	};
	int fd = listeners_open(netns, e);

	/* One message says as much as many, so those that do not fit are no error. */
	if (fd >= 0 &&
	    (setsockopt(fd, SOL_SOCKET, SO_ATTACH_FILTER, &filter, sizeof filter) != 0 ||
	     setsockopt(fd, SOL_NETLINK, NETLINK_NO_ENOBUFS, &(int){ 1 }, sizeof(int)) != 0 ||
	     bind(fd, (const struct sockaddr *)&groups, sizeof groups) != 0)) {
		err_errno(e, "cannot watch the machine's ports");
		fd_close(&fd);
	}
	return fd;
}
