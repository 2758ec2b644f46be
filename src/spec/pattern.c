#include "spec/pattern.h"

#include <ctype.h>
#include <regex.h>

#include "base/buf.h"
#include "base/str.h"

/* What an escaped letter becomes outside and inside brackets; NULL where POSIX has nothing. */
static const struct escape {
	char letter;
	const char *outside, *inside;
} escapes[] = {
	{ 'd', "[0-9]", "0-9" },
	{ 'w', "\\w", "[:alnum:]_" },
	{ 's', "\\s", "[:space:]" },
	{ 'n', "\n", "\n" },
	{ 'r', "\r", "\r" },
	{ 't', "\t", "\t" },
	{ 'D', "[^0-9]" },
	{ 'W', "\\W" },
	{ 'S', "\\S", "[:graph:]\x80-\xff" },
	{ 'b', "\\b" },
	{ 'B', "\\B" },
	{ 'A', "^" },
	{ 'z', "$" },
	{ 'Z', "$" },
};

/* The put_ functions return what follows the piece that they translate, or NULL. */
static const char *put_escape(struct buf *out, const char *escaped, bool in_brackets)
{
	if (ispunct((unsigned char)*escaped) || *escaped == ' ') {
		if (in_brackets)
			buf_printf(out, "[.%c.]", *escaped);
		else
			buf_printf(out, "%s%c", strchr("\\.[(){*+?|^$", *escaped) ? "\\" : "",
				   *escaped);
		return escaped + 1;
	}
	for (size_t i = 0; i < COUNT_OF(escapes); i++) {
		const char *text = in_brackets ? escapes[i].inside : escapes[i].outside;
		if (escapes[i].letter == *escaped && text) {
			buf_puts(out, text);
			return escaped + 1;
		}
	}
	return NULL;
}

static const char *put_character(struct buf *out, const char *rest)
{
	if (ispunct((unsigned char)*rest))
		return put_escape(out, rest + (*rest == '\\'), true);
	buf_putc(out, *rest);
	return rest + 1;
}

/* A class, a character or a range. A hyphen that joins no range stands for itself. */
static const char *put_member(struct buf *out, const char *rest)
{
	const char *class_end = str_after(rest, "[:") ? strstr(rest, ":]") : NULL;
	if (class_end) {
		buf_append(out, rest, (size_t)(class_end + 2 - rest));
		return class_end + 2;
	}
	bool is_class = *rest == '\\' && isalpha((unsigned char)rest[1]);
	rest = put_character(out, rest);
	const char *last = is_class ? NULL : str_after(rest, "-");
	if (str_empty(last) || *last == ']')
		return rest;
	buf_putc(out, '-');
	return put_character(out, last);
}

static const char *put_brackets(struct buf *out, const char *rest)
{
	buf_puts(out, *rest == '^' ? "[^" : "[");
	rest += *rest == '^';
	for (const char *first = rest; !str_empty(rest) && (*rest != ']' || rest == first);)
		rest = put_member(out, rest);
	buf_putc(out, ']');
	return str_after(rest, "]");
}

static const char *put_piece(struct buf *out, const char *rest)
{
	if (*rest == '\\')
		return put_escape(out, rest + 1, false);
	if (*rest == '[')
		return put_brackets(out, rest + 1);
	buf_putc(out, *rest);
	if (str_after(rest, "(?"))
		return str_after(rest, "(?:");
	/* Laziness changes where a match ends, not whether there is one. */
	return rest + 1 + (strchr("*+?}", *rest) && rest[1] == '?');
}

bool pattern_search(const char *pattern, const char *text, bool *found, struct err *e)
{
	const char *rest = str_after(pattern, "(?i)") ?: pattern;
	int flags = REG_EXTENDED | REG_NOSUB | (rest == pattern ? 0 : REG_ICASE);
	SCOPED(buf_free) struct buf posix = { 0 };
	while (rest && *rest)
		rest = put_piece(&posix, rest);

	regex_t compiled;
	if (!rest || regcomp(&compiled, buf_text(&posix), flags) != 0)
		return err_set(e, ERR_NOT_SUPPORTED,
			       "pattern \"%s\" is not valid, or its syntax is not supported",
			       pattern);
	*found = regexec(&compiled, text, 0, NULL, 0) == 0;
	regfree(&compiled);
	return true;
}
