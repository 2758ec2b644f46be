/* Go's syntax for regular expressions, by recursive descent. */
#include <ctype.h>

#include "base/str.h"
#include "spec/pattern_program.h"

#define MAX_BYTES (64 * KIB)
#define MAX_DEPTH 100
#define MAX_REPEAT 1000
/* Every instruction that is written counts, even one that is moved or dropped later. */
#define MAX_WRITES (20 * PATTERN_MAX_INSTRUCTIONS)
#define UNBOUNDED (-1)
#define LAST_CHARACTER 0x10ffff

struct compiler {
	struct arena *arena;
	const char *rest;
	int depth, writes;
};

/* The instructions of one part of the pattern. */
struct piece {
	struct pattern_instruction *code;
	size_t length;
};

/* Ranges are pairs of characters, in order. The letter's capital is the complement. */
static const struct named_set {
	const char *name;
	char letter;
	const char *ranges;
} named_sets[] = {
	{ "digit", 'd', "09" },
	{ "word", 'w', "09AZ__az" },
	{ "space", 's', "\t\r  " },
	{ "alnum", 0, "09AZaz" },
	{ "alpha", 0, "AZaz" },
	{ "ascii", 0, "\1\177" },
	{ "blank", 0, "\t\t  " },
	{ "graph", 0, "!~" },
	{ "lower", 0, "az" },
	{ "print", 0, " ~" },
	{ "upper", 0, "AZ" },
	{ "xdigit", 0, "09AFaf" },
	{ "cntrl", 0, "\1\37\177\177" },
	{ "punct", 0, "!/:@[`{~" },
};

static const struct {
	const char *text;
	enum pattern_op op;
} anchors[] = {
	{ "^", PATTERN_AT_START },        { "\\A", PATTERN_AT_START },
	{ "$", PATTERN_AT_END },          { "\\z", PATTERN_AT_END },
	{ "\\Z", PATTERN_AT_END },        { "\\b", PATTERN_AT_WORD_EDGE },
	{ "\\B", PATTERN_OFF_WORD_EDGE },
};

uint32_t pattern_next_character(const char **text)
{
	uint32_t character = (unsigned char)**text;
	*text += character != 0;
	if (character < 0xc0)
		return character;
	character &= character >= 0xf0 ? 0x07 : character >= 0xe0 ? 0x0f : 0x1f;
	for (; (**text & 0xc0) == 0x80; ++*text)
		character = character << 6 | (**text & 0x3f);
	return character;
}

static bool take(struct compiler *c, const char *text)
{
	const char *after = str_after(c->rest, text);
	if (after)
		c->rest = after;
	return after != NULL;
}

static bool emit(struct compiler *c, struct piece *out, struct pattern_instruction instruction)
{
	ARENA_PUSH(c->arena, out->code, out->length, instruction);
	return out->length <= PATTERN_MAX_INSTRUCTIONS && ++c->writes <= MAX_WRITES;
}

static bool emit_jump(struct compiler *c, struct piece *out, enum pattern_op op, int jump)
{
	return emit(c, out, (struct pattern_instruction){ op, jump });
}

static bool emit_piece(struct compiler *c, struct piece *out, struct piece piece)
{
	for (size_t i = 0; i < piece.length; i++)
		if (!emit(c, out, piece.code[i]))
			return false;
	return ++c->writes <= MAX_WRITES;
}

/* Sets of characters */

static void add_range(struct compiler *c, struct character_set *set, uint32_t first, uint32_t last)
{
	ARENA_PUSH(c->arena, set->ranges, set->count, (struct character_range){ first, last });
}

static void add_named(struct compiler *c, struct character_set *set, const char *ranges,
		      bool complement)
{
	uint32_t gap = 0;
	for (const unsigned char *pair = (const unsigned char *)ranges; *pair; pair += 2) {
		add_range(c, set, complement ? gap : pair[0], complement ? pair[0] - 1U : pair[1]);
		gap = pair[1] + 1U;
	}
	if (complement)
		add_range(c, set, gap, LAST_CHARACTER);
}

/* \d, \D or, in brackets, [:digit:]. False if the pattern has something else next. */
static bool take_named(struct compiler *c, struct character_set *set, bool in_brackets)
{
	for (const struct named_set *n = named_sets; n < named_sets + COUNT_OF(named_sets); n++) {
		const char *name = in_brackets ? str_after(c->rest, "[:") : NULL;
		const char *end = name ? str_after(name, n->name) : NULL;

		if (end && str_after(end, ":]")) {
			add_named(c, set, n->ranges, false);
			c->rest = str_after(end, ":]");
			return true;
		}
		if (n->letter && c->rest[0] == '\\' &&
		    tolower((unsigned char)c->rest[1]) == n->letter) {
			add_named(c, set, n->ranges, c->rest[1] != n->letter);
			c->rest += 2;
			return true;
		}
	}
	return false;
}

static bool parse_character(struct compiler *c, uint32_t *character)
{
	static const char letters[] = "afnrtv", controls[] = "\a\f\n\r\t\v";
	bool escaped = take(c, "\\");

	*character = pattern_next_character(&c->rest);
	if (!escaped || !*character)
		return *character != 0;
	if (*character == 'x' && strspn(c->rest, "0123456789abcdefABCDEF") >= 2) {
		*character = (uint32_t)strtoul((char[]){ c->rest[0], c->rest[1], 0 }, NULL, 16);
		c->rest += 2;
		return true;
	}
	if (*character > '~' || !isalnum((int)*character))
		return true;

	const char *letter = strchr(letters, (int)*character);
	if (letter)
		*character = (unsigned char)controls[letter - letters];
	return letter != NULL;
}

