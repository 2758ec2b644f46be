/* The Message cells of the status tables. Each takes its entity from a status_view. */
#pragma once

#include "base/json.h"

const char *message_of_model(struct arena *a, const json_t *model);
const char *message_of_saas(struct arena *a, const json_t *saas);
const char *message_of_application(struct arena *a, const json_t *application);
const char *message_of_unit(struct arena *a, const json_t *unit);
const char *message_of_machine(struct arena *a, const json_t *machine);
const char *message_of_relation(struct arena *a, const json_t *relation);
/* Why the unit's hook failed, or NULL. */
const char *message_of_failed_hook(struct arena *a, const json_t *unit);
