#include "spec/cidr.h"

#include <arpa/inet.h>

#include "base/str.h"

bool cidr_valid(struct arena *a, const char *cidr)
{
	const char *address, *length;
	struct in6_addr parsed;
	int64_t bits;

	if (!str_cut(a, cidr, '/', &address, &length) || strpbrk(length, "+-") ||
	    !str_to_int(length, &bits))
		return false;
	return (inet_pton(AF_INET, address, &parsed) == 1 && bits <= 32) ||
	       (inet_pton(AF_INET6, address, &parsed) == 1 && bits <= 128);
}
