/*
 * The machine agent without its I/O: events in; frames, processes and recorded state out. The
 * agent's process hosts it on sockets and files, the simulator on virtual ones.
 *
 * The host calls everything here from one thread, and never from inside one of its own callbacks
 * (agent_forward_log aside). Whatever a callback is given is borrowed for that call.
 */
#pragma once

#include "base/log.h"
#include "base/random.h"
#include "proto/calls.h"

struct agent;
struct hook_context; /* agent/context.h */

enum process_kind {
	PROCESS_HOOK,
	PROCESS_COMMAND, /* an exec task: a shell script whose output is kept */
	PROCESS_ACTION,  /* its output is kept too */
};

struct process_request {
	int64_t id; /* never reused by one agent */
	enum process_kind kind;
	const char *unit;    /* NULL for a command on the machine itself */
	const char *hook;    /* such as db-relation-joined; or the action's name */
	const char *command; /* its script */
	const char *user;    /* of a command on the machine; NULL for root, with no login */
	/* NULL without a unit. It lives until agent_process_ended. */
	struct hook_context *context;
};

struct process_output {
	const char *bytes; /* any bytes; may be NULL if there are none */
	size_t length;
};

/* A hook that the charm does not have succeeds: all zeroes. */
struct process_result {
	const char *start_error; /* why it could not be run at all, or NULL */
	int exit_code;
	int signal;                     /* that killed it, or 0 */
	const char *last_lines;         /* of a failed hook, ending with the cause; may be NULL */
	struct process_output out, err; /* of a command or an action */
};

struct charm_request {
	const char *unit;
	const char *url;
	const char *sha256;
	int64_t size;
	const char *original_sha256; /* NULL unless the file is a patch */
	int64_t original_size;
	bool resumes; /* an earlier unpacking did not finish */
};

struct agent_host {
	void *context;
	struct random *random;
	const char *version; /* for Hello */
	const char *hostname;
	/* For Hello too; either may be NULL. The core lists the units itself. */
	json_t *(*interfaces)(void *context, struct arena *a);
	struct agent_inventory (*inventory)(struct arena *a);
	/* Changes when the machine reboots, and not when only the agent restarts. */
	const char *boot_id;
	const char *on_trial_from; /* the version that this one replaces, until keep_binary */
	int64_t failed_attempt;    /* the last upgrade that was rolled back, or 0 */
	const char *failure;

	int64_t (*steady_clock)(void *context);
	/* Call agent_timer after this delay. It replaces any earlier request. */
	void (*set_timer)(void *context, int64_t delay);
	/* The agent's own line, about a unit or (NULL) the machine. */
	void (*log)(void *context, enum log_level level, const char *unit, const char *message);

	/* One whole request frame; its request-id starts at AGENT_FIRST_REQUEST_ID. */
	void (*send)(void *context, const json_t *frame);
	/* The connection is useless: close it, call agent_disconnected, and dial again. */
	void (*hang_up)(void *context, const char *reason);

	/* Call agent_process_ended exactly once, even if it cannot start or is killed. */
	void (*start_process)(void *context, const struct process_request *request);
	void (*kill_process)(void *context, int64_t id);
	/* Optional: whether that process is running, and was given to a user's debug session. */
	bool (*is_held)(void *context, int64_t id);
	/*
	 * Fetch the archive, and unpack it into the unit's directory, over any charm that is
	 * there. Call agent_charm_ready exactly once. The core retries a failure.
	 */
	void (*prepare_charm)(void *context, const struct charm_request *request);
	/* For a `storage` document. Call agent_storage_step_ended exactly once. */
	void (*take_storage_step)(void *context, const json_t *document);

	/* Nothing is running, and every state is saved. Called at most once. */
	void (*reboot)(void *context);

	/* Every unit that has files on this machine. */
	struct strings (*list_units)(void *context, struct arena *a);
	/* Sets *state, which belongs to the arena, or leaves it NULL if none was ever saved. */
	bool (*load_state)(void *context, struct arena *a, const char *unit, json_t **state,
			   struct err *e);
	/* Replaces it atomically. */
	bool (*save_state)(void *context, const char *unit, const json_t *state, struct err *e);
	/*
	 * Optional, and only once it has been saved since it was loaded: the same, but `relations`
	 * has just those that changed, with null for one that has gone. If it gives false, save all
	 * of it.
	 */
	bool (*amend_state)(void *context, const char *unit, const json_t *amendment);
	/* Deletes its state and other files. No process or prepare_charm of the unit is left. */
	void (*remove_unit)(void *context, const char *unit);

	/* Fetch it, and call agent_binary_ready exactly once. The core retries a failure. */
	void (*fetch_binary)(void *context, const struct upgrade_doc *request);
	/* Nothing is running: put the fetched binary on trial, and restart soon. */
	bool (*try_binary)(void *context, const struct upgrade_doc *request, struct err *e);
	/* This binary has passed its trial. */
	bool (*keep_binary)(void *context, struct err *e);
};

/* Lower ids are the host's, for logging in. */
#define AGENT_FIRST_REQUEST_ID 16

/* Copies the table, but not its strings. Starts disconnected, and calls nothing yet. */
struct agent *agent_new(const struct agent_host *host);
/* Drops everything without a callback, as a crash would. */
void agent_free(struct agent *agent);

/* The host has connected and logged in. */
void agent_connected(struct agent *agent);
void agent_disconnected(struct agent *agent);
/* The host's `interfaces` may give something new. */
void agent_interfaces_changed(struct agent *agent);
/* A push or a reply. The core keeps references into it, so it must not be changed afterwards. */
void agent_receive(struct agent *agent, json_t *frame);

void agent_process_ended(struct agent *agent, int64_t id, const struct process_result *result);
/* `failure` is NULL on success. */
void agent_charm_ready(struct agent *agent, const char *unit, const struct err *failure);
/* ERR_LIMIT means that the disk is too full. */
void agent_binary_ready(struct agent *agent, const struct err *failure);
void agent_storage_step_ended(struct agent *agent, const struct err *failure);
void agent_timer(struct agent *agent);

/* A command that somebody on the machine asked for. It runs under the machine lock. */
struct exec_request {
	const char *unit; /* NULL runs it on the machine itself */
	const char *command;
	const char *doing; /* a lasting text for those who wait for the lock; NULL: juju-exec */
	int64_t relation;  /* NO_RELATION, or one whose hook it is to look like */
	const char *remote_unit, *remote_application; /* may be NULL */
	bool force_remote_unit;

	/* `output` comes when it has run, and `done` once its writes are stored. */
	void *context;
	void (*output)(void *context, const struct process_result *result);
	void (*done)(void *context, int exit_code, const struct err *failure);
};

/* Copies the request. Its callbacks may come from inside this call, and must not call the core. */
void agent_exec(struct agent *agent, const struct exec_request *request);
/* The caller with this `context` has gone: drops or kills its command, with no callback. */
void agent_exec_abandon(struct agent *agent, const void *context);

/*
 * Queues a line for debug-log. Lines leave in batches; the oldest are dropped if too many wait.
 * Safe inside any callback.
 */
void agent_forward_log(struct agent *agent, const struct log_line *line);

/* Zeroes before the first push, and good until the next. */
const struct machine_doc *agent_machine(const struct agent *agent);
