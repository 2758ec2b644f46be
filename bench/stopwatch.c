/*
 * Usage: stopwatch RUNS BASELINE COMMAND...
 * Runs BASELINE and COMMAND alternately, and prints the median nanoseconds of each. These programs
 * end in under a millisecond, which is too quick to time from Python.
 */

#include <err.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
	MAX_RUNS = 10000
};

static long long now(void)
{
	struct timespec time;
	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static long long time_run(char **argv, const posix_spawn_file_actions_t *quiet)
{
	pid_t pid;
	int status;
	long long began = now();

	if (posix_spawn(&pid, argv[0], quiet, NULL, argv, environ) != 0 ||
	    waitpid(pid, &status, 0) < 0 || status != 0)
		errx(1, "%s failed", argv[0]);
	return now() - began;
}

static int compare(const void *left, const void *right)
{
	long long a = *(const long long *)left;
	long long b = *(const long long *)right;
	return (a > b) - (a < b);
}

static long long median(long long *times, size_t count)
{
	qsort(times, count, sizeof *times, compare);
	return times[count / 2];
}

int main(int argc, char **argv)
{
	static long long baseline[MAX_RUNS], command[MAX_RUNS];
	size_t runs = argc > 3 ? strtoul(argv[1], NULL, 10) : 0;
	if (runs == 0 || runs > MAX_RUNS)
		errx(2, "usage: stopwatch RUNS BASELINE COMMAND... (1 to %d runs)", MAX_RUNS);

	posix_spawn_file_actions_t quiet;
	posix_spawn_file_actions_init(&quiet);
	posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);

	for (size_t i = 0; i < runs; i++) {
		baseline[i] = time_run((char *[]){ argv[2], NULL }, &quiet);
		command[i] = time_run(argv + 3, &quiet);
	}
	posix_spawn_file_actions_destroy(&quiet);
	printf("%lld %lld\n", median(baseline, runs), median(command, runs));
	return 0;
}
