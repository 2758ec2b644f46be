/* Text that others wrote, made safe to show: it cannot move the cursor or reorder a line. */
#pragma once

#include "base/buf.h"

enum text_layout {
	TEXT_LINES, /* newlines and tabs stay */
	TEXT_ONE_LINE,
};

/* Spells out control characters and invalid UTF-8. JSON stays JSON, with the same meaning. */
void text_escape(struct buf *out, const char *bytes, size_t length, enum text_layout layout);
char *text_one_line(struct arena *a, const char *text);
/* If it is longer than that, its start on one line, and an ellipsis for the rest. */
const char *text_shorten(struct arena *a, const char *text, size_t columns);

/* These take escaped text. How many columns it takes, and how many of its bytes fit in some. */
size_t text_width(const char *text);
size_t text_fitting(const char *text, size_t columns);
