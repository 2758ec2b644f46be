/*
 * How a supervised process, agent or controller, replaces its binary. Beside BINARY are:
 *
 *   BINARY.staged    a new one, while it is fetched and checked
 *   BINARY.next      the same, on trial: the supervisor runs this in place of BINARY
 *   BINARY.previous  the one before
 *   BINARY.attempt   which upgrade this is
 *   BINARY.failed    the same file once the upgrade has been undone, with the reason added
 *
 * The old process stages the binary, begins the trial and exits. The new one passes the trial when
 * it is healthy; otherwise the supervisor fails it. So BINARY, which is what a boot runs, is always
 * one that has worked. Each step is one rename, and a kill between any two loses nothing.
 *
 * Other releases read these files, so their form is fixed.
 */
#pragma once

#include "base/clock.h"

/* The process has begun a trial, and wants to be started again at once. */
#define TRIAL_EXIT_STATUS 76

#define TRIAL_STAGED ".staged"
#define TRIAL_NEXT ".next"

struct trial {
	int64_t attempt; /* the controller's number for it; 0 if there is none */
	const char *from, *to;
	int64_t patience;    /* how long the new binary has to become healthy */
	const char *failure; /* of one that failed */
};

char *trial_path(struct arena *a, const char *binary, const char *suffix);

/* The old process's steps. The first forgets any earlier trial. */
MUST_USE bool trial_announce(const char *binary, const struct trial *trial, struct err *e);
MUST_USE bool trial_begin(const char *binary, struct err *e);

bool trial_is_on(const char *binary);
/* The trial that is on, or that was passed last. */
struct trial trial_current(struct arena *a, const char *binary);
struct trial trial_failed(struct arena *a, const char *binary);

MUST_USE bool trial_pass(const char *binary, struct err *e);
/* Needs no disk space. It leaves BINARY.next, as a sign that the undoing is not finished. */
MUST_USE bool trial_fail(const char *binary, const char *reason, struct err *e);
bool trial_needs_undoing(const char *binary);
MUST_USE bool trial_undone(const char *binary, struct err *e);
/* Fails one that was passed: BINARY.previous is BINARY again. */
MUST_USE bool trial_revoke(const char *binary, const char *reason, struct err *e);
