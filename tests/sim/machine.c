#include "machine.h"

#include <inttypes.h>

#include "cloud.h"
#include "networks.h"
#include "spec/names.h"
#include "wire.h"

#define LOGIN_TIMEOUT (30 * SECOND)
#define LONGEST_CUT_OFF (3 * MINUTE)
#define REDIAL_FIRST_DELAY 100
#define REDIAL_LONGEST_DELAY (10 * SECOND)

static void later(struct machine *machine, int64_t delay,
		  void (*happen)(struct sim *, const struct event *))
{
	sim_after(machine->sim, delay,
		  (struct event){ .happen = happen, .subject = machine, .token = machine->life });
}

/* NULL if the agent that the event was meant for has stopped. */
static struct machine *still_running(const struct event *event)
{
	struct machine *machine = event->subject;
	return event->token == machine->life ? machine : NULL;
}

/* A hook that succeeded runs again if its agent stopped, or its term ended, before its commit. */
static void allow_repeats(struct machine *machine)
{
	for (size_t i = 0; i < machine->unit_count; i++)
		machine->units[i]->witness.may_repeat = true;
}

/* The connection */

static void dial(struct sim *sim, const struct event *event);

static void dial_again(struct machine *machine)
{
	machine->wire = NULL;
	machine->logged_in = false;
	later(machine, backoff(++machine->failed_dials, REDIAL_FIRST_DELAY, REDIAL_LONGEST_DELAY),
	      dial);
}

static void lost(void *context)
{
	struct machine *machine = context;
	sim_noise(machine->sim, machine->tag, "its connection was closed");
	if (machine->logged_in)
		agent_disconnected(machine->agent);
	dial_again(machine);
}

static void receive(void *context, json_t *frame)
{
	struct machine *machine = context;
	if (strstr(json_get_or(frame, "error", ""), "database: ") &&
	    !str_eq(json_get_text(frame, "error-code"), err_code_name(ERR_TRY_AGAIN)))
		violation(machine->sim, "no-errors", "%s was told: %s", machine->tag,
			  json_get_text(frame, "error"));

	if (strstr(json_get_or(frame, "error", ""), "not the leader"))
		allow_repeats(machine);

	if (machine->logged_in) {
		agent_receive(machine->agent, frame);
	} else if (json_object_get(frame, "error")) {
		wire_close(machine->wire);
		dial_again(machine);
	} else {
		machine->logged_in = true;
		machine->failed_dials = 0;
		machine->restores_seen = machine->restores_at_dial;
		agent_connected(machine->agent);
	}
}

static void login_times_out(UNUSED struct sim *sim, const struct event *event)
{
	struct machine *machine = event->subject;
	if (event->token == machine->dials && machine->wire && !machine->logged_in) {
		wire_close(machine->wire);
		dial_again(machine);
	}
}

static void dial(struct sim *sim, const struct event *event)
{
	struct machine *machine = still_running(event);
	if (!machine)
		return;
	struct dialler dialler = {
		.name = machine->tag,
		.context = machine,
		.receive = receive,
		.lost = lost,
	};
	if (sim->now >= machine->cut_off_until)
		machine->wire = wire_dial(sim, machine->model_uuid, dialler);
	if (!machine->wire) {
		dial_again(machine);
		return;
	}
	machine->restores_at_dial = sim->restores;
	SCOPED(json_release) json_t *login = login_frame(machine->tag, machine->password);
	wire_send(machine->wire, login);
	sim_after(sim, LOGIN_TIMEOUT,
		  (struct event){ .happen = login_times_out,
				  .subject = machine,
				  .token = ++machine->dials });
}

static void send_frame(void *context, const json_t *frame)
{
	/* All but the first are the charms' own, from update-status. */
	static const char *const routine[] = { "Keepalive", "SetWorkloadStatus",
					       "SetWorkloadVersion", "SetLeaderSettings" };
	struct machine *machine = context;
	const char *method = json_get_text(frame, "request");
	if (str_index(routine, COUNT_OF(routine), method) < 0)
		sim_noise(machine->sim, machine->tag, method);
	if (machine->wire)
		wire_send(machine->wire, frame);
}

static void hung_up(UNUSED struct sim *sim, const struct event *event)
{
	struct machine *machine = still_running(event);
	if (machine)
		lost(machine);
}

static void hang_up(void *context, const char *reason)
{
	struct machine *machine = context;
	TRACE(machine->sim, machine->tag, "hangs up: %s", reason);
	wire_close(machine->wire);
	machine->wire = NULL;
	later(machine, 0, hung_up);
}

/* Time and logs */

static int64_t steady_clock(void *context)
{
	struct machine *machine = context;
	return machine->steady_origin + machine->sim->now;
}

