/* Which of a model's machines and units are the ones that a bundle describes. */
#pragma once

#include "store/sql.h"

struct bundle_match {
	struct txn *tx;
	int64_t model_id;
	const json_t *bundle; /* see spec/bundle/bundle.h */
	json_t *machines;     /* {LABEL: the machine's id} */
	json_t *units;        /* {APPLICATION: [the unit's id for each place, or 0]} */
};

/*
 * Fills in the labels that `machines` lacks, where a machine already holds what the bundle puts
 * there. The best fit wins, so a label survives the removal of others' machines.
 */
void bundle_match_machines(struct bundle_match *match);

/* Fills in `units` for one application, after those that it is placed beside. Gives the rest. */
struct rows bundle_match_units(struct bundle_match *match, const struct row *application);

/* Where the bundle puts each of the application's units. */
const json_t *bundle_places(const struct bundle_match *match, const char *application);
/* The machine that a place names, by label or by unit. NULL if it names none, or none yet. */
const struct row *bundle_place_target(const struct bundle_match *match, const json_t *place);
