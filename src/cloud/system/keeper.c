#include "cloud/system/keeper.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/inotify.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "cloud/network/names.h"
#include "cloud/network/netns.h"
#include "cloud/network/ports.h"
#include "cloud/network/spaces.h"
#include "cloud/system/cgroup.h"
#include "cloud/system/driver.h"
#include "cloud/system/system.h"
#include "spec/cidr.h"

#define MODULE "geas.keeper"
/* What systemd takes as the power button. */
#define SIGNAL_POWER_OFF (SIGRTMIN + 4)
/* How the kernel ends a namespace's first process that asks for a reboot, or to halt. */
#define SIGNAL_REBOOTED SIGHUP
#define SIGNAL_HALTED SIGINT

struct keeper {
	const struct sandbox *sandbox;
	struct init init;
	struct guest guest;
	struct ports ports;
	int root;
	uv_signal_t on_term, on_child;
	uv_fs_event_t conf_watch;
	uv_timer_t power_button;
	bool is_stopping;
};

/* A cluster gains members, a controller moves, and proxies change. The agent writes them down. */
static void follow_agent(struct keeper *k)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const struct sandbox *s = k->sandbox;
	const char *path =
		path_join(&a, path_parent(&a, agent_conf_path(&a, s->tag)), AGENT_SERVERS);
	const char *noted = sandbox_read_inside(&a, k->root, path);
	struct strings endpoints = sandbox_agent_addresses(&a, s, k->root);

	STRINGS_EACH (server, strings_split(&a, str_or(noted, ""), "\n"))
		strings_add(&a, &endpoints, server);
	/* The installation wrote these into the machine's own files. */
	STRINGS_EACH (server, s->endpoints)
		strings_add(&a, &endpoints, server);
	guest_forward(&k->guest, endpoints);
}

static void on_conf_changed(uv_fs_event_t *watch, const char *name, UNUSED int events,
			    UNUSED int status)
{
	if (str_eq(name, AGENT_CONF) || str_eq(name, AGENT_SERVERS))
		follow_agent(CONTAINER_OF(watch, struct keeper, conf_watch));
}

static bool watch_conf(struct keeper *k, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *path = path_parent(&a, agent_conf_path(&a, k->sandbox->tag));

	k->root = sandbox_open_root(k->sandbox, e);
	if (k->root < 0)
		return false;

	SCOPED(fd_close) int directory = sandbox_open_inside(k->root, path, O_PATH | O_DIRECTORY);
	uv_fs_event_init(k->guest.loop, &k->conf_watch);
	int status = uv_fs_event_start(&k->conf_watch, on_conf_changed,
				       arena_printf(&a, "/proc/self/fd/%d", directory), 0);
	if (status == UV_EMFILE)
		return err_set(
			e, ERR_LIMIT,
			"this user has no inotify instance left; allow more with `sudo sysctl"
			" -w fs.inotify.max_user_instances=1024`");
	follow_agent(k);
	return status == 0 || err_set(e, ERR_INTERNAL, "cannot watch the machine's %s: %s", path,
				      uv_strerror(status));
}

static void press_power_button(uv_timer_t *timer)
{
	kill(CONTAINER_OF(timer, struct keeper, power_button)->init.pid, SIGNAL_POWER_OFF);
}

/* Again each second: a first process loses a signal that it does not yet handle. */
static void on_term(uv_signal_t *signal, UNUSED int number)
{
	struct keeper *k = CONTAINER_OF(signal, struct keeper, on_term);

	k->is_stopping = true;
	uv_timer_start(&k->power_button, press_power_button, 0, SECOND);
}

static void log_end(const struct sandbox *s, int wait_status)
{
	SCOPED(arena_free) struct arena a = { 0 };
	int signal = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0;
	const char *hint = signal == SIGKILL && s->memory
				   ? arena_printf(&a, "; is mem=%" PRId64 "M enough?", s->memory)
				   : "";

	if (wait_status != 0 && signal != SIGNAL_REBOOTED && signal != SIGNAL_HALTED)
		dprintf(STDERR_FILENO, "its systemd %s%s\n", process_describe_end(&a, wait_status),
			hint);
}

