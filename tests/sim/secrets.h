/*
 * How the stand-in charms use secrets, and the checks on that.
 *
 * The leader of a charm that provides SHARING_ENDPOINT keeps its text in a secret, and grants that
 * through each of those relations. Every charm reads what it is granted, and follows each change.
 */
#pragma once

#include "charms.h"

#define SHARING_ENDPOINT "db"
#define SECRET_KEY "secret" /* of the application data that names it */

/* A new reference: content that holds the text. */
json_t *secret_content_of(struct arena *a, const char *text);

/* The hook's use of secrets, which may go on after this returns. */
void secrets_run_hook(struct process *process);

/* Checks, in secret_checks.c */

/* Every reader has the latest value, and nothing is kept that nobody tracks. */
void check_secrets_told(struct sim *sim, struct arena *a);
/* Lets any rotation or expiry pass that would fall within the time. False if there is none. */
bool await_secret_times(struct sim *sim, int64_t time);
