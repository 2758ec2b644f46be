/*
 * The clouds and credentials that this client knows: the built-in clouds, clouds.yaml and
 * credentials.yaml. Both are given in the API's form (cloud/cloud_spec.h), and belong to the arena.
 */
#pragma once

#include "base/yaml.h"
#include "cloud/type.h"

/* {NAME: CLOUD}, or NULL. */
json_t *client_clouds(struct arena *a, struct err *e);
/* Likewise, those that other programs' files tell of. They count only where a name is not taken. */
json_t *client_detected_clouds(struct arena *a);
/* The credential that came with the detected cloud of that name and endpoint, or NULL. */
const json_t *client_detected_credential(struct arena *a, const char *name, const json_t *cloud);
bool cloud_is_built_in(const char *name);
/* A type's name stands for its built-in cloud, unless `clouds` has one of that name. */
const char *cloud_canonical_name(const json_t *clouds, const char *name);
/* Whether Juju knows the name without add-cloud, and Geas has no such cloud. */
bool cloud_is_unbuilt(const char *name);
/* One of `clouds` or a detected one, or NULL with a suggestion. */
json_t *client_cloud_find(struct arena *a, const json_t *clouds, const char *name, struct err *e);

/* The same, but one that only Juju can use will do, since the two may share their files. */
const json_t *client_cloud_find_for_credentials(struct arena *a, const json_t *clouds,
						const char *name, struct err *e);

/* The clouds in a file that the user named. It may hold one cloud's keys, taken to be `name`'s. */
json_t *clouds_read_file(struct arena *a, const char *path, const char *name, struct err *e);
/* As clouds.yaml writes it. */
json_t *cloud_to_yaml(struct arena *a, const json_t *cloud);
/* A NULL cloud removes it. */
MUST_USE bool client_cloud_put(struct arena *a, const char *name, const json_t *cloud,
			       struct err *e);

/* {CLOUD: {default-credential?, default-region?, credentials: {NAME: CREDENTIAL}}}, or NULL. */
json_t *client_credentials(struct arena *a, struct err *e);
/* Its default-credential or default-region; NULL if it has none, or the file is unreadable. */
const char *client_cloud_default(struct arena *a, const char *cloud, const char *key);
json_t *credentials_read_file(struct arena *a, const char *path, struct err *e);
/* Whether it has a token or a password, which credential_complete would spend. */
bool credential_needs_enrolling(const json_t *cloud, const json_t *credential);
/* Checked, with certificates that are given as paths read in, and enrolled if need be; or NULL. */
json_t *credential_complete(struct arena *a, const json_t *cloud, struct credential_id id,
			    const json_t *credential, struct err *e);
/* Merges in an entry of the form above, in which null removes a credential or a default. */
MUST_USE bool client_credentials_merge(struct arena *a, const char *cloud, const json_t *entry,
				       struct err *e);

/*
 * Sets *name to `wanted`, else the cloud's default or only credential, and *credential to it. Both
 * are NULL if this client has no such credential.
 */
MUST_USE bool client_credential_choose(struct arena *a, const char *cloud_name, const json_t *cloud,
				       const char *wanted, const char **name, json_t **credential,
				       struct err *e);

/* `place` is CLOUD[/REGION], or manual/[USER@]HOST. `credential` may be NULL, as above. */
MUST_USE bool client_cloud_resolve(struct arena *a, const char *place, const char *credential,
				   struct cloud_spec *cloud, struct err *e);
