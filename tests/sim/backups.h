/*
 * A backup is taken at any moment, and restored at a later one. The restored model must be the
 * backup's. Names then skip and machines may have gone, so the sequence cannot go on: the rest of
 * the run's commands are invented, and only the checks that need no reference apply to them.
 */
#pragma once

#include "machine.h"

/* Between two commands. True if it has restored a backup. */
bool backups_meddle(struct sim *sim);
/* The user deletes the instances that `audit` lists as unrecorded. */
void backups_clear_unrecorded(struct sim *sim);
/* Every hook, as it begins. */
void backups_note_hook(struct process *process);
void backups_free(struct sim *sim);

/* teardown.c */
bool is_teardown(const char *hook);
/* No hook tears down what the model holds alive. */
void check_teardown(const struct process *process);
