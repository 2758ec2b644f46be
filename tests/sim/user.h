/* What the user does besides the sequence: waiting, and commands that are about progress. */
#pragma once

#include "client.h"

/* As `geas wait`, with `resolved` and `retry-provisioning` whenever it fails. */
bool user_settle(struct sim *sim, int64_t limit);
void user_unblock(struct sim *sim);
/* One command that the second law does not cover, and that must not change the model. */
void user_meddle(struct sim *sim);
void user_meddle_with_rollouts(struct sim *sim);
/* Everything that `geas why` says, on one line. */
const char *user_ask_why(struct sim *sim, struct arena *a);

/* Sets the wait-timeout of a call's params, and returns them. */
json_t *with_timeout(json_t *params, int64_t timeout);
