#include "spec/pattern.h"

#include <ctype.h>

#include "spec/pattern_program.h"

#define ASCII_END 0x80

struct search {
	struct pattern_program program;
	int64_t *budget;
	uint32_t before, ahead; /* the characters around the position, or 0 */
	size_t position;        /* counts from 1 */
	size_t *visited;        /* the position at which each instruction last ran */
	size_t *due, due_count; /* instructions to run at this position */
	size_t *next, next_count;
};

static bool is_word(uint32_t character)
{
	return character < ASCII_END && (isalnum((int)character) || character == '_');
}

static bool set_has(struct search *s, const struct character_set *set)
{
	uint32_t one = s->ahead, other = one;
	if (s->program.ignore_case && one < ASCII_END && isalpha((int)one))
		other ^= 'a' - 'A';

	*s->budget -= (int64_t)set->count;
	for (const struct character_range *r = set->ranges; r < set->ranges + set->count; r++)
		if ((one >= r->first && one <= r->last) || (other >= r->first && other <= r->last))
			return !set->negated;
	return set->negated;
}

/* Whether the instruction lets the search go on to the next one, at this same position. */
static bool falls_through(const struct search *s, enum pattern_op op)
{
	switch (op) {
	case PATTERN_TAKE:
	case PATTERN_JUMP:
		return false;
	case PATTERN_FORK:
		return true;
	case PATTERN_AT_START:
		return !s->before;
	case PATTERN_AT_END:
		return !s->ahead;
	case PATTERN_AT_WORD_EDGE:
		return is_word(s->before) != is_word(s->ahead);
	case PATTERN_OFF_WORD_EDGE:
		return is_word(s->before) == is_word(s->ahead);
	}
	abort();
}

static void schedule(struct search *s, size_t at)
{
	if (s->visited[at] != s->position)
		s->due[s->due_count++] = at;
	s->visited[at] = s->position;
}

/* Runs every instruction that the position reaches. True on a match. */
static bool run_position(struct search *s)
{
	schedule(s, 0);
	while (s->next_count)
		schedule(s, s->next[--s->next_count]);

	while (s->due_count && --*s->budget > 0) {
		size_t at = s->due[--s->due_count];
		if (at == s->program.length)
			return true;

		const struct pattern_instruction *instruction = &s->program.code[at];
		if (instruction->op == PATTERN_TAKE && set_has(s, &instruction->set))
			s->next[s->next_count++] = at + 1;
		if (instruction->op == PATTERN_FORK || instruction->op == PATTERN_JUMP)
			schedule(s, (size_t)((ptrdiff_t)at + instruction->jump));
		if (falls_through(s, instruction->op))
			schedule(s, at + 1);
	}
	return false;
}

bool pattern_search(const char *pattern, const char *text, int64_t *budget, bool *found,
		    struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct search s = { .budget = budget };
	if (!pattern_compile(&a, pattern, &s.program, budget))
		return err_set(e, ERR_NOT_SUPPORTED,
			       "pattern \"%.200s\" is not valid, or its syntax or size is not"
			       " supported",
			       pattern);

	s.visited = arena_array(&a, s.program.length + 1, sizeof(size_t));
	s.due = arena_array(&a, s.program.length + 1, sizeof(size_t));
	s.next = arena_array(&a, s.program.length + 1, sizeof(size_t));
	do {
		s.position++;
		s.before = s.ahead;
		s.ahead = pattern_next_character(&text);
		*found = run_position(&s);
	} while (!*found && s.ahead && *budget > 0);
	return *found || *budget > 0 ||
	       err_set(e, ERR_LIMIT, "checking pattern \"%.200s\" takes too many steps", pattern);
}
