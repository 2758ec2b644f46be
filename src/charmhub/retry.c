#include "charmhub/retry.h"

#include <poll.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"

#define TRIES 5
#define FIRST_PAUSE (SECOND / 2)
#define LONGEST_PAUSE (10 * MINUTE)
#define CANCEL_CHECK_INTERVAL (SECOND / 10)

static const struct {
	int status;
	const char *name;
} passing[] = {
	{ 429, "Too Many Requests" },
	{ 502, "Bad Gateway" },
	{ 503, "Service Unavailable" },
	{ 504, "Gateway Timeout" },
};

/* True, with the cause in `e`, if the reply is one that may pass. */
static bool is_passing_failure(const struct http_fetch *request, const struct http_reply *reply,
			       struct err *e)
{
	for (size_t i = 0; i < COUNT_OF(passing); i++)
		if (passing[i].status == reply->status)
			return !err_set(e, ERR_TRY_AGAIN, "it answered with status %d (%s)",
					reply->status, passing[i].name);
	if (reply->status != HTTP_OK)
		return false;
	if (request->reply_fd && (int64_t)reply->length < request->reply_limit)
		return !err_set(e, ERR_TRY_AGAIN, "it has %zu bytes, but the hub promised %lld",
				reply->length, (long long)request->reply_limit);
	return !request->reply_fd && reply->length == 0 &&
	       !err_set(e, ERR_TRY_AGAIN, "its reply was empty");
}

/* Retry-After holds seconds, or a date. */
static int64_t pause_asked_for(const struct http_reply *reply)
{
	const char *text = str_or(http_header(reply->headers, "Retry-After"), "");
	struct tm date = { 0 };
	int64_t seconds;

	if (str_to_int(text, &seconds) && seconds >= 0)
		return min_i64(seconds, INT32_MAX) * SECOND;
	if (strptime(text, "%a, %d %b %Y %H:%M:%S GMT", &date))
		return max_i64(timegm(&date) * SECOND - clock_wall(), 0);
	return -1;
}

static bool pause_unless_cancelled(const struct charmhub *hub, int64_t pause)
{
	for (int64_t end = clock_steady() + pause; !hub->cancelled || !*hub->cancelled;) {
		int64_t left = end - clock_steady();

		if (left <= 0)
			return true;
		poll(NULL, 0, (int)min_i64(left, CANCEL_CHECK_INTERVAL));
	}
	return false;
}

bool hub_fetch(struct arena *a, const struct charmhub *hub, struct http_fetch request,
	       struct http_reply *reply, struct err *e)
{
	const int *fd = request.reply_fd;

	request.cancelled = hub->cancelled;
	for (int tries = 1;; tries++) {
		*reply = (struct http_reply){ 0 };
		if (web_fetch(a, &hub->proxies, request, reply, e)) {
			if (!is_passing_failure(&request, reply, e))
				return true;
		} else if (!reply->connected || e->code != ERR_UNREACHABLE) {
			/* ERR_UNREACHABLE would tell a client that it had lost its controller. */
			return err_set(e, ERR_TRY_AGAIN, "%s", e->msg);
		}

		int64_t pause = pause_asked_for(reply);
		if (pause > LONGEST_PAUSE)
			return err_set(e, ERR_TRY_AGAIN, "%s, and asks for a pause of %s", e->msg,
				       duration_format(a, pause));
		if (pause < 0)
			pause = backoff(tries, FIRST_PAUSE, LONGEST_PAUSE);
		if (tries == TRIES || !pause_unless_cancelled(hub, pause))
			return err_set(e, ERR_TRY_AGAIN, "%s; gave up after %d tries", e->msg,
				       tries);
		if (fd && (ftruncate(*fd, 0) != 0 || lseek(*fd, 0, SEEK_SET) != 0))
			return err_errno(e, "cannot start the download again");
	}
}
