#include "lifecycle/local_controller.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/retry.h"
#include "cloud/local/local.h"
#include "cloud/network/shell.h"
#include "controller/backup/backup.h"
#include "controller/directory/controller.h"
#include "controller/directory/directory.h"
#include "controller/directory/member.h"
#include "jujudata/endpoints.h"
#include "spec/os_base.h"
#include "store/store.h"

#define LOOPBACK "127.0.0.1"
#define BIND_TRIES 6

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

/* What was started there would live on in a network that ends with the shell. */
static bool check_outside_shell(struct err *e)
{
	return !getenv(SHELL_VARIABLE) ||
	       err_set(e, ERR_NOT_SUPPORTED,
		       "a local controller cannot be started from within `geas shell`; leave it first");
}

/* A second pass meets any member that the active one was starting during the first. */
static bool stop_daemons(const char *directory, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };

	for (int pass = 0; pass < 2; pass++)
		STRINGS_EACH (member, member_local_directories(&a, directory))
			if (!controller_stop(member, e))
				return false;
	return true;
}

static bool any_member(const char *directory, bool (*test)(const char *member))
{
	SCOPED(arena_free) struct arena a = { 0 };

	STRINGS_EACH (member, member_local_directories(&a, directory))
		if (test(member))
			return true;
	return false;
}

static bool is_running(const char *member)
{
	return controller_running(member) != 0;
}

bool local_controller_runs(const char *directory)
{
	return any_member(directory, is_running);
}

bool local_controller_is_supervised(const char *directory)
{
	return any_member(directory, controller_is_supervised);
}

/* Another controller may have taken the port while this one was down. */
static int listen_or_move(const char *directory, struct err *e)
{
	/* A daemon that was killed a moment ago may not have let go of it yet. */
	struct retry retry = { 5, SECOND, .most_tries = BIND_TRIES };

	do {
		int listener = controller_listen(directory, e);
		if (listener >= 0 || e->code != ERR_ALREADY_EXISTS)
			return listener;
	} while (retry_pause(&retry));
	return controller_move(directory, e);
}

static bool redirect_client(struct lifecycle *lc, const struct known_controller *controller,
			    struct strings addresses, struct err *e)
{
	SCOPED(client_edit_end) struct client_edit edit = { 0 };
	if (!client_edit_begin(lc->arena, &edit, e))
		return false;
	json_t *entry = client_entry(&edit.files, FILE_CONTROLLERS, controller->name);
	struct strings known = json_to_strings(lc->arena, json_object_get(entry, "api-endpoints"));
	if (!entry || !client_set_endpoints(lc->arena, entry, addresses, NULL))
		return true;
	if (addresses.count == 1 && !strings_contain(known, addresses.items[0]))
		say_warning(lc, "the port of controller \"%s\" was taken, so it has moved to %s",
			    controller->name, addresses.items[0]);
	return client_edit_commit(&edit, e);
}

/* A single controller, or one member of a cluster. */
struct starter {
	const char *directory;
	int listener; /* -1 if it is running, or cannot */
	struct err failure;
};

static void close_listener(void *starter)
{
	fd_close(&((struct starter *)starter)->listener);
}

static struct starter *take_port(struct arena *a, const char *directory, bool is_member)
{
	struct starter *s = arena_defer(a, close_listener, arena_alloc(a, sizeof *s));
	struct err e;

	*s = (struct starter){ directory, -1 };
	/* One that was killed a moment ago still looks alive, and others would answer for a member.
	 */
	if (controller_running(directory) && (!is_member || controller_is_supervised(directory)))
		return s;
	/* A supervisor may be waiting to try again; the user is not. */
	if (controller_stop(directory, &e))
		s->listener = listen_or_move(directory, &e);
	if (s->listener < 0)
		s->failure = e;
	return s;
}

/* One member that cannot start must not keep the others down. */
static bool start_all(struct starter *const *starters, size_t count, struct err *e)
{
	bool ok = true;

	for (size_t i = 0; i < count; i++) {
		struct starter *s = starters[i];

		if (s->failure.code)
			*e = s->failure;
		ok &= !s->failure.code &&
		      (s->listener < 0 || controller_start(s->directory, s->listener, e));
	}
	return ok;
}

