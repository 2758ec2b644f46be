#include "spec/cidr.h"

#include <arpa/inet.h>

#include "base/str.h"

bool cidr_parse(const char *text, struct cidr *range)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *address, *length;

	*range = (struct cidr){ strchr(text, ':') ? AF_INET6 : AF_INET };
	return str_cut(&a, text, '/', &address, &length) && !strpbrk(length, "+-") &&
	       str_to_int(length, &range->bits) &&
	       range->bits <= (range->family == AF_INET6 ? 128 : 32) &&
	       inet_pton(range->family, address, range->bytes) == 1;
}

bool cidr_valid(const char *text)
{
	return cidr_parse(text, &(struct cidr){ 0 });
}

static struct cidr first_address(struct cidr range)
{
	for (size_t bit = (size_t)range.bits; bit < 8 * sizeof range.bytes; bit++)
		range.bytes[bit / 8] &= (uint8_t) ~(0x80 >> bit % 8);
	return range;
}

bool cidr_contains(struct cidr range, const char *host)
{
	struct cidr other = range;

	if (inet_pton(range.family, host, other.bytes) != 1)
		return false;
	range = first_address(range);
	other = first_address(other);
	return memcmp(range.bytes, other.bytes, sizeof range.bytes) == 0;
}

bool host_in_network(const char *host, const char *cidr)
{
	struct cidr range;

	return cidr_parse(cidr, &range) && cidr_contains(range, host);
}

char *cidr_address(struct arena *a, const char *text)
{
	return arena_strndup(a, text, strcspn(text, "/"));
}

bool cidrs_overlap(struct cidr one, struct cidr other)
{
	one.bits = other.bits = min_i64(one.bits, other.bits);
	return one.family == other.family &&
	       memcmp(first_address(one).bytes, first_address(other).bytes, sizeof one.bytes) == 0;
}

bool cidr_is_within(struct cidr inner, struct cidr outer)
{
	return outer.bits <= inner.bits && cidrs_overlap(inner, outer);
}

bool cidr_is_private_subnet(const char *text)
{
	struct cidr subnet, range;

	if (!cidr_parse(text, &subnet) || subnet.bits > PRIVATE_SUBNET_PREFIX_MAX)
		return false;
	STRINGS_EACH (private_range,
		      STRINGS_OF("10.0.0.0/8", "100.64.0.0/10", "172.16.0.0/12", "192.168.0.0/16"))
		if (cidr_parse(private_range, &range) && cidr_is_within(subnet, range))
			return true;
	return false;
}

char *cidr_of_host(struct arena *a, const char *host)
{
	return arena_printf(a, "%s/%d", host, strchr(host, ':') ? 128 : 32);
}

char *cidr_format(struct arena *a, struct cidr range)
{
	char text[INET6_ADDRSTRLEN] = "";

	range = first_address(range);
	inet_ntop(range.family, range.bytes, text, sizeof text);
	return arena_printf(a, "%s/%d", text, (int)range.bits);
}
