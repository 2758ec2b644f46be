#include "agent/host/host.h"

#include <limits.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "agent/host/charms.h"
#include "agent/host/debug_session.h"
#include "agent/host/disk_worker.h"
#include "agent/host/interfaces.h"
#include "agent/host/inventory.h"
#include "agent/host/layout.h"
#include "agent/host/state_file.h"
#include "agent/host/tool_server.h"
#include "agent/host/uninstall.h"
#include "agent/host/upgrader.h"
#include "agent/host/uplink.h"
#include "agent/reboot.h"
#include "base/clock.h"
#include "base/file.h"
#include "spec/trial.h"
#include "spec/version.h"

#define EXIT_USAGE 2
/* Freed memory goes back to the system this long after the core last did something. */
#define TRIM_DELAY 500

static const int stop_signals[] = { SIGTERM, SIGINT };

struct host {
	uv_loop_t loop;
	struct arena arena;
	struct agent_identity identity;
	struct agent *core;

	struct logs logs;
	struct outputs outputs;
	struct runner runner;
	struct tool_server tools;
	struct charms charms;
	struct disk_worker disks;
	struct interfaces_watch interfaces;
	struct uplink uplink;
	struct upgrader upgrader;
	int exit_status;
	uv_timer_t core_timer, trim_timer;
	uv_signal_t signals[COUNT_OF(stop_signals)];
};

static int64_t steady_clock(UNUSED void *context)
{
	return clock_steady();
}

static void on_core_timer(uv_timer_t *timer)
{
	agent_timer(CONTAINER_OF(timer, struct host, core_timer)->core);
}

static void set_timer(void *context, int64_t delay)
{
	struct host *h = context;
	uv_update_time(&h->loop);
	uv_timer_start(&h->core_timer, on_core_timer, (uint64_t)max_i64(delay, 0), 0);
}

static void log_for_core(void *context, enum log_level level, const char *unit, const char *message)
{
	struct host *h = context;
	logs_write(&h->logs, unit, level, AGENT_MODULE, message);
}

static void log_for_process(void *context, enum log_level level, const char *module,
			    const char *message)
{
	logs_write(context, NULL, level, module, message);
}

static void on_trim_timer(UNUSED uv_timer_t *timer)
{
	malloc_trim(0);
}

static void send_frame(void *context, const json_t *frame)
{
	struct host *h = context;
	uplink_send(&h->uplink, frame);
	/* Every burst of work ends in an acknowledgement. */
	uv_timer_start(&h->trim_timer, on_trim_timer, TRIM_DELAY, 0);
}

static void hang_up(void *context, const char *reason)
{
	struct host *h = context;
	uplink_hang_up(&h->uplink, reason);
}

static void start_process(void *context, const struct process_request *request)
{
	struct host *h = context;
	runner_start(&h->runner, request);
}

static void kill_process(void *context, int64_t id)
{
	struct host *h = context;
	runner_kill(&h->runner, id);
}

static bool is_held(void *context, int64_t id)
{
	struct host *h = context;
	return runner_holds(&h->runner, id);
}

static void prepare_charm(void *context, const struct charm_request *request)
{
	struct host *h = context;
	charms_prepare(&h->charms, request);
}

static void take_storage_step(void *context, const json_t *document)
{
	struct host *h = context;
	disk_worker_start(&h->disks, document);
}

static struct strings list_units(UNUSED void *context, struct arena *a)
{
	return layout_units(a);
}

static void remove_unit(void *context, const char *unit)
{
	struct host *h = context;
	struct err e;
	if (!debug_session_end(unit, &e))
		log_write(LOG_WARNING, AGENT_MODULE, "ending the debug session of %s: %s", unit,
			  e.msg);
	if (!layout_remove_unit(unit, &e))
		log_write(LOG_ERROR, AGENT_MODULE, "removing the files of %s: %s", unit, e.msg);
	charms_prune(&h->charms);
}

static void reboot(void *context)
{
	struct host *h = context;
	h->exit_status = AGENT_EXIT_REBOOT;
	raise(SIGTERM);
}

static void fetch_binary(void *context, const struct upgrade_doc *request)
{
	struct host *h = context;
	upgrader_fetch(&h->upgrader, request);
}

static bool try_binary(void *context, const struct upgrade_doc *request, struct err *e)
{
	struct host *h = context;
	if (!upgrader_begin_trial(&h->upgrader, request, e))
		return false;
	h->exit_status = TRIAL_EXIT_STATUS;
	/* By way of the loop, because the core is the caller. */
	raise(SIGTERM);
	return true;
}

static bool keep_binary(void *context, struct err *e)
{
	struct host *h = context;
	return trial_pass(h->upgrader.binary, e);
}

static struct agent *new_core(struct host *h, const char *boot_id)
{
	const char *binary = h->upgrader.binary;
	struct trial failed = trial_failed(&h->arena, binary);
	char *hostname = arena_alloc(&h->arena, HOST_NAME_MAX + 1);
	gethostname(hostname, HOST_NAME_MAX + 1);
	struct agent_host table = {
		.context = h,
		.random = random_system(),
		.version = version_current(),
		.hostname = hostname,
		.interfaces = interfaces_describe,
		.inventory = inventory_take,
		.boot_id = boot_id,
		.on_trial_from = trial_is_on(binary) ? trial_current(&h->arena, binary).from : NULL,
		.failed_attempt = failed.attempt,
		.failure = failed.failure,
		.steady_clock = steady_clock,
		.set_timer = set_timer,
		.log = log_for_core,
		.send = send_frame,
		.hang_up = hang_up,
		.start_process = start_process,
		.kill_process = kill_process,
		.is_held = is_held,
		.prepare_charm = prepare_charm,
		.reboot = reboot,
		.take_storage_step = take_storage_step,
		.list_units = list_units,
		.load_state = state_file_load,
		.save_state = state_file_save,
		.amend_state = state_file_amend,
		.remove_unit = remove_unit,
		.fetch_binary = fetch_binary,
		.try_binary = try_binary,
		.keep_binary = keep_binary,
	};
	return agent_new(&table);
}

