/* A charm that the user named, and its way to the controller. */
#pragma once

#include "cli/session.h"

struct charm_source {
	json_t *charm;    /* as spec/charm.h describes it */
	const char *path; /* of a directory or an archive; NULL if the controller has the charm */
	const char *url;  /* NULL until the controller has it */
};

/* Reads and checks a path, or the local: URL of an earlier upload. Changes nothing. */
MUST_USE bool charm_source_open(struct session *s, const char *reference,
				struct charm_source *source, struct err *e);
/* Packs and uploads the charm, unless it has a URL already. */
MUST_USE bool charm_source_upload(struct session *s, struct charm_source *source, struct err *e);
/* {sha256, size, charm} of one that has a path, without uploading it. NULL on failure. */
json_t *charm_source_describe(struct arena *a, const struct charm_source *source, struct err *e);
/* Names the charm in a call's params: uploaded or, for a dry run, only described. */
MUST_USE bool charm_source_put(struct session *s, struct charm_source *source, json_t *params,
			       struct err *e);

const char *charm_source_name(const struct charm_source *source);
/* The one that the controller gave it, so only once it has a URL. */
const char *charm_source_revision(const struct charm_source *source);
