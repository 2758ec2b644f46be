#include "cli/render/table.h"

#include "cli/render/text.h"

enum {
	MAX_COLUMNS = 64,
	GAP = 2,
};

struct cell {
	const char *text;
	size_t width;
	enum color color;
};

struct table_row {
	struct cell *cells;
	size_t count;
};

struct table table_new(struct invocation *in, const char *headings)
{
	struct table t = { .in = in };
	struct strings names = strings_split(in->arena, headings, "|");

	table_row(&t);
	for (size_t i = 0; i < names.count; i++) {
		const char *right_aligned = str_after(names.items[i], ">");

		table_cell_colored(&t, COLOR_BOLD, right_aligned ? right_aligned : names.items[i]);
		if (right_aligned)
			t.right_aligned |= (uint64_t)1 << i;
	}
	return t;
}

void table_row(struct table *t)
{
	ARENA_PUSH(t->in->arena, t->rows, t->row_count, (struct table_row){ 0 });
}

void table_cell_colored(struct table *t, enum color color, const char *text)
{
	struct table_row *row = &t->rows[t->row_count - 1];
	const char *safe = text_one_line(t->in->arena, str_or(text, ""));

	if (row->count == MAX_COLUMNS)
		abort();
	ARENA_PUSH(t->in->arena, row->cells, row->count,
		   (struct cell){ safe, text_width(safe), color });
}

void table_cell(struct table *t, const char *text)
{
	table_cell_colored(t, COLOR_NONE, text);
}

void table_cellf(struct table *t, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	table_cell(t, arena_vprintf(t->in->arena, fmt, args));
	va_end(args);
}

void table_cells(struct table *t, const json_t *object, const char *keys)
{
	STRINGS_EACH (name, strings_split(t->in->arena, keys, " "))
		table_cell(t, json_get_text(object, name));
}

size_t table_row_width(const struct table *t)
{
	return t->rows[t->row_count - 1].count;
}

/* As in Juju, a row whose last cell is empty ends in the padding of the cell before it. */
static void print_row(const struct table *t, const struct table_row *row, const size_t *widths)
{
	size_t owed = 0;

	for (size_t i = 0; i < row->count; i++) {
		const struct cell *cell = &row->cells[i];
		size_t slack = widths[i] - cell->width;
		size_t before = t->right_aligned >> i & 1 ? slack : 0;

		owed += before;
		if (*cell->text || i + 1 == row->count) {
			output_printf(t->in, "%*s", (int)owed, "");
			output_colored(t->in, cell->color, "%s", cell->text);
			owed = 0;
		}
		owed += slack - before + GAP;
	}
	output_printf(t->in, "\n");
}

void table_print(const struct table *t)
{
	size_t widths[MAX_COLUMNS] = { 0 };

	for (const struct table_row *row = t->rows; row < t->rows + t->row_count; row++) {
		for (size_t i = 0; i < row->count; i++) {
			if (row->cells[i].width > widths[i])
				widths[i] = row->cells[i].width;
		}
	}
	for (size_t i = 0; i < t->row_count; i++)
		print_row(t, &t->rows[i], widths);
}
