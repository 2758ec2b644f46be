#include "cloud/system/init.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/uptime.h"
#include "cloud/local/namespaces.h"
#include "cloud/network/ports.h"
#include "cloud/system/cgroup.h"
#include "cloud/system/root.h"
#include "net/descriptor.h"

#define RESOLV_CONF_LIMIT (16 * KIB)

/* The quota enforces `cores`. This makes nproc agree, and spreads machines by their addresses. */
static bool narrow_affinity(const struct sandbox *s, struct err *e)
{
	cpu_set_t cpus;

	if (sched_getaffinity(0, sizeof cpus, &cpus) != 0 || s->cores == 0)
		return true;

	int64_t count = CPU_COUNT(&cpus);
	int64_t position = ntohl(inet_addr(s->address)) * s->cores;
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
		if (CPU_ISSET(cpu, &cpus) && position++ % count >= s->cores)
			CPU_CLR(cpu, &cpus);
	return sched_setaffinity(0, sizeof cpus, &cpus) == 0 ||
	       err_errno(e, "cannot choose the machine's cores");
}

static bool report_ports(int channel, struct err *e)
{
	SCOPED(fd_close) int calls = ports_report_calls(e);

	return calls >= 0 && descriptor_send(channel, calls, e);
}

/* systemd will reap the script, so a shell around it reports its end. */
static bool start_installation(const struct installation *installation, struct err *e)
{
	const struct spawn spawn = {
		.argv = (const char *[]){ "/bin/sh", "-c", "/bin/sh <&3 3<&- 4>&-; echo $? >&4",
					  NULL },
		.env = (const char *[]){ "HOME=/root", "LANG=C.UTF-8", NULL },
		.output = installation->output,
		.passed = { (const int[]){ installation->script, installation->status }, 2 },
		.new_session = true,
	};

	return process_spawn(&spawn, &(pid_t){ 0 }, e);
}

static bool build_machine(const struct boot *boot, const char *resolv_conf, struct err *e)
{
	const struct sandbox *s = boot->sandbox;
	bool unified = cgroup_is_unified();

	if (unshare(CLONE_NEWCGROUP) != 0 || setsid() < 0 ||
	    sethostname(s->hostname, strlen(s->hostname)) != 0)
		return err_errno(e, "cannot set up machine %s", s->hostname);
	return namespaces_detach_mounts(e) && root_enter(s, unified, e) &&
	       (!boot->installation || root_personalise(s, e)) &&
	       (boot->is_reboot || root_put_agent_conf(s, e)) &&
	       root_prepare_boot(resolv_conf, e) && narrow_affinity(s, e);
}

/* Returns only after a failure. */
static bool become_systemd(const struct boot *boot, int channel, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	char *resolv_conf = arena_alloc(&a, RESOLV_CONF_LIMIT + 1);
	const char *init = boot->sandbox->init;

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (recv(channel, resolv_conf, RESOLV_CONF_LIMIT, 0) <= 0)
		return err_set(e, ERR_INTERNAL, "the machine's keeper has ended");
	if (!build_machine(boot, resolv_conf, e))
		return false;
	uptime_restart();
	if ((boot->reports_ports && !report_ports(channel, e)) ||
	    (boot->installation && !start_installation(boot->installation, e)))
		return false;

	/* The sanitizers' options reach the agent through systemd. */
	struct strings env = process_clean_environment(&a);
	strings_add(&a, &env, "container=geas");
	strings_add(&a, &env, NULL);
	close_range(FIRST_PASSED_FD, ~0U, CLOSE_RANGE_CLOEXEC);
	execve(init, (char *const *)(const char *[]){ init, NULL }, (char *const *)env.items);
	return err_errno(e, "cannot run the machine's %s", init);
}

bool init_start(const struct boot *boot, struct init *init, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const struct sandbox *s = boot->sandbox;
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
		return err_errno(e, "cannot make a socket pair");
	*init = (struct init){ namespaces_fork(CLONE_NEWNET, e), ends[0], -1 };
	if (init->pid == 0) {
		close(ends[0]);
		become_systemd(boot, ends[1], e);
		send(ends[1], e->msg, strlen(e->msg), MSG_NOSIGNAL);
		_exit(EXIT_FAILURE);
	}
	close(ends[1]);
	return init->pid > 0 && namespaces_map_ids(init->pid, e) &&
	       process_record(sandbox_init_path(&a, s), init->pid, e) &&
	       cgroups_make(s, init->pid, e);
}

/* Its end of the channel closes when it runs systemd. Any text that it sends is an error. */
bool init_release(struct init *init, const char *resolv_conf, struct err *e)
{
	SCOPED(fd_close) int channel = init->channel;
	char failure[sizeof e->msg] = "";

	if (send(channel, resolv_conf, strlen(resolv_conf), MSG_NOSIGNAL) < 0)
		return err_errno(e, "the machine ended at once");
	while (!*failure &&
	       descriptor_receive(channel, failure, sizeof failure - 1, &init->port_calls))
		continue;
	return !*failure || err_set(e, ERR_INTERNAL, "%s", failure);
}
