/*
 * What a unit must do about its storage. The record keeps, under `storage`, each attachment that
 * its hooks have been told of: {ID: {storage, storage-kind, location}}.
 */
#pragma once

#include "agent/core/resolver.h"

/* The next storage-detaching, or the release that follows it. */
struct step storage_departure(const json_t *record, const struct unit_view *view);
/* The next storage-attached. */
struct step storage_arrival(const json_t *record, const struct unit_view *view);
/* Whether some of its storage is not there yet. */
bool storage_awaited(const struct unit_view *view);

void storage_hook_begun(json_t *record, const struct hook *hook);
void storage_forget(json_t *record, const struct hook *hook);

/* What a hook can use, as a new object: {data/0: {kind, location}}. */
json_t *storage_in_reach(const json_t *record, const struct unit_view *view);
