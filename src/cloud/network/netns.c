#include "cloud/network/netns.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <sys/socket.h>

#include "base/file.h"

struct call {
	int netns;
	bool (*work)(void *context, struct err *);
	void *context;
	struct err *e;
	bool ok;
};

static void *run_call(void *argument)
{
	struct call *call = argument;

	if (call->netns != NETNS_OWN && setns(call->netns, CLONE_NEWNET) != 0)
		err_errno(call->e, "cannot enter a network namespace");
	else
		call->ok = call->work(call->context, call->e);
	return NULL;
}

bool netns_call(int netns, bool (*work)(void *context, struct err *), void *context, struct err *e)
{
	struct call call = { netns, work, context, e };
	pthread_t thread;

	errno = pthread_create(&thread, NULL, run_call, &call);
	if (errno)
		return err_errno(e, "cannot start a thread");
	pthread_join(thread, NULL);
	return call.ok;
}

static bool create(void *result, struct err *e)
{
	int *fd = result;

	if (unshare(CLONE_NEWNET) == 0)
		*fd = open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC);
	return *fd >= 0 || err_errno(e, "cannot make a network namespace");
}

int netns_create(struct err *e)
{
	int fd = -1;

	return netns_call(NETNS_OWN, create, &fd, e) ? fd : -1;
}

int netns_of(pid_t pid, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	int fd = open(arena_printf(&a, "/proc/%d/ns/net", pid), O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		err_errno(e, "cannot open the network of process %d", pid);
	return fd;
}

struct opening {
	int family, type, protocol, fd;
};

static bool open_socket(void *context, struct err *e)
{
	struct opening *o = context;

	o->fd = socket(o->family, o->type | SOCK_NONBLOCK | SOCK_CLOEXEC, o->protocol);
	return o->fd >= 0 || err_errno(e, "cannot open a socket");
}

int netns_socket(int netns, int family, int type, int protocol, struct err *e)
{
	struct opening o = { family, type, protocol, -1 };
	bool ok = netns == NETNS_OWN ? open_socket(&o, e) : netns_call(netns, open_socket, &o, e);

	return ok ? o.fd : -1;
}

bool netns_set(const char *name, const char *value, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *path = path_join(&a, "/proc/sys/net", name);
	SCOPED(fd_close) int fd = open(path, O_WRONLY | O_CLOEXEC);

	return (fd >= 0 && fd_write_all(fd, value, strlen(value))) ||
	       err_errno(e, "cannot write %s", path);
}
