/* Passes a descriptor over a Unix socket. */
#pragma once

#include "base/err.h"

/* With one zero byte, as OpenSSH expects of a proxy. */
MUST_USE bool descriptor_send(int socket, int fd, struct err *e);
/* Receives a message, and sets `fd` if one came with it. False at the end, or on failure. */
bool descriptor_receive(int socket, void *bytes, size_t size, int *fd);
