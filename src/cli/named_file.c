#include "cli/named_file.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

bool named_file_check(const char *verb, const char *path, struct err *e)
{
	if (access(path, R_OK) == 0)
		return true;

	const char *cause = strerror(errno);
	return err_set(e, ERR_NOT_VALID, "%s %s: %c%s", verb, path, tolower(*cause), cause + 1);
}
