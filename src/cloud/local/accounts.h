/* The accounts of local machines, which are part of the shared layer. */
#pragma once

#include "base/arena.h"
#include "base/err.h"

#define LOCAL_USER_HOME "/home/ubuntu"

/*
 * Gives the layer at `root` the host's accounts without their passwords, and the user ubuntu with
 * sudo. Where only root can exist, ubuntu is another name for it. The layer must have /etc and
 * /usr/local/bin.
 */
MUST_USE bool accounts_write(struct arena *a, const char *root, bool rootless, struct err *e);
