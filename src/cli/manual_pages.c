/* Manual pages, from the command tables. */
#include "base/file.h"
#include "cli/catalog.h"
#include "cli/help.h"
#include "spec/version.h"

/* One line that roff takes as text, whatever it starts with. */
static void put_line(struct buf *page, const char *text)
{
	buf_puts(page, "\\&");
	for (; *text; text++) {
		if (*text == '\\')
			buf_puts(page, "\\e");
		else if (*text == '-')
			buf_puts(page, "\\-");
		else
			buf_putc(page, *text);
	}
	buf_putc(page, '\n');
}

/* Indented lines, such as examples, keep their shape. */
static void put_paragraphs(struct arena *a, struct buf *page, const char *text)
{
	const char *line;

	for (text = arena_printf(a, "%s\n", str_trim(a, text));
	     str_cut(a, text, '\n', &line, &text);) {
		bool verbatim = line[0] == ' ';

		buf_puts(page, verbatim ? ".nf\n" : "");
		if (*line)
			put_line(page, line);
		else
			buf_puts(page, ".PP\n");
		buf_puts(page, verbatim ? ".fi\n" : "");
	}
}

static void put_flags(struct arena *a, struct buf *page, const struct flag *flags)
{
	for (const struct flag *flag = flags; flag->name || flag->letter; flag++) {
		struct strings spellings = { 0 };

		if (!flag->help || flag->unbuilt)
			continue;
		if (flag->letter)
			strings_add(a, &spellings, arena_printf(a, "-%c", flag->letter));
		if (flag->name)
			strings_add(a, &spellings, arena_printf(a, "--%s", flag->name));
		buf_puts(page, ".TP\n.B ");
		put_line(page,
			 arena_printf(a, "%s%s", strings_join(a, spellings, ", "),
				      flag->kind == SLOT_BOOL || flag->implied ? "" : " value"));
		put_line(page, flag->help);
	}
}

static void put_head(struct arena *a, struct buf *page, const char *name, const char *summary,
		     const char *usage)
{
	buf_printf(page, ".TH %s 1 \"\" \"Geas %s\"\n.SH NAME\n", name, version_current());
	put_line(page, arena_printf(a, "%s - %s", name, summary));
	buf_puts(page, ".SH SYNOPSIS\n");
	put_line(page, usage);
}

static bool save(struct arena *a, const struct buf *page, const char *directory, const char *name,
		 struct err *e)
{
	return file_replace(arena_printf(a, "%s/%s.1", directory, name), page->data, page->len,
			    0644, SURVIVES_CRASH, e);
}

static bool write_command(struct invocation *in, const struct command *command,
			  const char *directory, struct err *e)
{
	struct arena *a = in->arena;
	struct flag_sets sets = catalog_flags(in, command);
	const char *name = arena_printf(a, "geas-%s", command->name);
	SCOPED(buf_free) struct buf page = { 0 };

	put_head(
		a, &page, name, command->summary,
		arena_printf(a, "geas %s [options] %s", command->name, str_or(command->usage, "")));
	buf_puts(&page, ".SH DESCRIPTION\n");
	put_paragraphs(a, &page, str_or(command->help, command->summary));
	buf_puts(&page, sets.count > 1 ? ".SH OPTIONS\n" : "");
	/* The last set is the global one, which the main page has. */
	for (size_t i = 0; i + 1 < sets.count; i++)
		put_flags(a, &page, sets.items[i].flags);
	buf_puts(&page, ".SH SEE ALSO\n.BR geas (1)\n");
	return save(a, &page, directory, name, e);
}

bool manual_pages_write(struct invocation *in, const char *directory, struct err *e)
{
	struct arena *a = in->arena;
	SCOPED(buf_free) struct buf page = { 0 };

	if (!dir_make(directory, 0755, e))
		return false;
	put_head(a, &page, "geas", "deploy and operate applications with Juju's charms",
		 "geas <command> [options] [arguments]");
	buf_puts(&page, ".SH OPTIONS\n");
	put_flags(a, &page, global_flags);
	buf_puts(&page, ".SH COMMANDS\n");
	STRINGS_EACH (name, catalog_names(a)) {
		const struct command *command = catalog_find(a, name, e);

		if (!command || !write_command(in, command, directory, e))
			return false;
		buf_printf(&page, ".TP\n.BR geas-%s (1)\n", command->name);
		put_line(&page, command->summary);
	}
	return save(a, &page, directory, "geas", e);
}
