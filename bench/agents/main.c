/*
 * Each line of input is a machine's agent.conf, whose agent then starts, or is empty, which asks
 * for a line of counts. It ends with its input.
 */

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "swarm.h"

struct input {
	uv_poll_t poll;
	struct buf unread;
	struct swarm *swarm;
};

static void report(const struct swarm *swarm)
{
	SCOPED(arena_free) struct arena a = { 0 };
	json_t *counts = json_keep(&a, json_object());

	json_put_int(counts, "machines", swarm->machines);
	json_put_int(counts, "connected", swarm->connected);
	json_put_int(counts, "hooks", swarm->hooks);
	json_put_int(counts, "logins", swarm->logins);
	json_put_int(counts, "warnings", swarm->warnings);
	puts(json_text(&a, counts));
	fflush(stdout);
}

static void obey(struct swarm *swarm, const char *line, size_t length)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct err e;

	if (length == 0) {
		report(swarm);
		return;
	}

	json_t *conf = json_parse(&a, line, length, &e);
	if (!conf) {
		fprintf(stderr, "swarm: %s\n", e.msg);
		exit(EXIT_FAILURE);
	}
	machine_start(swarm, conf);
}

static void on_input(uv_poll_t *poll, UNUSED int status, UNUSED int events)
{
	struct input *input = poll->data;
	struct buf *unread = &input->unread;
	ssize_t got = read(STDIN_FILENO, buf_reserve(unread, 64 * KIB), 64 * KIB);

	if (got <= 0) {
		uv_stop(poll->loop);
		return;
	}
	buf_extend(unread, (size_t)got);
	for (const char *end; (end = strchr(buf_text(unread), '\n'));) {
		size_t length = (size_t)(end - unread->data);

		obey(input->swarm, unread->data, length);
		buf_drop_front(unread, length + 1);
	}
}

int main(void)
{
	struct swarm swarm = { uv_default_loop() };
	struct input input = { .swarm = &swarm };
	struct rlimit files;

	STAILQ_INIT(&swarm.waiting_to_dial);
	signal(SIGPIPE, SIG_IGN);
	if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
		files.rlim_cur = files.rlim_max;
		setrlimit(RLIMIT_NOFILE, &files);
	}
	if (uv_poll_init(swarm.loop, &input.poll, STDIN_FILENO) < 0) {
		fputs("swarm: the input must be a pipe\n", stderr);
		return EXIT_FAILURE;
	}
	input.poll.data = &input;
	uv_poll_start(&input.poll, UV_READABLE, on_input);
	uv_run(swarm.loop, UV_RUN_DEFAULT);
	return EXIT_SUCCESS;
}