bool local_controller_start(struct lifecycle *lc, const struct known_controller *controller,
			    struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *directory = controller->directory;
	SCOPED(fd_close) int lock = lock_controller(controller, e);
	struct strings members = member_local_directories(&a, directory), addresses = { 0 };
	struct starter **starters = arena_array(&a, members.count, sizeof(struct starter *));
	bool was_down = !local_controller_runs(directory);

	if (lock < 0 || !check_outside_shell(e))
		return false;
	for (size_t i = 0; i < members.count; i++) {
		struct strings own;

		starters[i] = take_port(&a, members.items[i], members.count > 1);
		if (!controller_addresses(&a, members.items[i], &own, e))
			return false;
		strings_add(&a, &addresses, own.items[0]);
	}
	if ((was_down && !local_refresh(directory, e)) ||
	    !redirect_client(lc, controller, addresses, e))
		return false;

	/* Machines first, so the daemon never sees them stopped. Their agents queue at the port. */
	struct err machines = { 0 };
	bool machines_started = local_start_machines(directory, addresses, &machines);
	return start_all(starters, members.count, e) &&
	       (machines_started ||
		err_set(e, machines.code, "the controller runs, but %s", machines.msg));
}

bool local_controller_stop(const struct known_controller *controller, struct err *e)
{
	SCOPED(fd_close) int lock = lock_controller(controller, e);
	/* The daemon first, so that it makes no machine behind our back. */
	return lock >= 0 && stop_daemons(controller->directory, e) &&
	       local_stop_machines(controller->directory, e);
}

bool local_controller_restore(const struct known_controller *controller,
			      const struct backup *backup, const json_t *terms, struct err *e)
{
	SCOPED(fd_close) int lock = lock_controller(controller, e);
	return lock >= 0 && check_outside_shell(e) && stop_daemons(controller->directory, e) &&
	       backup_restore(backup, controller->directory, terms, e);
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
	bool started = controller_start(directory, created->listener, e);
	fd_close(&created->listener);
	return started;
}

bool local_controller_create(struct lifecycle *lc, const struct known_controller *controller,
			     struct controller_seed *seed, int port,
			     struct controller_created *created, struct err *e)
{
	struct arena *a = lc->arena;
	const char *base = base_of_host(a);
	char hostname[HOST_NAME_MAX + 1] = "localhost";

	if (seed->base && !str_eq(seed->base, base))
		say_warning(lc, "a local controller runs on this host, whose base is %s", base);
	gethostname(hostname, sizeof hostname - 1);
	seed->hostname = arena_strdup(a, hostname);
	seed->address = str_or(seed->address, LOOPBACK);
	seed->base = base;
	if (!check_outside_shell(e) || !controller->cloud->doctor.check(e) ||
	    !reserve_directory(a, controller, e))
		return false;
	if (create_and_start(a, controller, seed, port, created, e))
		return true;
	struct err cleanup = { 0 };
	if (!tree_remove(controller->directory, &cleanup))
		say_warning(lc, "%s", cleanup.msg);
	return false;
}

bool local_controller_list(struct arena *a, const struct known_controller *controller,
			   struct instances *found, struct err *e)
{
	return !dir_exists(controller->directory) ||
	       (check_owner(controller, e) &&
		local_list_machines(a, controller->directory, found, e));
}

bool local_controller_remove(struct lifecycle *lc, const struct known_controller *controller,
			     struct err *e)
{
	const char *directory = controller->directory;
	if (!dir_exists(directory)) {
		say_warning(lc, "%s does not exist, so controller \"%s\" is only forgotten",
			    directory, controller->name);
		return true;
	}

	SCOPED(fd_close) int lock = lock_controller(controller, e);
	struct strings strangers = { 0 };
	if (lock < 0 || !stop_daemons(directory, e) ||
	    !backup_sweep(path_parent(lc->arena, directory), e) ||
	    !local_remove(lc->arena, directory, controller->uuid, &strangers, e))
		return false;
	if (strangers.count > 0)
		say_warning(lc, "%s is kept, because these do not carry the controller's mark: %s",
			    directory, strings_join(lc->arena, strangers, ", "));
	return true;
}

bool local_controller_has_database(struct arena *a, const char *directory)
{
	return file_exists(path_join(a, directory, CA_CERT_FILE)) &&
	       !dir_exists(path_join(a, directory, RAFT_DIR));
}

bool local_controller_check_database(struct arena *a, const char *directory, struct err *e)
{
	const char *path = path_join(a, directory, STORE_FILE);
	struct store *store = store_check_present(path, e) ? store_peek(path, e) : NULL;
	bool sound = store && store_verify(store, e);

	store_close(store);
	return sound;
}
