/* Sizes of memory and disks. */
#pragma once

#include "base/arena.h"
#include "base/err.h"

/* Exact in a double, and so in any client's JSON. */
#define LARGEST_SIZE ((int64_t)1 << 53)

/* 512, 512M, 1.5G, 2GiB: in MiB by default and powers of 1024. Fractions round up. */
MUST_USE bool size_parse(const char *text, int64_t *mebibytes, struct err *e);
/* 10 MiB, 1.5 GiB; "" for 0. */
const char *size_display(struct arena *a, int64_t mebibytes);
/* 10 MB, 1.5 GB. */
const char *size_display_decimal(struct arena *a, int64_t megabytes);
