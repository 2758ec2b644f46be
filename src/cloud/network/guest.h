/* What a member does for its guest while that runs: DNS, the way out, and the host's loopback. */
#pragma once

#include "cloud/network/network.h"
#include "cloud/network/relay.h"

struct guest {
	uv_loop_t *loop;
	const char *controller_dir;
	struct network network;
	int netns;

	/* guest.c's own. */
	int way_out;
	uv_poll_t way_out_watch;
	uv_timer_t way_out_retry;
	int64_t way_out_failures;
	struct relay_list *forwards;
};

/* Gives the text of the guest's resolv.conf, or NULL. */
const char *guest_serve(struct arena *a, struct guest *guest, struct err *e);

/*
 * Each is HOST:PORT or a URL. Those on the host's loopback, which the guest's own would hide, are
 * reached at the same address from now on.
 */
void guest_forward(struct guest *guest, struct strings endpoints);
