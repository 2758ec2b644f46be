#include "base/random.h"

#include <errno.h>
#include <sys/random.h>

#include "base/str.h"

static void fill_from_kernel(UNUSED struct random *source, void *bytes, size_t length)
{
	for (size_t filled = 0; filled < length;) {
		ssize_t got = getrandom((char *)bytes + filled, length - filled, 0);
		if (got < 0 && errno != EINTR)
			abort();
		if (got > 0)
			filled += (size_t)got;
	}
}

struct random *random_system(void)
{
	static struct random kernel = { fill_from_kernel };
	return &kernel;
}

uint64_t random_below(struct random *source, uint64_t limit)
{
	uint64_t value;
	source->fill(source, &value, sizeof value);
	return limit ? value % limit : 0;
}

char *random_uuid(struct random *source, struct arena *a)
{
	uint8_t bytes[16];
	source->fill(source, bytes, sizeof bytes);
	bytes[6] = (bytes[6] & 0x0f) | 0x40; /* version 4 */
	bytes[8] = (bytes[8] & 0x3f) | 0x80; /* the RFC 4122 variant */
	const char *hex = str_hex(a, bytes, sizeof bytes);
	return arena_printf(a, "%.8s-%.4s-%.4s-%.4s-%.12s", hex, hex + 8, hex + 12, hex + 16,
			    hex + 20);
}

char *random_secret(struct random *source, struct arena *a)
{
	uint8_t bytes[16];
	source->fill(source, bytes, sizeof bytes);
	return str_hex(a, bytes, sizeof bytes);
}
