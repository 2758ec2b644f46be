#include "base/progress.h"

#define SMALLEST_SHOWN ((int64_t)(8 * MIB))
#define STEP 5

const char *progress_text(struct arena *a, int64_t done, int64_t total)
{
	if (total < SMALLEST_SHOWN)
		return NULL;
	return arena_printf(a, "%d%% of %lld MiB", (int)(done * 100 / total / STEP * STEP),
			    (long long)(total / MIB));
}
