/* A machine's first process, from its start until it becomes systemd. */
#pragma once

#include "cloud/local/sandbox.h"

/* Descriptors, for a first boot. The script runs beside systemd, and has one's whole machine. */
struct installation {
	int script, output;
	int status; /* gets the script's exit status, as a line */
};

struct boot {
	const struct sandbox *sandbox;
	const struct installation *installation; /* NULL after the first boot */
	bool is_reboot;                          /* so the agent's own agent.conf stays */
	bool reports_ports;
};

struct init {
	pid_t pid;
	int channel;
	int port_calls; /* for ports_publish */
};

/* Starts it in new namespaces and cgroups, where it waits. It dies with this process. */
MUST_USE bool init_start(const struct boot *boot, struct init *init, struct err *e);
/* Lets it go on, once it has its network. Returns when it has become systemd. */
MUST_USE bool init_release(struct init *init, const char *resolv_conf, struct err *e);
