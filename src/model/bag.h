/* Bags: maps from text to text, which hooks write and others read. */
#pragma once

#include "base/json.h"

#define BAG_MAX (16 * MIB)

/* The stored form with the changes applied, where "" deletes. NULL on failure. */
const char *bag_merge(struct arena *a, const char *stored, const json_t *changes, struct err *e);
