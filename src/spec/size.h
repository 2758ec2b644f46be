/* Sizes of memory and disks. */
#pragma once

#include "base/err.h"

/* 512, 512M, 1.5G, 2GiB: in MiB by default and powers of 1024. Fractions round up. */
MUST_USE bool size_parse(const char *text, int64_t *mebibytes, struct err *e);
