#include "parts/recipe.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "parts/requirements.h"
#include "spec/charm/archive.h"
#include "spec/charm/ignore.h"
#include "spec/charm/project.h"

#define PYTHON_PLUGINS "charm python uv poetry"
#define PLUGINS PYTHON_PLUGINS " dump nil"
#define SOURCE_TYPE "local"
/* These only supply a tool that the build brings itself, or that wheels make needless. */
#define TOOL_SNAPS "astral-uv poetry rustup"

/* What working on a project leaves in it. */
static const char litter[] = ".venv /*.charm __pycache__/ /.mypy_cache/ /.pytest_cache/ "
			     "/.ruff_cache/";

struct reader {
	struct arena *arena;
	struct recipe *recipe;
	size_t part_count;
	const char *plugin; /* of the Python part, or NULL */
	struct strings unsupported;
};

/* One key of one part. */
struct setting {
	const char *part;
	const struct yaml_node *node;
	enum recipe_list list;
};

static bool has(const struct reader *r, const char *name)
{
	return faccessat(AT_FDCWD, path_join(r->arena, r->recipe->directory, name), F_OK,
			 AT_SYMLINK_NOFOLLOW) == 0;
}

/* Reading goes on, so that one message names them all. */
static bool unsupported(struct reader *r, struct setting s, const char *what)
{
	strings_add(r->arena, &r->unsupported,
		    arena_printf(r->arena, "%s:%d: part \"%s\": %s is not supported",
				 s.node->source, s.node->line, s.part, what));
	return true;
}

static bool unsupported_value(struct reader *r, struct setting s, const char *value)
{
	return unsupported(r, s, arena_printf(r->arena, "%s \"%s\"", s.node->key, value));
}

static bool read_list(struct reader *r, struct setting s, struct err *e)
{
	struct strings values = { 0 };

	if (!yaml_to_strings(r->arena, s.node, &values, e))
		return false;
	STRINGS_EACH (value, values)
		strings_add(r->arena, &r->recipe->lists[s.list], value);
	return true;
}

static bool read_switch(struct reader *r, struct setting s, struct err *e)
{
	bool on = false;

	if (!yaml_to_bool(s.node, &on, e))
		return false;
	if (on)
		strings_add(r->arena, &r->recipe->lists[s.list], "true");
	return true;
}

static bool read_environment(struct reader *r, struct setting s, struct err *e)
{
	if (!yaml_expect_sequence(s.node, e))
		return false;
	YAML_EACH (item, s.node) {
		json_t *variables = json_keep(r->arena, json_object());

		if (!yaml_to_text_map(item, variables, e))
			return false;
		JSON_EACH_KEY (name, value, variables) {
			if (!str_made_of(name, ALPHANUMERIC "_"))
				return yaml_fail(item, e, "\"%s\" is no name for a variable", name);
			strings_add(
				r->arena, &r->recipe->lists[s.list],
				arena_printf(r->arena, "%s=%s", name, json_string_value(value)));
		}
	}
	return true;
}

static bool read_entry_point(struct reader *r, struct setting s, struct err *e)
{
	const char **path = &r->recipe->entry_point;

	return yaml_to_text(s.node, path, e) &&
	       (!*path || has(r, *path) ||
		yaml_fail(s.node, e, "the entry point \"%s\" does not exist", *path));
}

static bool read_source(struct reader *r, struct setting s, struct err *e)
{
	const char *source = ".";

	return yaml_to_text(s.node, &source, e) &&
	       (str_has_word(". ./", source) || unsupported_value(r, s, source));
}

static bool read_source_type(struct reader *r, struct setting s, struct err *e)
{
	const char *type = SOURCE_TYPE;

	return yaml_to_text(s.node, &type, e) &&
	       (str_eq(type, SOURCE_TYPE) || unsupported_value(r, s, type));
}

static bool read_snaps(struct reader *r, struct setting s, struct err *e)
{
	struct strings snaps = { 0 };

	if (!yaml_to_strings(r->arena, s.node, &snaps, e))
		return false;
	STRINGS_EACH (snap, snaps)
		if (!str_has_word(TOOL_SNAPS, arena_strndup(r->arena, snap, strcspn(snap, "/@"))))
			unsupported_value(r, s, snap);
	return true;
}

/*
 * The whole directory is packed, so whatever a part picks is there. What it leaves out, with
 * -PATTERN, another part might pick.
 */
static bool read_file_set(struct reader *r, struct setting s, struct err *e)
{
	struct strings patterns = { 0 };

	if (!yaml_to_strings(r->arena, s.node, &patterns, e))
		return false;
	STRINGS_EACH (pattern, patterns) {
		if (*pattern == '-' && r->part_count > 1)
			unsupported_value(r, s, pattern);
		else if (*pattern == '-')
			strings_add(r->arena, &r->recipe->ignored,
				    arena_printf(r->arena, "/%s", pattern + 1));
	}
	return true;
}

