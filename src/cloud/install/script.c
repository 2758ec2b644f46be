#include "cloud/install/script.h"

#include "base/embedded.h"
#include "cloud/install.h"

extern const struct embedded_file install_files[];

char *install_quote(struct arena *a, const char *text)
{
	return arena_printf(a, "'%s'", str_replace(a, text, "'", "'\\''"));
}

struct script script_begin(struct arena *a)
{
	struct script s = { a };

	for (const struct embedded_file *file = install_files; file->name; file++)
		buf_puts(&s.text, file->bytes);
	return s;
}

void script_free(struct script *s)
{
	buf_free(&s->text);
}

void script_call(struct script *s, const char *function, struct strings words)
{
	buf_puts(&s->text, function);
	STRINGS_EACH (word, words)
		buf_printf(&s->text, " %s", install_quote(s->arena, word));
	buf_putc(&s->text, '\n');
}

void script_attempt(struct script *s, const char *step, const char *function, struct strings words)
{
	buf_printf(&s->text, "attempt %s ", install_quote(s->arena, step));
	script_call(s, function, words);
}

/* printf is built into the shell, so the text reaches no argv. */
void script_put_file(struct script *s, const char *path, const char *mode, const char *text)
{
	buf_printf(&s->text, "printf %%s %s | ", install_quote(s->arena, text));
	CALL(s, "put", path, mode);
}
