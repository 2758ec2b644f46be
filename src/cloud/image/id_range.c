#include "cloud/image/id_range.h"

#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "cloud/image/role.h"

/* Beside root. A distribution's highest is nobody, 65534. */
#define IDS_NEEDED 65535
#define USUAL_FIRST_ID 100000
#define USUAL_RANGE 65536
#define TABLE_LIMIT (64 * MIB)

static const struct id_kind {
	const char *table, *program, *option;
	id_t (*own)(void);
} kinds[] = {
	{ "/etc/subuid", "newuidmap", "--add-subuids", geteuid },
	{ "/etc/subgid", "newgidmap", "--add-subgids", getegid },
};

struct range {
	int64_t first, count;
};

/* What one of the tables gives this user. */
struct grant {
	struct range *ranges;
	size_t count;
	int64_t total;
	int64_t first_free; /* past every user's ranges */
};

static const char *find_program(struct arena *a, const char *name)
{
	const char *path = arena_printf(a, "%s:/usr/bin:/bin", str_or(getenv("PATH"), ""));

	STRINGS_EACH (directory, strings_split(a, path, ":")) {
		const char *program = path_join(a, directory, name);

		if (*program == '/' && access(program, X_OK) == 0)
			return program;
	}
	return NULL;
}

/* id(1) knows the users of a directory service, which a static program cannot look up. */
static const char *user_name(struct arena *a)
{
	const char *argv[] = { str_or(find_program(a, "id"), "id"), "-un", NULL };
	struct err nameless;

	return str_or(process_run(a, argv, "id", &nameless), arena_printf(a, "%u", geteuid()));
}

/* The kernel refuses a map in which an ID comes twice. */
static bool overlaps(const struct grant *grant, struct range range)
{
	for (size_t i = 0; i < grant->count; i++)
		if (range.first < grant->ranges[i].first + grant->ranges[i].count &&
		    grant->ranges[i].first < range.first + range.count)
			return true;
	return false;
}

static bool parse_range(struct strings fields, struct range *range)
{
	return fields.count == 3 && str_to_int(fields.items[1], &range->first) &&
	       str_to_int(fields.items[2], &range->count) && range->first > 0 &&
	       range->first < UINT32_MAX && range->count > 0 && range->count < UINT32_MAX;
}

static bool read_grant(struct arena *a, const struct id_kind *kind, const char *user,
		       struct grant *grant, struct err *e)
{
	const char *text = file_read(a, kind->table, TABLE_LIMIT, NULL, e);
	const char *number = arena_printf(a, "%u", geteuid());

	if (!text && e->code != ERR_NOT_FOUND)
		return false;
	*grant = (struct grant){ .first_free = USUAL_FIRST_ID };
	STRINGS_EACH (line, strings_split(a, text, "\n")) {
		struct strings fields = strings_split(a, line, ":");
		struct range range;

		if (!parse_range(fields, &range))
			continue;
		grant->first_free = max_i64(grant->first_free, range.first + range.count);
		if ((str_eq(fields.items[0], user) || str_eq(fields.items[0], number)) &&
		    !overlaps(grant, range)) {
			ARENA_PUSH(a, grant->ranges, grant->count, range);
			grant->total += range.count;
		}
	}
	return true;
}

/* One command adds whatever either table lacks. */
static bool check_grants(struct arena *a, const char *user, const struct grant *grants,
			 struct err *e)
{
	struct strings faults = { 0 }, options = { 0 };

	for (size_t i = 0; i < COUNT_OF(kinds); i++) {
		if (grants[i].total >= IDS_NEEDED)
			continue;
		strings_add(a, &faults,
			    arena_printf(a, "%" PRId64 " in %s", grants[i].total, kinds[i].table));
		strings_add(a, &options,
			    arena_printf(a, "%s %" PRId64 "-%" PRId64, kinds[i].option,
					 grants[i].first_free,
					 grants[i].first_free + USUAL_RANGE - 1));
	}
	return faults.count == 0 || err_set(e, ERR_NOT_SUPPORTED,
					    "images need %d subordinate IDs, and user %s has %s\n"
					    "Add a range with `sudo usermod %s %s`.",
					    IDS_NEEDED, user, strings_join(a, faults, " and "),
					    strings_join(a, options, " "), user);
}

/* newuidmap PID 0 OWN 1 1 FIRST COUNT... */
static bool plan_map(struct arena *a, const struct id_kind *kind, const struct grant *grant,
		     struct strings *argv, struct err *e)
{
	const char *program = find_program(a, kind->program);
	const char *words = arena_printf(a, "%d 0 %u 1", getpid(), kind->own());
	int64_t next = 1;

