/* The simulator's command line. docs/simulator.md describes it. */
#include <inttypes.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/flags.h"
#include "run.h"

struct options {
	int64_t first, sequences, schedules, commands, jobs;
	struct duration silence, time_limit;
	int64_t month_every;
	const char *seed;
	bool keep_going;
};

#define OPTION(member) AT(struct options, member)
static const struct flag flags[] = {
	{ "first", 0, "The first sequence's seed", OPTION(first) },
	{ "sequences", 0, "How many sequences to run", OPTION(sequences) },
	{ "schedules", 0, "How many schedules to run each under", OPTION(schedules) },
	{ "commands", 0, "The length of a sequence", OPTION(commands) },
	{ "jobs", 'j', "How many processes to run", OPTION(jobs) },
	{ "silence", 0, "How long to watch each settled model", OPTION(silence) },
	{ "month-every", 0, "Watch for 30 days, once in so many sequences", OPTION(month_every) },
	{ "time-limit", 0, "Start no sequence after this long", OPTION(time_limit) },
	{ "seed", 0, "Trace one run, named as SEQUENCE.SCHEDULE", OPTION(seed) },
	{ "keep-going", 'k', "Go on after a violation", OPTION(keep_going) },
	{ 0 },
};

struct worker {
	pid_t pid;
	int64_t sequence, schedule; /* in progress, in case it crashes */
	struct tally tally;
};

/* Memory that all the processes see. */
struct shared {
	int64_t start;
	_Atomic int64_t taken; /* sequences */
	_Atomic bool stop;
	struct worker workers[];
};

/* The last schedule runs twice now and then: a seed is worth nothing unless it replays. */
#define REPLAY_EVERY 10

static bool replays(struct sequence *sequence, struct run first, struct tally *tally)
{
	struct run again = first;
	if (sequence_run(sequence, &again, &(struct tally){ 0 }) &&
	    again.fingerprint == first.fingerprint)
		return true;
	printf("VIOLATION of replay in seed %" PRId64 ".%" PRId64 ": a second run differed\n",
	       sequence->seed, first.schedule);
	tally->violations++;
	return false;
}

static bool explore(const struct options *o, int64_t seed, struct worker *worker)
{
	struct sequence sequence = { .seed = seed, .length = o->commands };
	bool passed = true;
	worker->sequence = seed;
	worker->tally.sequences++;
	for (int64_t number = 0; number < o->schedules && passed; number++) {
		bool last = number == o->schedules - 1;
		bool month = last && o->month_every > 0 && seed % o->month_every == 0;
		struct run run = { number, month ? 30 * DAY : o->silence.ms };
		worker->schedule = number;
		passed = sequence_run(&sequence, &run, &worker->tally);
		worker->tally.long_silences += passed && run.silence >= 30 * DAY;
		if (passed && last && !month && seed % REPLAY_EVERY == 0)
			passed = replays(&sequence, run, &worker->tally);
	}
	arena_free(&sequence.arena);
	return passed;
}

static void work(const struct options *o, struct shared *shared, struct worker *worker)
{
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	while (!shared->stop &&
	       (!o->time_limit.given || clock_steady() < shared->start + o->time_limit.ms)) {
		int64_t index = shared->taken++;
		if (index >= o->sequences)
			break;
		if (!explore(o, o->first + index, worker) && !o->keep_going)
			shared->stop = true;
	}
	exit(EXIT_SUCCESS);
}

static void add_tally(struct tally *sum, const struct tally *part)
{
	sum->sequences += part->sequences;
	sum->schedules += part->schedules;
	sum->commands += part->commands;
	sum->accepted += part->accepted;
	sum->events += part->events;
	sum->hooks += part->hooks;
	sum->long_silences += part->long_silences;
	sum->rollouts_completed += part->rollouts_completed;
	sum->rollouts_undone += part->rollouts_undone;
	sum->restores += part->restores;
	sum->undoings += part->undoings;
	sum->batches += part->batches;
	sum->violations += part->violations;
	for (int kind = 0; kind < FAULT_KINDS; kind++)
		sum->faults[kind] += part->faults[kind];
}

