/* Command-line flags, by tables that end with a zero row. Help reads the same tables. */
#pragma once

#include "base/buf.h"
#include "base/slot.h"

struct flag {
	const char *name; /* NULL with a letter: there is only the short form */
	char letter;
	const char *help; /* NULL hides the row: another spelling of a listed flag */
	size_t offset;
	enum slot_kind kind; /* struct strings collects every use */
	/* Known, but not built: using it is an error that names it. */
	bool unbuilt;
	/* A duration that may be left out: the next word is its value only if it reads like 5s. */
	bool value_optional;
	/* What the flag alone means. Any other value must follow an "=". */
	const char *implied;
};

/* A table, and the struct that it fills. The struct's initial values are the defaults. */
struct flag_set {
	const struct flag *flags;
	void *values;
};

struct command_line {
	struct strings words; /* without the program or command name */
	/* Flags end after this many positionals, as for ssh. 0: they may come anywhere. */
	size_t flags_end_after;

	struct strings positionals;
	bool help; /* -h or --help was given */
};

/* Takes --f v, --f=v, -f v, -fv, -ab, --bool=false and "--". Mistakes are ERR_USAGE. */
MUST_USE bool flags_parse(struct arena *a, struct command_line *line, const struct flag_set *sets,
			  size_t set_count, struct err *e);

void flags_describe(struct buf *out, const struct flag *flags);
