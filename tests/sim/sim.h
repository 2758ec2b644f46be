/*
 * One run of the simulator: the real engine, store and agent cores on a virtual clock, network and
 * cloud. Everything that happens is an event, and everything random comes from one seed.
 */
#pragma once

#include "base/clock.h"
#include "base/random.h"
#include "store/sql.h"

#define MODEL_NAME "default"
#define NEIGHBOUR_NAME "neighbour"
/* Of every machine's first NIC. A model learns of it from an agent, and not from a command. */
#define OWN_SUBNET "10.200.0.0/16"
#define ADMIN_TAG "user-admin"
#define CONTROLLER_UUID "c0000000-0000-4000-8000-000000000000"
#define EPOCH ((int64_t)1767225600000) /* 2026-01-01 */

/* Chance */

struct dice {
	struct random random; /* for the product's code */
	uint64_t state;
};

struct dice dice_new(uint64_t seed, uint64_t stream);
int64_t dice_below(struct dice *dice, int64_t limit);
bool dice_one_in(struct dice *dice, int64_t n);
#define DICE_PICK(dice, array) ((array)[dice_below(dice, COUNT_OF(array))])

/* Schedules */

enum delay_kind {
	DELAY_NETWORK,
	DELAY_COMMIT,
	DELAY_CLOUD,
	DELAY_PROCESS,
	DELAY_RESTART,
	DELAY_TYPING,
	DELAY_KINDS,
};

enum fault_kind {
	/* These spoil something that was happening anyway. */
	FAULT_HOOK_FAILS,
	FAULT_HOOK_KILLED,
	FAULT_HOOK_SLOW,
	FAULT_DOWNLOAD_FAILS,
	FAULT_DISK_FULL,
	FAULT_BAD_BINARY,
	FAULT_COMMIT_FAILS,
	FAULT_COMMIT_IN_DOUBT,
	FAULT_REPLY_REPEATED,
	FAULT_CLOUD_ERROR,
	FAULT_CLOUD_REPLY_LOST,
	FAULT_CLOUD_REFUSES,
	FAULT_CLOUD_DOUBLES,
	FAULT_CLOUD_FINISHES_LATE,
	FAULT_CLOUD_LISTS_ALL,
	FAULT_ID_REUSED,
	/* These strike between any two events. */
	FAULT_CONNECTION_BREAKS,
	FAULT_CONNECTION_HANGS,
	FAULT_MACHINE_CUT_OFF,
	FAULT_AGENT_CRASHES,
	FAULT_MACHINE_REBOOTS,
	FAULT_LEASE_CHANGES,
	FAULT_CONTROLLER_CRASHES,
	FAULT_CONTROLLER_STAYS_DOWN,
	FAULT_CONTROLLER_FREEZES,
	FAULT_DATE_JUMPS,
	FAULT_MEMBER_FREEZES,
	FAULT_STRANGER_ARRIVES,
	FAULT_KINDS,
};

struct schedule {
	int64_t delays[DELAY_KINDS]; /* the usual longest */
	int64_t odds[FAULT_KINDS];   /* one in so many; 0 for never */
	int64_t settle_odds;         /* that the user waits for the model between two commands */
	int64_t meddle_odds;         /* of a command that is about progress, such as `resolved` */
	int64_t roll_odds;           /* of one that starts or steers a rollout */
	int64_t backup_odds;         /* of create-backup, which a restore soon follows */
	int64_t member_odds;         /* of a change of members; 0 for a single controller */
};

/* What many runs add up to. */
struct tally {
	int64_t sequences, schedules, commands, accepted, events, hooks, long_silences, violations;
	int64_t rollouts_completed, rollouts_undone, undoings, batches, restores;
	int64_t faults[FAULT_KINDS];
};

/* Events */

struct sim;

struct event {
	int64_t time, order;
	void (*happen)(struct sim *sim, const struct event *event);
	void *subject;
	int64_t token; /* tells the subject whether the event still applies */
	json_t *frame; /* released afterwards */
};

struct sim {
	struct arena arena; /* whatever an event may point to lasts as long as the run */
	struct dice dice;
	struct schedule schedule;
	bool calm;   /* faults have stopped */
	bool ending; /* the last checks are being made */
	bool over;   /* the run is being cleared away */
	struct tally *tally;

