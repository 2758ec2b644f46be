/* How far a transfer has come, for people. */
#pragma once

#include "base/arena.h"

/* Such as "40% of 500 MiB", in steps of 5%. NULL for one too small to be worth a word. */
const char *progress_text(struct arena *a, int64_t done, int64_t total);
/* A message less the percentage of a progress_text in it, so that a log gets one line. */
const char *progress_without_percentage(struct arena *a, const char *message);
