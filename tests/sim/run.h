/* One sequence of commands, under one schedule after another. */
#pragma once

#include "commands.h"

struct entry {
	struct sim_command command;
	/* What came of it under schedule 0, which every other must match. */
	const char *refusal; /* NULL if it was accepted */
	struct strings target;
};

struct sequence {
	struct arena arena;
	int64_t seed;
	size_t length;
	struct entry *entries; /* NULL until schedule 0 has run, and invented them */
	struct strings first_target;
};

struct run {
	int64_t schedule;
	int64_t silence; /* how long the settled model is watched */
	bool tracing;
	uint64_t fingerprint; /* a result */
};

/* Prints any violation, and says whether there was none. */
bool sequence_run(struct sequence *sequence, struct run *run, struct tally *tally);
