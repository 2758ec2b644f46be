/* What a host may lack, and still run system machines. */

#include <inttypes.h>
#include <unistd.h>

#include "base/file.h"
#include "cloud/system/cgroup.h"
#include "cloud/system/system.h"

#define FIRST_FREE_PORT "net.ipv4.ip_unprivileged_port_start"
#define HTTP_PORT 80
#define INOTIFY_INSTANCES "fs.inotify.max_user_instances"
#define ENOUGH_INSTANCES 1024
/* Those of systemd, its daemons and the keeper, which all count against the user. */
#define INSTANCES_PER_MACHINE 8

/* 0 if it cannot be read. */
static int64_t sysctl_number(struct arena *a, const char *name)
{
	const char *path = str_translate(path_join(a, "/proc/sys", name), ".", "/");
	struct err absent;

	return strtoll(str_or(file_read(a, path, KIB, NULL, &absent), ""), NULL, 10);
}

struct strings system_caveats(struct arena *a)
{
	int64_t first_port = sysctl_number(a, FIRST_FREE_PORT);
	int64_t instances = sysctl_number(a, INOTIFY_INSTANCES);
	struct strings caveats = { 0 };

	if (geteuid() != 0 && first_port > HTTP_PORT)
		strings_add(a, &caveats,
			    arena_printf(a,
					 "the host cannot reach their ports below %" PRId64
					 ": use `geas shell`, or `sudo sysctl -w %s=%d`",
					 first_port, FIRST_FREE_PORT, HTTP_PORT));
	if (instances < ENOUGH_INSTANCES)
		strings_add(a, &caveats,
			    arena_printf(a,
					 "at most %" PRId64
					 " can run at once: for more, `sudo sysctl"
					 " -w %s=%d`",
					 instances / INSTANCES_PER_MACHINE, INOTIFY_INSTANCES,
					 ENOUGH_INSTANCES));
	if (!cgroup_can_limit_memory())
		strings_add(
			a, &caveats,
			"`mem` is not enforced: no cgroup of this user's has the memory controller");
	if (access("/dev/fuse", R_OK | W_OK) != 0)
		strings_add(
			a, &caveats,
			"snaps cannot be mounted: `sudo modprobe fuse; sudo chmod 666 /dev/fuse`");
	return caveats;
}
