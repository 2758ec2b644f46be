#include "parts/inputs.h"

#include <sys/stat.h>

#include "base/digest.h"
#include "base/file.h"
#include "parts/requirements.h"

#define MOST_BYTES (1024 * MIB)
#define MOST_NESTING 20

/* In a local package, these are the leavings of tools. */
#define NOT_SOURCE \
	".git .hg .tox .venv venv build __pycache__ .mypy_cache .pytest_cache .ruff_cache"

struct collector {
	struct arena *arena;
	const char *directory;
	struct inputs *inputs;
	json_t *seen;
	size_t bytes;
};

static const char *on_host(const struct collector *c, const char *path)
{
	return *path == '/' ? path : path_join(c->arena, c->directory, path);
}

static bool add_path(struct collector *c, const char *path, struct err *e);

static bool add_directory(struct collector *c, const char *path, struct err *e)
{
	struct strings names;

	if (!dir_list(c->arena, on_host(c, path), &names, e))
		return false;
	STRINGS_EACH (name, names)
		if (!str_has_word(NOT_SOURCE, name) && !str_ends_with(name, ".egg-info") &&
		    !str_ends_with(name, ".charm") &&
		    !add_path(c, path_join(c->arena, path, name), e))
			return false;
	return true;
}

/* One that is missing is for the tool to complain of, if it needs it. */
static bool add_path(struct collector *c, const char *path, struct err *e)
{
	struct stat info;

	if (json_object_get(c->seen, path) || stat(on_host(c, path), &info) != 0)
		return true;
	json_put_bool(c->seen, path, true);
	if (S_ISDIR(info.st_mode))
		return add_directory(c, path, e);
	if (!S_ISREG(info.st_mode))
		return true;

	struct input file = { path, .mode = info.st_mode & S_IXUSR ? 0755 : 0644 };
	c->bytes += (size_t)info.st_size;
	if (c->bytes > MOST_BYTES)
		return err_set(e, ERR_LIMIT,
			       "local dependencies are limited to %zu MiB, which %s passes",
			       MOST_BYTES / MIB, on_host(c, path));
	file.bytes = file_read(c->arena, on_host(c, path), MOST_BYTES, &file.length, e);
	if (file.bytes)
		ARENA_PUSH(c->arena, c->inputs->files, c->inputs->count, file);
	return file.bytes != NULL;
}

static const char *before_any(struct arena *a, const char *text, const char *ends)
{
	return arena_strndup(a, text, strcspn(text, ends));
}

static void add_repository(struct collector *c, const char *location)
{
	const char *path = str_after(location, "file://") ?: location;

	if (*path == '/')
		strings_add(c->arena, &c->inputs->repositories, before_any(c->arena, path, "@?#"));
}

/* A path or a URL. */
static bool add_location(struct collector *c, const char *location, struct err *e)
{
	const char *path = str_after(location, "file://") ?: str_after(location, "file:") ?: location;

	if (str_after(location, "git+"))
		add_repository(c, str_after(location, "git+"));
	if (!*path || strstr(path, "://"))
		return true;
	if (*path == '/')
		strings_add(c->arena, &c->inputs->absolute, path);
	return add_path(c, path, e);
}

static bool add_requirements(struct collector *c, const char *path, int nesting, struct err *e);

/* `option` is the word before it. */
static bool add_word(struct collector *c, const char *file, const char *option, const char *word,
		     int nesting, struct err *e)
{
	struct arena *a = c->arena;
	const char *beside = *word == '/' || !strchr(file, '/') || strstr(word, "://")
				     ? word
				     : path_join(a, path_parent(a, file), word);

	if (str_has_word("-r --requirement -c --constraint", option))
		return add_requirements(c, beside, nesting + 1, e);
	if (str_has_word("-f --find-links", option))
		return add_location(c, beside, e) && add_location(c, word, e);
	if (str_has_word("-i --index-url --extra-index-url", option)) {
		add_repository(c, word);
		return true;
	}
	if (*word == '.' || strchr(word, '/') || str_ends_with(word, ".whl") ||
	    str_ends_with(word, ".tar.gz") || str_has_word("-e --editable", option))
		return add_location(c, before_any(a, word, "[#"), e);
	return true;
}

static bool add_line(struct collector *c, const char *file, const char *line, int nesting,
		     struct err *e)
{
	const char *option = "";

	/* -rFILE, and NAME@file:PATH */
	if (line[0] == '-' && line[1] && strchr("rcfe", line[1]))
		line = arena_printf(c->arena, "%.2s %s", line, line + 2);
	line = str_replace(c->arena, line, "@file:", " file:");
	STRINGS_EACH (word, strings_split(c->arena, line, " \t=;")) {
		if (!add_word(c, file, option, word, nesting, e))
			return false;
		option = word;
	}
	return true;
}

static bool add_requirements(struct collector *c, const char *path, int nesting, struct err *e)
{
	struct strings lines = { 0 };

	if (nesting > MOST_NESTING)
		return err_set(e, ERR_NOT_VALID, "%s includes itself", on_host(c, path));
	if (strstr(path, "://"))
		return add_location(c, path, e);
	if (!requirements_read(c->arena, on_host(c, path), &lines, e) || !add_location(c, path, e))
		return false;
	STRINGS_EACH (line, lines)
		if (!str_after(line, "--hash") && !add_line(c, path, line, nesting, e))
			return false;
	return true;
}