	if (!program)
		return err_set(e, ERR_NOT_SUPPORTED,
			       "images need %s, which is not installed\n"
			       "Install it with `sudo apt install uidmap`.",
			       kind->program);
	for (size_t i = 0; i < grant->count; next += grant->ranges[i++].count)
		words = arena_printf(a, "%s %" PRId64 " %" PRId64 " %" PRId64, words, next,
				     grant->ranges[i].first, grant->ranges[i].count);
	strings_add(a, argv, program);
	STRINGS_EACH (word, strings_split(a, words, " "))
		strings_add(a, argv, word);
	strings_add(a, argv, NULL);
	return true;
}

/* Only a process that stayed outside the namespace can map it. It answers with its error. */
static _Noreturn void map_parent(struct arena *a, int channel, const struct strings *commands)
{
	struct err e;
	char ready;

	if (read(channel, &ready, 1) != 1)
		_exit(EXIT_FAILURE);
	for (size_t i = 0; i < COUNT_OF(kinds); i++) {
		if (!process_run(a, commands[i].items, kinds[i].program, &e)) {
			send(channel, e.msg, strlen(e.msg), MSG_NOSIGNAL);
			_exit(EXIT_FAILURE);
		}
	}
	_exit(EXIT_SUCCESS);
}

static bool enter_mapped(struct arena *a, int channel, struct err *e)
{
	if (unshare(CLONE_NEWUSER) != 0)
		return err_set(e, ERR_NOT_SUPPORTED,
			       "images need user namespaces, which are forbidden here (%s)\n"
			       "`geas doctor local` names the setting that allows them.",
			       errno == ENOSPC ? "the limit is reached" : strerror(errno));
	if (send(channel, "", 1, MSG_NOSIGNAL) != 1)
		return err_errno(e, "cannot map subordinate IDs");

	const char *complaint = fd_read_all(a, channel, sizeof e->msg, NULL, e);
	if (!complaint)
		return false;
	return (!*complaint && geteuid() == 0) ||
	       err_set(e, ERR_NOT_SUPPORTED,
		       "cannot map subordinate IDs: %s\n"
		       "newuidmap and newgidmap must be able to gain privileges, and you must be in"
		       " your own primary group.",
		       complaint);
}

static bool enter_with_helper(struct arena *a, const struct strings *commands, struct err *e)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
		return err_errno(e, "cannot make a socket");

	pid_t helper = fork();
	if (helper == 0) {
		close(ends[0]);
		map_parent(a, ends[1], commands);
	}
	close(ends[1]);

	bool ok = helper > 0 ? enter_mapped(a, ends[0], e) : err_errno(e, "cannot start a process");
	close(ends[0]);
	if (helper > 0)
		process_reap(helper);
	return ok;
}

bool id_range_enter(struct err *e)
{
	if (geteuid() == 0)
		return true;

	SCOPED(arena_free) struct arena a = { 0 };
	const char *user = user_name(&a);
	struct grant grants[COUNT_OF(kinds)];
	struct strings commands[COUNT_OF(kinds)] = { 0 };

	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (!read_grant(&a, &kinds[i], user, &grants[i], e) ||
		    !plan_map(&a, &kinds[i], &grants[i], &commands[i], e))
			return false;
	return check_grants(&a, user, grants, e) && enter_with_helper(&a, commands, e);
}

/* Only trying shows that the kernel and newuidmap agree. */
bool id_range_check(struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };

	return geteuid() == 0 || role_run(&a, STRINGS_OF(ROLE_ID_RANGE), NULL, 0, e);
}

bool id_range_remove_tree(const char *path, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };

	/* What is all the user's own needs no namespace, and so goes even with no range. */
	return tree_remove(path, e) || role_run(&a, STRINGS_OF(ROLE_ID_RANGE, path), NULL, 0, e);
}

/* Removal takes a descriptor for each level of a tree. */
static bool remove_deep_tree(const char *path, struct err *e)
{
	struct rlimit files;

	if (getrlimit(RLIMIT_NOFILE, &files) == 0)
		setrlimit(RLIMIT_NOFILE, &(struct rlimit){ files.rlim_max, files.rlim_max });
	return tree_remove(path, e);
}

/* internal-id-range [TREE-TO-REMOVE] */
int id_range_main(int argc, char **argv)
{
	struct err e;

	role_exit(id_range_enter(&e) && (argc < 2 || remove_deep_tree(argv[1], &e)), &e);
}
