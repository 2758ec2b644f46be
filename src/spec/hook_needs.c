#include "spec/hook_needs.h"

#include <fnmatch.h>

#define FIRST_UNPRIVILEGED_PORT 1024
/* A longer line is data, and matching it could take long. */
#define LINE_LIMIT (2 * KIB)

#define NEEDS_SYSTEMD "@(systemctl|systemd-run|hostnamectl|timedatectl|snap)"

static const char *const systemd_signs[] = {
	/* systemctl and its kin, and service(8) for a unit that has no init script */
	"*System has not been booted with systemd*",
	"*Failed to connect to ?(system |system scope )bus[: ]*",
	"*Failed to get D-Bus connection*",
	"*: unrecognized service*",
	/* Their absence, by a shell, env, Python and Go */
	"?(*[ /])" NEEDS_SYSTEMD ": ?(command )not found*",
	"*env: *" NEEDS_SYSTEMD "*: No such file*",
	"*/" NEEDS_SYSTEMD ": No such file*",
	"*No such file or directory: '?(*/)" NEEDS_SYSTEMD "'*",
	"*\"" NEEDS_SYSTEMD "\": executable file not found*",
	/* Python, which may have kept their output to itself */
	"*Command '?([[(]')?(sudo', '|sudo )?(/usr)?(/bin/)" NEEDS_SYSTEMD
	"[' ]*returned non-zero*",
	/* operator-libs-linux and charmhelpers */
	"?(*.)@(SystemdError|SnapError|SnapAPIError): *",
	"*Unable to detect * as SystemD*",
	/* snap and D-Bus */
	"*cannot communicate with server: *snap*",
	"*/run/dbus/system_bus_socket: *@(No such file|no such file|refused)*",
};

static bool matches(const char *line, const char *pattern)
{
	return fnmatch(pattern, line, FNM_EXTMATCH) == 0;
}

static bool shows_no_systemd(const char *line)
{
	for (size_t i = 0; i < COUNT_OF(systemd_signs); i++)
		if (matches(line, systemd_signs[i]))
			return true;
	return false;
}

/* The number that follows 0.0.0.0:, [::]:, *:, "port " or ('', and not a time or a line's. */
static bool follows_address(const char *before)
{
	return matches(before, "*@(.+([0-9]).+([0-9]):|[]* :]:|localhost:|[Pp]ort |['\"], )");
}

/* 0 if it names none. */
static long port_in(struct arena *a, const char *line)
{
	for (const char *at = strpbrk(line, DIGITS); at; at = strpbrk(at, DIGITS)) {
		char *end;
		long number = strtol(at, &end, 10);
		bool ends_address = end[0] != '.' || !strspn(end + 1, DIGITS);

		if (ends_address && follows_address(arena_strndup(a, line, (size_t)(at - line))))
			return number;
		at = end;
	}
	return 0;
}

static bool shows_low_port_refused(struct arena *a, const char *line)
{
	if (!strcasestr(line, "permission denied"))
		return false;
	/* Java, and perror in C, name no port. */
	if (matches(line, "@(*BindException|bind): Permission denied"))
		return true;
	if (!strcasestr(line, "bind") && !strcasestr(line, "listen"))
		return false;

	long port = port_in(a, line);
	return port > 0 && port < FIRST_UNPRIVILEGED_PORT;
}

/* Python's error names neither the call nor the port, but the line of source above it does. */
static const char *find_refused_call(struct arena *a, struct strings lines, size_t error)
{
	if (!str_ends_with(lines.items[error], "PermissionError: [Errno 13] Permission denied"))
		return NULL;

	size_t call = error;
	while (call > 0 && str_made_of(lines.items[call - 1], " ~^"))
		call--;
	if (call == 0 || !matches(lines.items[call - 1], "*.bind([!'\"]*"))
		return NULL;
	return arena_printf(a, "%s\n%s", lines.items[call - 1], lines.items[error]);
}

const char *hook_needs_find(struct arena *a, struct strings lines)
{
	for (size_t i = lines.count; i-- > 0;) {
		const char *line =
			arena_strndup(a, lines.items[i], strnlen(lines.items[i], LINE_LIMIT));
		const char *call = find_refused_call(a, lines, i);

		if (call)
			return call;
		if (shows_no_systemd(line) || shows_low_port_refused(a, line))
			return line;
	}
	return NULL;
}
