#include "cloud/network/ports.h"

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/netlink.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/log.h"
#include "base/process.h"
#include "cloud/network/listeners.h"
#include "cloud/network/netns.h"

#define MODULE "geas.network"
/* A bind is reported before it happens, so we look a little later, and twice more to be sure. */
#define FIRST_LOOK 10
#define LOOK_FACTOR 10
#define LAST_LOOK SECOND

#define LOAD(member) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, member))
#define JUMP_IF(value, then, otherwise) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, then, otherwise)

/* It guards nothing, so another architecture's call of the same number may be reported too. */
int ports_report_calls(struct err *e)
{
	static struct sock_filter program[] = {
		LOAD(nr),
		JUMP_IF(SYS_listen, 3, 0),
		JUMP_IF(SYS_bind, 0, 3),
		LOAD(args[2]),
		JUMP_IF(sizeof(struct sockaddr_nl), 1, 0),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	int fd = (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
			      SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW,
			      &(struct sock_fprog){ COUNT_OF(program), program });

	if (fd < 0)
		err_errno(e, "cannot watch the machine's ports with seccomp");
	return fd;
}

static void look(struct ports *ports)
{
	static const int types[] = { SOCK_STREAM, SOCK_DGRAM };
	SCOPED(arena_free) struct arena a = { 0 };
	struct in_addr address = place_at(NETNS_OWN, ports->address, 0).address.sin_addr;
	struct routes wanted = { 0 };

	for (size_t i = 0; i < COUNT_OF(types); i++) {
		struct listeners found;
		struct err e;

		if (!listeners_list(&a, ports->diagnostics, types[i], address, &found, &e)) {
			log_write(LOG_WARNING, MODULE, "%s", e.msg);
			return;
		}
		for (const uint16_t *port = found.ports; found.count--; port++) {
			struct route route = {
				types[i],
				place_at(NETNS_OWN, ports->address, *port),
				place_at(ports->guest->network.hub, ports->address, *port),
			};

			ARENA_PUSH(&a, wanted.items, wanted.count, route);
		}
	}
	relays_follow(ports->guest->loop, &ports->relays, wanted);
}

static void on_next_look(uv_timer_t *timer)
{
	struct ports *ports = CONTAINER_OF(timer, struct ports, next_look);

	look(ports);
	ports->delay *= LOOK_FACTOR;
	if (ports->delay <= LAST_LOOK)
		uv_timer_start(timer, on_next_look, ports->delay, 0);
}

static void look_soon(struct ports *ports)
{
	if (ports->delay == FIRST_LOOK)
		return;
	ports->delay = FIRST_LOOK;
	uv_timer_start(&ports->next_look, on_next_look, FIRST_LOOK, 0);
}

/* Our own descriptor for the socket of a call, or -1. */
static int borrow_socket(const struct seccomp_notif *call)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct err gone;
	const char *status =
		file_read(&a, arena_printf(&a, "/proc/%u/status", call->pid), MIB, NULL, &gone);
	const char *line = status ? strstr(status, "\nTgid:") : NULL;
	SCOPED(fd_close)
	int process = line ? process_open((pid_t)strtol(strchr(line, ':') + 1, NULL, 10)) : -1;

	return process < 0 ? -1
			   : (int)syscall(SYS_pidfd_getfd, process, (int)call->data.args[0], 0);
}

/* The caller's own listen, which follows, then changes nothing. */
static bool listen_ahead(const struct ports *ports, const struct seccomp_notif *call)
{
	SCOPED(fd_close) int fd = borrow_socket(call);
	int family = 0;

	/* While the call still waits, the PID was its caller's. */
	return fd >= 0 && ioctl(ports->calls, SECCOMP_IOCTL_NOTIF_ID_VALID, &call->id) == 0 &&
	       getsockopt(fd, SOL_SOCKET, SO_DOMAIN, &family, &(socklen_t){ sizeof family }) == 0 &&
	       (family == AF_INET || family == AF_INET6) &&
	       listen(fd, (int)call->data.args[1]) == 0;
}

static void on_call(uv_poll_t *watch, UNUSED int status, UNUSED int events)
{
	struct ports *ports = CONTAINER_OF(watch, struct ports, calls_watch);
	struct pollfd state = { ports->calls, POLLIN };
	struct seccomp_notif call = { 0 };

	/* libuv reports the guest's end as input, and a receive would then wait for ever. */
	if (poll(&state, 1, 0) > 0 && (state.revents & POLLHUP))
		uv_poll_stop(watch);
	if (!(state.revents & POLLIN) || ioctl(ports->calls, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0)
		return;
	if (call.data.nr == SYS_listen && listen_ahead(ports, &call))
		look(ports);
	else
		look_soon(ports);
	ioctl(ports->calls, SECCOMP_IOCTL_NOTIF_SEND,
	      &(struct seccomp_notif_resp){ call.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE });
}

static void on_closing(uv_poll_t *watch, UNUSED int status, UNUSED int events)
{
	struct ports *ports = CONTAINER_OF(watch, struct ports, closings_watch);

	while (recv(ports->closings, NULL, 0, MSG_TRUNC) >= 0)
		continue;
	look_soon(ports);
}

bool ports_publish(struct ports *ports, int calls, struct err *e)
{
	uv_loop_t *loop = ports->guest->loop;

	ports->calls = calls;
	ports->diagnostics = listeners_open(ports->guest->netns, e);
	ports->closings = listeners_watch_closing(ports->guest->netns, e);
	if (ports->diagnostics < 0 || ports->closings < 0)
		return false;
	uv_timer_init(loop, &ports->next_look);
	uv_poll_init(loop, &ports->closings_watch, ports->closings);
	uv_poll_start(&ports->closings_watch, UV_READABLE, on_closing);
	uv_poll_init(loop, &ports->calls_watch, calls);
	uv_poll_start(&ports->calls_watch, UV_READABLE, on_call);
	return true;
}
