/* Threads that print what an application does. Each has its own connection, and outlasts outages.
 */
#pragma once

#include <pthread.h>

#include "base/cancel.h"
#include "cli/client/session.h"
#include "cli/render/output.h"

struct follower {
	struct arena arena;
	struct invocation in; /* a copy, with its own arena and output */
	struct session *session;
	const char *application;
	int64_t place; /* the number of the last line of the log that was read */
	json_t *told;  /* a name: its last status */

	/* Prints until the connection breaks, or there is no point in going on. */
	void (*follow)(struct follower *f, struct err *e);
	bool tells_of_outages;

	pthread_t thread;
	bool started;
	struct cancel cancel;
	int ended_fd;
	atomic_bool ended; /* by itself, because of `error` */
	struct err error;
};

/* These give NULL on failure. The arena of the session's invocation stops the thread. */

/* Hooks, units' statuses and the charm's own lines, from now on. */
struct follower *log_follower_new(struct session *s, const char *application, struct err *e);
/* The statuses of the application and of its machines. It ends with the application. */
struct follower *status_follower_new(struct session *s, const char *application, struct err *e);
/* If it ends by itself, it adds to the eventfd. */
MUST_USE bool follower_start(struct follower *f, int ended_fd, struct err *e);
/* Takes NULL. */
void follower_stop(struct follower *f);

/* For the two kinds. */
struct follower *follower_new(struct session *s, const char *application, struct err *e);

/* One event, at once. A NULL time is now. Further lines of the text are indented. */
MUST_USE bool event_print(struct invocation *in, const char *time, const char *subject,
			  enum color color, const char *text, struct err *e);
