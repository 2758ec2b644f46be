/* The command line: a client of the controller's API. */
#pragma once

int cli_main(int argc, char **argv);
