#include "spec/account.h"

#include <grp.h>
#include <pwd.h>
#include <stdio.h>

#define LONGEST_ENTRY (16 * KIB)

bool account_find(struct arena *a, const char *path, const char *name, struct account *account,
		  struct err *e)
{
	FILE *file = fopen(path, "re");
	char *room = arena_alloc(a, LONGEST_ENTRY);
	struct passwd entry, *found = NULL;

	if (!file)
		return err_errno(e, "cannot read %s", path);
	while (fgetpwent_r(file, &entry, room, LONGEST_ENTRY, &found) == 0 &&
	       !str_eq(found->pw_name, name))
		continue;
	fclose(file);
	if (!found)
		return err_set(e, ERR_NOT_FOUND, "this machine has no user %s", name);
	*account = (struct account){ found->pw_uid, found->pw_gid, found->pw_dir,
				     str_or(found->pw_shell, "/bin/sh") };
	return true;
}

bool account_log_group(const char *user, gid_t *id, bool *is_member)
{
	FILE *groups = fopen("/etc/group", "re");
	if (!groups)
		return false;

	const struct group *group;
	while ((group = fgetgrent(groups)) && !str_eq(group->gr_name, LOG_GROUP))
		continue;
	if (group) {
		*id = group->gr_gid;
		for (char **member = group->gr_mem; *member; member++)
			*is_member |= str_eq(*member, user);
	}
	fclose(groups);
	return group != NULL;
}
