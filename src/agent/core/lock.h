/* The machine lock, and the named locks of execution groups. First come, first served. */
#pragma once

#include "base/attrs.h"

#define MACHINE_LOCK ""

struct claim {
	struct claim *next;
	const char *lock;  /* NULL while it neither holds nor waits */
	const char *owner; /* such as web/0 */
	const char *doing; /* such as "running install hook", once it holds the lock */
	int64_t since;
};

struct locks {
	struct claim *queue;
};

/* Joins the queue, unless it is there. True if the claim holds the lock. */
bool lock_acquire(struct locks *locks, struct claim *claim, const char *lock, int64_t now);
/* Leaves the queue. False if it was not there. */
bool lock_release(struct locks *locks, struct claim *claim);
/* Who keeps this claim waiting; NULL if nobody does. */
const struct claim *lock_blocker(const struct locks *locks, const struct claim *claim);
