/* Keeps the machine's proxy files, apt's mirror and snapd's settings as the model has them. */
#pragma once

#include <uv.h>

#include "agent/core.h"

struct machine_settings {
	struct agent *core;
	json_t *config; /* the model's; NULL before the first push */
	int unfinished; /* scripts that the core has been given */
	char *problem;  /* of the last one; logged once, however often it repeats */
	int64_t failures;
	uv_timer_t retry;
};

void machine_settings_start(struct machine_settings *settings, uv_loop_t *loop, struct agent *core);
/* Takes the `machine` document before the core does, so that no hook runs ahead of it. */
void machine_settings_follow(struct machine_settings *settings, const struct machine_doc *machine);
void machine_settings_stop(struct machine_settings *settings);
