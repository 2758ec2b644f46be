#include "spec/script.h"

#include "base/buf.h"

/* The shell expands these even between double quotes. */
#define ESCAPED_CHARACTERS "\"$\\`"

static void append_word(struct buf *line, const char *word)
{
	if (*word && !strpbrk(word, " \t\n\r\v\f" ESCAPED_CHARACTERS)) {
		buf_puts(line, word);
		return;
	}
	buf_putc(line, '"');
	for (; *word; word++) {
		if (strchr(ESCAPED_CHARACTERS, *word))
			buf_putc(line, '\\');
		buf_putc(line, *word);
	}
	buf_putc(line, '"');
}

const char *script_from_words(struct arena *a, struct strings words)
{
	SCOPED(buf_free) struct buf line = { 0 };

	if (words.count == 1)
		return words.items[0];
	for (size_t i = 0; i < words.count; i++) {
		if (i > 0)
			buf_putc(&line, ' ');
		append_word(&line, words.items[i]);
	}
	return buf_finish(&line, a);
}