static const struct key {
	const char *name;
	const char *plugins;                                         /* that take it */
	bool (*read)(struct reader *, struct setting, struct err *); /* NULL: it changes nothing */
	enum recipe_list list;
} keys[] = {
	{ "plugin", PLUGINS },
	{ "after", PLUGINS },
	{ "source", PLUGINS, read_source },
	{ "source-type", PLUGINS, read_source_type },
	{ "stage", PLUGINS, read_file_set },
	{ "prime", PLUGINS, read_file_set },
	{ "build-snaps", PLUGINS, read_snaps },
	{ "build-packages", PLUGINS, read_list, RECIPE_BUILD_PACKAGES },
	{ "build-environment", PYTHON_PLUGINS, read_environment, RECIPE_ENVIRONMENT },
	{ "charm-entrypoint", "charm", read_entry_point },
	{ "charm-requirements", "charm", read_list, RECIPE_REQUIREMENTS },
	{ "charm-python-packages", "charm", read_list, RECIPE_PACKAGES },
	{ "charm-binary-python-packages", "charm", read_list, RECIPE_PACKAGES },
	{ "charm-strict-dependencies", "charm", read_switch, RECIPE_STRICT },
	{ "python-requirements", "python", read_list, RECIPE_REQUIREMENTS },
	{ "python-constraints", "python", read_list, RECIPE_CONSTRAINTS },
	{ "python-packages", "python", read_list, RECIPE_PACKAGES },
	{ "python-keep-bins", "python", read_switch, RECIPE_KEEP_BINS },
	{ "uv-groups", "uv", read_list, RECIPE_GROUPS },
	{ "uv-extras", "uv", read_list, RECIPE_EXTRAS },
	{ "poetry-with", "poetry", read_list, RECIPE_GROUPS },
	{ "poetry-export-extra-args", "poetry", read_list, RECIPE_EXPORT_ARGS },
	{ "poetry-pip-extra-args", "poetry", read_list, RECIPE_PIP_ARGS },
	{ "poetry-keep-bins", "poetry", read_switch, RECIPE_KEEP_BINS },
};

static bool read_key(struct reader *r, const char *plugin, struct setting s, struct err *e)
{
	for (const struct key *key = keys; key < keys + COUNT_OF(keys); key++) {
		s.list = key->list;
		if (str_eq(key->name, s.node->key) && str_has_word(key->plugins, plugin))
			return !key->read || key->read(r, s, e);
	}
	return unsupported(r, s, arena_printf(r->arena, "\"%s\"", s.node->key));
}

static bool read_part(struct reader *r, const struct yaml_node *part, struct err *e)
{
	const char *plugin = part->key;
	struct setting whole = { part->key, yaml_get(part, "plugin") ?: part };

	if (!yaml_expect_mapping(part, e) || !yaml_to_text(yaml_get(part, "plugin"), &plugin, e))
		return false;
	if (!str_has_word(PLUGINS, plugin))
		return unsupported(r, whole, arena_printf(r->arena, "plugin \"%s\"", plugin));
	if (str_has_word(PYTHON_PLUGINS, plugin) && r->plugin)
		return unsupported(r, whole, "a second Python part");
	if (str_has_word(PYTHON_PLUGINS, plugin))
		r->plugin = plugin;
	YAML_EACH (node, part)
		if (!read_key(r, plugin, (struct setting){ part->key, node }, e))
			return false;
	return true;
}

static bool read_parts(struct reader *r, const struct yaml_node *root, struct err *e)
{
	const struct yaml_node *parts = yaml_get(root, "parts");

	if (!yaml_expect_mapping(parts, e))
		return false;
	r->part_count = parts ? parts->count : 0;
	if (r->part_count == 0)
		r->plugin = "charm";
	YAML_EACH (part, parts)
		if (!read_part(r, part, e))
			return false;
	YAML_EACH (extension, yaml_get(root, "extensions"))
		strings_add(r->arena, &r->unsupported,
			    arena_printf(r->arena, "%s:%d: extension \"%s\" is not supported",
					 extension->source, extension->line,
					 str_or(extension->text, "")));
	return true;
}

/* charm-libs: [{lib: CHARM.NAME, version: MAJOR[.MINOR]}], which charmcraft would fetch. */
static void check_libraries(struct reader *r, const struct yaml_node *root)
{
	struct arena *a = r->arena;

	YAML_EACH (library, yaml_get(root, "charm-libs")) {
		const struct yaml_node *lib = yaml_get(library, "lib");
		const struct yaml_node *version = yaml_get(library, "version");
		const char *charm, *name;

		if (!lib || !version || !version->text ||
		    !str_cut(a, str_or(lib->text, ""), '.', &charm, &name))
			continue;

		char *path = arena_printf(a, "lib/charms/%s/v%.*s/%s.py", charm,
					  (int)strcspn(version->text, "."), version->text, name);
		if (!has(r, str_translate(path, "-", "_")))
			strings_add(a, &r->recipe->warnings,
				    arena_printf(a,
						 "%s is missing; `charmcraft fetch-libs` gets it",
						 path));
	}
}

