#include "base/flags.h"

#include "base/clock.h"
#include "base/suggest.h"

struct parser {
	struct arena *arena;
	struct command_line *line;
	const struct flag_set *sets;
	size_t set_count;
	size_t next;
};

/* A flag as the user spelt it, and where its value goes. */
struct match {
	const char *spelling;
	const struct flag *flag;
	void *slot;
};

static bool is_row(const struct flag *flag)
{
	return flag && (flag->name || flag->letter);
}

static bool find(const struct parser *p, const char *spelling, struct match *match, struct err *e)
{
	const char *name = str_after(spelling, "--");
	const char *bare = name ? name : spelling + 1;
	struct strings known = { 0 };

	for (size_t i = 0; i < p->set_count; i++) {
		for (const struct flag *flag = p->sets[i].flags; is_row(flag); flag++) {
			if (str_eq(flag->name, bare) ||
			    (bare[0] && !bare[1] && bare[0] == flag->letter)) {
				*match = (struct match){ spelling, flag,
							 (char *)p->sets[i].values + flag->offset };
				return !flag->unbuilt ||
				       err_set(e, ERR_NOT_IMPLEMENTED,
					       "option %s is not implemented", spelling);
			}
			if (flag->name && name)
				strings_add(p->arena, &known, flag->name);
		}
	}
	const char *closest = suggest(bare, known);
	return err_set(e, ERR_USAGE, "option provided but not defined: %s%s", spelling,
		       closest ? arena_printf(p->arena, "; did you mean --%s?", closest) : "");
}

static bool store(struct parser *p, const struct match *match, const char *value, struct err *e)
{
	switch (match->flag->kind) {
	case SLOT_BOOL:
		return str_to_bool(value, match->slot) ||
		       err_set(e, ERR_USAGE, "expected true or false");
	case SLOT_INT:
		return str_to_int(value, match->slot) ||
		       err_set(e, ERR_USAGE, "expected a whole number");
	case SLOT_TEXT:
		*(const char **)match->slot = value;
		return true;
	case SLOT_STRINGS:
		strings_add(p->arena, match->slot, value);
		return true;
	case SLOT_DURATION: {
		struct duration *duration = match->slot;
		duration->given = true;
		return duration_parse(value, &duration->ms, e) &&
		       (duration->ms >= 0 || err_set(e, ERR_USAGE, "it cannot be negative"));
	}
	case SLOT_OBJECT:
	case SLOT_ARRAY:
		break;
	}
	abort();
}

static bool duration_follows(const struct parser *p)
{
	const char *word = p->next < p->line->words.count ? p->line->words.items[p->next] : "";
	struct err ignored;
	int64_t number;
	return !str_to_int(word, &number) && duration_parse(word, &number, &ignored);
}

/* `value` is NULL when none was attached to the flag. */
static bool apply(struct parser *p, const struct match *match, const char *value, struct err *e)
{
	if (!value && match->flag->kind == SLOT_BOOL)
		value = "true";
	if (!value)
		value = match->flag->implied;
	if (!value && match->flag->value_optional && !duration_follows(p))
		value = "0s";
	if (!value && p->next < p->line->words.count)
		value = p->line->words.items[p->next++];
	if (!value)
		return err_set(e, ERR_USAGE, "option needs an argument: %s", match->spelling);
	if (!store(p, match, value, e))
		return err_set(e, ERR_USAGE, "invalid value \"%s\" for option %s: %s", value,
			       match->spelling, e->msg);
	return true;
}

static bool parse_long(struct parser *p, const char *word, struct err *e)
{
	const char *spelling = word;
	const char *value = NULL;
	struct match match;
	str_cut(p->arena, word, '=', &spelling, &value);
	return find(p, spelling, &match, e) && apply(p, &match, value, e);
}

static bool parse_letters(struct parser *p, const char *letters, struct err *e)
{
	struct match match;
	if (!find(p, arena_printf(p->arena, "-%c", letters[0]), &match, e))
		return false;
	const char *rest = letters + 1;
	if (*rest == '=')
		return apply(p, &match, rest + 1, e);
	if (*rest && match.flag->kind == SLOT_BOOL)
		return apply(p, &match, NULL, e) && parse_letters(p, rest, e);
	return apply(p, &match, *rest ? rest : NULL, e);
}

bool flags_parse(struct arena *a, struct command_line *line, const struct flag_set *sets,
		 size_t set_count, struct err *e)
{
	struct parser p = { a, line, sets, set_count };
	bool flags_ended = false;

	while (p.next < line->words.count) {
		const char *word = line->words.items[p.next++];
		if (flags_ended || word[0] != '-' || word[1] == '\0') {
			strings_add(a, &line->positionals, word);
			flags_ended |= line->positionals.count == line->flags_end_after;
		} else if (str_eq(word, "--")) {
			flags_ended = true;
		} else if (str_eq(word, "-h") || str_eq(word, "--help")) {
			line->help = true;
		} else if (word[1] == '-') {
			if (!parse_long(&p, word, e))
				return false;
		} else if (!parse_letters(&p, word + 1, e)) {
			return false;
		}
	}
	return true;
}

static void describe_one(struct buf *out, const char *usage, const struct flag *flag)
{
	enum {
		HELP_WIDTH = 66
	};
	const char *help = flag->help;

	while (strlen(help) > HELP_WIDTH) {
		const char *space = memrchr(help, ' ', HELP_WIDTH + 1);
		if (!space)
			break;
		buf_printf(out, "  %-30s %.*s\n", usage, (int)(space - help), help);
		help = space + 1;
		usage = "";
	}
	buf_printf(out, "  %-30s %s%s\n", usage, help, flag->unbuilt ? " (not implemented)" : "");
}

void flags_describe(struct buf *out, const struct flag *flags)
{
	static const char *const placeholders[] = {
		[SLOT_BOOL] = "",
		[SLOT_INT] = " N",
		[SLOT_TEXT] = " VALUE",
		[SLOT_STRINGS] = " VALUE...",
		[SLOT_DURATION] = " DURATION",
	};
	for (const struct flag *flag = flags; is_row(flag); flag++) {
		if (!flag->help)
			continue;
		SCOPED(buf_free) struct buf usage = { 0 };
		if (flag->letter)
			buf_printf(&usage, "-%c%s", flag->letter, flag->name ? ", " : "");
		if (flag->name)
			buf_printf(&usage, "%s--%s", flag->letter ? "" : "    ", flag->name);
		if (!flag->implied)
			buf_puts(&usage,
				 flag->value_optional ? " [DURATION]" : placeholders[flag->kind]);
		describe_one(out, buf_text(&usage), flag);
	}
}
