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

/* Version 2 gives controllers only to the children of a cgroup without processes, so not ours. */
static const char *unified_parent(struct arena *a, const char *controller)
{
	struct position at = find_position(a, UNIFIED);

	for (const char *cgroup = at.own; is_ours(a, cgroup); cgroup = path_parent(a, cgroup)) {
		if (lists(a, read_text(a, cgroup, "cgroup.subtree_control"), controller) ||
		    (lists(a, read_text(a, cgroup, "cgroup.controllers"), controller) &&
		     !*read_text(a, cgroup, "cgroup.procs")))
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
	return err_set(
		e, ERR_NOT_SUPPORTED,
		"systemd needs a cgroup of its own, and this user cannot write in %s\n%s.", own,
		geteuid() == 0 ? "In a container, make it writable: `--privileged` for Docker"
			       : "Start the controller in a delegated one, from `systemd-run"
				 " --user --scope -p Delegate=yes $SHELL`");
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
	const char *parent; /* in version 1, or NULL */
};

struct plan {
	struct arena *arena;
	const struct sandbox *sandbox;
	struct strings cgroups;
};

static const char *plan_child(struct plan *plan, const char *parent)
{
	const char *child = arena_printf(plan->arena, "%s/" PREFIX "%s", parent, plan->sandbox->id);

	if (!strings_contain(plan->cgroups, child))
		strings_add(plan->arena, &plan->cgroups, child);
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
	return true;
}

static bool apply_limit(struct plan *plan, const struct limit *limit, struct err *e)
{
	struct arena *a = plan->arena;
	const char *amount = arena_printf(a, "%" PRId64, limit->amount);
	const char *tracking = plan->cgroups.items[0];

	if (limit->parent)
		return write_text(a, plan_child(plan, limit->parent), limit->old_file, amount, e);
	return write_text(a, path_parent(a, tracking), "cgroup.subtree_control",
			  arena_printf(a, "+%s", limit->controller), e) &&
	       write_text(a, tracking, limit->file, amount, e);
}

bool cgroups_make(const struct sandbox *s, pid_t pid, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct plan plan = { &a, s };
	struct limit limits[] = {
		{ "cores", "cpu", s->cores * CPU_PERIOD, "cpu.cfs_quota_us", "cpu.max" },
		{ "mem", "memory", s->memory * (int64_t)MIB, "memory.limit_in_bytes",
		  "memory.max" },
	};
	const char *parent = own_cgroup(&a, UNIFIED) ?: own_cgroup(&a, NAMED);

	if (!parent)
		return cgroup_check(e);
	/* Of two parents that allow a limit, the higher allows both. */
	for (struct limit *limit = limits; limit < limits + COUNT_OF(limits); limit++) {
		const char *higher = limit->amount ? unified_parent(&a, limit->controller) : NULL;

		if (higher && strlen(higher) < strlen(parent))
			parent = higher;
		limit->parent = limit->amount ? own_cgroup(&a, limit->controller) : NULL;
	}
	plan_child(&plan, parent);
	for (size_t i = 0; i < COUNT_OF(limits); i++)
		if (limits[i].parent)
			plan_child(&plan, limits[i].parent);
	if (!cgroups_remove(s, e) || !make_planned(&plan, e))
		return false;

	for (size_t i = 0; i < COUNT_OF(limits); i++)
		if (limits[i].amount && !apply_limit(&plan, &limits[i], e))
			log_write(LOG_WARNING, MODULE, "no cgroup enforces %s: %s",
				  limits[i].constraint, e->msg);
	STRINGS_EACH (cgroup, plan.cgroups)
		if (!write_text(&a, cgroup, "cgroup.procs", arena_printf(&a, "%d", pid), e))
			return false;
	return true;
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