/* The tools write their locks in one form, so where a package comes from starts a line. */
static const struct {
	const char *start;
	bool is_repository;
} lock_sources[] = {
	{ "\nsource = { directory = \"" }, { "\nsource = { editable = \"" },
	{ "\nsource = { path = \"" },      { "\nsource = { registry = \"" },
	{ "\nsource = { git = \"", true }, { "\ntype = \"directory\"\nurl = \"" },
	{ "\ntype = \"file\"\nurl = \"" }, { "\ntype = \"git\"\nurl = \"", true },
};

static bool add_lock(struct collector *c, const char *name, struct err *e)
{
	const char *lock = file_read(c->arena, on_host(c, name), MOST_BYTES, NULL, e);

	if (!lock || !add_path(c, name, e))
		return false;
	if (strchr(lock, '\r'))
		lock = str_replace(c->arena, lock, "\r", "");
	for (size_t i = 0; i < COUNT_OF(lock_sources); i++) {
		for (const char *at = lock; (at = strstr(at, lock_sources[i].start));) {
			at += strlen(lock_sources[i].start);

			const char *location = before_any(c->arena, at, "\"");
			if (lock_sources[i].is_repository)
				add_repository(c, location);
			/* The project itself is not installed. */
			else if (!str_eq(location, ".") && !add_location(c, location, e))
				return false;
		}
	}
	return true;
}

/* NAME=$CRAFT_PART_BUILD/constraints.txt, or NAME=constraints.txt */
static bool add_variable(struct collector *c, const char *setting, struct err *e)
{
	const char *value = strchr(setting, '=') + 1;
	bool is_in_project = str_after(value + strspn(value, "${"), "CRAFT_") && strchr(value, '/');
	const char *path = is_in_project ? strchr(value, '/') + 1 : value;

	return !*path || *path == '/' || !file_exists(on_host(c, path)) || add_path(c, path, e);
}

/* Linters and tests keep their settings there too, and an edit to those needs no build. */
static const char *settings_of_installer(struct arena *a, const char *pyproject)
{
	struct strings kept = { 0 };
	bool keeps = false;

	STRINGS_EACH (line, strings_split(a, str_skip_bom(pyproject), "\r\n")) {
		if (*line == '[')
			keeps = str_after(line, "[tool.uv") || str_after(line, "[[tool.uv");
		if (keeps)
			strings_add(a, &kept, line);
	}
	return strings_join(a, kept, "\n");
}

static const char *digest(struct arena *a, const struct inputs *inputs)
{
	SCOPED(buf_free) struct buf all = { 0 };

	for (const struct input *file = inputs->files; file < inputs->files + inputs->count;
	     file++) {
		const char *kept = str_eq(file->path, "pyproject.toml")
					   ? settings_of_installer(a, file->bytes)
					   : NULL;

		buf_printf(&all, "%s %s\n",
			   sha256_hex(a, kept ?: file->bytes, kept ? strlen(kept) : file->length),
			   file->path);
	}
	return sha256_hex(a, buf_text(&all), all.len);
}

bool inputs_read(struct arena *a, const struct recipe *recipe, struct inputs *inputs, struct err *e)
{
	struct collector c = { a, recipe->directory, inputs, json_keep(a, json_object()) };

	*inputs = (struct inputs){ 0 };
	if (!str_eq(recipe->installer, "pip") &&
	    (!add_lock(&c, arena_printf(a, "%s.lock", recipe->installer), e) ||
	     !add_path(&c, "pyproject.toml", e) ||
	     !add_path(&c, arena_printf(a, "%s.toml", recipe->installer), e)))
		return false;
	for (int list = RECIPE_REQUIREMENTS; list <= RECIPE_CONSTRAINTS; list++)
		STRINGS_EACH (path, recipe->lists[list])
			if (!add_requirements(&c, path, 0, e))
				return false;
	STRINGS_EACH (package, recipe->lists[RECIPE_PACKAGES])
		if (!add_line(&c, "", package, 0, e))
			return false;
	STRINGS_EACH (setting, recipe->lists[RECIPE_ENVIRONMENT])
		if (!add_variable(&c, setting, e))
			return false;
	inputs->digest = digest(a, inputs);
	return true;
}

/* Without "..", or NULL if it climbs above its first `floor` bytes. */
static const char *confine(struct arena *a, const char *start, size_t floor, const char *path)
{
	STRINGS_EACH (name, strings_split(a, path, "/")) {
		if (str_eq(name, "..") && strlen(start) <= floor)
			return NULL;
		if (!str_eq(name, "."))
			start = str_eq(name, "..") ? path_parent(a, start)
						   : path_join(a, start, name);
	}
	return start;
}

bool inputs_copy(const struct inputs *inputs, const char *root, const char *project, struct err *e)
{
	if (!dir_make(project, 0755, e))
		return false;
	for (const struct input *file = inputs->files; file < inputs->files + inputs->count;
	     file++) {
		SCOPED(arena_free) struct arena a = { 0 };
		const char *copy =
			confine(&a, *file->path == '/' ? root : project, strlen(root), file->path);

		if (!copy)
			return err_set(e, ERR_LIMIT, "%s is too far above the project", file->path);
		if (!dir_make(path_parent(&a, copy), 0755, e) ||
		    !file_replace(copy, file->bytes, file->length, file->mode, SURVIVES_CRASH, e))
			return false;
	}
	return true;
}
