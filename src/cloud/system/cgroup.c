#include "cloud/system/cgroup.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "base/retry.h"

#define MODULE "geas.cgroup"
#define RECORD "cgroups"
#define PREFIX "geas-"
#define INNER "machine"
#define TABLE_LIMIT (16 * MIB)
#define CPU_PERIOD 100000 /* the kernel's default, in microseconds */
#define OPEN_DIRECTORIES 16
/* In /proc/self/cgroup, what version 2 has in the place of controllers. */
#define UNIFIED ""
#define NAMED "name=systemd"

/* Where this process is in one hierarchy. Both are directories, or NULL if it is not mounted. */
struct position {
	const char *top, *own;
};

static const char *read_text(struct arena *a, const char *directory, const char *name)
{
	struct err absent;

	return str_or(file_read(a, path_join(a, directory, name), TABLE_LIMIT, NULL, &absent), "");
}

static bool lists(struct arena *a, const char *list, const char *controller)
{
	return strings_contain(strings_split(a, list, ", \n"), controller);
}

/* Lines are NUMBER:CONTROLLERS:PATH. */
static const char *own_path(struct arena *a, const char *controller)
{
	const char *number, *controllers, *path;

	STRINGS_EACH (line, strings_split(a, read_text(a, "/proc/self", "cgroup"), "\n"))
		if (str_cut(a, line, ':', &number, &path) &&
		    str_cut(a, path, ':', &controllers, &path) &&
		    (*controller ? lists(a, controllers, controller) : !*controllers))
			return path;
	return NULL;
}

/* Lines are ID PARENT DEVICE ROOT POINT ... - TYPE SOURCE OPTIONS. In Docker, ROOT may not be /. */
static struct position find_position(struct arena *a, const char *controller)
{
	const char *path = own_path(a, controller);
	struct position found = { 0 };

	STRINGS_EACH (line, strings_split(a, read_text(a, "/proc/self", "mountinfo"), "\n")) {
		const char *tail = strstr(line, *controller ? " - cgroup " : " - cgroup2 ");
		if (!path || !tail || (*controller && !lists(a, tail, controller)))
			continue;

		const char **words = strings_split(a, line, " ").items;
		const char *below = str_after(path, str_eq(words[3], "/") ? "" : words[3]);
		if (below)
			found = (struct position){
				words[4],
				arena_printf(a, "%s%s", words[4], str_eq(below, "/") ? "" : below),
			};
	}
	return found;
}

static bool is_ours(struct arena *a, const char *cgroup)
{
	return cgroup && access(cgroup, W_OK) == 0 &&
	       access(path_join(a, cgroup, "cgroup.procs"), W_OK) == 0;
}

/* Our own cgroup in that hierarchy, if we may make others in it. */
static const char *own_cgroup(struct arena *a, const char *controller)
{
	const char *own = find_position(a, controller).own;

	return is_ours(a, own) ? own : NULL;
}

/*
 * Beside our own unit, if we may. To stop a unit, systemd signals every process below it at once,
 * and a machine's systemd then hangs instead of shutting down when its keeper asks.
 */
static const char *tracking_parent(struct arena *a)
{
	const char *own = own_cgroup(a, UNIFIED) ?: own_cgroup(a, NAMED);
	const char *above = own ? path_parent(a, own) : "";

	return str_ends_with(above, ".slice") && is_ours(a, above) ? above : own;
}

/* Version 2 forbids it in a cgroup with processes, such as ours, but for the root, with no type. */
static bool can_pass_on(struct arena *a, const char *cgroup, const char *controller)
{
	return lists(a, read_text(a, cgroup, "cgroup.controllers"), controller) &&
	       (!*read_text(a, cgroup, "cgroup.procs") || !*read_text(a, cgroup, "cgroup.type"));
}

/* The nearest cgroup of ours whose children can have that controller. */
static const char *unified_parent(struct arena *a, const char *controller)
{
	struct position at = find_position(a, UNIFIED);

	for (const char *cgroup = at.own; is_ours(a, cgroup); cgroup = path_parent(a, cgroup)) {
		if (can_pass_on(a, cgroup, controller))
			return cgroup;
		if (str_eq(cgroup, at.top))
			break;
	}
	return NULL;
}

bool cgroup_is_unified(void)
{
	SCOPED(arena_free) struct arena a = { 0 };

	return own_cgroup(&a, UNIFIED);
}

bool cgroup_can_limit_memory(void)
{
	SCOPED(arena_free) struct arena a = { 0 };

	return own_cgroup(&a, "memory") || unified_parent(&a, "memory");
}

bool cgroup_check(struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *own = find_position(&a, UNIFIED).own ?: find_position(&a, NAMED).own;

	if (own_cgroup(&a, UNIFIED) || own_cgroup(&a, NAMED))
		return true;
	if (!own)
		return err_set(e, ERR_NOT_SUPPORTED,
			       "systemd needs cgroups, and none are mounted\nMount them with `sudo"
			       " mount -t cgroup2 none /sys/fs/cgroup`.");
	/* Our own ID says nothing: a keeper is root of a user namespace. */
	if (access(own, W_OK) != 0 && errno == EROFS)
		return err_set(e, ERR_NOT_SUPPORTED,
			       "systemd needs a cgroup of its own, and %s is read-only\nIn a"
			       " container, make it writable: `--privileged` for Docker.",
			       own);
	return err_set(e, ERR_NOT_SUPPORTED,
		       "systemd needs a cgroup of its own, and this user cannot write in %s\nStop"
		       " the controller if it runs, and start it from `systemd-run --user --scope"
		       " -p Delegate=yes $SHELL`.",
		       own);
}

