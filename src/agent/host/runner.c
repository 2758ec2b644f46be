#include "agent/host/runner.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "agent/host/debug_hook.h"
#include "agent/host/debug_session.h"
#include "agent/host/environment.h"
#include "agent/host/launch.h"
#include "agent/host/layout.h"
#include "base/file.h"
#include "base/process.h"
#include "spec/account.h"

struct run {
	uv_timer_t ended; /* the core cannot be told from inside its own call */
	LIST_ENTRY(run) link;
	struct runner *runner;
	struct arena arena;
	int64_t id;
	enum process_kind kind;
	struct hook_context *context;
	const char *context_id;

	pid_t pid; /* 0 unless it has started and is not reaped yet */
	const char *record, *script;
	const char *debug_directory; /* NULL unless a debug session has it */
	const char *home;            /* of the user that a command asked for */
	struct output *out, *err;
	struct capture captured_out, captured_err;
	struct hook_output said;
	const char *start_error;
};

/* What stays is in /run, and the next agent tries again. */
static void discard(const char *path)
{
	struct err ignored;
	(void)!tree_remove(path, &ignored);
}

bool runner_kill_leftovers(struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct strings names;
	if (!dir_list(&a, PROCESSES_DIR, &names, e))
		return false;
	STRINGS_EACH (name, names) {
		const char *path = path_join(&a, PROCESSES_DIR, name);
		if (str_ends_with(path, RECORD_SUFFIX) && !launch_kill_recorded(path, e))
			return err_wrap(e, "stopping a hook that the last agent left running");
		discard(path);
	}
	return true;
}

static void on_closed(uv_handle_t *handle)
{
	struct run *run = handle->data;
	buf_free(&run->captured_out.bytes);
	buf_free(&run->captured_err.bytes);
	hook_output_free(&run->said);
	arena_free(&run->arena);
	free(run);
}

/* Gives the wait status. The run's memory lasts until the loop's next turn. */
static int retire(struct run *run)
{
	int status = run->pid ? process_reap(run->pid) : 0;
	run->pid = 0;
	output_release(run->out);
	output_release(run->err);
	if (run->record)
		unlink(run->record);
	if (run->script)
		unlink(run->script);
	if (run->debug_directory)
		discard(run->debug_directory);
	LIST_REMOVE(run, link);
	uv_close((uv_handle_t *)&run->ended, on_closed);
	return status;
}

static void note_dropped(struct run *run, const struct capture *capture, const char *name)
{
	if (capture->dropped)
		buf_printf(&run->captured_err.bytes,
			   "\n[%s was cut at %zu MiB; %zu bytes are lost]\n", name,
			   CAPTURE_LIMIT / MIB, capture->dropped);
}

static void report(struct run *run)
{
	int status = retire(run);
	note_dropped(run, &run->captured_out, "stdout");
	note_dropped(run, &run->captured_err, "stderr");
	struct process_result result = {
		.start_error = run->start_error,
		.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 0,
		.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
		.last_lines = status ? hook_cause(&run->arena, &run->said, status) : NULL,
		.out = { run->captured_out.bytes.data, run->captured_out.bytes.len },
		.err = { run->captured_err.bytes.data, run->captured_err.bytes.len },
	};
	agent_process_ended(run->runner->core, run->id, &result);
}

static void on_ended(uv_timer_t *timer)
{
	report(timer->data);
}

/* It stays a zombie until it is reported, so that its session's number is not reused. */
static void check_for_exit(struct run *run)
{
	siginfo_t end = { 0 };

	if (!run->pid || waitid(P_PID, (id_t)run->pid, &end, WEXITED | WNOHANG | WNOWAIT) != 0 ||
	    end.si_pid == 0)
		return;
	/* A hook that was killed runs again, and must not meet the children of its first run. */
	if ((run->kind == PROCESS_HOOK || run->debug_directory) && end.si_code == CLD_KILLED &&
	    (end.si_status == SIGTERM || end.si_status == SIGKILL))
		launch_kill(run->pid);
	uv_timer_start(&run->ended, on_ended, 0, 0);
}

