#include "cli/local_controller.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "agent/supervisor.h"
#include "base/clock.h"
#include "base/file.h"
#include "cli/output.h"
#include "cloud/local.h"
#include "spec/os_base.h"

#define LOOPBACK "127.0.0.1"
#define BIND_TRIES 5
#define READY_TIMEOUT (2 * MINUTE)
/* Longer than the supervisor gives its child. */
#define STOP_GRACE (15 * SECOND)

/* Closing the descriptor unlocks; -1 on failure. */
static int lock_directory(const char *directory, struct err *e)
{
	int fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (fd < 0 || flock(fd, LOCK_EX) != 0) {
		err_errno(e, "cannot lock %s", directory);
		fd_close(&fd);
	}
	return fd;
}

static bool check_owner(const struct known_controller *controller, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *owner = local_owner(&a, controller->directory, e);
	if (!owner && e->code != ERR_NOT_FOUND)
		return false;
	return str_eq(owner, controller->uuid) ||
	       err_set(e, ERR_NOT_OWNED, "controller \"%s\" does not live in %s", controller->name,
		       controller->directory);
}

/* The same, once the directory is seen to be this controller's. */
static int lock_controller(const struct known_controller *controller, struct err *e)
{
	int lock = lock_directory(controller->directory, e);
	if ((lock >= 0 || e->code == ERR_NOT_FOUND) && !check_owner(controller, e))
		fd_close(&lock);
	return lock;
}

/* The supervisor goes first, or it would start the daemon again. */
static bool stop_daemon(const char *directory, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	SCOPED(fd_close) int supervisor = -1;
	if (!process_find(path_join(&a, directory, SUPERVISOR_RECORD), &supervisor, e) ||
	    (supervisor >= 0 && !process_stop(supervisor, STOP_GRACE, e)))
		return err_wrap(e, "stopping the controller's supervisor");

	/* Ask again once it is open: a PID that still holds the lock has not been reused. */
	pid_t pid = controller_running(directory);
	SCOPED(fd_close) int daemon = pid > 0 ? process_open(pid) : -1;
	if (daemon < 0 || controller_running(directory) != pid)
		return true;
	return process_stop(daemon, STOP_GRACE, e) || err_wrap(e, "stopping the controller");
}

static bool start_daemon(const char *directory, int listener, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	int ends[2];
	if (pipe2(ends, O_CLOEXEC) != 0)
		return err_errno(e, "cannot make a pipe");
	SCOPED(fd_close) int ready = ends[0];

	struct strings env = process_clean_environment(&a);
	strings_add(&a, &env, NULL);
	const struct spawn spawn = {
		.argv = (const char *[]){ path_join(&a, directory, LOCAL_BINARY), ROLE_SUPERVISOR,
					  SUPERVISE_CONTROLLER, directory, NULL },
		.env = env.items,
		.directory = "/",
		.passed = { (const int[]){ listener, ends[1] }, 2 },
		.new_session = true,
	};
	pid_t supervisor = 0;
	bool spawned = process_spawn(&spawn, &supervisor, e);
	close(ends[1]);
	if (!spawned)
		return false;
	if (controller_await_ready(ready, READY_TIMEOUT, e))
		return true;
	kill(supervisor, SIGTERM);
	process_reap(supervisor);
	return false;
}

/* Another controller may have taken the port while this one was down. */
static int listen_or_move(const char *directory, struct err *e)
{
	/* A daemon that was killed a moment ago may not have let go of it yet. */
	for (int64_t tries = 1; tries <= BIND_TRIES; tries++) {
		int listener = controller_listen(directory, e);
		if (listener >= 0 || e->code != ERR_ALREADY_EXISTS)
			return listener;
		usleep((useconds_t)backoff(tries, 5, SECOND) * 1000);
	}
	return controller_move(directory, e);
}

static bool redirect_client(struct invocation *in, const struct known_controller *controller,
			    struct strings addresses, struct err *e)
{
	SCOPED(client_edit_end) struct client_edit edit = { 0 };
	if (!client_edit_begin(in->arena, &edit, e))
		return false;
	json_t *entry = client_entry(&edit.files, FILE_CONTROLLERS, controller->name);
	json_t *endpoints = json_keep(in->arena, json_from_strings(addresses));
	if (!entry || json_equal(json_object_get(entry, "api-endpoints"), endpoints))
		return true;
	json_object_set(entry, "api-endpoints", endpoints);
	output_warning(in, "the port of controller \"%s\" was taken, so it has moved to %s",
		       controller->name, strings_join(in->arena, addresses, ", "));
	return client_edit_commit(&edit, e);
}

bool local_controller_start(struct invocation *in, const struct known_controller *controller,
			    struct err *e)
{
	const char *directory = controller->directory;
	SCOPED(fd_close) int lock = lock_controller(controller, e);
	SCOPED(fd_close) int listener = -1;
	if (lock < 0)
		return false;
	if (!controller_running(directory)) {
		/* A supervisor may be waiting to try again; the user is not. */
		if (!stop_daemon(directory, e) || !local_refresh(directory, e))
			return false;
		listener = listen_or_move(directory, e);
		if (listener < 0)
			return false;
	}
	struct strings addresses;
	if (!controller_addresses(in->arena, directory, &addresses, e) ||
	    !redirect_client(in, controller, addresses, e))
		return false;

