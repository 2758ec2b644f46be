/* The agent's process: it gives agent/core.h a connection, processes, files and a clock. */
#pragma once

/* jujud internal-agent machine-N. Serves until SIGTERM or SIGINT, and then returns 0. */
int agent_main(int argc, char **argv);