static void on_child(uv_signal_t *signal, UNUSED int number)
{
	struct runner *runner = CONTAINER_OF(signal, struct runner, on_child);

	for (struct run *run = LIST_FIRST(&runner->runs); run; run = LIST_NEXT(run, link))
		check_for_exit(run);
}

/* A signal, and not a pidfd for each process, since machines may be older than Linux 5.3. */
void runner_begin(struct runner *runner)
{
	uv_signal_init(runner->loop, &runner->on_child);
	uv_signal_start(&runner->on_child, on_child, SIGCHLD);
}

static struct output *open_output(struct run *run, const struct process_request *request,
				  bool is_stderr, int *writer, struct err *e)
{
	struct output_request output = {
		.unit = request->unit,
		.source = str_or(request->hook, "exec"),
		.is_stderr = is_stderr,
	};
	if (request->kind == PROCESS_HOOK)
		output.hook = &run->said;
	else
		output.capture = is_stderr ? &run->captured_err : &run->captured_out;
	return output_open(run->runner->outputs, &output, writer, e);
}

static const char *const *environment(struct run *run, const struct process_request *request)
{
	struct arena *a = &run->arena;
	if (!request->context)
		return environment_for_machine(a, agent_machine(run->runner->core)->model_config,
					       str_or(request->user, "root"),
					       str_or(run->home, "/root"));

	/* Whoever knows it can act as the unit, so it cannot be guessed. */
	run->context_id = arena_printf(a, "%s-%s-%s", request->unit, str_or(request->hook, "exec"),
				       random_secret(random_system(), a));
	run->context = request->context;
	return environment_for_unit(a, context_facts(run->context), run->context_id,
				    *run->runner->api_addresses);
}

static const char *directory(struct run *run, const struct process_request *request)
{
	if (request->unit)
		return unit_path(&run->arena, request->unit, UNIT_CHARM);
	return run->home && dir_exists(run->home) ? run->home : "/";
}

static bool execute(struct run *run, const struct process_request *request, const char *const *argv,
		    struct err *e)
{
	SCOPED(fd_close) int out = -1;
	SCOPED(fd_close) int err = -1;
	run->out = open_output(run, request, false, &out, e);
	run->err = run->out ? open_output(run, request, true, &err, e) : NULL;
	if (!run->err)
		return false;

	const char *const *env = environment(run, request);
	run->record = run->context_id
			      ? context_record_path(&run->arena, run->context_id)
			      : arena_printf(&run->arena, PROCESSES_DIR "/%" PRId64 RECORD_SUFFIX,
					     run->id);
	struct launch launch = {
		.argv = argv,
		.env = env,
		.directory = directory(run, request),
		.out = out,
		.err = err,
		.record = run->record,
	};
	return launch_process(&launch, &run->pid, e);
}

static bool start_held(struct run *run, const struct process_request *request, const char *at,
		       const char *program, struct err *e)
{
	run->debug_directory =
		arena_printf(&run->arena, PROCESSES_DIR "/%" PRId64 ".debug", run->id);
	const char *argv[] = {
		"/proc/self/exe", ROLE_DEBUG_HOOK, run->debug_directory, at, program, NULL,
	};
	return dir_make(run->debug_directory, 0700, e) && execute(run, request, argv, e);
}

static bool start_charm(struct run *run, const struct process_request *request, struct err *e)
{
	struct arena *a = &run->arena;
	bool is_action = request->kind == PROCESS_ACTION;
	const char *charm = unit_path(a, request->unit, UNIT_CHARM);
	const char *program = path_join(a, charm, "dispatch");
	if (!file_exists(program))
		program = arena_printf(a, "%s/%s/%s", charm, is_action ? "actions" : "hooks",
				       request->hook);

	/* As in Juju, debug-hooks also stops where the charm has nothing to run. */
	const char *at;
	if (debug_session_wants(a, request->unit, request->hook, &at) &&
	    (str_empty(at) || file_exists(program)))
		return start_held(run, request, at, file_exists(program) ? program : "", e);
	if (!file_exists(program) && is_action)
		return err_set(e, ERR_NOT_FOUND, "action not implemented on unit \"%s\"",
			       request->unit);
	if (!file_exists(program))
		return dir_exists(charm) ||
		       err_set(e, ERR_NOT_FOUND, "the charm's directory %s is missing", charm);
	return execute(run, request, (const char *[]){ program, NULL }, e);
}

