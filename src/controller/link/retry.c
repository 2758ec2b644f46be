#include "controller/link/retry.h"

#define FIRST_PAUSE (SECOND / 10)
#define LONGEST_PAUSE (30 * SECOND)
/* A success that is over sooner than this does not shorten the next pause. */
#define LASTING_SUCCESS SECOND

void retry_note_failure(struct retry_state *retry, const struct links *all, const struct txn *tx,
			const struct err *error)
{
	int64_t now = links_now(all);

	if (!retry->failing && now - retry->mended_at >= LASTING_SUCCESS)
		retry->attempts = 0;
	retry->failing = true;
	retry->error = *error;

	int64_t pause = backoff(++retry->attempts, FIRST_PAUSE, LONGEST_PAUSE);
	retry->due = now + pause;
	retry->next_try = tx->uptime + pause;
}

void retry_note_success(struct retry_state *retry, const struct links *all)
{
	if (retry->failing)
		retry->mended_at = links_now(all);
	retry->failing = false;
}

int64_t retry_delay(const struct retry_state *retry, const struct links *all)
{
	return retry->failing ? max_i64(retry->due - links_now(all), 0) : 0;
}

struct wait retry_wait(const struct retry_state *retry, const char *reason)
{
	return (struct wait){ .reason = reason,
			      .last_error = retry->error.msg,
			      .attempts = retry->attempts,
			      .next_try = retry->next_try };
}
