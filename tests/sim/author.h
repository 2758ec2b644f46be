/* What writes one command of a sequence: picking its subjects, and the parts that many share. */
#pragma once

#include "commands.h"

/* One name in so many is picked blind: it may have gone, or never have been. */
#define BLIND_ODDS 8

struct author {
	struct sim *sim;
	struct arena *a;
	struct dice *dice;
	int64_t model;
	struct sim_command command;
};

/* `write` says whether it found something to work on. Tables end with a zero row. */
struct command_kind {
	const char *name;
	const char *method;
	int weight;
	bool (*write)(struct author *u);
};

extern const struct command_kind topology_kinds[], storage_kinds[], refresh_kinds[], secret_kinds[],
	offer_kinds[], space_kinds[];

/* All that a sequence may deploy and relate. */
extern const struct sim_application {
	const char *name, *charm;
} sim_applications[6];
extern const char *const sim_pairs[12][2];

/* Picking. These give NULL if they find nothing. */

bool blind(struct author *u);
/* The query takes the model's id, and gives names. */
const char *pick(struct author *u, const char *query);
const char *pick_application(struct author *u);
const char *pick_principal(struct author *u);
const char *pick_unit(struct author *u);
const char *pick_machine(struct author *u);
/* A value of TEXT_KEY. */
const char *pick_text(struct author *u);
/* Takes an application's name, or one of its endpoints. */
bool is_deployed(struct author *u, const char *endpoint);

/* Parts of commands. Each adds to the text as well. */

PRINTF(2, 3) void say(struct author *u, const char *fmt, ...);
/* False if the name is NULL. */
bool name_application(struct author *u, json_t *item, const char *name);
void put_flag(struct author *u, json_t *item, const char *flag, int64_t odds);
void put_removal_flags(struct author *u, json_t *item, int64_t force_odds);
/* commands_topology.c */
void put_deployment(struct author *u, const struct sim_application *application);
bool write_destroy_model(struct author *u);
bool write_config(struct author *u);
bool write_remove_unit(struct author *u);

/* The one item of a bulk call. */
json_t *add_item(struct author *u, const char *list);
/* The charm's URL goes in `item`, unless that is NULL. */
void add_upload(struct author *u, const char *charm, struct edition edition, json_t *item);