static void timer_fires(UNUSED struct sim *sim, const struct event *event)
{
	struct machine *machine = event->subject;
	if (event->token == machine->timer)
		agent_timer(machine->agent);
}

static void set_timer(void *context, int64_t delay)
{
	struct machine *machine = context;
	sim_after(machine->sim, delay,
		  (struct event){
			  .happen = timer_fires, .subject = machine, .token = ++machine->timer });
}

static void log_line(void *context, enum log_level level, const char *unit, const char *message)
{
	struct machine *machine = context;
	sim_noise(machine->sim, machine->tag, message);
	if (level >= LOG_WARNING)
		TRACE(machine->sim, str_or(unit, machine->tag), "%s %s", log_level_name(level),
		      message);
}

/* The disk */

struct unit_files *machine_unit(const struct machine *machine, const char *name)
{
	for (size_t i = 0; i < machine->unit_count; i++)
		if (!machine->units[i]->removed && str_eq(machine->units[i]->name, name))
			return machine->units[i];
	return NULL;
}

static struct unit_files *make_unit(struct machine *machine, const char *name)
{
	struct unit_files *unit = machine_unit(machine, name);
	if (unit)
		return unit;

	struct arena *a = &machine->sim->arena;
	unit = arena_alloc(a, sizeof *unit);
	unit->name = arena_strdup(a, name);
	ROWS_EACH (row, QUERY(machine->sim, a,
			      "SELECT application_id FROM unit JOIN model ON model.id = model_id"
			      " WHERE uuid = ? AND unit.name = ?",
			      machine->model_uuid, name))
		unit->application_id = row_int(row, "application_id");
	witness_init(&unit->witness, machine->sim, unit->name);
	ARENA_PUSH(a, machine->units, machine->unit_count, unit);
	return unit;
}

static struct strings list_units(void *context, struct arena *a)
{
	struct machine *machine = context;
	struct strings names = { 0 };
	for (size_t i = 0; i < machine->unit_count; i++)
		if (!machine->units[i]->removed)
			strings_add(a, &names, machine->units[i]->name);
	return names;
}

static bool load_state(void *context, struct arena *a, const char *name, json_t **state,
		       UNUSED struct err *e)
{
	const struct unit_files *unit = machine_unit(context, name);
	if (unit && unit->state)
		*state = json_keep(a, json_deep_copy(unit->state));
	return true;
}

static bool save_state(void *context, const char *name, const json_t *state, struct err *e)
{
	struct machine *machine = context;
	sim_noise(machine->sim, name, "its state was saved");
	if (sim_fault(machine->sim, FAULT_DISK_FULL))
		return err_set(e, ERR_INTERNAL, "no space left on device");
	struct unit_files *unit = make_unit(machine, name);
	json_decref(unit->state);
	unit->state = json_deep_copy(state);
	return true;
}

static void erase(struct unit_files *unit)
{
	witness_removed(&unit->witness);
	json_decref(unit->state);
	unit->state = NULL;
	unit->removed = true;
}

static void remove_unit(void *context, const char *name)
{
	struct machine *machine = context;
	struct unit_files *unit = machine_unit(machine, name);
	TRACE(machine->sim, name, "its files are deleted");
	if (unit)
		erase(unit);
}

static void charm_arrives(struct sim *sim, const struct event *event)
{
	struct machine *machine = still_running(event);
	if (!machine)
		return;
	struct err e;
	err_set(&e, ERR_UNREACHABLE, "the download broke off");
	const char *name = json_get_text(event->frame, "unit");
	struct unit_files *unit = machine_unit(machine, name);
	bool fails = sim_fault(sim, FAULT_DOWNLOAD_FAILS);
	if (unit && !fails) {
		unit->witness.charm =
			arena_strdup(&sim->arena, json_get_text(event->frame, "hash"));
		TRACE(sim, name, "unpacks %s", unit->witness.charm);
	}
	agent_charm_ready(machine->agent, name, fails ? &e : NULL);
}

static void prepare_charm(void *context, const struct charm_request *request)
{
	struct machine *machine = context;
	sim_after(machine->sim, sim_delay(machine->sim, DELAY_PROCESS),
		  (struct event){ .happen = charm_arrives,
				  .subject = machine,
				  .token = machine->life,
				  .frame = json_pack("{ss ss}", "unit", request->unit, "hash",
						     request->sha256) });
}

static void storage_step_ends(struct sim *sim, const struct event *event)
{
	struct machine *machine = still_running(event);
	if (!machine)
		return;
	struct err e = { 0 };
	if (sim_fault(sim, FAULT_DOWNLOAD_FAILS)) {
		err_set(&e, ERR_INTERNAL, "the disk is busy");
	} else if (str_eq(json_get_text(event->frame, "step"), "discard") &&
		   dice_one_in(&sim->dice, 8)) {
		err_set(&e, ERR_NOT_SUPPORTED, "it holds data");
		sim->kept_storage = true;
	}
	agent_storage_step_ended(machine->agent, e.code ? &e : NULL);
}

