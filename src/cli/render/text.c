#include "cli/render/text.h"

#include "base/str.h"

#define ELLIPSIS "..."

struct range {
	uint32_t first, last;
};

/* DEL and the C1 controls, then the separators and overrides that rearrange a line. */
static const struct range unsafe[] = {
	{ 0x7f, 0x9f },
	{ 0x2028, 0x202e },
	{ 0x2066, 0x2069 },
};

/* wcwidth needs locale files, which a static binary cannot count on. These are the main blocks. */
static const struct range zero_width[] = {
	{ 0x0300, 0x036f }, { 0x1ab0, 0x1aff }, { 0x1dc0, 0x1dff }, { 0x200b, 0x200f },
	{ 0x20d0, 0x20ff }, { 0xfe00, 0xfe0f }, { 0xfe20, 0xfe2f }, { 0xfeff, 0xfeff },
};
static const struct range double_width[] = {
	{ 0x1100, 0x115f },   { 0x2e80, 0xa4cf },   { 0xac00, 0xd7a3 },   { 0xf900, 0xfaff },
	{ 0xfe30, 0xfe6f },   { 0xff00, 0xff60 },   { 0xffe0, 0xffe6 },   { 0x1f300, 0x1f64f },
	{ 0x1f680, 0x1f6ff }, { 0x1f900, 0x1faff }, { 0x20000, 0x3fffd },
};

static bool within(const struct range *ranges, size_t count, uint32_t code)
{
	for (size_t i = 0; i < count && ranges[i].first <= code; i++) {
		if (code <= ranges[i].last)
			return true;
	}
	return false;
}

/* The length of the first character, or 0 if the bytes do not start with one. */
static size_t decode(const char *bytes, size_t available, uint32_t *code)
{
	uint8_t lead = (uint8_t)bytes[0];

	*code = lead;
	if (lead < 0x80)
		return 1;

	size_t length = 2 + (size_t)(lead >= 0xe0) + (size_t)(lead >= 0xf0);

	if (length > available || !utf8_valid(bytes, length))
		return 0;
	*code = lead & (0x7fU >> length);
	for (size_t i = 1; i < length; i++)
		*code = *code << 6 | ((uint8_t)bytes[i] & 0x3f);
	return length;
}

static void put_control(struct buf *out, char control, enum text_layout layout)
{
	bool keep = layout == TEXT_LINES;

	if (control == '\n')
		buf_puts(out, keep ? "\n" : "\\n");
	else if (control == '\t')
		buf_puts(out, keep ? "\t" : "\\t");
	else if (control == '\r')
		buf_puts(out, "\\r");
	else
		buf_printf(out, "\\x%02x", (uint8_t)control);
}

void text_escape(struct buf *out, const char *bytes, size_t length, enum text_layout layout)
{
	size_t copied = 0;

	for (size_t at = 0; at < length;) {
		uint32_t code;
		size_t size = decode(bytes + at, length - at, &code);
		bool is_byte = size == 0 || code < ' ';

		if (!is_byte && !within(unsafe, COUNT_OF(unsafe), code)) {
			at += size;
			continue;
		}
		buf_append(out, bytes + copied, at - copied);
		if (is_byte)
			put_control(out, bytes[at], layout);
		else
			buf_printf(out, "\\u%04x", code);
		at += is_byte ? 1 : size;
		copied = at;
	}
	buf_append(out, bytes + copied, length - copied);
}

char *text_one_line(struct arena *a, const char *text)
{
	SCOPED(buf_free) struct buf escaped = { 0 };

	text_escape(&escaped, text, strlen(text), TEXT_ONE_LINE);
	return arena_strdup(a, buf_text(&escaped));
}

static size_t code_width(uint32_t code)
{
	if (within(zero_width, COUNT_OF(zero_width), code))
		return 0;
	return within(double_width, COUNT_OF(double_width), code) ? 2 : 1;
}

static size_t measure(const char *text, size_t columns, size_t *width)
{
	size_t length = strlen(text);
	size_t at = 0;

	for (*width = 0; at < length;) {
		uint32_t code;
		size_t size = decode(text + at, length - at, &code);

		if (*width + code_width(code) > columns)
			break;
		*width += code_width(code);
		at += size ? size : 1;
	}
	return at;
}

size_t text_width(const char *text)
{
	size_t width;

	measure(text, SIZE_MAX, &width);
	return width;
}

size_t text_fitting(const char *text, size_t columns)
{
	size_t width;

	return measure(text, columns, &width);
}

const char *text_shorten(struct arena *a, const char *text, size_t columns)
{
	if (strlen(text) <= columns)
		return text;

	const char *line = text_one_line(a, text);

	if (text_width(line) <= columns)
		return line;
	return arena_printf(a, "%.*s" ELLIPSIS, (int)text_fitting(line, columns - strlen(ELLIPSIS)),
			    line);
}
