/* Waiting for the end of a hook that has outlived its agent. */

#include <signal.h>
#include <sys/wait.h>

#include "agent/host/launch.h"
#include "base/clock.h"
#include "base/process.h"
#include "expect.h"

static pid_t launch_script(const char *script)
{
	struct launch launch = {
		.argv = (const char *[]){ "/bin/sh", "-c", script, NULL },
		.env = (const char *[]){ "PATH=/usr/bin:/bin", NULL },
		.directory = ".",
		.out = STDOUT_FILENO,
		.err = STDERR_FILENO,
		.record = "hook.pid",
	};
	pid_t pid = 0;
	expect_ok(launch_process(&launch, &pid, e));
	return pid;
}

TEST(a_hook_is_killed_when_no_agent_comes)
{
	pid_t pid = launch_script("exec sleep 20");
	expect_ok(launch_await_kill("hook.pid", 1, e));
	assert_int_equal(process_reap(pid), W_EXITCODE(0, SIGKILL));
}

TEST(the_wait_ends_when_the_record_goes)
{
	pid_t pid = launch_script("rm hook.pid; exec sleep 600");
	expect_ok(launch_await_kill("hook.pid", DAY, e));
	kill(pid, SIGTERM);
	assert_int_equal(process_reap(pid), W_EXITCODE(0, SIGTERM));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(a_hook_is_killed_when_no_agent_comes),
		CASE(the_wait_ends_when_the_record_goes),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
