/*
 * What a unit's hooks have been told. It is one JSON object, which the host keeps on disk:
 *
 *   version                      of this format
 *   unit-id                      tells the unit from a namesake, which only a restore can bring
 *   charm-url, charm-sha256      what is unpacked
 *   unpacking                    the directory may hold parts of two charms
 *   upgrade-owed                 upgrade-charm is to follow the owed hook
 *   installed, started, stopped, removed
 *   revived                      its teardown was called off, and it has yet to start again
 *   boot-id                      of the boot in which `start` last ran
 *   reboot-from                  the boot that a hook asked to end
 *   reboots                      that hooks have asked for, since the unit last had none to run
 *   config-digest, address       as of the last config-changed
 *   network-digest               likewise
 *   resources-digest             as of the last install or upgrade-charm
 *   leader-term                  as of the last leader-elected
 *   leader-settings-version
 *   resolved                     the serial of the last request that was acted on
 *   relations                    {ID: {endpoint, remote-application, peer, application-version,
 *                                      members: {UNIT: VERSION}}}
 *   secrets                      see secret_hooks.h
 *   storage                      see storage_hooks.h
 *   hook                         the one that is owed: begun, or bound to come next
 *   failed, failures, last-error of that hook
 *
 * A hook that has begun is owed until it succeeds or the operator skips it. So what it is told is
 * recorded when it begins, and a crash at any point leads to the same hook again.
 */
#pragma once

#include "agent/core/hook.h"
#include "agent/core/wanted.h"

#define RECORD_VERSION 1

/* A new reference, from what was saved or from NULL. NULL if the format is not understood. */
json_t *record_open(const json_t *saved, struct err *e);
/* An agent that restarted for an upgrade owes no hook for that. */
void record_hide_restart(json_t *record, const json_t *saved);

/* An agent of an earlier release kept no network-digest. True if this has changed the record. */
bool record_adopt_network(json_t *record, const struct unit_view *view);

/* False if no hook is owed. */
bool record_owed_hook(struct arena *a, const json_t *record, struct hook *hook);
json_t *record_relation(const json_t *record, int64_t id);

void record_unpacking(json_t *record);
/* A charm that is swapped under a failed hook hears of it only if a rollout is being undone. */
void record_unpacked(json_t *record, const char *url, const char *sha256, bool undoing);

void record_hook_begun(json_t *record, const struct hook *hook, const struct unit_view *view,
		       const char *boot_id);
void record_hook_done(json_t *record, const struct hook *hook);
/* It was owed, and has lost its point for now. */
void record_hook_dropped(json_t *record, const struct hook *hook);
void record_hook_failed(json_t *record, const struct hook *hook, const char *error);
/* The failed hook may run again. */
void record_hook_retry(json_t *record);

void record_forget_relation(json_t *record, int64_t id);
