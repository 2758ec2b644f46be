#include "spec/charm/ignore.h"

#include <fnmatch.h>

#include "base/file.h"
#include "spec/charm/archive.h"

#define ANY_DIRECTORIES "**"

static const char defaults[] = ".git\n.svn\n.hg\n.bzr\n.tox\n/build/\n.jujuignore\n";

struct ignore_rule {
	struct strings parts; /* patterns for the parts of a path, from the charm's root */
	bool keeps;
	bool only_directories;
};

static char *without_trailing_space(struct arena *a, const char *line)
{
	size_t length = strlen(line);
	while (length && strchr(" \t", line[length - 1]) &&
	       (length == 1 || line[length - 2] != '\\'))
		length--;
	return arena_strndup(a, line, length);
}

static void add_rule(struct arena *a, struct charm_ignore *ignore, const char *line)
{
	line = without_trailing_space(a, line + strspn(line, " \t"));
	if (!*line || *line == '#')
		return;
	struct ignore_rule rule = { .keeps = *line == '!',
				    .only_directories = str_ends_with(line, "/") };
	line += rule.keeps;
	const char *slash = strchr(line, '/');
	if (!slash || !slash[1])
		line = arena_printf(a, ANY_DIRECTORIES "/%s", line);
	if (str_ends_with(line, "/" ANY_DIRECTORIES))
		line = arena_printf(a, "%s/*", line);
	rule.parts = strings_split(a, line, "/");
	if (!str_eq(line, ANY_DIRECTORIES "//"))
		ARENA_PUSH(a, ignore->rules, ignore->count, rule);
}

bool charm_ignore_load(struct arena *a, const char *directory, const char *more,
		       struct charm_ignore *ignore, struct err *e)
{
	const char *path = path_join(a, directory, ".jujuignore");
	const char *own =
		file_exists(path) ? file_read(a, path, CHARM_MAX_FILE_BYTES, NULL, e) : "";
	if (!own)
		return false;
	const char *text =
		arena_printf(a, "%s%s\n%s", defaults, str_or(more, ""), str_skip_bom(own));
	struct strings lines = strings_split(a, text, "\r\n");
	*ignore = (struct charm_ignore){ 0 };
	STRINGS_EACH (line, lines)
		add_rule(a, ignore, line);
	return true;
}

/* After a mismatch, the latest "**" takes one more part. Earlier ones need never be retried. */
static bool matches(struct strings patterns, struct strings parts)
{
	size_t pattern = 0;
	size_t part = 0;
	size_t retry_pattern = 0;
	size_t retry_part = 0;
	/* Most rules are a bare name, and a virtual environment has thousands of paths. */
	if (patterns.count == 2 && parts.count && str_eq(patterns.items[0], ANY_DIRECTORIES))
		return fnmatch(patterns.items[1], parts.items[parts.count - 1], 0) == 0;
	while (part < parts.count) {
		const char *wanted = pattern < patterns.count ? patterns.items[pattern] : NULL;
		if (str_eq(wanted, ANY_DIRECTORIES)) {
			retry_pattern = ++pattern;
			retry_part = part;
		} else if (wanted && fnmatch(wanted, parts.items[part], 0) == 0) {
			pattern++;
			part++;
		} else if (retry_pattern) {
			pattern = retry_pattern;
			part = ++retry_part;
		} else {
			return false;
		}
	}
	return pattern == patterns.count;
}

bool charm_ignores(const struct charm_ignore *ignore, const char *path, bool is_directory)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct strings parts = strings_split(&a, path, "/");
	for (size_t i = ignore->count; i-- > 0;) {
		const struct ignore_rule *rule = &ignore->rules[i];
		if ((is_directory || !rule->only_directories) && matches(rule->parts, parts))
			return !rule->keeps;
	}
	return false;
}
