/* The tasks of one operation, from the moment they are enqueued until they are reported. */
#pragma once

#include "cli/client/session.h"

#define NO_DEADLINE INT64_MAX
/* Juju's clients read the results, or their absence, only if an error says "task failed". */
#define TASK_NOT_SCHEDULED "task failed to be scheduled"

struct operation {
	struct session *session;
	const char *id;
	struct strings tasks;     /* their IDs */
	struct strings receivers; /* the tag of each one's unit or machine */
	struct strings refusals;  /* why each of the others was not made */
	bool stops_at_deadline;   /* its agents kill what is still running then */
	bool hides_progress, background, utc;

	/* After the wait: the tasks that ended, by receiver, as Juju's clients print them. */
	json_t *ended;
	struct strings late; /* those that did not end in time: "unit web/0" */
};

/*
 * Fills in the rest from the response that enqueued it, which may have no task. Says how it goes,
 * until every task has ended or clock_steady() has reached `deadline`, and prints the results.
 * Fails, in the words that Juju's clients look for, unless every task was made and succeeded. A dry
 * run and an operation in the background only check that each was made.
 */
MUST_USE bool operation_follow(struct operation *op, const json_t *response, int64_t deadline,
			       void (*print_plain)(const struct operation *op), struct err *e);

/* Of a task or an operation, as the API gives it. */
bool result_has_ended(const json_t *result);

/* These also succeed, early, at the deadline. The second prints the task's log as it grows. */
MUST_USE bool tasks_wait(struct session *s, struct strings ids, int64_t deadline, struct err *e);
MUST_USE bool task_follow_log(struct session *s, const char *id, int64_t deadline, bool utc,
			      bool *logged, struct err *e);