/* Unlike su, setpriv leaves the command in the session that the agent kills. */
static bool execute_as_user(struct run *run, const struct process_request *request,
			    const char *shell, struct err *e)
{
	struct arena *a = &run->arena;
	struct account account;
	if (!account_find(a, "/etc/passwd", request->user, &account, e))
		return false;
	run->home = account.home;

	const char *login[] = { shell, "-l", run->script, NULL };
	if (account.uid == getuid())
		return execute(run, request, login, e);
	if (chown(run->script, account.uid, account.gid) != 0)
		return err_errno(e, "cannot become %s", request->user);

	const char *argv[] = {
		"/usr/bin/setpriv",
		arena_printf(a, "--reuid=%u", account.uid),
		arena_printf(a, "--regid=%u", account.gid),
		"--init-groups",
		shell,
		"-l",
		run->script,
		NULL,
	};
	return execute(run, request, argv, e);
}

static bool start_command(struct run *run, const struct process_request *request, struct err *e)
{
	/* In a file, the script is neither bounded by the size of argv nor shown by ps. */
	run->script = arena_printf(&run->arena, PROCESSES_DIR "/%" PRId64 ".sh", run->id);
	const char *shell = file_exists("/bin/bash") ? "/bin/bash" : "/bin/sh";
	if (!file_replace(run->script, request->command, strlen(request->command), 0600,
			  SURVIVES_CRASH, e))
		return false;
	return request->user
		       ? execute_as_user(run, request, shell, e)
		       : execute(run, request, (const char *[]){ shell, run->script, NULL }, e);
}

void runner_start(struct runner *runner, const struct process_request *request)
{
	struct run *run = xalloc(sizeof *run);
	run->runner = runner;
	run->id = request->id;
	run->kind = request->kind;
	uv_timer_init(runner->loop, &run->ended);
	run->ended.data = run;
	LIST_INSERT_HEAD(&runner->runs, run, link);

	struct err e;
	if (!(request->kind == PROCESS_COMMAND ? start_command : start_charm)(run, request, &e))
		run->start_error = arena_strdup(&run->arena, e.msg);
	if (!run->pid)
		uv_timer_start(&run->ended, on_ended, 0, 0);
}

void runner_kill(struct runner *runner, int64_t id)
{
	for (struct run *run = LIST_FIRST(&runner->runs); run; run = LIST_NEXT(run, link))
		if (run->id == id && run->pid)
			launch_kill(run->pid);
}

bool runner_holds(const struct runner *runner, int64_t id)
{
	for (struct run *run = LIST_FIRST(&runner->runs); run; run = LIST_NEXT(run, link))
		if (run->id == id)
			return run->debug_directory && dir_exists(run->debug_directory);
	return false;
}

static struct run *find_run(const struct runner *runner, const char *context_id)
{
	for (struct run *run = LIST_FIRST(&runner->runs); run; run = LIST_NEXT(run, link))
		if (run->context && str_eq(run->context_id, context_id))
			return run;
	return NULL;
}

struct hook_context *runner_find_context(const struct runner *runner, const char *context_id)
{
	const struct run *run = find_run(runner, context_id);
	return run ? run->context : NULL;
}

void runner_note_error(const struct runner *runner, const char *context_id, const char *message)
{
	struct run *run = find_run(runner, context_id);
	if (!run || run->kind != PROCESS_HOOK)
		return;
	output_catch_up(run->err);
	hook_output_add_error(&run->said, message);
}

void runner_stop(struct runner *runner)
{
	while (!LIST_EMPTY(&runner->runs)) {
		struct run *run = LIST_FIRST(&runner->runs);
		if (run->pid)
			launch_kill(run->pid);
		retire(run);
	}
	uv_close((uv_handle_t *)&runner->on_child, NULL);
}
