#include "cloud/network/shell.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "cloud/network/guest.h"
#include "cloud/network/netns.h"

#define RESOLV_CONF "/etc/resolv.conf"
#define LAST_VISITOR 254
/* As shells have them. */
#define EXIT_NOT_RUNNABLE 126
#define EXIT_NOT_FOUND 127

/* The terminal sends the others to the command itself. */
static const int passed_on[] = { SIGHUP, SIGTERM };

/* Through these, programs would ask the host's resolver in spite of resolv.conf. */
static const char *const resolver_sockets[] = {
	"/run/nscd/socket",
	"/run/systemd/resolve/io.systemd.Resolve",
};

struct shell {
	struct guest guest;
	const char *address;
	pid_t child;
	int wait_status;
	uv_signal_t on_child, on_order[COUNT_OF(passed_on)];
};

static bool plug_in(struct arena *a, struct shell *shell, struct err *e)
{
	struct guest *guest = &shell->guest;

	guest->netns = netns_create(e);
	if (guest->netns < 0)
		return false;
	for (int n = 2; n <= LAST_VISITOR; n++) {
		shell->address = arena_printf(a, NETWORK_VISITOR_PREFIX "%d", n);
		if (network_plug(&guest->network, guest->netns, shell->address, NETWORK_VISITORS,
				 e))
			return true;
		if (e->code != ERR_ALREADY_EXISTS)
			return false;
	}
	return err_set(e, ERR_LIMIT, "at most %d shells can be on one network", LAST_VISITOR - 1);
}

/* The host's nameserver may be on its loopback, and knows no machine. */
static bool enter(const struct guest *guest, const char *resolv_conf, struct err *e)
{
	if (setns(guest->netns, CLONE_NEWNET) != 0 || unshare(CLONE_NEWNS) != 0 ||
	    mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL) != 0)
		return err_errno(e, "cannot enter the machines' network");
	for (size_t i = 0; i < COUNT_OF(resolver_sockets); i++)
		if (mount("/dev/null", resolver_sockets[i], NULL, MS_BIND, NULL) != 0 &&
		    errno != ENOENT)
			return err_errno(e, "cannot hide %s", resolver_sockets[i]);
	return mount(resolv_conf, RESOLV_CONF, NULL, MS_BIND, NULL) == 0 ||
	       err_errno(e, "cannot replace " RESOLV_CONF);
}

static _Noreturn void run_command(const struct guest *guest, const char *resolv_conf,
				  const char *const *argv)
{
	struct err e;
	int status = EXIT_FAILURE;

	prctl(PR_SET_PDEATHSIG, SIGHUP); /* its network ends with us */
	if (enter(guest, resolv_conf, &e)) {
		close(guest->network.hub);
		setenv(SHELL_VARIABLE, guest->controller_dir, true);
		execvp(argv[0], (char *const *)argv);
		status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_RUNNABLE;
		err_errno(&e, "cannot run %s", argv[0]);
	}
	fprintf(stderr, "ERROR %s\n", e.msg);
	_exit(status);
}

/* slirp4netns may be a child too. */
static void on_child(uv_signal_t *signal, UNUSED int number)
{
	struct shell *shell = CONTAINER_OF(signal, struct shell, on_child);
	int status;

	for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
		if (pid == shell->child) {
			shell->wait_status = status;
			uv_stop(signal->loop);
		}
	}
}

static void on_order(uv_signal_t *signal, int number)
{
	kill(((struct shell *)signal->data)->child, number);
}

static bool serve_command(struct shell *shell, const char *resolv_conf, const char *const *argv,
			  struct err *e)
{
	uv_loop_t *loop = shell->guest.loop;

	uv_signal_init(loop, &shell->on_child);
	uv_signal_start(&shell->on_child, on_child, SIGCHLD);
	shell->child = fork();
	if (shell->child < 0)
		return err_errno(e, "cannot start a process");
	if (shell->child == 0)
		run_command(&shell->guest, resolv_conf, argv);

	signal(SIGINT, SIG_IGN);
	signal(SIGQUIT, SIG_IGN);
	signal(SIGPIPE, SIG_IGN);
	for (size_t i = 0; i < COUNT_OF(passed_on); i++) {
		shell->on_order[i].data = shell;
		uv_signal_init(loop, &shell->on_order[i]);
		uv_signal_start(&shell->on_order[i], on_order, passed_on[i]);
	}
	uv_run(loop, UV_RUN_DEFAULT);
	return true;
}

bool network_shell(const char *controller_dir, struct strings endpoints, const char *const *argv,
		   int *wait_status, struct err *e)
{
	/* libuv's default loop refers to it until the process ends. */
	static struct shell shell;
	static struct arena a;
	const char *member = arena_printf(&a, "shell-%d", getpid());
	struct guest *guest = &shell.guest;

	guest->controller_dir = controller_dir;
	if (!network_join(&a, controller_dir, member, &guest->network, e))
		return false;
	guest->loop = uv_default_loop();

	const char *text = plug_in(&a, &shell, e) ? guest_serve(&a, guest, e) : NULL;
	if (text)
		guest_forward(guest, endpoints);

	/* It must stay until the end: a mount of a deleted file cannot be lent to a build. */
	const char *resolv_conf =
		arena_printf(&a, "%s/%s.resolv", guest->network.directory, member);
	bool ok = text && file_replace(resolv_conf, text, strlen(text), 0644, SURVIVES_CRASH, e) &&
		  serve_command(&shell, resolv_conf, argv, e) &&
		  network_unplug(&guest->network, shell.address, e);

	unlink(resolv_conf);
	network_forget(controller_dir, member);
	*wait_status = shell.wait_status;
	return ok;
}
