#include "base/str.h"

#include <ctype.h>
#include <errno.h>

#include "base/buf.h"

bool str_eq(const char *a, const char *b)
{
	return a && b ? strcmp(a, b) == 0 : a == b;
}

bool str_empty(const char *text)
{
	return !text || !*text;
}

const char *str_or(const char *text, const char *fallback)
{
	return str_empty(text) ? fallback : text;
}

bool str_made_of(const char *text, const char *allowed)
{
	return !str_empty(text) && !text[strspn(text, allowed)];
}

const char *str_after(const char *text, const char *prefix)
{
	size_t length = strlen(prefix);
	return text && strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

bool str_ends_with(const char *text, const char *suffix)
{
	size_t length = strlen(text);
	size_t tail = strlen(suffix);
	return length >= tail && strcmp(text + length - tail, suffix) == 0;
}

const char *str_skip_bom(const char *text)
{
	return str_after(text, "\xef\xbb\xbf") ?: text;
}

const char *str_last_line(const char *text)
{
	const char *end = strrchr(text, '\n');
	return end ? end + 1 : text;
}

char *str_trim(struct arena *a, const char *text)
{
	while (isspace((unsigned char)*text))
		text++;
	size_t length = strlen(text);
	while (length && isspace((unsigned char)text[length - 1]))
		length--;
	return arena_strndup(a, text, length);
}

char *str_replace(struct arena *a, const char *text, const char *from, const char *to)
{
	SCOPED(buf_free) struct buf out = { 0 };

	for (const char *found; (found = strstr(text, from)); text = found + strlen(from)) {
		buf_append(&out, text, (size_t)(found - text));
		buf_puts(&out, to);
	}
	buf_puts(&out, text);
	return buf_finish(&out, a);
}

char *str_translate(char *text, const char *from, const char *to)
{
	for (char *c = text; c && (c = strpbrk(c, from)); c++)
		*c = to[strchr(from, *c) - from];
	return text;
}

bool str_cut(struct arena *a, const char *text, char separator, const char **before,
	     const char **after)
{
	const char *at = strchr(text, separator);
	if (!at)
		return false;
	*before = arena_strndup(a, text, (size_t)(at - text));
	*after = at + 1;
	return true;
}

int str_index(const char *const names[], size_t count, const char *name)
{
	for (size_t i = 0; name && i < count; i++)
		if (str_eq(names[i], name))
			return (int)i;
	return -1;
}

bool str_has_word(const char *words, const char *word)
{
	size_t length = strcspn(word, " ");

	if (length == 0 || word[length])
		return false;
	for (const char *at = words; (at = strstr(at, word)); at += length)
		if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
			return true;
	return false;
}

size_t int_format(char text[INT_TEXT_SIZE], int64_t value)
{
	uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
	size_t length = 1 + (value < 0);

	for (uint64_t rest = magnitude; rest >= 10; rest /= 10)
		length++;
	text[0] = '-';
	text[length] = '\0';
	for (size_t at = length; at > (value < 0); magnitude /= 10)
		text[--at] = (char)('0' + magnitude % 10);
	return length;
}

bool str_to_int(const char *text, int64_t *value)
{
	if (str_empty(text) || isspace((unsigned char)*text))
		return false;
	char *end;
	errno = 0;
	long long number = strtoll(text, &end, 10);
	if (errno || *end)
		return false;
	*value = number;
	return true;
}

bool str_to_bool(const char *text, bool *value)
{
	static const char *const yes[] = { "1", "t", "T", "true", "True", "TRUE" };
	static const char *const no[] = { "0", "f", "F", "false", "False", "FALSE" };
	bool is_true = str_index(yes, COUNT_OF(yes), text) >= 0;
	if (!is_true && str_index(no, COUNT_OF(no), text) < 0)
		return false;
	*value = is_true;
	return true;
}

int str_natural_compare(const char *a, const char *b)
{
	return strverscmp(a, b);
}

uint8_t *str_unhex(struct arena *a, const char *text, size_t *length)
{
	*length = strlen(text) / 2;

	uint8_t *bytes = arena_alloc(a, *length + 1);
	for (size_t i = 0; i < *length; i++)
		bytes[i] =
			(uint8_t)strtol((char[]){ text[2 * i], text[2 * i + 1], '\0' }, NULL, 16);
	return bytes;
}

char *str_hex(struct arena *a, const void *bytes, size_t length)
{
	static const char digits[] = "0123456789abcdef";
	const uint8_t *in = bytes;
	char *text = arena_alloc(a, 2 * length + 1);
	for (size_t i = 0; i < length; i++) {
		text[2 * i] = digits[in[i] >> 4];
		text[2 * i + 1] = digits[in[i] & 15];
	}
	return text;
}

/* The length of the valid character at the start, or 0. */
static size_t character_length(const uint8_t *bytes, size_t available)
{
	static const uint32_t smallest[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	if (bytes[0] < 0x80)
		return 1;
	if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
		return 0;
	size_t length = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
	if (length > available)
		return 0;
	uint32_t code = bytes[0] & (0x7fU >> length);
	for (size_t i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (bytes[i] & 0x3fU);
	}
	bool surrogate = code >= 0xd800 && code <= 0xdfff;
	return code < smallest[length] || code > 0x10ffff || surrogate ? 0 : length;
}

static size_t valid_prefix(const char *bytes, size_t length)
{
	size_t at = 0;
	while (at < length) {
		uint64_t word = UINT64_MAX;

		if (length - at >= sizeof word)
			memcpy(&word, bytes + at, sizeof word);
		if (!(word & UINT64_C(0x8080808080808080))) {
			at += sizeof word;
			continue;
		}

		size_t step = character_length((const uint8_t *)bytes + at, length - at);
		if (step == 0)
			break;
		at += step;
	}
	return at;
}

bool utf8_valid(const char *bytes, size_t length)
{
	return valid_prefix(bytes, length) == length;
}

void utf8_repair(char *bytes, size_t length)
{
	size_t at = valid_prefix(bytes, length);
	while (at < length) {
		bytes[at] = '?';
		at += valid_prefix(bytes + at, length - at);
	}
}

void strings_add(struct arena *a, struct strings *list, const char *text)
{
	ARENA_PUSH(a, list->items, list->count, text);
}

void strings_add_once(struct arena *a, struct strings *list, const char *text)
{
	if (!strings_contain(*list, text))
		strings_add(a, list, text);
}

bool strings_contain(struct strings list, const char *text)
{
	return str_index(list.items, list.count, text) >= 0;
}

struct strings strings_split(struct arena *a, const char *text, const char *separators)
{
	struct strings list = { 0 };
	while (text && *text) {
		size_t length = strcspn(text, separators);
		if (length)
			strings_add(a, &list, arena_strndup(a, text, length));
		text += length;
		text += strspn(text, separators);
	}
	return list;
}

char *strings_join(struct arena *a, struct strings list, const char *separator)
{
	struct buf joined = { 0 };
	for (size_t i = 0; i < list.count; i++) {
		if (i)
			buf_puts(&joined, separator);
		buf_puts(&joined, list.items[i]);
	}
	return buf_finish(&joined, a);
}

static int by_bytes(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static int by_natural_order(const void *a, const void *b)
{
	return str_natural_compare(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort(struct strings list)
{
	if (list.count)
		qsort(list.items, list.count, sizeof *list.items, by_bytes);
}

void strings_sort_natural(struct strings list)
{
	if (list.count)
		qsort(list.items, list.count, sizeof *list.items, by_natural_order);
}
