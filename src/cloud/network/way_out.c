#include "cloud/network/way_out.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "base/retry.h"
#include "cloud/network/links.h"
#include "cloud/network/netns.h"

#define PROGRAM "slirp4netns"
#define TUN_DEVICE "/dev/net/tun"
#define FIFO "way-out"
#define LOG "way-out.log"
#define TAP "tap0"
#define START_TRIES 5

/* Through env, which looks along the PATH. */
#define RUN "/usr/bin/env", PROGRAM

bool way_out_check(struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };

	if (!process_run(&a, (const char *[]){ RUN, "--version", NULL }, PROGRAM, e))
		return err_set(e, ERR_NOT_SUPPORTED,
			       "machines reach the outside through " PROGRAM ", which is not"
			       " installed\nInstall it with `sudo apt install " PROGRAM "`.");
	if (access(TUN_DEVICE, R_OK | W_OK) == 0)
		return true;
	return err_set(e, ERR_NOT_SUPPORTED,
		       PROGRAM " cannot open " TUN_DEVICE " (%s)\nRun `sudo %s`.", strerror(errno),
		       errno == ENOENT ? "modprobe tun" : "chmod 666 " TUN_DEVICE);
}

/* slirp4netns knows only its own subnet, and asks there for every guest. The hub answers. */
static bool configure_tap(UNUSED void *context, struct err *e)
{
	return netns_set("ipv4/conf/" TAP "/proxy_arp", "1", e) &&
	       link_add_address(TAP, "169.254.77.100/24", e) && link_set_up(TAP, e) &&
	       link_add_route(TAP, "0.0.0.0/0", WAY_OUT_HOST, e);
}

static bool start(struct arena *a, const struct network *network, int reader, struct err *e)
{
	const char *log_path = path_join(a, network->directory, LOG);
	SCOPED(fd_close) int log = open(log_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
	int ends[2];

	if (log < 0 || pipe2(ends, O_CLOEXEC) != 0)
		return err_errno(e, "cannot start " PROGRAM);

	SCOPED(fd_close) int ready = ends[0];
	const struct spawn spawn = {
		.argv = (const char *[]){ RUN, "--cidr=169.254.77.0/24", "--exit-fd=3",
					  "--ready-fd=4", "--netns-type=path", "/proc/self/fd/5",
					  TAP, NULL },
		.directory = "/",
		.output = log,
		.passed = { (const int[]){ reader, ends[1], network->hub }, 3 },
		.new_session = true,
	};
	pid_t pid = 0;
	bool spawned = process_spawn(&spawn, &pid, e);
	char sign;

	close(ends[1]);
	if (!spawned)
		return false;
	if (read(ready, &sign, 1) == 1)
		return netns_call(network->hub, configure_tap, NULL, e);

	const char *end = process_describe_end(a, process_reap(pid));
	if (!way_out_check(e))
		return false;

	const char *said = str_or(file_read(a, log_path, MIB, NULL, e), "");
	return err_set(e, ERR_INTERNAL, PROGRAM " %s: %s", end, str_trim(a, said));
}

/* A FIFO refuses a writer while it has no reader. */
static int open_writer(const char *path)
{
	return open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
}

int way_out_hold(const struct network *network, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	SCOPED(fd_close) int lock = network_lock(network, e);
	const char *path = path_join(&a, network->directory, FIFO);
	int writer = lock < 0 ? -1 : open_writer(path);

	if (lock < 0 || writer >= 0)
		return writer;
	mkfifo(path, 0600);

	SCOPED(fd_close) int reader = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	/* One that has just died may still have the tap. */
	struct retry retry = { 20, SECOND, .most_tries = START_TRIES };

	writer = open_writer(path);
	if (reader < 0 || writer < 0)
		err_errno(e, "cannot open %s", path);
	while (writer >= 0 && !start(&a, network, reader, e))
		if (!retry_pause(&retry))
			fd_close(&writer);
	return writer;
}

bool way_out_disown(const struct network *network, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };

	return tree_remove(path_join(&a, network->directory, FIFO), e);
}
