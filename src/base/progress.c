#include "base/progress.h"

#include <ctype.h>
#include <string.h>

#define SMALLEST_SHOWN ((int64_t)(8 * MIB))
#define STEP 5

const char *progress_text(struct arena *a, int64_t done, int64_t total)
{
	if (total < SMALLEST_SHOWN)
		return NULL;
	return arena_printf(a, "%d%% of %lld MiB", (int)(done * 100 / total / STEP * STEP),
			    (long long)(total / MIB));
}

const char *progress_without_percentage(struct arena *a, const char *message)
{
	const char *sign = strstr(message, "% of "), *start = sign;

	if (!sign)
		return message;
	while (start > message && isdigit((unsigned char)start[-1]))
		start--;
	return arena_printf(a, "%.*s%s", (int)(start - message), message, sign + strlen("% of "));
}
