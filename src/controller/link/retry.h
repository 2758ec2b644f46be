/* Backing off. This is on the steady clock, since uptime stands while agents are awaited. */
#pragma once

#include "controller/link/state.h"

void retry_note_failure(struct retry_state *retry, const struct links *all, const struct txn *tx,
			const struct err *error);
void retry_note_success(struct retry_state *retry, const struct links *all);
/* How long until the next try; 0 if that may be now. */
int64_t retry_delay(const struct retry_state *retry, const struct links *all);
/* With the error, the attempts and the time of the next. */
struct wait retry_wait(const struct retry_state *retry, const char *reason);
