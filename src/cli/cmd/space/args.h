/* Spaces and subnets as people name them on a command line. */
#pragma once

#include "cli/command.h"

MUST_USE bool space_arg_check(const char *name, struct err *e);
/* Reads "NAME [CIDR ...]". The CIDRs come sorted, each with its range's first address. */
MUST_USE bool space_args_read(struct invocation *in, struct strings *cidrs, struct err *e);
const char *space_tag(struct arena *a, const char *name);
/* Puts "cannot VERB space NAME" before the error, and gives false. */
bool space_failed(struct err *e, const char *verb, const char *name);
