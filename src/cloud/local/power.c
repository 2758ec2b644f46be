/* Booting and halting sandboxes, from outside them. */

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/cancel.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/process.h"
#include "cloud/local/address.h"
#include "cloud/local/driver.h"
#include "cloud/local/layer.h"
#include "cloud/local/local.h"

/* Much of a boot is spent waiting for the kernel. */
#define THREADS 8
#define REPORT_LIMIT (64 * KIB)

bool sandbox_process(const struct sandbox *s, int *pidfd, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	return process_find(sandbox_process_path(&a, s), pidfd, e);
}

/*
 * Namespaces need a process without threads, so a new one does the work. It shares the lock,
 * which therefore holds until the boot is over, even if our own process is killed.
 */
bool sandbox_boot(const struct sandbox *s, int lock, int lease, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	SCOPED(fd_close) int install = memfd_create("install", MFD_CLOEXEC);
	if (install < 0 || (s->install && pwrite(install, s->install, strlen(s->install), 0) < 0))
		return err_errno(e, "cannot pass the machine its script");

	int ends[2];
	if (pipe2(ends, O_CLOEXEC) != 0)
		return err_errno(e, "cannot make a pipe");
	SCOPED(fd_close) int report = ends[0];

	struct strings env = process_clean_environment(&a);
	strings_add(&a, &env, NULL);
	const char *binary = path_join(&a, s->controller_dir, LOCAL_BINARY);
	const struct spawn spawn = {
		.argv = (const char *[]){ binary, sandbox_driver(s)->role, s->controller_dir, s->id,
					  NULL },
		.env = env.items,
		.directory = "/",
		.output = ends[1],
		.passed = { (const int[]){ lease, lock, install }, 3 },
		.new_session = true,
	};
	pid_t pid = 0;
	bool spawned = process_spawn(&spawn, &pid, e);
	close(ends[1]);
	if (!spawned)
		return false;

	/* A launcher that dies leaves nothing that a repeated create or a destroy cannot find. */
	bool answered = cancel_await(report, POLLIN, INT64_MAX);
	if (!answered)
		kill(pid, SIGKILL);

	const char *said = answered ? fd_read_all(&a, report, REPORT_LIMIT, NULL, e) : NULL;
	fd_close(&report);
	int status = process_reap(pid);
	if (status == 0)
		return true;
	if (str_empty(said))
		return err_set(e, ERR_INTERNAL, "the sandbox's launcher %s",
			       process_describe_end(&a, status));
	return err_set(e, ERR_INTERNAL, "%s", str_trim(&a, said));
}

bool sandbox_resume(const struct sandbox *s, int lock, struct err *e)
{
	SCOPED(fd_close) int pidfd = -1;
	if (!sandbox_process(s, &pidfd, e))
		return false;
	if (pidfd >= 0)
		return true;
	SCOPED(fd_close) int lease = address_lease(s->address, e);
	return lease >= 0 && sandbox_halt(s, 0, e) && sandbox_boot(s, lock, lease, e);
}

static bool stop_recorded(const char *path, int64_t grace, struct err *e)
{
	SCOPED(fd_close) int pidfd = -1;
	return process_find(path, &pidfd, e) && (pidfd < 0 || process_stop(pidfd, grace, e));
}

/* The kernel ends every process of a PID namespace before it reports the end of the first. */
bool sandbox_halt(const struct sandbox *s, int64_t grace, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };

	return stop_recorded(sandbox_process_path(&a, s), grace, e) &&
	       stop_recorded(sandbox_init_path(&a, s), 0, e);
}

/* A machine of the controller's own, locked. */
struct visit {
	struct arena arena;
	struct sandbox sandbox;
	int lock;
};

struct tour {
	const char *controller_dir;
	bool (*step)(const struct tour *, struct visit *, struct err *);
	struct strings api_addresses;
};

static void visit_end(struct visit *v)
{
	fd_close(&v->lock);
	arena_free(&v->arena);
}