	int64_t now;
	struct event *events; /* a heap */
	size_t event_count, event_capacity;
	int64_t events_made, events_this_instant;

	const char *model;  /* the name of the one that the user is working in */
	bool has_neighbour; /* the sequence has a second model, and offers between the two */
	int64_t crossing;   /* picks which */
	bool has_spaces;    /* it has no model on `local`, which has none */

	struct store *store;
	struct controller *controller;
	struct cluster *cluster;
	struct cloud *cloud;
	struct client *client;
	struct wire *wires;
	struct installation *installed; /* the controller's */
	int64_t uploads, editions;      /* counts of binaries, and of charms and moods */
	struct watch *watches;
	struct outages *outages;
	struct backup *backup; /* the latest, or NULL */
	int64_t restores;

	bool forced;       /* a forced removal was accepted, so teardown hooks may not have run */
	bool skipped;      /* a failed hook was skipped, so charms' data may be stale */
	bool swapped;      /* --force-units was used, so upgrade-charm may not have run */
	bool kept_storage; /* an agent found data in storage that it was to discard */
	bool peers_may_change;
	bool needs_hooks; /* none may be skipped */
	bool silent;      /* the model has settled, and any activity is a violation */

	bool tracing;
	uint64_t fingerprint; /* of the order of events, to show that replay is exact */
	const char *violated; /* the name of the first check that failed */
	const char *violation;
};

void sim_after(struct sim *sim, int64_t delay, struct event event);
/* Runs events until the flag (which may be NULL) is set, the time is up, or a check fails. */
bool sim_run(struct sim *sim, const bool *until, int64_t limit);
void sim_drop_events(struct sim *sim);

int64_t sim_delay(struct sim *sim, enum delay_kind kind);

PRINTF(3, 4) void sim_print(struct sim *sim, const char *who, const char *fmt, ...);
#define TRACE(sim, ...)                              \
	do {                                         \
		if ((sim)->tracing)                  \
			sim_print(sim, __VA_ARGS__); \
	} while (0)
void trace_frame(struct sim *sim, const char *who, const char *verb, const json_t *frame);

/* Ends the run. Returns false. */
PRINTF(3, 4) bool violation(struct sim *sim, const char *check, const char *fmt, ...);
/* Reports activity, which is a violation while the model should be silent. */
void sim_noise(struct sim *sim, const char *who, const char *what);

/* faults.c */
struct schedule schedule_make(struct dice *dice, int64_t number);
bool sim_fault(struct sim *sim, enum fault_kind kind);
void faults_strike(struct sim *sim);
const char *fault_name(enum fault_kind kind);

/* model.c: the store, read behind the engine's back. */
#define QUERY(sim, a, ...) model_query(sim, a, SQL_QUERY(__VA_ARGS__))
struct rows model_query(struct sim *sim, struct arena *a, struct sql_query query);
/* The process has one store, which each run empties. */
struct store *model_empty_store(void);
/* These two give NULL unless it is alive. */
const struct row *model_named(struct sim *sim, struct arena *a, const char *name);
const struct row *model_current(struct sim *sim, struct arena *a);
const char *model_offer_uuid(struct sim *sim, struct arena *a, const char *name); /* or NULL */
/* Runs its body with each of the sequence's models as the current one. It must not be left early.
 */
#define FOR_EACH_MODEL(sim)                                              \
	for (const char *before = model_switch(sim, MODEL_NAME); before; \
	     before = model_next(sim, before))
/* Gives the one that was current. */
const char *model_switch(struct sim *sim, const char *name);
const char *model_next(struct sim *sim, const char *before);
#define CHARM_LINE "revisions: " /* how those lines begin that uploads and rollouts change */
/* One line for each thing that the commands so far have asked for. */
struct strings model_target(struct sim *sim, struct arena *a);
/* The first line that only `lines` has, or NULL. Both are sorted. */
const char *first_extra(struct strings lines, struct strings others);

/* checks.c */
enum moment {
	AFTER_COMMIT,
	WHEN_SETTLED, /* the engine has just said so */
	AT_THE_END,   /* settled, after faults have stopped */
};
void checks_run(struct sim *sim, enum moment moment);
