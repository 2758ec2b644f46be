/* Endpoint bindings, as bind, deploy and refresh take and report them. */
#pragma once

#include "cli/client/session.h"

/* Reads "[SPACE] [ENDPOINT=SPACE ...]", or NULL, into a call's endpoint-bindings. */
MUST_USE bool bindings_put(struct arena *a, const char *text, json_t *params, struct err *e);
/* Refuses a space that the model lacks. It asks the controller only if one is named. */
MUST_USE bool bindings_check_spaces(struct session *s, const json_t *asked, struct err *e);

struct rebinding {
	json_t *bindings;     /* to send */
	struct strings lines; /* that say what changes */
};

/*
 * An endpoint that was bound as the default was follows a new default. `before` and `asked` map
 * endpoints to spaces, and `endpoints` are those that the application will have.
 */
MUST_USE bool bindings_merge(struct arena *a, struct strings endpoints, const json_t *before,
			     const json_t *asked, struct rebinding *merged, struct err *e);
