/* Turns the controller's replies into what commands print, which leaves empty values out. */
#pragma once

#include "base/json.h"

/* Absent, null, false, "", [] or {}. */
bool reshape_is_empty(const json_t *value);
/*
 * `keys` are separated by spaces, and TO=FROM renames one: "status message=info". Empty values are
 * not copied.
 */
void reshape_copy(json_t *to, const json_t *from, const char *keys);
/* The same for texts that are always shown: one that is absent is "". */
void reshape_texts(json_t *to, const json_t *from, const char *keys);
/* A new array, with what reshape_copy takes from each item. */
json_t *reshape_each(const json_t *items, const char *keys);
/* The first item that has that text under the key, or NULL. */
const json_t *reshape_find(const json_t *items, const char *key, const char *text);
/* Takes the caller's reference to the value, and drops it if it is empty. */
void reshape_put(json_t *object, const char *key, json_t *value);
/* Digits go by value: web/2 before web/10. */
struct strings reshape_ordered_keys(struct arena *a, const json_t *object);
/* A shallow copy, in the arena, with its keys in that order. */
json_t *reshape_sorted(struct arena *a, const json_t *object);
/* The same, in the order of their bytes: web/10 before web/2. */
json_t *reshape_alphabetical(struct arena *a, const json_t *object);

/* What follows the kind in a tag such as cloud-local or user-admin; "" if it is absent. */
const char *reshape_untag(const json_t *object, const char *key);
