/* Which of a model's instances a credential can see. It only reads, and it blocks. */
#pragma once

#include "base/json.h"

#define SIGHT_QUESTION "sight"

/* Takes what model/model_credential.h makes. Gives {seen: [ID]}, in the arena, or NULL. */
json_t *sight_answer(struct arena *a, const json_t *question, struct err *e);