	/* Machines first, so the daemon never sees them stopped. Their agents queue at the port. */
	struct err machines = { 0 };
	bool machines_started = local_start_machines(directory, addresses, &machines);
	if (listener >= 0 && !start_daemon(directory, listener, e))
		return false;
	return machines_started ||
	       err_set(e, machines.code, "the controller runs, but %s", machines.msg);
}

bool local_controller_stop(const struct known_controller *controller, struct err *e)
{
	SCOPED(fd_close) int lock = lock_controller(controller, e);
	/* The daemon first, so that it makes no machine behind our back. */
	return lock >= 0 && stop_daemon(controller->directory, e) &&
	       local_stop_machines(controller->directory, e);
}

bool local_controller_restore(const struct known_controller *controller,
			      const struct backup *backup, const char *admin_password,
			      struct err *e)
{
	SCOPED(fd_close) int lock = lock_controller(controller, e);
	return lock >= 0 && stop_daemon(controller->directory, e) &&
	       backup_restore(backup, controller->directory, admin_password, e);
}

/* Making the directory reserves the name. */
static bool reserve_directory(struct arena *a, const struct known_controller *controller,
			      struct err *e)
{
	if (!dir_make(path_parent(a, controller->directory), 0700, e))
		return false;
	if (mkdir(controller->directory, 0700) == 0)
		return true;
	if (errno != EEXIST)
		return err_errno(e, "cannot make directory %s", controller->directory);
	return err_set(
		e, ERR_ALREADY_EXISTS,
		"%s already exists; if it is left from an earlier controller, remove it with "
		"\"geas kill-controller %s\"",
		controller->directory, controller->name);
}

static bool create_and_start(struct arena *a, const struct known_controller *controller,
			     const struct controller_seed *seed, int port,
			     struct controller_created *created, struct err *e)
{
	const char *directory = controller->directory;
	const struct controller_network network = { .listen_host = seed->address, .port = port };
	SCOPED(fd_close) int lock = lock_directory(directory, e);
	if (lock < 0 || !local_prepare(directory, controller->uuid, controller->juju_data, e) ||
	    !controller_create(a, directory, seed, &network, created, e))
		return false;
	bool started = start_daemon(directory, created->listener, e);
	fd_close(&created->listener);
	return started;
}

static bool bootstrap(struct invocation *in, const struct known_controller *controller,
		      struct controller_seed *seed, const struct bootstrap_wishes *wishes,
		      struct controller_created *created, struct err *e)
{
	struct arena *a = in->arena;
	char hostname[HOST_NAME_MAX + 1] = "localhost";
	gethostname(hostname, sizeof hostname - 1);
	seed->hostname = arena_strdup(a, hostname);
	seed->address = str_or(wishes->listen_address, LOOPBACK);
	seed->base = base_of_host(a);

	if (wishes->placement)
		return err_set(e, ERR_NOT_SUPPORTED, "the local cloud has no placement \"%s\"",
			       wishes->placement);
	if (wishes->base && !str_eq(wishes->base, seed->base))
		output_warning(in, "a local controller runs on this host, whose base is %s",
			       seed->base);
	if (!local_check_host(e) || !reserve_directory(a, controller, e))
		return false;
	if (create_and_start(a, controller, seed, wishes->port, created, e))
		return true;
	struct err cleanup = { 0 };
	if (!tree_remove(controller->directory, &cleanup))
		output_warning(in, "%s", cleanup.msg);
	return false;
}

static bool may_answer(const struct known_controller *controller)
{
	return controller_running(controller->directory) != 0;
}

static bool list(struct arena *a, const struct known_controller *controller,
		 struct instances *found, struct err *e)
{
	*found = (struct instances){ 0 };
	return !dir_exists(controller->directory) ||
	       (check_owner(controller, e) &&
		local_list_machines(a, controller->directory, found, e));
}

static bool remove_controller(struct invocation *in, const struct known_controller *controller,
			      struct err *e)
{
	const char *directory = controller->directory;
	if (!dir_exists(directory)) {
		output_warning(in, "%s does not exist, so controller \"%s\" is only forgotten",
			       directory, controller->name);
		return true;
	}

	SCOPED(fd_close) int lock = lock_controller(controller, e);
	struct strings strangers = { 0 };
	if (lock < 0 || !stop_daemon(directory, e) ||
	    !local_remove(in->arena, directory, controller->uuid, &strangers, e))
		return false;
	if (strangers.count > 0)
		output_warning(in,
			       "%s is kept, because these do not carry the controller's mark: %s",
			       directory, strings_join(in->arena, strangers, ", "));
	return true;
}

const struct controller_cloud local_cloud = {
	.type = CLOUD_LOCAL,
	.first_model = "default",
	.bootstrap = bootstrap,
	.may_answer = may_answer,
	.list = list,
	.remove = remove_controller,
};
