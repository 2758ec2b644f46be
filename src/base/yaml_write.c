/* Drives libyaml's emitter, which Juju's YAML library shares its layout with. */
#include <ctype.h>
#include <float.h>
#include <stdio.h>
#include <yaml.h>

#include "base/yaml.h"

enum {
	UNLIMITED_WIDTH = -1,
	PLAIN_DIGITS = 6, /* reals with more before the point get an exponent */
};

struct writer {
	yaml_emitter_t emitter;
	enum yaml_order order;
};

static int append(void *out, unsigned char *bytes, size_t length)
{
	buf_append(out, bytes, length);
	return 1;
}

/* jansson's strings are valid UTF-8, so only a lack of memory can fail. */
static void emit(struct writer *w, int initialised, yaml_event_t *event)
{
	if (!initialised || !yaml_emitter_emit(&w->emitter, event))
		abort();
}

static void write_scalar(struct writer *w, const char *text, yaml_scalar_style_t style)
{
	yaml_event_t event;
	emit(w,
	     yaml_scalar_event_initialize(&event, NULL, NULL, (yaml_char_t *)text,
					  (int)strlen(text), 1, 1, style),
	     &event);
}

/* Other readers take these for a date, a number in base 60, or something else that is not text. */
static bool special_elsewhere(const char *text)
{
	static const char *const words[] = { "<<",   "=",    ".inf", ".Inf",
					     ".INF", ".nan", ".NaN", ".NAN" };
	const char *bare = text + (*text == '-' || *text == '+');
	if (str_index(words, COUNT_OF(words), bare) >= 0)
		return true;
	if (!isdigit((unsigned char)*bare))
		return false;
	size_t digits = strspn(bare, "0123456789_");
	bool date = digits == strlen("2026") && bare[digits] == '-' &&
		    !bare[strspn(bare, "0123456789-+:.TtZ ")];
	bool sexagesimal = bare[digits] == ':' && !bare[strspn(bare, "0123456789_:.")];
	return date || sexagesimal || str_after(bare, "0x");
}

/* Line ends to YAML 1.1 alone, which survive only as escapes. */
static bool has_unicode_break(const char *text)
{
	return strstr(text, "\xc2\x85") || strstr(text, "\u2028") || strstr(text, "\u2029");
}

static yaml_scalar_style_t text_style(const char *text)
{
	SCOPED(json_release) json_t *unquoted = yaml_plain_value(text);
	if (!json_is_string(unquoted) || special_elsewhere(text) || has_unicode_break(text) ||
	    str_after(text, "\u00a0"))
		return YAML_DOUBLE_QUOTED_SCALAR_STYLE;
	/* The emitter falls back to quotes where the syntax needs them. */
	return strchr(text, '\n') ? YAML_LITERAL_SCALAR_STYLE : YAML_PLAIN_SCALAR_STYLE;
}

static void write_text(struct writer *w, const char *text)
{
	write_scalar(w, text, text_style(text));
}

static void write_number(struct writer *w, const json_t *number)
{
	char text[40];
	snprintf(text, sizeof text, "%lld", json_integer_value(number));
	for (int digits = PLAIN_DIGITS; json_is_real(number) && digits <= DBL_DECIMAL_DIG;
	     digits++) {
		snprintf(text, sizeof text, "%.*g", digits, json_real_value(number));
		if (strtod(text, NULL) == json_real_value(number))
			break;
	}
	write_scalar(w, text, YAML_PLAIN_SCALAR_STYLE);
}

static void write_value(struct writer *w, const json_t *value);

static void write_mapping(struct writer *w, const json_t *object)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct strings keys = { 0 };
	JSON_EACH_KEY (key, value, object)
		strings_add(&a, &keys, key);
	if (w->order == YAML_SORTED)
		strings_sort_natural(keys);

	yaml_event_t event;
	emit(w,
	     yaml_mapping_start_event_initialize(&event, NULL, NULL, 1, YAML_BLOCK_MAPPING_STYLE),
	     &event);
	for (size_t i = 0; i < keys.count; i++) {
		write_text(w, keys.items[i]);
		write_value(w, json_object_get(object, keys.items[i]));
	}
	emit(w, yaml_mapping_end_event_initialize(&event), &event);
}

static void write_sequence(struct writer *w, const json_t *array)
{
	yaml_event_t event;
	emit(w,
	     yaml_sequence_start_event_initialize(&event, NULL, NULL, 1, YAML_BLOCK_SEQUENCE_STYLE),
	     &event);
	JSON_EACH (item, array)
		write_value(w, item);
	emit(w, yaml_sequence_end_event_initialize(&event), &event);
}

static void write_value(struct writer *w, const json_t *value)
{
	if (json_is_object(value))
		write_mapping(w, value);
	else if (json_is_array(value))
		write_sequence(w, value);
	else if (json_is_string(value))
		write_text(w, json_string_value(value));
	else if (json_is_number(value))
		write_number(w, value);
	else if (json_is_boolean(value))
		write_scalar(w, json_is_true(value) ? "true" : "false", YAML_PLAIN_SCALAR_STYLE);
	else
		write_scalar(w, "null", YAML_PLAIN_SCALAR_STYLE);
}

void yaml_write(struct buf *out, const json_t *value, enum yaml_order order)
{
	struct writer w = { .order = order };
	if (!yaml_emitter_initialize(&w.emitter))
		abort();
	yaml_emitter_set_output(&w.emitter, append, out);
	yaml_emitter_set_unicode(&w.emitter, 1);
	yaml_emitter_set_width(&w.emitter, UNLIMITED_WIDTH);

	/* The document's end flushes. Ending the stream too could only add a "..." line. */
	yaml_event_t event;
	emit(&w, yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING), &event);
	emit(&w, yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 1), &event);
	write_value(&w, value);
	emit(&w, yaml_document_end_event_initialize(&event, 1), &event);
	yaml_emitter_delete(&w.emitter);
}

char *yaml_format(struct arena *a, const json_t *value, enum yaml_order order)
{
	struct buf text = { 0 };
	yaml_write(&text, value, order);
	return buf_finish(&text, a);
}
