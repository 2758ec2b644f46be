/* Aligned columns. A cell is always one line: control characters are spelt out. */
#pragma once

#include "cli/render/output.h"

struct table {
	struct invocation *in;
	struct table_row *rows;
	size_t row_count;
	uint64_t right_aligned; /* a bit for each column */
};

/* Headings are separated by '|', and a leading '>' aligns the column right: "App|>Scale". */
struct table table_new(struct invocation *in, const char *headings);
void table_row(struct table *t);
/* Adds to the last row. NULL is an empty cell. */
void table_cell(struct table *t, const char *text);
void table_cell_colored(struct table *t, enum color color, const char *text);
PRINTF(2, 3) void table_cellf(struct table *t, const char *fmt, ...);
/* A cell for each of the object's texts, whose keys are separated by spaces. */
void table_cells(struct table *t, const json_t *object, const char *keys);
size_t table_row_width(const struct table *t); /* how many cells the last row has */
void table_print(const struct table *t);
