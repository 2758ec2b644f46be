/* The machine's devices and addresses, from the kernel, which also says when they change. */
#pragma once

#include <uv.h>

#include "agent/host/uplink.h"

/*
 * {NAME: network_interface}, or NULL if the kernel did not give a whole list. It leaves out what
 * comes and goes by itself: loopback, link-local and temporary addresses, and virtual devices that
 * have no other, such as those of the machine's containers.
 */
json_t *interfaces_describe(void *context, struct arena *a);

struct interfaces_watch {
	struct uplink *uplink;
	uv_poll_t poll;
	int fd;
};

/* Calls uplink_follow_network from now on. */
MUST_USE bool interfaces_watch_start(struct interfaces_watch *watch, uv_loop_t *loop,
				     struct uplink *uplink, struct err *e);
void interfaces_watch_stop(struct interfaces_watch *watch);
