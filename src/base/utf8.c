#include "base/utf8.h"

#include "base/buf.h"

bool utf8_check(const char *what, const char *text, struct err *e)
{
	return !text || utf8_valid(text, strlen(text)) ||
	       err_set(e, ERR_NOT_VALID, "%s is not UTF-8 text", what);
}

const char *utf8_escape(struct arena *a, const char *text)
{
	size_t length = strlen(text);
	char *repaired = arena_strndup(a, text, length);
	SCOPED(buf_free) struct buf escaped = { 0 };

	utf8_repair(repaired, length);
	for (size_t i = 0; i < length; i++) {
		if (repaired[i] == text[i])
			buf_putc(&escaped, text[i]);
		else
			buf_printf(&escaped, "\\x%02x", (unsigned char)text[i]);
	}
	return buf_finish(&escaped, a);
}

static bool continues_character(char byte)
{
	return (byte & 0xc0) == 0x80;
}

struct strings utf8_pieces(struct arena *a, const char *text, size_t limit)
{
	struct strings pieces = { 0 };

	do {
		size_t length = strnlen(text, limit);

		while (length > 1 && continues_character(text[length]))
			length--;
		strings_add(a, &pieces, arena_strndup(a, text, length));
		text += length;
	} while (*text);
	return pieces;
}