/* A new image of this process starts clean, and keeps the lease, the hub and our record. */
static _Noreturn void finish(struct keeper *k, int wait_status)
{
	const struct sandbox *s = k->sandbox;
	struct err e;

	log_end(s, wait_status);
	close(k->root);
	if (!network_unplug(&k->guest.network, s->address, &e) ||
	    !spaces_unplug(&k->guest.network, s->nics, &e) || !cgroups_remove(s, &e))
		log_write(LOG_WARNING, MODULE, "%s", e.msg);
	if (!k->is_stopping && WIFSIGNALED(wait_status) && WTERMSIG(wait_status) == SIGNAL_REBOOTED)
		execl("/proc/self/exe", program_invocation_name, ROLE_SYSTEM_REBOOT,
		      s->controller_dir, s->id, (char *)NULL);
	network_forget(s->controller_dir, s->id);
	_exit(EXIT_SUCCESS);
}

/* slirp4netns may be a child too. */
static void on_child(uv_signal_t *signal, UNUSED int number)
{
	struct keeper *k = CONTAINER_OF(signal, struct keeper, on_child);
	int status;

	for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;)
		if (pid == k->init.pid)
			finish(k, status);
}

static bool connect_machine(struct arena *a, struct keeper *k, struct err *e)
{
	const struct sandbox *s = k->sandbox;
	struct guest *guest = &k->guest;

	guest->netns = netns_of(k->init.pid, e);
	if (guest->netns < 0 || !network_unplug(&guest->network, s->address, e) ||
	    !network_plug(&guest->network, guest->netns, s->address, s->subnet, e) ||
	    !spaces_unplug(&guest->network, s->nics, e) ||
	    !spaces_plug(&guest->network, guest->netns, s->nics, e) ||
	    !names_add(s->controller_dir, s->hostname, s->address, e))
		return false;
	STRINGS_EACH (nic, s->nics)
		if (!names_add_reverse(s->controller_dir, s->hostname, cidr_address(a, nic), e))
			return false;

	const char *resolv_conf = guest_serve(a, guest, e);
	return resolv_conf && init_release(&k->init, resolv_conf, e) && watch_conf(k, e) &&
	       (k->init.port_calls < 0 || ports_publish(&k->ports, k->init.port_calls, e));
}

/* After the machine's first process has begun, so that it inherits none of this. */
static void take_signals(struct keeper *k)
{
	uv_loop_t *loop = k->guest.loop;
	struct rlimit files;

	signal(SIGPIPE, SIG_IGN);
	uv_timer_init(loop, &k->power_button);
	uv_signal_init(loop, &k->on_term);
	uv_signal_start(&k->on_term, on_term, SIGTERM);
	uv_signal_init(loop, &k->on_child);
	uv_signal_start(&k->on_child, on_child, SIGCHLD);
	/* Each relayed connection takes two. */
	if (getrlimit(RLIMIT_NOFILE, &files) == 0)
		setrlimit(RLIMIT_NOFILE, &(struct rlimit){ files.rlim_max, files.rlim_max });
}

bool keeper_run(struct boot boot, void (*booted)(void *context), void *context, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const struct sandbox *s = boot.sandbox;
	struct keeper k = {
		.sandbox = s,
		.guest.controller_dir = s->controller_dir,
		.ports = { &k.guest, s->address },
	};

	boot.reports_ports = str_after(s->address, "127.");
	if (!process_record(sandbox_process_path(&a, s), getpid(), e) ||
	    !network_join(&a, s->controller_dir, s->id, &k.guest.network, e) ||
	    !init_start(&boot, &k.init, e))
		return false;
	k.guest.loop = uv_default_loop();
	take_signals(&k);
	if (!connect_machine(&a, &k, e))
		return false;
	if (booted)
		booted(context);
	uv_run(k.guest.loop, UV_RUN_DEFAULT);
	return err_set(e, ERR_INTERNAL, "the keeper has nothing left to wait for");
}

int system_reboot_main(int argc, char **argv)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct sandbox s;
	struct err e;

	signal(SIGPIPE, SIG_DFL);
	if (system_read_machine(&a, argc, argv, &s, &e))
		keeper_run((struct boot){ &s, .is_reboot = true }, NULL, NULL, &e);
	log_write(LOG_ERROR, MODULE, "cannot boot again: %s", e.msg);
	_exit(EXIT_FAILURE);
}