/* Closes every handle, after which the loop ends by itself. */
static void on_stop_signal(uv_signal_t *signal, UNUSED int number)
{
	struct host *h = signal->data;
	h->logs.core = NULL;
	runner_stop(&h->runner);
	outputs_stop(&h->outputs);
	h->charms.stopping = true;
	h->upgrader.stopping = true;
	h->disks.core = NULL;
	interfaces_watch_stop(&h->interfaces);
	uplink_stop(&h->uplink);
	agent_free(h->core);
	tool_server_stop(&h->tools);
	uv_close((uv_handle_t *)&h->core_timer, NULL);
	uv_close((uv_handle_t *)&h->trim_timer, NULL);
	for (size_t i = 0; i < COUNT_OF(h->signals); i++)
		uv_close((uv_handle_t *)&h->signals[i], NULL);
}

static void connect_parts(struct host *h, const char *boot_id)
{
	uv_loop_t *loop = &h->loop;
	uv_timer_init(loop, &h->core_timer);
	uv_timer_init(loop, &h->trim_timer);
	h->upgrader.loop = loop;
	h->upgrader.identity = &h->identity;
	h->upgrader.binary = agent_binary_path(&h->arena, h->logs.machine_tag);
	h->core = h->upgrader.core = new_core(h, boot_id);
	h->logs.core = h->core;
	h->outputs = (struct outputs){ .loop = loop, .logs = &h->logs };
	h->runner = (struct runner){
		.loop = loop,
		.core = h->core,
		.outputs = &h->outputs,
		.api_addresses = &h->identity.api_addresses,
	};
	h->tools = (struct tool_server){ .runner = &h->runner,
					 .logs = &h->logs,
					 .charms = &h->charms };
	h->uplink = (struct uplink){
		.loop = loop, .core = h->core, .identity = &h->identity, .arena = &h->arena
	};
	h->disks = (struct disk_worker){ .loop = loop, .core = h->core };
	h->charms = (struct charms){ .loop = loop, .core = h->core, .identity = &h->identity };
	STAILQ_INIT(&h->charms.jobs);
	runner_begin(&h->runner);
}

/* cloud/install/common.sh leaves it, if it cannot reach the controller. */
static void report_install_warning(struct host *h)
{
	const char *path = JUJU_LIB_DIR "/install-warning";
	struct err none;
	const char *text = file_read(&h->arena, path, MIB, NULL, &none);

	if (text && unlink(path) == 0)
		log_write(LOG_WARNING, AGENT_MODULE, "%s", str_trim(&h->arena, text));
}

static bool start(struct host *h, const char *tag, struct err *e)
{
	if (!agent_conf_read(&h->arena, agent_conf_path(&h->arena, tag), &h->identity, e) ||
	    !layout_prepare_machine(tag, e) || !runner_kill_leftovers(e))
		return false;
	const char *boot_id = layout_boot_id(&h->arena, e);
	if (!boot_id)
		return false;
	int status = uv_loop_init(&h->loop);
	if (status != 0)
		return err_set(e, ERR_INTERNAL, "cannot start the event loop: %s",
			       uv_strerror(status));

	h->logs.machine_tag = tag;
	log_set_sink(log_for_process, &h->logs);
	connect_parts(h, boot_id);
	if (!tool_server_start(&h->tools, &h->loop, e) || !outputs_adopt(&h->outputs, e) ||
	    !interfaces_watch_start(&h->interfaces, &h->loop, &h->uplink, e))
		return false;
	for (size_t i = 0; i < COUNT_OF(h->signals); i++) {
		uv_signal_init(&h->loop, &h->signals[i]);
		h->signals[i].data = h;
		uv_signal_start(&h->signals[i], on_stop_signal, stop_signals[i]);
	}
	if (!trial_is_on(h->upgrader.binary))
		log_write(LOG_INFO, AGENT_MODULE, "agent %s started", version_current());
	report_install_warning(h);
	charms_complete_installed();
	uplink_start(&h->uplink);
	return true;
}

static void configure_process(void)
{
	umask(S_IWGRP | S_IWOTH);
	signal(SIGPIPE, SIG_IGN);
	/* systemd replaces a supervisor that is killed, and that one starts its own agent. */
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	/* One worker for charms and one for DNS, sharing the heap that malloc_trim can shrink. */
	setenv("UV_THREADPOOL_SIZE", "2", true);
	mallopt(M_ARENA_MAX, 1);
}

int agent_main(int argc, char **argv)
{
	if (argc != 2) {
		fputs("usage: jujud " ROLE_AGENT " machine-N\n", stderr);
		return EXIT_USAGE;
	}
	configure_process();

	struct host host = { 0 };
	struct err e;
	if (!start(&host, argv[1], &e)) {
		fprintf(stderr, "ERROR the agent cannot start: %s\n", e.msg);
		/* Not a return: the parts that did start still point into this frame. */
		exit(EXIT_FAILURE);
	}
	uv_run(&host.loop, UV_RUN_DEFAULT);
	uv_loop_close(&host.loop);
	log_set_sink(NULL, NULL);
	if (host.uplink.dismissal)
		exit(uninstall_agent(&host.identity, host.uplink.dismissal));
	free(host.logs.config);
	arena_free(&host.arena);
	return host.exit_status;
}
