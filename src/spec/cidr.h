/* Ranges of addresses: 10.0.0.0/8, fd00::/64. */
#pragma once

#include "base/arena.h"

bool cidr_valid(struct arena *a, const char *cidr);
