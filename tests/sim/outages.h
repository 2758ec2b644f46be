/* The controller's absences and the jumps of its date, and the check that no deadline minds them.
 */
#pragma once

#include "sim.h"

/* Faults. Each says whether there was something to strike. */
bool controller_stays_down(struct sim *sim);
bool controller_freezes(struct sim *sim);
bool controller_date_jumps(struct sim *sim);

void outages_create(struct sim *sim);
/* The controller is away from now on: for that long, or until it is started sooner. */
void outage_begins(struct sim *sim, int64_t length);
void outage_ends(struct sim *sim);
/* True if the controller is frozen. The event then comes again when it thaws. */
bool outage_defers(struct sim *sim, const struct event *event);
/* What the controller's wall clock says. Agents' cores have none. */
int64_t outages_date(const struct sim *sim);

void check_deadlines(struct sim *sim, struct arena *a);
