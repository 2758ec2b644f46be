#include "cli/cmd/dev/follow.h"

#include <sys/eventfd.h>

#include "base/retry.h"
#include "cli/render/times.h"

bool event_print(struct invocation *in, const char *time, const char *subject, enum color color,
		 const char *text, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *clock =
		time_display(&a, time ?: time_format(&a, clock_wall()), false, TIME_CLOCK);
	char *lines = str_replace(&a, text, "\r\n", "\n");

	for (size_t end = strlen(lines); end > 0 && lines[end - 1] == '\n'; end--)
		lines[end - 1] = '\0';
	output_colored(in, COLOR_DIM, "%s ", str_or(clock, "-"));
	output_printf(in, "%s ", subject);
	output_colored(in, color, "%s", str_replace(&a, lines, "\n", "\n    "));
	output_printf(in, "\n");
	return output_flush(in, e);
}

static bool may_pass(const struct err *e)
{
	return e->code == ERR_UNREACHABLE || e->code == ERR_TRY_AGAIN || e->code == ERR_STOPPED ||
	       e->code == ERR_TIMEOUT;
}

static bool try_reconnecting(struct follower *f, struct err *e)
{
	SCOPED(arena_free) struct arena round = { 0 };

	f->in.arena = &round;
	bool connected = session_reconnect(f->session, e);
	f->in.arena = &f->arena;
	return connected;
}

/* For as long as it takes: the controller may have been stopped for the night. */
static bool reconnect(struct follower *f, struct err *e)
{
	struct retry retry = { 50, SECOND, .most_tries = INT64_MAX };
	bool told = false;

	while (may_pass(e) && retry_pause(&retry)) {
		if (try_reconnecting(f, e)) {
			if (told)
				output_info(&f->in, "The controller is back");
			return true;
		}
		if (f->tells_of_outages && !told && may_pass(e) && !cancel_is_requested()) {
			output_warning(&f->in, "%s", e->msg);
			told = true;
		}
	}
	return false;
}

static void *run(void *context)
{
	struct follower *f = context;

	cancel_enter(&f->cancel);
	do
		f->follow(f, &f->error);
	while (reconnect(f, &f->error));
	cancel_enter(NULL);
	f->ended = true;
	eventfd_write(f->ended_fd, 1);
	return NULL;
}

void follower_stop(struct follower *f)
{
	if (!f || !f->started)
		return;
	cancel_request(&f->cancel);
	pthread_join(f->thread, NULL);
	f->started = false;
}

static void release(void *object)
{
	struct follower *f = object;

	follower_stop(f);
	arena_free(&f->arena);
}

struct follower *follower_new(struct session *s, const char *application, struct err *e)
{
	struct follower *f =
		arena_defer(s->in->arena, release, arena_alloc(s->in->arena, sizeof *f));

	f->in = *s->in;
	f->in.arena = &f->arena;
	output_begin(&f->in);
	f->application = application;
	f->session = session_open(&f->in, &s->target, e);
	if (!f->session)
		return NULL;
	f->session->hide_notices = true;
	return f;
}

bool follower_start(struct follower *f, int ended_fd, struct err *e)
{
	f->ended_fd = ended_fd;
	f->started = pthread_create(&f->thread, NULL, run, f) == 0;
	return f->started || err_set(e, ERR_INTERNAL, "cannot start a thread");
}
