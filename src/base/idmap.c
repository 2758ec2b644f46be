#include "base/idmap.h"

#include <assert.h>

#include "base/alloc.h"

#define FIRST_CAPACITY 16

static size_t home(const struct idmap *map, int64_t key)
{
	return (size_t)(((uint64_t)key * 0x9e3779b97f4a7c15U) >> 32) & (map->capacity - 1);
}

/* The key's slot, or the empty one where it would go. */
static size_t locate(const struct idmap *map, int64_t key)
{
	size_t at = home(map, key);
	while (map->slots[at].key && map->slots[at].key != key)
		at = (at + 1) & (map->capacity - 1);
	return at;
}

static void grow(struct idmap *map)
{
	struct idmap old = *map;

	map->capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
	map->slots = xalloc(map->capacity * sizeof *map->slots);
	for (size_t i = 0; i < old.capacity; i++)
		if (old.slots[i].key)
			map->slots[locate(map, old.slots[i].key)] = old.slots[i];
	free(old.slots);
}

void *idmap_get(const struct idmap *map, int64_t key)
{
	return map->count ? map->slots[locate(map, key)].value : NULL;
}

void idmap_put(struct idmap *map, int64_t key, void *value)
{
	assert(key && value);
	if (map->count * 2 >= map->capacity)
		grow(map);

	struct idmap_slot *slot = &map->slots[locate(map, key)];
	if (!slot->key)
		map->count++;
	*slot = (struct idmap_slot){ key, value };
}

void *idmap_take(struct idmap *map, int64_t key)
{
	void *value = idmap_get(map, key);
	if (!value)
		return NULL;

	/* Later entries of the run move back, so that no search stops early at the hole. */
	size_t mask = map->capacity - 1;
	size_t hole = locate(map, key);
	for (size_t at = (hole + 1) & mask; map->slots[at].key; at = (at + 1) & mask) {
		size_t displacement = (at - home(map, map->slots[at].key)) & mask;
		if (displacement >= ((at - hole) & mask)) {
			map->slots[hole] = map->slots[at];
			hole = at;
		}
	}
	map->slots[hole] = (struct idmap_slot){ 0 };
	map->count--;
	return value;
}

bool idmap_add(struct idmap *map, int64_t key)
{
	static char member;

	if (idmap_get(map, key))
		return false;
	idmap_put(map, key, &member);
	return true;
}

void idmap_free(struct idmap *map)
{
	free(map->slots);
	*map = (struct idmap){ 0 };
}

void idmap_free_with(struct idmap *map, void (*release)(void *value))
{
	for (size_t i = 0; i < map->capacity; i++)
		if (map->slots[i].key)
			release(map->slots[i].value);
	idmap_free(map);
}
