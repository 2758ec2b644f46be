/*
 * Lets the host reach whatever a guest listens on, at the guest's own loopback address. The kernel
 * announces no new listener, so a seccomp filter does. The host's port is therefore open before the
 * guest's listen() returns, and nothing polls.
 */
#pragma once

#include "cloud/network/guest.h"

struct ports {
	const struct guest *guest;
	const char *address;

	/* ports.c's own. */
	int calls, closings, diagnostics;
	uv_poll_t calls_watch, closings_watch;
	uv_timer_t next_look;
	uint64_t delay;
	struct relay_list *relays;
};

/* For the guest's first process. Gives the descriptor that reports its and its children's calls. */
int ports_report_calls(struct err *e);
/* Takes that descriptor. Without an answer here, those calls would wait. */
MUST_USE bool ports_publish(struct ports *ports, int calls, struct err *e);
