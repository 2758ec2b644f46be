/* The engine's connections to other controllers. Only an active controller has an engine. */
#pragma once

#include "controller/process/state.h"

struct dialler *dialler_new(struct daemon *daemon);
/* Serves engine_host.dial. */
void dialler_obey(struct dialler *dialler, const struct dial_order *order);
/* Closes them all. The engine is told nothing more. */
void dialler_free(struct dialler *dialler);
