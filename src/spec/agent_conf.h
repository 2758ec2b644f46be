/* Where an agent lives on its machine, and agent.conf: providers write it, the agent reads it. */
#pragma once

#include "base/json.h"

#define JUJU_LIB_DIR "/var/lib/juju"
#define JUJU_AGENTS_DIR JUJU_LIB_DIR "/agents"
#define JUJU_TOOLS_DIR JUJU_LIB_DIR "/tools"
#define JUJU_LOG_DIR "/var/log/juju"
#define AGENT_CONF "agent.conf"
/* Beside it, a line for each of model_servers, for a cloud that must lead the machine to them. */
#define AGENT_SERVERS "servers"
#define AGENT_MODULE "geas.agent" /* of an agent's own lines in the log */
/* Empty after a reboot, and untouched by a restart of the agent. */
#define JUJU_RUN_DIR "/run/juju"

/* The supervisor runs: jujud internal-agent machine-N */
#define ROLE_AGENT "internal-agent"
/* A machine's first process is: jujud internal-supervisor machine-N */
#define ROLE_SUPERVISOR "internal-supervisor"

/* Who a machine's agent is, and how it finds and trusts its controller. */
struct agent_identity {
	const char *controller_uuid;
	const char *model_uuid;
	const char *machine; /* "3" or "3/lxd/0" */
	const char *password;
	const char *ca_cert;
	struct strings api_addresses;
};

/* These take a machine's tag, and give paths as the machine sees them. */
char *agent_conf_path(struct arena *a, const char *tag);   /* agents/TAG/agent.conf */
char *agent_binary_path(struct arena *a, const char *tag); /* tools/TAG/jujud */
char *agent_log_path(struct arena *a, const char *tag);    /* /var/log/juju/TAG.log */

/* Opens a log for appending. A new one can be read by root and the user ubuntu. -1 on failure. */
int agent_log_open(const char *path);

/* The file's text. It holds the password, so write it with mode 0600. */
char *agent_conf_format(struct arena *a, const struct agent_identity *identity);
MUST_USE bool agent_conf_read(struct arena *a, const char *path, struct agent_identity *identity,
			      struct err *e);