static const char *installer_of_lock(const struct reader *r)
{
	if (has(r, "uv.lock"))
		return "uv";
	return has(r, "poetry.lock") ? "poetry" : NULL;
}

static bool check_lock(const struct reader *r, struct err *e)
{
	const char *tool = r->recipe->installer;

	return has(r, arena_printf(r->arena, "%s.lock", tool)) ||
	       err_set(e, ERR_NOT_FOUND, "%s has no %s.lock; write one with `%s lock`",
		       r->recipe->directory, tool, tool);
}

static bool choose_installer(struct reader *r, struct err *e)
{
	struct recipe *recipe = r->recipe;
	struct strings *lists = recipe->lists, *files = &lists[RECIPE_REQUIREMENTS];

	if (str_has_word("uv poetry", r->plugin)) {
		recipe->installer = r->plugin;
		return check_lock(r, e);
	}
	recipe->flat = str_eq(r->plugin, "charm");
	if (files->count == 0 && has(r, "requirements.txt"))
		strings_add(r->arena, files, "requirements.txt");

	/* A script that was skipped would have exported the lock to that file. */
	bool was_exported = r->unsupported.count && files->count == 1 && !has(r, files->items[0]);
	if ((files->count == 0 || was_exported) && installer_of_lock(r)) {
		recipe->installer = installer_of_lock(r);
		*files = (struct strings){ 0 };
		return true;
	}
	/* There, these only say which of the requirements may come as wheels. */
	if (lists[RECIPE_STRICT].count)
		lists[RECIPE_PACKAGES] = (struct strings){ 0 };

	struct strings lines = { 0 };
	STRINGS_EACH (file, *files)
		if (!requirements_read(r->arena, path_join(r->arena, recipe->directory, file),
				       &lines, e))
			return false;
	if (recipe->flat && !requirements_of_libraries(r->arena, recipe->directory, lines,
						       &lists[RECIPE_PYDEPS], e))
		return false;
	if (lines.count || lists[RECIPE_PACKAGES].count || lists[RECIPE_PYDEPS].count)
		recipe->installer = "pip";
	return true;
}

/* A virtualenv there is its author's, for tests. Anything else holds the charm's dependencies. */
static bool has_own_venv(const struct reader *r, bool *own, struct err *e)
{
	struct charm_ignore ignore;

	if (!charm_ignore_load(r->arena, r->recipe->directory, NULL, &ignore, e))
		return false;
	*own = has(r, "venv") && !charm_ignores(&ignore, "venv", true) &&
	       !has(r, "venv/bin/python");
	return true;
}

/*
 * With metadata and hooks of its own, a directory is a charm already, whatever its charmcraft.yaml
 * says. Only a Python part that charmcraft has not built makes it a project too.
 */
static const struct yaml_node *read_beside_hooks(struct reader *r)
{
	struct err harmless;

	if (has(r, "manifest.yaml"))
		return NULL;

	const struct yaml_node *root =
		charm_project_document(r->arena, r->recipe->directory, &harmless);
	if (!root || !read_parts(r, root, &harmless) || !r->plugin)
		return NULL;
	return has(r, str_or(r->recipe->entry_point, CHARM_ENTRY_POINT)) ? root : NULL;
}

static bool settle_unsupported(struct reader *r, enum parts_choice choice, struct err *e)
{
	if (choice == PARTS_ALL && r->unsupported.count)
		return err_set(e, ERR_NOT_SUPPORTED,
			       "%.800s\nPack it with charmcraft, or go on without that by adding "
			       "`--parts python`.",
			       strings_join(r->arena, r->unsupported, "\n"));
	STRINGS_EACH (what, r->unsupported)
		strings_add(r->arena, &r->recipe->warnings,
			    arena_printf(r->arena, "%s, and is skipped", what));
	return true;
}

bool recipe_read(struct arena *a, const char *directory, enum parts_choice choice,
		 struct recipe *recipe, struct err *e)
{
	struct reader r = { a, recipe };
	struct charm_project project;
	bool own_venv = false;

	*recipe = (struct recipe){ directory };
	if (!has(&r, "charmcraft.yaml"))
		return true;
	if (!charm_project_read(a, directory, &project, e) || !has_own_venv(&r, &own_venv, e))
		return false;

	bool builds = choice != PARTS_NONE && !own_venv;
	const struct yaml_node *root = project.root ?: (builds ? read_beside_hooks(&r) : NULL);
	if (!root) {
		*recipe = (struct recipe){ directory };
		return true;
	}
	STRINGS_EACH (line, strings_split(a, litter, " "))
		strings_add(a, &recipe->ignored, line);
	if (!own_venv)
		strings_add(a, &recipe->ignored, "/venv");
	if (!builds)
		return true;
	check_libraries(&r, root);
	return (!project.root || read_parts(&r, root, e)) && settle_unsupported(&r, choice, e) &&
	       (!r.plugin || choose_installer(&r, e));
}
