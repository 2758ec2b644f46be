/* Keeps an application on the charm that a directory holds, sending only what has changed. */
#pragma once

#include "cli/cmd/charm/source.h"
#include "spec/charm/patch.h"

struct dev_project {
	struct session *session;
	const char *directory;
	const char *application, *charm_name;
	struct charm_build build;

	struct snapshot *whole, *last;  /* what the controller last took whole, and in any form */
	struct charm_original original; /* of `whole` */
};

/* Deploys it with the flags of the session's invocation. */
MUST_USE bool dev_project_deploy(struct dev_project *p, struct err *e);
/* Units in error get the charm too, and retry their hook. It does nothing if no file has changed.
 */
MUST_USE bool dev_project_refresh(struct dev_project *p, struct err *e);
void dev_project_close(struct dev_project *p);
