/* The table of channels on info's page. */

#include "cli/cmd/charm/hub_package.h"
#include "cli/render/output.h"
#include "cli/render/text.h"
#include "spec/os_base.h"

#define GAP 2

struct grid {
	struct strings *rows;
	size_t count;
};

static bool is_padded(struct grid grid, size_t row, size_t column)
{
	return row < grid.count && column + 1 < grid.rows[row].count;
}

/* A column lines up only among neighbouring rows that go on after it. */
static size_t column_width(struct grid grid, size_t row, size_t column)
{
	size_t width = 0;

	while (row > 0 && is_padded(grid, row - 1, column))
		row--;
	for (; is_padded(grid, row, column); row++)
		width = (size_t)max_i64((int64_t)width,
					(int64_t)text_width(grid.rows[row].items[column]));
	return width;
}

static const char *grid_text(struct arena *a, struct grid grid)
{
	struct buf text = { 0 };

	for (size_t row = 0; row < grid.count; row++) {
		for (size_t column = 0; column < grid.rows[row].count; column++) {
			const char *cell = grid.rows[row].items[column];

			buf_puts(&text, cell);
			if (is_padded(grid, row, column))
				buf_printf(&text, "%*s",
					   (int)(column_width(grid, row, column) -
						 text_width(cell) + GAP),
					   "");
		}
		buf_putc(&text, '\n');
	}
	return buf_finish(&text, a);
}

static const char *size_text(struct arena *a, long long size)
{
	static const char *const units[] = { "B", "kB", "MB", "GB", "TB" };
	size_t unit = 0;

	for (; size >= 1000 && unit + 1 < COUNT_OF(units); unit++)
		size /= 1000;
	return arena_printf(a, "%lld%s", size, units[unit]);
}

/* What the flags have chosen goes without saying. */
static struct strings release_row(struct arena *a, const char *label, const json_t *release,
				  struct release_query query)
{
	const char *time = json_get_or(release, "released-at", "");
	struct strings architectures =
		json_to_strings(a, json_object_get(release, "architectures"));
	const char *bases = bases_text(a, json_object_get(release, "bases"), ", ");
	struct strings row = { 0 };

	strings_add(a, &row, label);
	strings_add(a, &row, text_one_line(a, json_get_or(release, "version", "")));
	strings_add(a, &row, arena_strndup(a, time, strcspn(time, "T")));
	strings_add(a, &row,
		    arena_printf(a, "(%lld)", (long long)json_get_int(release, "revision")));
	strings_add(a, &row, size_text(a, json_get_int(release, "size")));
	if (!query.architecture && architectures.count)
		strings_add(a, &row, strings_join(a, architectures, ", "));
	if (!query.base && *bases)
		strings_add(a, &row, bases);
	return row;
}

static bool uses_unicode(const struct invocation *in, const char *mode)
{
	const char *locale =
		str_or(getenv("LC_MESSAGES"), str_or(getenv("LC_ALL"), getenv("LANG")));

	if (!str_eq(str_or(mode, "auto"), "auto"))
		return str_eq(mode, "always");
	return output_is_terminal(in) && locale &&
	       (strcasestr(locale, "UTF-8") || strcasestr(locale, "UTF8"));
}

/* A closed channel points up at the one that it follows, or has a dash. */
static void add_track(struct arena *a, bool unicode, const char *track, const json_t *risks,
		      struct release_query query, struct grid *grid)
{
	const char *closed = unicode ? "–" : "--";

	STRINGS_EACH (name, strings_split(a, RISKS, " ")) {
		const char *label = arena_printf(a, "%s/%s:", track, name);
		const json_t *releases = json_object_get(risks, name);
		struct strings row = { 0 };

		JSON_EACH (release, releases)
			if (release_index == 0 || (query.base && !query.architecture))
				ARENA_PUSH(
					a, grid->rows, grid->count,
					release_row(a, release_index ? "" : label, release, query));
		if (releases) {
			closed = unicode ? "↑" : "^";
			continue;
		}
		strings_add(a, &row, label);
		strings_add(a, &row, closed);
		ARENA_PUSH(a, grid->rows, grid->count, row);
	}
}

const char *info_channels_text(struct invocation *in, const json_t *shown,
			       struct release_query query, const char *unicode)
{
	const json_t *channels = json_object_get(shown, "channels");
	struct grid grid = { 0 };

	JSON_EACH (track, json_object_size(channels) ? json_object_get(shown, "tracks") : NULL)
		add_track(in->arena, uses_unicode(in, unicode), json_string_value(track),
			  json_object_get(channels, json_string_value(track)), query, &grid);
	return grid_text(in->arena, grid);
}
