/* A compiled pattern: Thompson's automaton, as a list of instructions. */
#pragma once

#include "base/arena.h"

#define PATTERN_MAX_INSTRUCTIONS 20000

struct character_range {
	uint32_t first, last;
};

struct character_set {
	struct character_range *ranges;
	size_t count;
	bool negated;
};

enum pattern_op {
	PATTERN_TAKE, /* one character of the set */
	PATTERN_FORK, /* go on, and jump too */
	PATTERN_JUMP,
	PATTERN_AT_START,
	PATTERN_AT_END,
	PATTERN_AT_WORD_EDGE,
	PATTERN_OFF_WORD_EDGE,
};

struct pattern_instruction {
	enum pattern_op op;
	int jump; /* relative, so that a run of instructions can be copied */
	struct character_set set;
};

/* To run off its end is to match. */
struct pattern_program {
	struct pattern_instruction *code;
	size_t length;
	bool ignore_case;
};

/* False if the pattern is not valid, not supported, or too large. Its work comes off `budget`. */
MUST_USE bool pattern_compile(struct arena *a, const char *pattern, struct pattern_program *program,
			      int64_t *budget);

/* Gives the next character of UTF-8 text, and moves past it; 0, without moving, at the end. */
uint32_t pattern_next_character(const char **text);
