/* A throwaway copy-on-write sandbox on the host's network, in which one build runs. */
#pragma once

#include "base/json.h"

/* Below the work directory. The sandbox sees it as /run/share, and can write nowhere else. */
#define BUILD_SHARE "share"
#define BUILD_SCRIPT "build.sh"

struct build_sandbox {
	const char *work;   /* a directory, which is gone afterwards */
	int lock;           /* on it; held until then, even if we die */
	const char *result; /* a directory that appears, with venv/ in it, if all goes well */
	const char *image;  /* its root; NULL for a view of the host, as local machines have */
	const char *hidden; /* a directory that such a view leaves out */
	const char *start;  /* where the script runs, from the share */
	json_t *environment;
	json_t *lent;   /* {PATH INSIDE: PATH ON THE HOST}, read-only */
	json_t *copies; /* the same for what lies in the share, and may be written */
	int log;
};

/*
 * ERR_REFUSED if the script fails, and ERR_ALREADY_EXISTS if it then finds that the base has what
 * it could not install. The build stops if this process ends.
 */
MUST_USE bool build_sandbox_run(const struct build_sandbox *sandbox, struct err *e);

#define ROLE_BUILD "internal-build"
int build_sandbox_main(int argc, char **argv);