/* A hyphen that joins no range stands for itself, and so does a ] that comes first. */
static bool parse_brackets(struct compiler *c, struct character_set *set)
{
	set->negated = take(c, "^");
	do {
		uint32_t first;
		if (take_named(c, set, true))
			continue;
		if (!parse_character(c, &first))
			return false;

		uint32_t last = first;
		if (!str_after(c->rest, "-]") && take(c, "-") &&
		    (!parse_character(c, &last) || last < first))
			return false;
		add_range(c, set, first, last);
	} while (!take(c, "]"));
	return true;
}

static bool parse_set(struct compiler *c, struct character_set *set)
{
	uint32_t character = '\n';

	if (take(c, "["))
		return parse_brackets(c, set);
	if (take_named(c, set, false))
		return true;
	set->negated = take(c, ".");
	if (!set->negated && (strchr("*+?", *c->rest) || !parse_character(c, &character)))
		return false;
	add_range(c, set, character, character);
	return true;
}

/* Structure */

static bool parse_alternatives(struct compiler *c, struct piece *out);

static bool parse_group(struct compiler *c, struct piece *out)
{
	if (take(c, "?P<") || take(c, "?<")) {
		while (isalnum((unsigned char)*c->rest) || *c->rest == '_')
			c->rest++;
		if (!take(c, ">"))
			return false;
	} else {
		take(c, "?:");
	}
	bool ok = ++c->depth <= MAX_DEPTH && parse_alternatives(c, out) && take(c, ")");
	c->depth--;
	return ok;
}

static bool parse_atom(struct compiler *c, struct piece *out)
{
	struct pattern_instruction instruction = { PATTERN_TAKE };

	if (take(c, "("))
		return parse_group(c, out);
	for (size_t i = 0; i < COUNT_OF(anchors); i++)
		if (take(c, anchors[i].text))
			return emit(c, out, (struct pattern_instruction){ anchors[i].op });
	return parse_set(c, &instruction.set) && emit(c, out, instruction);
}

struct repeat {
	long least, most;
};

/* Once, if no repeat comes next. A brace that opens none is an ordinary character. */
static struct repeat parse_repeat(struct compiler *c)
{
	if (take(c, "*"))
		return (struct repeat){ 0, UNBOUNDED };
	if (take(c, "+"))
		return (struct repeat){ 1, UNBOUNDED };
	if (take(c, "?"))
		return (struct repeat){ 0, 1 };
	if (*c->rest != '{' || !isdigit((unsigned char)c->rest[1]))
		return (struct repeat){ 1, 1 };

	char *end;
	struct repeat repeat = { .least = strtol(c->rest + 1, &end, 10) };
	repeat.most = repeat.least;
	if (*end == ',')
		repeat.most = isdigit((unsigned char)*++end) ? strtol(end, &end, 10) : UNBOUNDED;
	if (*end != '}')
		return (struct repeat){ 1, 1 };
	c->rest = end + 1;
	return repeat;
}

static bool emit_repeated(struct compiler *c, struct piece *out, struct piece atom,
			  struct repeat repeat)
{
	int length = (int)atom.length;

	if (repeat.least > MAX_REPEAT || repeat.most > MAX_REPEAT ||
	    (repeat.most != UNBOUNDED && repeat.most < repeat.least))
		return false;
	for (long i = 0; i < repeat.least; i++)
		if (!emit_piece(c, out, atom))
			return false;
	if (repeat.most == UNBOUNDED && repeat.least > 0)
		return emit_jump(c, out, PATTERN_FORK, -length);
	if (repeat.most == UNBOUNDED)
		return emit_jump(c, out, PATTERN_FORK, length + 2) && emit_piece(c, out, atom) &&
		       emit_jump(c, out, PATTERN_JUMP, -length - 1);
	for (int left = (int)(repeat.most - repeat.least); left > 0; left--)
		if (!emit_jump(c, out, PATTERN_FORK, left * (length + 1)) ||
		    !emit_piece(c, out, atom))
			return false;
	return true;
}

static bool parse_sequence(struct compiler *c, struct piece *out)
{
	while (*c->rest && *c->rest != '|' && *c->rest != ')') {
		struct piece atom = { 0 };
		if (!parse_atom(c, &atom) || !emit_repeated(c, out, atom, parse_repeat(c)))
			return false;
		/* Laziness changes where a match ends, not whether there is one. */
		take(c, "?");
	}
	return true;
}

static bool parse_alternatives(struct compiler *c, struct piece *out)
{
	size_t *exits = NULL, exit_count = 0;

	for (bool last = false; !last;) {
		struct piece choice = { 0 };
		if (!parse_sequence(c, &choice))
			return false;
		last = !take(c, "|");
		if ((!last && !emit_jump(c, out, PATTERN_FORK, (int)choice.length + 2)) ||
		    !emit_piece(c, out, choice))
			return false;
		ARENA_PUSH(c->arena, exits, exit_count, out->length);
		if (!emit_jump(c, out, PATTERN_JUMP, 0))
			return false;
	}
	out->length--; /* the last choice ends where all do */
	for (size_t i = 0; i < exit_count; i++)
		out->code[exits[i]].jump = (int)(out->length - exits[i]);
	return true;
}

bool pattern_compile(struct arena *a, const char *pattern, struct pattern_program *program,
		     int64_t *budget)
{
	struct compiler c = { a, pattern };
	struct piece whole = { 0 };
	bool ignore_case = take(&c, "(?i)");
	size_t size = strlen(pattern);
	bool ok = size <= MAX_BYTES && parse_alternatives(&c, &whole) && !*c.rest;

	/* Either is several times the work of one step of a search. */
	*budget -= 8 * (c.writes + (int64_t)size);
	*program = (struct pattern_program){ whole.code, whole.length, ignore_case };
	return ok;
}
