/*
 * Clouds and credentials, held in the API's form. Results belong to the arena.
 *
 *   a cloud        {type, auth-types, endpoint?, regions?: [{name, endpoint?}], config?...}
 *   a credential   {auth-type, attrs: {KEY: TEXT}}
 */
#pragma once

#include "base/json.h"

/* An endpoint that is a socket on the controller's machine: unix:///var/lib/lxd/unix.socket */
#define UNIX_ENDPOINT "unix://"

/* All that is needed to reach one region of a cloud. */
struct cloud_spec {
	const char *name;
	const char *type;
	const char *region;   /* may be NULL */
	const char *endpoint; /* the region's, else the cloud's; may be NULL */
	const char *project;  /* within it; NULL for the default one */
	json_t *definition;
	const char *credential_name; /* NULL if there is none */
	json_t *credential;          /* NULL if there is none, or it was removed. Never log it */
	json_t *settings;            /* the proxies of the controller's model; may be NULL */
};

/* Shares nothing with its arguments, so another thread may have it. */
struct cloud_spec cloud_spec_make(struct arena *a, const char *name, const json_t *definition,
				  const char *region, const char *credential_name,
				  const json_t *credential);
/* A new {name, region?, project?, definition, credential-name?, credential?, settings?}, which
 * shares the spec's. */
json_t *cloud_spec_to_json(const struct cloud_spec *cloud);
struct cloud_spec cloud_spec_from_json(struct arena *a, const json_t *object);
/* One of the credential's attributes, or NULL. */
const char *cloud_spec_attribute(const struct cloud_spec *cloud, const char *key);
/* The model config that the cloud and its region set. */
json_t *cloud_spec_config(struct arena *a, const struct cloud_spec *cloud);
/* The project of a model with that config, for the spec of a cloud of that type; or NULL. */
const char *cloud_project(const char *type, const json_t *config);
/* Fails unless the cloud has its credential, or needs none. */
MUST_USE bool cloud_spec_check_credential(const struct cloud_spec *cloud, struct err *e);

/* A copy with defaults filled in, or NULL. */
json_t *cloud_check(struct arena *a, const char *name, const json_t *definition, struct err *e);
struct strings cloud_regions(struct arena *a, const json_t *definition);
/* A new list, in which each has the endpoints that it inherits; NULL if there are none. */
json_t *cloud_regions_in_full(const json_t *definition);
/* `wanted` may be empty, for the first. *region is NULL if the cloud has none. */
MUST_USE bool cloud_choose_region(struct arena *a, const char *name, const json_t *definition,
				  const char *wanted, const char **region, struct err *e);

struct credential_id {
	const char *cloud, *owner, *name;
};

/* A copy, or NULL. Errors never quote a value. */
json_t *credential_check(struct arena *a, const json_t *definition, struct credential_id id,
			 const json_t *credential, struct err *e);
/* A copy without its secrets, whose keys are listed under `redacted`. */
json_t *credential_redact(struct arena *a, const json_t *credential);

/* What ModelInfo calls the credential of a model that has none, since Terraform needs a name. */
#define NO_CREDENTIAL "none"

/* cloudcred-CLOUD_OWNER_NAME */
char *credential_tag_format(struct arena *a, struct credential_id id);
MUST_USE bool credential_tag_parse(struct arena *a, const char *tag, struct credential_id *id,
				   struct err *e);
