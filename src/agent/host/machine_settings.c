#include "agent/host/machine_settings.h"

#include <fcntl.h>
#include <stdio.h>

#include "agent/context.h"
#include "base/clock.h"
#include "base/file.h"
#include "cloud/install/settings.h"
#include "spec/agent_conf.h"

#define FIRST_RETRY (2 * SECOND)
#define LONGEST_RETRY (10 * MINUTE)
/* What is removed when a manual host is given back: see cloud/manual/manual.sh. */
#define MADE_ON_MANUAL_HOST JUJU_LIB_DIR "/manual/made"

/* An earlier release's claim does not list every file. */
static void note_made(const char *path)
{
	SCOPED(fd_close) int list = open(MADE_ON_MANUAL_HOST, O_WRONLY | O_APPEND | O_CLOEXEC);

	if (list >= 0)
		dprintf(list, "%s\n", path);
}

static bool update_file(struct arena *a, struct proxy_file file, struct err *e)
{
	/* A machine without apt has nowhere for apt's. */
	if (!dir_exists(path_parent(a, file.path)))
		return true;

	const char *current = file_read(a, file.path, MIB, NULL, e);
	if (!current && e->code == ERR_NOT_FOUND)
		note_made(file.path);
	return str_eq(current, file.text) ||
	       file_replace(file.path, file.text, strlen(file.text), 0644, SURVIVES_CRASH, e);
}

static void on_retry(uv_timer_t *timer);

/* NULL if there is none. */
static void note_problem(struct machine_settings *settings, const char *problem)
{
	if (problem && !str_eq(problem, settings->problem))
		log_write(LOG_WARNING, AGENT_MODULE, "%s", problem);
	free(settings->problem);
	settings->problem = problem ? xstrdup(problem) : NULL;
}

static void on_output(void *context, const struct process_result *result)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *said = arena_printf(&a, "%.*s", (int)result->err.length,
					result->err.length ? result->err.bytes : "");

	note_problem(context, str_or(str_trim(&a, said), NULL));
}

static void on_done(void *context, UNUSED int exit_code, const struct err *failure)
{
	struct machine_settings *settings = context;

	if (failure)
		note_problem(settings, failure->msg);
	settings->failures = settings->problem ? settings->failures + 1 : 0;
	if (--settings->unfinished == 0 && settings->problem)
		uv_timer_start(&settings->retry, on_retry,
			       (uint64_t)backoff(settings->failures, FIRST_RETRY, LONGEST_RETRY),
			       0);
}

/* Under the machine lock, since a hook's apt or snap must not see half of a change. */
static void update_packages(struct machine_settings *settings)
{
	SCOPED(arena_free) struct arena a = { 0 };
	/* The machine's records say nothing yet of a script that is still to run. */
	const char *script =
		package_settings_script(&a, settings->config, settings->unfinished > 0);

	uv_timer_stop(&settings->retry);
	if (!script)
		return;
	settings->unfinished++;
	agent_exec(settings->core, &(struct exec_request){
					   .command = script,
					   .doing = "applying the model's apt and snap settings",
					   .relation = NO_RELATION,
					   .context = settings,
					   .output = on_output,
					   .done = on_done,
				   });
}

static void on_retry(uv_timer_t *timer)
{
	update_packages(CONTAINER_OF(timer, struct machine_settings, retry));
}

void machine_settings_start(struct machine_settings *settings, uv_loop_t *loop, struct agent *core)
{
	*settings = (struct machine_settings){ .core = core };
	uv_timer_init(loop, &settings->retry);
}

void machine_settings_follow(struct machine_settings *settings, const struct machine_doc *machine)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const json_t *before = json_keep(&a, settings->config);
	struct err e;

	settings->config = json_incref(machine->model_config);
	if (json_equal(before, settings->config))
		return;
	for (enum proxy_file_kind kind = 0; kind < PROXY_FILE_KINDS; kind++)
		if (!update_file(&a, proxy_file(&a, settings->config, kind), &e))
			log_write(LOG_WARNING, AGENT_MODULE, "updating the proxies: %s", e.msg);
	if (before && str_eq(package_settings_digest(&a, before),
			     package_settings_digest(&a, settings->config)))
		return;
	settings->failures = 0;
	update_packages(settings);
}

void machine_settings_stop(struct machine_settings *settings)
{
	json_decref(settings->config);
	free(settings->problem);
	uv_close((uv_handle_t *)&settings->retry, NULL);
}
