/* Bases: an operating system and its release, written ubuntu@24.04. */
#pragma once

#include "base/json.h"

/* Of a base's channel, and of a charm's, from the safest. */
#define RISKS "stable candidate beta edge"

#define DEFAULT_LTS "ubuntu@22.04"

/* Normalises "ubuntu@24.04/stable" to "ubuntu@24.04". NULL on failure. */
const char *base_parse(struct arena *a, const char *text, struct err *e);
/* The base for a legacy series such as jammy or bookworm, and the reverse; NULL if unknown. */
const char *base_from_series(const char *series);
const char *base_to_series(const char *base);
/*
 * Adds the releases that are newer than this binary, from a table of the package distro-info-data,
 * or from the host's. Call them before there is a second thread.
 */
void base_learn_releases(const char *system, const char *table);
void base_learn_host_releases(void);
/* Of those that a charm lists: the default LTS, another one that Juju 3.6 runs on, or the first. */
const char *base_preferred(struct strings bases);

/* The API's form: {name, channel}. An absent or empty one gives *base = NULL. */
json_t *base_to_json(const char *base);
MUST_USE bool base_from_json(struct arena *a, const json_t *json, const char **base, struct err *e);

/* From the text of an os-release file, which may be NULL. Without a version, it is OS@rolling. */
const char *base_from_os_release(struct arena *a, const char *text);
/* This host's, from /etc/os-release. */
const char *base_of_host(struct arena *a);
