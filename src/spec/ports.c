#include "spec/ports.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/str.h"

#define HIGHEST_PORT 65535

static const char *const protocols[] = { "tcp", "udp", "icmp" };

static bool parse_port(const char *text, int64_t *port)
{
	return isdigit((unsigned char)*text) && str_to_int(text, port);
}

bool port_range_parse(const char *text, struct port_range *range, struct err *e)
{
	if (strcasecmp(text, "icmp") == 0) {
		*range = (struct port_range){ "icmp", -1, -1 };
		return true;
	}
	SCOPED(arena_free) struct arena a = { 0 };
	const char *from = text;
	struct port_range parsed = { .protocol = "tcp" };
	str_cut(&a, text, '/', &from, &parsed.protocol);
	const char *to = from;
	str_cut(&a, from, '-', &from, &to);
	if (!parse_port(from, &parsed.from) || !parse_port(to, &parsed.to))
		return err_set(e, ERR_NOT_VALID,
			       "invalid port \"%s\"; write it like 80, 8000-8010/udp or icmp",
			       text);

	for (size_t i = 0; i < COUNT_OF(protocols); i++)
		if (strcasecmp(parsed.protocol, protocols[i]) == 0)
			parsed.protocol = protocols[i];
	if (!port_range_check(parsed, e))
		return false;
	*range = parsed;
	return true;
}

bool port_range_check(struct port_range range, struct err *e)
{
	if (str_index(protocols, COUNT_OF(protocols), range.protocol) < 0)
		return err_set(e, ERR_NOT_VALID,
			       "invalid protocol \"%s\", expected \"tcp\", \"udp\", or \"icmp\"",
			       str_or(range.protocol, ""));
	if (str_eq(range.protocol, "icmp"))
		return (range.from == -1 && range.to == -1) ||
		       err_set(e, ERR_NOT_VALID,
			       "protocol \"icmp\" doesn't support any ports; got \"%" PRId64 "\"",
			       range.from);
	if (range.from > range.to)
		return err_set(e, ERR_NOT_VALID, "invalid port range %" PRId64 "-%" PRId64 "/%s",
			       range.from, range.to, range.protocol);
	if (range.from < 1 || range.to > HIGHEST_PORT)
		return err_set(e, ERR_NOT_VALID,
			       "port range bounds must be between %d and %d, got %" PRId64
			       "-%" PRId64,
			       range.from < 1, HIGHEST_PORT, range.from, range.to);
	return true;
}

char *port_range_format(struct arena *a, struct port_range range)
{
	if (str_eq(range.protocol, "icmp"))
		return arena_strdup(a, range.protocol);
	if (range.from == range.to)
		return arena_printf(a, "%" PRId64 "/%s", range.from, range.protocol);
	return arena_printf(a, "%" PRId64 "-%" PRId64 "/%s", range.from, range.to, range.protocol);
}

bool port_ranges_equal(struct port_range a, struct port_range b)
{
	return str_eq(a.protocol, b.protocol) && a.from == b.from && a.to == b.to;
}

bool port_ranges_overlap(struct port_range a, struct port_range b)
{
	return str_eq(a.protocol, b.protocol) && a.from <= b.to && b.from <= a.to;
}
