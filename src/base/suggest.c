#include "base/suggest.h"

enum {
	LONGEST_NAME = 63
};

/* Insertions, deletions, substitutions and swaps of neighbours each cost one. */
static int64_t edit_distance(const char *a, const char *b)
{
	size_t rows = strlen(a);
	size_t columns = strlen(b);
	if (rows > LONGEST_NAME || columns > LONGEST_NAME)
		return INT64_MAX;

	uint8_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = { 0 };
	for (size_t i = 0; i <= rows; i++)
		cost[i][0] = (uint8_t)i;
	for (size_t j = 0; j <= columns; j++)
		cost[0][j] = (uint8_t)j;
	for (size_t i = 1; i <= rows; i++) {
		for (size_t j = 1; j <= columns; j++) {
			int64_t best = min_i64(cost[i - 1][j], cost[i][j - 1]) + 1;
			best = min_i64(best, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				best = min_i64(best, cost[i - 2][j - 2] + 1);
			cost[i][j] = (uint8_t)best;
		}
	}
	return cost[rows][columns];
}

const char *suggest(const char *typed, struct strings candidates)
{
	const char *closest = NULL;
	int64_t limit = min_i64(3, 1 + (int64_t)strlen(typed) / 4);
	for (size_t i = 0; i < candidates.count; i++) {
		int64_t distance = edit_distance(typed, candidates.items[i]);
		if (distance > 0 && distance <= limit) {
			closest = candidates.items[i];
			limit = distance - 1;
		}
	}
	return closest;
}

const char *suggest_hint(struct arena *a, const char *typed, struct strings candidates)
{
	const char *closest = suggest(typed, candidates);
	return closest ? arena_printf(a, "; did you mean \"%s\"?", closest) : "";
}