static void take_storage_step(void *context, const json_t *document)
{
	struct machine *machine = context;
	TRACE(machine->sim, machine->tag, "%s %s", json_get_or(document, "step", ""),
	      json_get_or(document, "name", ""));
	sim_after(machine->sim, sim_delay(machine->sim, DELAY_PROCESS),
		  (struct event){ .happen = storage_step_ends,
				  .frame = json_deep_copy(document),
				  .subject = machine,
				  .token = machine->life });
}

/* Life */

static void start_agent(struct sim *sim, const struct event *event)
{
	struct machine *machine = still_running(event);
	if (!machine)
		return;
	TRACE(sim, machine->tag, "its agent starts");
	struct agent_host host = {
		.context = machine,
		.random = &sim->dice.random,
		.hostname = machine->tag,
		.boot_id = machine->boot_id,
		.interfaces = networks_describe,
		.steady_clock = steady_clock,
		.set_timer = set_timer,
		.log = log_line,
		.send = send_frame,
		.hang_up = hang_up,
		.start_process = process_start,
		.kill_process = process_kill,
		.prepare_charm = prepare_charm,
		.take_storage_step = take_storage_step,
		.list_units = list_units,
		.load_state = load_state,
		.save_state = save_state,
		.remove_unit = remove_unit,
	};
	upgrades_equip_agent(&host);
	machine->agent = agent_new(&host);
	machine->failed_dials = 0;
	dial(sim, event);
}

static void end_agent(struct machine *machine)
{
	processes_abandon(machine);
	agent_free(machine->agent);
	if (machine->wire)
		wire_close(machine->wire);
	machine->agent = NULL;
	machine->wire = NULL;
	machine->logged_in = false;
	machine->life++;
	machine->timer++;
}

static void stop_agent(struct machine *machine)
{
	end_agent(machine);
	allow_repeats(machine);
}

void machine_restart_agent(struct machine *machine)
{
	end_agent(machine);
	later(machine, sim_delay(machine->sim, DELAY_RESTART), start_agent);
}

static void boot(struct machine *machine)
{
	struct sim *sim = machine->sim;
	machine->boot_id = arena_printf(&sim->arena, "boot-%" PRId64, ++machine->boots);
	machine->steady_origin = 1 - sim->now;
	later(machine, sim_delay(sim, DELAY_RESTART), start_agent);
}

struct machine *machine_new(struct sim *sim, const struct agent_identity *identity,
			    const char *version)
{
	struct arena *a = &sim->arena;
	struct machine *machine = arena_alloc(a, sizeof *machine);
	*machine = (struct machine){
		.sim = sim,
		.tag = tag_format(a, TAG_MACHINE, identity->machine),
		.model_uuid = arena_strdup(a, identity->model_uuid),
		.password = arena_strdup(a, identity->password),
		.installed.version = arena_strdup(a, version),
	};
	boot(machine);
	return machine;
}

void machine_destroy(struct machine *machine)
{
	stop_agent(machine);
	for (size_t i = 0; i < machine->unit_count; i++)
		if (!machine->units[i]->removed)
			erase(machine->units[i]);
}

static struct machine *pick_running(struct sim *sim)
{
	struct machine *chosen = NULL;
	int64_t seen = 0;
	for (size_t i = 0; i < sim->cloud->count; i++) {
		struct machine *machine = sim->cloud->servers[i]->machine;
		if (machine && machine->agent && dice_one_in(&sim->dice, ++seen))
			chosen = machine;
	}
	return chosen;
}

bool machines_cut_off_one(struct sim *sim)
{
	struct machine *machine = pick_running(sim);
	if (!machine)
		return false;
	TRACE(sim, "FAULT", "%s is cut off", machine->tag);
	machine->cut_off_until = sim->now + dice_below(&sim->dice, LONGEST_CUT_OFF);
	if (machine->wire)
		wire_hang(machine->wire);
	return true;
}

bool machines_crash_one(struct sim *sim)
{
	struct machine *machine = pick_running(sim);
	if (!machine)
		return false;
	TRACE(sim, "FAULT", "the agent of %s crashes", machine->tag);
	stop_agent(machine);
	later(machine, sim_delay(sim, DELAY_RESTART), start_agent);
	return true;
}

bool machines_reboot_one(struct sim *sim)
{
	struct machine *machine = pick_running(sim);
	if (!machine)
		return false;
	TRACE(sim, "FAULT", "%s reboots", machine->tag);
	stop_agent(machine);
	boot(machine);
	return true;
}
