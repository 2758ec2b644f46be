#include "store/row.h"

#include <stdio.h>

static int column_index(const struct row *row, const char *column)
{
	const struct strings *columns = row->columns;

	for (size_t i = 0; i < columns->count; i++)
		if (columns->items[i][0] == column[0] && strcmp(columns->items[i], column) == 0)
			return (int)i;
	return -1;
}

static const struct sql_value *value_of(const struct row *row, const char *column)
{
	static const struct sql_value null = { SQL_NULL };

	if (!row)
		return &null;

	int index = column_index(row, column);
	if (index < 0) {
		fprintf(stderr, "a row has no column \"%s\"\n", column);
		abort();
	}
	return &row->values[index];
}

int64_t row_int(const struct row *row, const char *column)
{
	const struct sql_value *value = value_of(row, column);
	return value->type == SQL_INTEGER ? value->integer : 0;
}

const char *row_text(const struct row *row, const char *column)
{
	const struct sql_value *value = value_of(row, column);
	return value->type == SQL_TEXT ? value->text : NULL;
}

json_t *row_json(struct arena *a, const struct row *row, const char *column)
{
	const char *text = row_text(row, column);
	struct err unused;

	return text ? json_parse(a, text, strlen(text), &unused) : NULL;
}

json_t *row_frozen(const struct row *row, const char *column)
{
	const char *text = row_text(row, column);

	return text ? json_freeze_pieces((const char *[]){ text, NULL }) : NULL;
}

bool row_is(const struct row *row, const char *column, const char *text)
{
	return str_eq(row_text(row, column), text);
}

bool row_has_column(const struct row *row, const char *column)
{
	return column_index(row, column) >= 0;
}

bool sql_value_equal(const struct sql_value *a, const struct sql_value *b)
{
	if (a->type != b->type)
		return false;
	if (a->type == SQL_TEXT)
		return str_eq(a->text, b->text);
	return a->type == SQL_NULL || a->integer == b->integer;
}
