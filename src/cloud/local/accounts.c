#include "cloud/local/accounts.h"

#include <unistd.h>

#include "base/buf.h"
#include "base/embedded.h"
#include "base/file.h"
#include "spec/account.h"
#include "spec/ssh_key.h"

#define ACCOUNTS_LIMIT (64 * MIB)
#define FIRST_ORDINARY_ID 1000

/* Just cloud/local/sudo.sh. */
extern const struct embedded_file sudo_files[];

struct database {
	const char *path, *shadow_path;
	const char *locked; /* a shadow entry after its name, so that su and useradd work */
	struct strings entries;
};

static bool put(struct arena *a, const char *root, const char *path, const char *text, mode_t mode,
		struct err *e)
{
	return file_replace(arena_printf(a, "%s%s", root, path), text, strlen(text), mode,
			    SURVIVES_CRASH, e);
}

/* Leaves out the host's own ubuntu, if it has one. */
static bool read_entries(struct arena *a, struct database *database, struct err *e)
{
	const char *text = file_read(a, database->path, ACCOUNTS_LIMIT, NULL, e);
	struct strings lines = strings_split(a, str_or(text, ""), "\n");

	for (size_t i = 0; i < lines.count; i++)
		if (!str_after(lines.items[i], SSH_USER ":"))
			strings_add(a, &database->entries, lines.items[i]);
	return text || e->code == ERR_NOT_FOUND;
}

static bool has_id(struct arena *a, const struct database *database, int id)
{
	const char *field = arena_printf(a, ":%d:", id);

	for (size_t i = 0; i < database->entries.count; i++)
		if (strstr(database->entries.items[i], field))
			return true;
	return false;
}

static void join_log_group(struct arena *a, struct database *groups)
{
	for (size_t i = 0; i < groups->entries.count; i++) {
		const char *entry = groups->entries.items[i];

		if (str_after(entry, LOG_GROUP ":"))
			groups->entries.items[i] = arena_printf(
				a, "%s%s" SSH_USER, entry, str_ends_with(entry, ":") ? "" : ",");
	}
}

static bool write_entries(struct arena *a, const char *root, struct database *database,
			  const char *added, struct err *e)
{
	SCOPED(buf_free) struct buf public = { 0 };
	SCOPED(buf_free) struct buf shadow = { 0 };

	strings_add(a, &database->entries, added);
	for (size_t i = 0; i < database->entries.count; i++) {
		const char *entry = database->entries.items[i];

		buf_printf(&public, "%s\n", entry);
		buf_printf(&shadow, "%.*s%s\n", (int)strcspn(entry, ":"), entry, database->locked);
	}
	return put(a, root, database->path, buf_text(&public), 0644, e) &&
	       (!file_exists(database->shadow_path) ||
		put(a, root, database->shadow_path, buf_text(&shadow), 0600, e));
}

static bool write_sudo(struct arena *a, const char *root, bool rootless, struct err *e)
{
	static const char rules[] = "root ALL=(ALL:ALL) ALL\n" SSH_USER " ALL=(ALL) NOPASSWD:ALL\n"
				    "#includedir /etc/sudoers.d\n";

	if (file_exists("/etc/sudoers") && !put(a, root, "/etc/sudoers", rules, 0440, e))
		return false;
	return (!rootless && file_exists("/usr/bin/sudo")) ||
	       put(a, root, "/usr/local/bin/sudo", sudo_files[0].bytes, 0755, e);
}

bool accounts_write(struct arena *a, const char *root, bool rootless, struct err *e)
{
	struct database users = { "/etc/passwd", "/etc/shadow", ":*:::::::" };
	struct database groups = { "/etc/group", "/etc/gshadow", ":*::" };
	const char *shell = access("/bin/bash", X_OK) == 0 ? "/bin/bash" : "/bin/sh";
	int id = rootless ? 0 : FIRST_ORDINARY_ID;

	if (!read_entries(a, &users, e) || !read_entries(a, &groups, e))
		return false;
	while (id && (has_id(a, &users, id) || has_id(a, &groups, id)))
		id++;
	join_log_group(a, &groups);
	return write_entries(
		       a, root, &users,
		       arena_printf(a, SSH_USER ":x:%d:%d::" LOCAL_USER_HOME ":%s", id, id, shell),
		       e) &&
	       write_entries(a, root, &groups, arena_printf(a, SSH_USER ":x:%d:", id), e) &&
	       write_sudo(a, root, rootless, e);
}
