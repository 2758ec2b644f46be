/* Chooses the controller and model that a command is meant for. */
#pragma once

#include "cli/client/session.h"

#define NO_CONTROLLERS \
	"No controllers registered.\n\nStart one with \"geas bootstrap\", or join one with \"geas register\"."

/* `name`, else -c, the controller in $JUJU_MODEL, $JUJU_CONTROLLER or the current one; or NULL. */
const char *target_controller_name(struct invocation *in, const struct client_files *files,
				   const char *name, struct err *e);

MUST_USE bool target_controller(struct invocation *in, const char *name, struct target *target,
				struct err *e);

/*
 * `name` is [CONTROLLER:][OWNER/]MODEL or a UUID; NULL means -m, $JUJU_MODEL or the current model.
 * A model that the client files lack is sought on the controller, and remembered.
 */
MUST_USE bool target_model(struct invocation *in, const char *name, struct target *target,
			   struct err *e);
/* Asks the controller for the model's UUID, when the one in the client files may be stale. */
MUST_USE bool target_model_refresh(struct invocation *in, struct target *target, struct err *e);

/* Asks a session on `/api` for its models, and makes models.yaml agree. */
MUST_USE bool target_refresh_models(struct session *controller, struct err *e);

/* $JUJU_MODEL, less any CONTROLLER: before it. Never NULL. */
const char *model_from_environment(void);
/* admin/default is "default" to admin, and keeps its owner for anyone else. */
const char *model_short_name(struct arena *a, const char *model, const char *user);
/* The reverse. */
const char *model_full_name(struct arena *a, const char *model, const char *user);
