/*
 * Life only moves forward, unless the controller is restored from a backup. A unit may then be
 * part-way through a teardown of something that is alive again. That shows in the documents
 * themselves, so it needs no word from the controller, which may be any release's.
 */
#pragma once

#include "agent/core/record.h"

/* Whether the hook would tear down something that the documents hold alive. */
bool teardown_lapsed(const struct hook *hook, const struct unit_view *view);

/*
 * Drops such a hook, and forgets what finished ones undid, so that the hooks which set it up run
 * again. Says whether the record changed.
 */
bool record_revive(json_t *record, const struct unit_view *view);
