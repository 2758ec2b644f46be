/*
 * A charmcraft project that was never built: a directory with charmcraft.yaml that lacks
 * metadata.yaml, or has neither dispatch nor hooks/. Its own files win over charmcraft.yaml.
 */
#pragma once

#include "base/yaml.h"

#define CHARM_ENTRY_POINT "src/charm.py"

struct charm_project {
	const char *directory;
	const struct yaml_node *root; /* NULL if the directory is no such project */
	json_t *manifest;
};

MUST_USE bool charm_project_read(struct arena *a, const char *directory,
				 struct charm_project *project, struct err *e);

/* Its charmcraft.yaml, even if it is no such project. NULL on failure. */
const struct yaml_node *charm_project_document(struct arena *a, const char *directory,
					       struct err *e);
/* {NAME: MANIFEST} for each charm that charmcraft would make, as CHARM_NAME.charm. */
json_t *charm_project_platforms(struct arena *a, const struct yaml_node *root, struct err *e);
/* A dispatch whose imports come from lib/, venv/ and the machine. The path is a word of shell. */
const char *charm_project_dispatch(struct arena *a, const char *entry_point);

/*
 * {PATH: TEXT} for those of metadata.yaml, config.yaml, actions.yaml, manifest.yaml and dispatch
 * that the project lacks and charmcraft would write. NULL on failure.
 */
json_t *charm_project_files(struct arena *a, const struct charm_project *project, struct err *e);