static bool visit_one(const struct tour *tour, const char *owner, const char *id, struct err *e)
{
	SCOPED(visit_end) struct visit v = { 0 };
	v.sandbox = sandbox_at(&v.arena, tour->controller_dir, id);
	v.lock = sandbox_lock(&v.sandbox, e);
	if (v.lock < 0)
		return false;
	if (!sandbox_read(&v.arena, &v.sandbox, e))
		return e->code == ERR_NOT_FOUND || e->code == ERR_NOT_VALID;
	return !str_eq(v.sandbox.mark.controller_uuid, owner) || tour->step(tour, &v, e);
}

/* One thread's part of a tour: every THREADS-th machine. */
struct share {
	const struct tour *tour;
	const char *owner;
	struct strings ids;
	size_t first;
	pthread_t thread;
	bool threaded;
	struct err failure;
};

static void *visit_share(void *argument)
{
	struct share *share = argument;
	for (size_t i = share->first; i < share->ids.count; i += THREADS) {
		const char *id = share->ids.items[i];
		struct err e = { 0 };
		if (!visit_one(share->tour, share->owner, id, &e) && !share->failure.code)
			err_set(&share->failure, e.code, "machine %s: %s", id, e.msg);
	}
	return NULL;
}

static bool visit_all(const struct tour *tour, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *owner = local_owner(&a, tour->controller_dir, e);
	struct strings ids;
	if (!owner || !sandbox_ids(&a, tour->controller_dir, &ids, e))
		return false;

	struct share shares[THREADS];
	for (size_t i = 0; i < THREADS; i++) {
		struct share *share = &shares[i];
		*share = (struct share){ tour, owner, ids, .first = i };
		share->threaded = pthread_create(&share->thread, NULL, visit_share, share) == 0;
	}
	bool ok = true;
	for (struct share *share = shares; share < shares + THREADS; share++) {
		if (share->threaded)
			pthread_join(share->thread, NULL);
		else
			visit_share(share);
		if (ok && share->failure.code)
			ok = err_set(e, share->failure.code, "%s", share->failure.msg);
	}
	return ok;
}

static bool start(const struct tour *tour, struct visit *v, struct err *e)
{
	const struct sandbox_driver *driver = sandbox_driver(&v->sandbox);

	if (driver->is_whole && !driver->is_whole(&v->sandbox))
		return true;
	return sandbox_redirect(&v->arena, &v->sandbox, tour->api_addresses, e) &&
	       sandbox_resume(&v->sandbox, v->lock, e);
}

bool local_start_machines(const char *controller_dir, struct strings api_addresses, struct err *e)
{
	return visit_all(&(struct tour){ controller_dir, start, api_addresses }, e);
}

static bool ask_to_halt(UNUSED const struct tour *tour, struct visit *v, struct err *e)
{
	SCOPED(fd_close) int pidfd = -1;
	return sandbox_process(&v->sandbox, &pidfd, e) &&
	       (pidfd < 0 || process_signal(pidfd, SIGTERM, e));
}

static bool finish_halting(UNUSED const struct tour *tour, struct visit *v, struct err *e)
{
	return sandbox_halt(&v->sandbox, sandbox_driver(&v->sandbox)->grace, e);
}

bool local_stop_machines(const char *controller_dir, struct err *e)
{
	/* All shut down at once. The second pass meets any failure again, and reports it. */
	visit_all(&(struct tour){ controller_dir, ask_to_halt }, e);
	return visit_all(&(struct tour){ controller_dir, finish_halting }, e);
}

bool local_refresh(const char *controller_dir, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct strings ids;
	if (!sandbox_ids(&a, controller_dir, &ids, e))
		return false;

	for (size_t i = 0; i < ids.count; i++) {
		struct sandbox s = sandbox_at(&a, controller_dir, ids.items[i]);
		SCOPED(fd_close) int lock = sandbox_lock(&s, e); /* waits out a boot */
		SCOPED(fd_close) int pidfd = -1;
		if (lock < 0)
			return false;
		if (sandbox_read(&a, &s, e) && !str_empty(s.image))
			continue;
		if (dir_exists(s.directory) && !sandbox_process(&s, &pidfd, e))
			return false;
		if (pidfd >= 0)
			return true;
	}
	return layer_discard(controller_dir, e);
}
