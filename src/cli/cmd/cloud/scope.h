/* Where a command about clouds or credentials acts: on this client, on a controller, or on both. */
#pragma once

#include "cli/client/session.h"
#include "jujudata/clouds.h"

struct cloud_options {
	bool client, force, show_secrets, all;
	const char *file, *credential, *region;
};

/* clang-format off */
#define CLIENT_FLAG { "client", 0, "Act on this client's files", AT(struct cloud_options, client) }
/* clang-format on */

struct cloud_scope {
	json_t *client_clouds; /* {NAME: CLOUD}, whether or not the client is in scope */
	bool client;
	struct session *controller; /* NULL unless it is in scope */
	json_t *controller_clouds;
};

/* With neither --client nor --controller, a change is made on the client alone. */
MUST_USE bool cloud_scope_for_change(struct invocation *in, struct cloud_scope *scope,
				     struct err *e);
/* With neither, a listing covers the client, and the current controller if it answers. */
MUST_USE bool cloud_scope_for_listing(struct invocation *in, struct cloud_scope *scope,
				      struct err *e);

/* Each is in the form of client_credentials, or NULL if it is out of scope. */
struct scope_credentials {
	const json_t *client;
	const json_t *controller; /* these also have `valid` and `models` */
};

MUST_USE bool cloud_scope_credentials(struct invocation *in, const struct cloud_scope *scope,
				      struct scope_credentials *held, struct err *e);

/* {NAME: CLOUD}, or NULL. */
json_t *controller_clouds_fetch(struct session *s, struct err *e);
/* One of those, or NULL with the command that would add it. */
json_t *controller_cloud_named(struct session *s, const json_t *clouds, const char *name,
			       struct err *e);
/* Or NULL. It includes the local clouds that a local controller takes on when they are wanted. */
const json_t *controller_cloud_offered(struct session *s, const json_t *clouds, const char *name);
/* Adds or replaces a credential of `owner`. */
MUST_USE bool credential_upload(struct session *s, struct credential_id id,
				const json_t *credential, struct err *e);
/* The tags of that user's credentials for the cloud, or NULL. */
json_t *controller_credential_tags(struct session *s, const char *owner, const char *cloud,
				   struct err *e);
/*
 * Picks the credential for a new model: `wanted`, else the client's default, else whatever the
 * controller has. It is uploaded if the controller lacks it. *tag is NULL if none was picked.
 */
MUST_USE bool credential_provide(struct session *s, struct credential_id wanted,
				 const json_t *cloud, const char **tag, struct err *e);
