#include "cloud/zones.h"

struct tally {
	struct zone zone;
	int64_t members;
};

struct tallies {
	struct tally *items; /* by name */
	size_t count;
};

static int compare_names(const void *left, const void *right)
{
	const struct tally *a = left, *b = right;

	return str_natural_compare(a->zone.name, b->zone.name);
}

static struct tallies allowed(struct arena *a, const json_t *constraints, struct zones zones)
{
	struct strings only = json_to_strings(a, json_object_get(constraints, "zones"));
	struct tallies all = { 0 };

	for (size_t i = 0; i < zones.count; i++)
		if (!only.count || strings_contain(only, zones.items[i].name))
			ARENA_PUSH(a, all.items, all.count, (struct tally){ zones.items[i] });
	if (all.count)
		qsort(all.items, all.count, sizeof *all.items, compare_names);
	return all;
}

static bool is_better(const struct tally *a, const struct tally *b)
{
	if ((a->zone.room > 0) != (b->zone.room > 0))
		return a->zone.room > 0;
	return a->members < b->members;
}

/* Among equals the machine's number decides, or every application would start in one zone. */
static struct tally *best(struct tallies all, int64_t number, struct strings excluded)
{
	struct tally *found = NULL;

	for (size_t i = 0; i < all.count; i++) {
		struct tally *tally = &all.items[((size_t)number + i) % all.count];

		if (!strings_contain(excluded, tally->zone.name) &&
		    (!found || is_better(tally, found)))
			found = tally;
	}
	return found;
}

/* NULL if it is in none of these zones. */
static struct tally *seat(struct tallies all, const struct zone_turn *turn)
{
	if (!turn->zone) {
		struct tally *tally = best(all, turn->number, (struct strings){ 0 });

		return tally && tally->zone.room-- > 0 ? tally : NULL;
	}
	for (size_t i = 0; i < all.count; i++)
		if (str_eq(all.items[i].zone.name, turn->zone))
			return &all.items[i];
	return NULL;
}

/* Up to the last turn, which is the machine's own. */
static void replay(struct arena *a, struct tallies all, struct zone_turns turns)
{
	struct tally **seats = arena_alloc(a, turns.count * sizeof(struct tally *));

	for (size_t i = 0; i < turns.count; i++) {
		for (size_t before = 0; before < i; before++) {
			int64_t left = turns.items[before].left_before;

			if (seats[before] && left && left <= turns.items[i].id) {
				seats[before]->members--;
				seats[before]->zone.room += !turns.items[before].zone;
				seats[before] = NULL;
			}
		}
		if (i + 1 < turns.count && (seats[i] = seat(all, &turns.items[i])))
			seats[i]->members++;
	}
}

struct strings zones_rank(struct arena *a, const struct instance_request *request,
			  struct zones zones)
{
	struct zone_turns turns = request->zone_turns;
	struct tallies all = allowed(a, request->constraints, zones);
	int64_t number = turns.count ? turns.items[turns.count - 1].number : 0;
	struct strings ranked = { 0 };

	replay(a, all, turns);
	while (ranked.count < all.count)
		strings_add(a, &ranked, best(all, number, ranked)->zone.name);
	return ranked;
}
