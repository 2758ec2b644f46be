/* Which lines show that a hook needs systemd or a low port. */
#include "expect.h"
#include "spec/hook_needs.h"

static bool shows_need(const char *text)
{
	const char *output = arena_printf(a, "starting\n%s\ngiving up", text);

	return hook_needs_find(a, strings_split(a, output, "\n")) != NULL;
}

static void expect_all(struct strings texts, bool wanted)
{
	STRINGS_EACH (text, texts)
		if (shows_need(text) != wanted)
			fail_msg("%s: %s", wanted ? "missed" : "mistaken", text);
}

TEST(a_missing_systemd_is_seen)
{
	static const char *texts[] = {
		"System has not been booted with systemd as init system (PID 1). Can't operate.",
		"Failed to connect to bus: Host is down",
		"Failed to connect to system scope bus via local transport: Host is down",
		"haproxy: unrecognized service",
		"./hooks/install: 2: systemctl: not found",
		"hooks/start: line 4: snap: command not found",
		"sudo: systemctl: command not found",
		"hooks/start: line 4: /bin/systemctl: No such file or directory",
		"env: ‘snap’: No such file or directory",
		"FileNotFoundError: [Errno 2] No such file or directory: 'systemctl'",
		"FileNotFoundError: [Errno 2] No such file or directory: '/usr/bin/snap'",
		"exec: \"systemctl\": executable file not found in $PATH",
		"CalledProcessError: Command '['systemctl', 'start', 'x']' returned non-zero exit",
		"Command '('sudo', '/usr/bin/systemctl', 'start', 'x')' returned non-zero exit",
		"Command 'systemctl start x' returned non-zero exit status 1.",
		"charms.operator_libs_linux.v1.systemd.SystemdError: Command failed",
		"charms.operator_libs_linux.v2.snap.SnapError: snapd is not installed",
		"ValueError: Unable to detect x as SystemD, Upstart /etc/init/x.conf or SysV",
		"error: cannot communicate with server: Post \"http://localhost/v2/snaps/x\": dial",
		"Failed to connect to socket /run/dbus/system_bus_socket: No such file or directory",
	};

	expect_all((struct strings){ texts, COUNT_OF(texts) }, true);
}

TEST(a_refused_port_is_seen)
{
	static const char *texts[] = {
		"2027/01/01 03:07:06 [emerg] 56#56: bind() to 0.0.0.0:80 failed (13: Permission denied)",
		"nginx: [emerg] bind() to [::]:443 failed (13: Permission denied)",
		"[ALERT] (5684) : Binding [h.cfg:4] for frontend f: cannot bind socket (Permission denied) for [0.0.0.0:80]",
		"5688:M 01 Jan 2027 03:07:06.445 # Warning: Could not create server TCP listening socket *:637: bind: Permission denied",
		"2027/01/01 03:07:06 listen tcp :1023: bind: permission denied",
		"Error: listen EACCES: permission denied 127.0.0.1:80",
		"(13)Permission denied: AH00072: make_sock: could not bind to address [::]:80",
		"dnsmasq: failed to create listening socket for port 53: Permission denied",
		"Bind to port 22 on 0.0.0.0 failed: Permission denied.",
		"[Errno 13] error while attempting to bind on address ('0.0.0.0', 80): permission denied",
		"Caused by: java.net.BindException: Permission denied",
		"bind: Permission denied",
		"    self.socket.bind(self.server_address)\nPermissionError: [Errno 13] Permission denied",
		"    s.bind((host, 80))\n    ~~~~~~^^^^^^^^^^^^\nPermissionError: [Errno 13] Permission denied",
	};

	expect_all((struct strings){ texts, COUNT_OF(texts) }, true);
}

TEST(other_failures_are_not)
{
	static const char *texts[] = {
		"+ systemctl start x",
		"    subprocess.run(['systemctl', 'start', 'x'], check=True)",
		"    raise SystemdError(message)",
		"Command '['snapshot', 'now']' returned non-zero exit status 1.",
		"hooks/install: 2: btrfs-snap: not found",
		"Failed to connect to business.example: refused",
		"bind() to 0.0.0.0:80 failed (98: Address already in use)",
		"03:07:06 listen tcp :1024: bind: permission denied",
		"listen unix /run/x.sock: bind: permission denied",
		"Binding [h.cfg:4] for frontend f: cannot bind UNIX socket (Permission denied) [/run/x]",
		"cat: /etc/bind/named.conf: Permission denied",
		"root@10.0.0.1:22: Permission denied (publickey).",
		"    open(path)\nPermissionError: [Errno 13] Permission denied: '/etc/shadow'",
		"    s.bind('/run/x.sock')\nPermissionError: [Errno 13] Permission denied",
	};

	expect_all((struct strings){ texts, COUNT_OF(texts) }, false);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(a_missing_systemd_is_seen),
		CASE(a_refused_port_is_seen),
		CASE(other_failures_are_not),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
