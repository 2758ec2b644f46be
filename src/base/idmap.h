/* A hash table from non-zero integers to non-NULL pointers: struct idmap map = { 0 }; */
#pragma once

#include "base/attrs.h"

struct idmap {
	struct idmap_slot {
		int64_t key;
		void *value;
	} * slots;
	size_t capacity, count;
};

void *idmap_get(const struct idmap *map, int64_t key); /* NULL if absent */
void idmap_put(struct idmap *map, int64_t key, void *value);
void *idmap_take(struct idmap *map, int64_t key); /* removes it; NULL if absent */

/* For a map used as a set. False if the key was there already. */
bool idmap_add(struct idmap *map, int64_t key);

/* Leaves the map empty and ready for use again. */
void idmap_free(struct idmap *map);
void idmap_free_with(struct idmap *map, void (*release)(void *value));
