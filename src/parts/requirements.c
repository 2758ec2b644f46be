#include "parts/requirements.h"

#include <ctype.h>

#include "base/file.h"
#include "spec/charm/archive.h"

/* lib/charms/CHARM/vN/NAME.py */
#define LIBRARIES "lib/charms"
#define LIBRARY_DEPTH 3

bool requirements_read(struct arena *a, const char *path, struct strings *lines, struct err *e)
{
	const char *text = file_read(a, path, CHARM_MAX_FILE_BYTES, NULL, e);

	if (!text)
		return false;
	STRINGS_EACH (whole, strings_split(a, str_skip_bom(text), "\r\n")) {
		const char *comment = strstr(whole, " #") ?: strchr(whole, '\0');
		const char *line = str_trim(a, arena_strndup(a, whole, (size_t)(comment - whole)));

		if (*line && *line != '#')
			strings_add(a, lines, line);
	}
	return true;
}

/* Spelled so that equal names are equal text. */
static const char *package_name(struct arena *a, const char *requirement)
{
	char *name = arena_strndup(a, requirement, strspn(requirement, ALPHANUMERIC "._-"));

	for (char *c = name; *c; c++)
		*c = (char)tolower((unsigned char)*c);
	return str_translate(name, "._", "--");
}

struct search {
	struct arena *arena;
	struct strings named; /* by the requirements */
	struct strings *found;
};

/* The strings of a Python list or tuple, from after its opening bracket. */
static void add_literals(struct search *s, const char *at)
{
	for (; *(at += strcspn(at, "\"'#])")) && !strchr("])", *at); at++) {
		const char *end = strchr(at + 1, *at == '#' ? '\n' : *at);

		if (!end)
			return;

		const char *text = arena_strndup(s->arena, at + 1, (size_t)(end - at - 1));
		if (*at != '#' && *text && !strings_contain(*s->found, text) &&
		    !strings_contain(s->named, package_name(s->arena, text)))
			strings_add(s->arena, s->found, text);
		at = end;
	}
}

static void add_pydeps(struct search *s, const char *source)
{
	for (const char *at = source; (at = strstr(at, "PYDEPS")); at++) {
		const char *rest = at + strlen("PYDEPS");

		if (at > source && at[-1] != '\n')
			continue;
		rest += strspn(rest, " ");
		if (*rest == ':')
			rest += strcspn(rest, "=\n");
		if (*rest != '=')
			continue;
		rest += strspn(rest, "= ");
		if (*rest == '[' || *rest == '(')
			add_literals(s, rest + 1);
	}
}

static bool search_path(struct search *s, const char *path, int depth, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct strings names = { 0 };

	if (depth == LIBRARY_DEPTH && str_ends_with(path, ".py") && file_exists(path)) {
		const char *source = file_read(&a, path, CHARM_MAX_FILE_BYTES, NULL, e);

		if (source)
			add_pydeps(s, str_skip_bom(source));
		return source != NULL;
	}
	if (depth < LIBRARY_DEPTH && dir_exists(path) && !dir_list(&a, path, &names, e))
		return false;
	STRINGS_EACH (name, names)
		if (!search_path(s, path_join(&a, path, name), depth + 1, e))
			return false;
	return true;
}

bool requirements_of_libraries(struct arena *a, const char *directory, struct strings lines,
			       struct strings *found, struct err *e)
{
	struct search s = { a, .found = found };

	STRINGS_EACH (line, lines)
		strings_add(a, &s.named, package_name(a, line));
	return search_path(&s, path_join(a, directory, LIBRARIES), 0, e);
}