static bool write_text(struct arena *a, const char *cgroup, const char *name, const char *text,
		       struct err *e)
{
	const char *path = path_join(a, cgroup, name);
	SCOPED(fd_close) int fd = open(path, O_WRONLY | O_CLOEXEC);

	return (fd >= 0 && fd_write_all(fd, text, strlen(text))) ||
	       err_errno(e, "cannot write %s", path);
}

struct limit {
	const char *constraint, *controller;
	int64_t amount; /* 0 for none */
	const char *old_file, *file;
	const char *value;  /* for `file`, if that is not the amount */
	const char *parent; /* in version 1, or NULL */
};

struct plan {
	struct arena *arena;
	const struct sandbox *sandbox;
	struct strings cgroups; /* `outer`, and any for limits in version 1 */
	/*
	 * The machine lives in the inner. The outer passes controllers on to it, and so keeps the
	 * host's systemd from withdrawing those that its own units do not use.
	 */
	const char *outer, *inner;
};

static const char *plan_child(struct plan *plan, const char *parent)
{
	const char *child = arena_printf(plan->arena, "%s/" PREFIX "%s", parent, plan->sandbox->id);

	strings_add_once(plan->arena, &plan->cgroups, child);
	return child;
}

/* Recorded first, so that none is ever forgotten. */
static bool make_planned(const struct plan *plan, struct err *e)
{
	struct arena *a = plan->arena;
	const char *text = strings_join(a, plan->cgroups, "\n");

	if (!file_replace(path_join(a, plan->sandbox->directory, RECORD), text, strlen(text), 0600,
			  SURVIVES_CRASH, e))
		return false;
	STRINGS_EACH (cgroup, plan->cgroups)
		if (mkdir(cgroup, 0755) != 0)
			return err_errno(e, "cannot make cgroup %s", cgroup);
	return dir_make(plan->inner, 0755, e);
}

static bool pass_on(struct arena *a, const char *cgroup, const char *controller, struct err *e)
{
	return write_text(a, cgroup, "cgroup.subtree_control", arena_printf(a, "+%s", controller),
			  e);
}

static bool apply_limit(struct plan *plan, const struct limit *limit, struct err *e)
{
	struct arena *a = plan->arena;
	const char *amount = arena_printf(a, "%" PRId64, limit->amount);

	if (limit->parent)
		return write_text(a, plan_child(plan, limit->parent), limit->old_file, amount, e);
	return pass_on(a, path_parent(a, plan->outer), limit->controller, e) &&
	       pass_on(a, plan->outer, limit->controller, e) &&
	       write_text(a, plan->inner, limit->file, limit->value ?: amount, e);
}

static bool move_in(const struct plan *plan, pid_t pid, struct err *e)
{
	struct arena *a = plan->arena;
	const char *controllers = read_text(a, plan->outer, "cgroup.controllers");

	/* For the limits of the machine's own services. */
	STRINGS_EACH (controller, strings_split(a, controllers, " \n"))
		if (!pass_on(a, plan->outer, controller, e))
			return false;
	STRINGS_EACH (cgroup, plan->cgroups)
		if (!write_text(a, str_eq(cgroup, plan->outer) ? plan->inner : cgroup,
				"cgroup.procs", arena_printf(a, "%d", pid), e))
			return false;
	return true;
}

bool cgroups_make(const struct sandbox *s, pid_t pid, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct plan plan = { &a, s };
	int64_t bytes = s->memory * (int64_t)MIB;
	struct limit limits[] = {
		{ "cores", "cpu", s->cores * CPU_PERIOD, "cpu.cfs_quota_us", "cpu.max" },
		{ "mem", "memory", bytes, "memory.limit_in_bytes", "memory.max" },
		{ "mem in swap", "memory", bytes, "memory.memsw.limit_in_bytes", "memory.swap.max",
		  "0" },
	};
	const char *parent = tracking_parent(&a);

	if (!parent)
		return cgroup_check(e);
	/* Of two parents that allow a limit, the higher allows both. */
	for (struct limit *limit = limits; limit < limits + COUNT_OF(limits); limit++) {
		const char *higher = limit->amount ? unified_parent(&a, limit->controller) : NULL;

		if (higher && strlen(higher) < strlen(parent))
			parent = higher;
		limit->parent = limit->amount ? own_cgroup(&a, limit->controller) : NULL;
	}
	plan.outer = plan_child(&plan, parent);
	plan.inner = path_join(&a, plan.outer, INNER);
	for (size_t i = 0; i < COUNT_OF(limits); i++)
		if (limits[i].parent)
			plan_child(&plan, limits[i].parent);
	if (!cgroups_remove(s, e) || !make_planned(&plan, e))
		return false;

	for (size_t i = 0; i < COUNT_OF(limits); i++)
		if (limits[i].amount && !apply_limit(&plan, &limits[i], e))
			log_write(LOG_WARNING, MODULE, "no cgroup enforces %s: %s",
				  limits[i].constraint, e->msg);
	return move_in(&plan, pid, e);
}

static int remove_cgroup(const char *path, UNUSED const struct stat *info, int type,
			 UNUSED struct FTW *place)
{
	return type == FTW_DP ? rmdir(path) : 0;
}

bool cgroups_remove(const struct sandbox *s, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	/* A process that has ended counts for a moment longer. */
	struct retry retry = { 1, SECOND / 10, .patience = 10 * SECOND };

	STRINGS_EACH (cgroup, strings_split(&a, read_text(&a, s->directory, RECORD), "\n")) {
		if (!str_eq(str_after(path_base(cgroup), PREFIX), s->id))
			continue;
		while (nftw(cgroup, remove_cgroup, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS) != 0 &&
		       errno != ENOENT)
			if (errno != EBUSY || !retry_pause(&retry))
				return err_errno(e, "cannot remove cgroup %s", cgroup);
	}
	return true;
}
