#include "spec/account.h"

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
