/*
 * One job on one of this machine's containers, through the machine's own LXD:
 *
 *   jujud internal-container machine-N <DOCUMENT >RESULT
 *
 * docs/protocol.md gives both. The agent adds `may-install` to the document, and a create that may
 * not install the LXD that it needs answers {needs-install: true}.
 */
#pragma once

#include "spec/agent_conf.h"

/* A file for each container that was made and not destroyed: its machine's name, by token. */
#define CONTAINER_LABELS_DIR JUJU_LIB_DIR "/container-labels"

#define ROLE_CONTAINER "internal-container"
/* The one job that the agent starts by itself: it lets the host reach the container. */
#define CONTAINER_ATTACH "attach"

int container_main(int argc, char **argv);