static void print_tally(const struct tally *t, int64_t elapsed)
{
	for (int kind = 0; kind < FAULT_KINDS; kind++)
		printf("%10" PRId64 "  %s\n", t->faults[kind], fault_name(kind));
	printf("%" PRId64 " schedules of %" PRId64 " sequences; %" PRId64
	       "%% of commands accepted\n",
	       t->schedules, t->sequences, 100 * t->accepted / max_i64(t->commands, 1));
	printf("%" PRId64 " events, %" PRId64 " hooks, %" PRId64 " silences of 30 days\n",
	       t->events, t->hooks, t->long_silences);
	printf("%" PRId64 " rollouts completed and %" PRId64 " undone, in %" PRId64 " batches\n",
	       t->rollouts_completed, t->rollouts_undone, t->batches);
	printf("%" PRId64 " changes taken back, and compared with the model before\n", t->undoings);
	printf("%" PRId64 " backups restored\n", t->restores);
	printf("%.1f s, %.1f schedules a second\n", (double)elapsed / SECOND,
	       (double)t->schedules * SECOND / (double)max_i64(elapsed, 1));
	struct rusage used;
	if (getrusage(RUSAGE_CHILDREN, &used) == 0)
		printf("%ld s of processor time\n",
		       (long)(used.ru_utime.tv_sec + used.ru_stime.tv_sec));
	printf("%" PRId64 " violations\n", t->violations);
}

static bool run_all(const struct options *o)
{
	struct shared *shared = mmap(NULL, sizeof *shared + o->jobs * sizeof shared->workers[0],
				     PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (shared == MAP_FAILED) {
		perror("mmap");
		return false;
	}
	struct worker *workers = shared->workers;
	shared->start = clock_steady();
	for (int64_t i = 0; i < o->jobs; i++) {
		pid_t pid = fork();
		if (pid == 0)
			work(o, shared, &workers[i]);
		workers[i].pid = pid;
	}

	struct tally sum = { 0 };
	for (struct worker *worker = workers; worker < workers + o->jobs; worker++) {
		int status = -1;
		if (worker->pid < 0 || waitpid(worker->pid, &status, 0) < 0 || status != 0) {
			printf("CRASH in seed %" PRId64 ".%" PRId64 "\n", worker->sequence,
			       worker->schedule);
			sum.violations++;
		}
		add_tally(&sum, &worker->tally);
	}
	print_tally(&sum, clock_steady() - shared->start);
	return sum.violations == 0;
}

static bool trace(const struct options *o, int64_t seed, int64_t schedule)
{
	struct sequence sequence = { .seed = seed, .length = o->commands };
	struct tally tally = { 0 };
	struct run first = { 0, o->silence.ms, .tracing = schedule == 0 };
	struct run asked = { schedule, o->silence.ms, .tracing = true };
	bool passed = sequence_run(&sequence, &first, &tally) &&
		      (schedule == 0 || sequence_run(&sequence, &asked, &tally));
	arena_free(&sequence.arena);
	return passed;
}

static bool parse_seed(struct arena *a, const char *text, int64_t *seed, int64_t *schedule)
{
	const char *before, *after;
	return str_cut(a, text, '.', &before, &after) && str_to_int(before, seed) &&
	       str_to_int(after, schedule) && *schedule >= 0;
}

static int usage(const char *complaint)
{
	SCOPED(buf_free) struct buf text = { 0 };
	flags_describe(&text, flags);
	fprintf(stderr, "%s\n%s", complaint, buf_text(&text));
	return 2;
}

int main(int argc, char **argv)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct options o = {
		.first = 1,
		.sequences = 100,
		.schedules = 20,
		.commands = 30,
		.jobs = sysconf(_SC_NPROCESSORS_ONLN),
		.silence.ms = 7 * MINUTE,
	};
	struct command_line line = { .words = { (const char **)argv + 1, argc - 1 } };
	struct err e;
	if (!flags_parse(&a, &line, &(struct flag_set){ flags, &o }, 1, &e))
		return usage(e.msg);
	if (line.help || line.positionals.count)
		return usage("Usage: sim [OPTION...]");
	if (o.sequences < 1 || o.schedules < 1 || o.commands < 1 || o.jobs < 1)
		return usage("A count must be at least 1.");

	/* There is one thread, and SQLite's locks would take a twentieth of its time. */
	sqlite3_config(SQLITE_CONFIG_SINGLETHREAD);
	sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
	setvbuf(stdout, NULL, _IOLBF, 0);
	if (!o.seed)
		return run_all(&o) ? EXIT_SUCCESS : EXIT_FAILURE;
	int64_t seed, schedule;
	if (!parse_seed(&a, o.seed, &seed, &schedule))
		return usage("A seed is two numbers, such as 17.4.");
	return trace(&o, seed, schedule) ? EXIT_SUCCESS : EXIT_FAILURE;
}
