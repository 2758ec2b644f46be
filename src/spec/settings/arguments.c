#include "spec/settings/arguments.h"

#include <errno.h>
#include <unistd.h>

#include "base/file.h"

#define FILE_LIMIT YAML_MAX_BYTES

static const char *source_name(const char *path)
{
	return str_eq(path, "-") ? "standard input" : path;
}

static char *read_bytes(struct arena *a, const char *path, size_t *length, struct err *e)
{
	/* No shell expands the tilde in key=@~/file. */
	const char *under_home = str_after(path, "~/");
	const char *home = getenv("HOME");

	if (under_home && !str_empty(home))
		path = path_join(a, home, under_home);
	if (!str_eq(path, "-") && access(path, F_OK) != 0 && errno == ENOENT) {
		const char *here = arena_defer(a, free, getcwd(NULL, 0));

		return err_null(e, ERR_NOT_FOUND, "open %s: no such file or directory",
				here && *path != '/' ? path_join(a, here, path) : path);
	}
	if (!str_eq(path, "-"))
		return file_read(a, path, FILE_LIMIT, length, e);

	char *bytes = fd_read_all(a, STDIN_FILENO, FILE_LIMIT, length, e);

	if (!bytes)
		err_wrap(e, "%s", source_name(path));
	return bytes;
}

char *settings_read_file(struct arena *a, const char *path, size_t *length, struct err *e)
{
	size_t size;
	char *text = read_bytes(a, path, &size, e);

	if (!text)
		return NULL;
	if (strlen(text) != size || !utf8_valid(text, size))
		return err_null(e, ERR_NOT_VALID, "%s is not UTF-8 text", source_name(path));
	if (length)
		*length = size;
	return text;
}

struct yaml_input settings_yaml_input(struct arena *a, const char *path, struct err *e)
{
	struct yaml_input input = { .source = source_name(path) };

	input.bytes = read_bytes(a, path, &input.length, e);
	return input;
}

json_t *settings_read_yaml(struct arena *a, const char *path, struct err *e)
{
	struct yaml_input input = settings_yaml_input(a, path, e);
	const struct yaml_node *root = input.bytes ? yaml_read(a, input, e) : NULL;

	if (!root || !yaml_expect_mapping(root, e))
		return NULL;
	return yaml_is_null(root) ? json_keep(a, json_object()) : root->value;
}

static bool add_pair(struct arena *a, json_t *settings, const char *word, struct err *e)
{
	const char *key;
	const char *value;

	if (!str_cut(a, word, '=', &key, &value) || !*key)
		return err_set(e, ERR_USAGE, "expected \"key=value\", got \"%s\"", word);
	if (!utf8_valid(word, strlen(word)))
		return err_set(e, ERR_NOT_VALID, "the setting of \"%s\" is not UTF-8 text", key);
	if (json_object_get(settings, key))
		return err_set(e, ERR_USAGE, "key \"%s\" specified more than once", key);
	if (value[0] == '@' && value[1])
		value = settings_read_file(a, value + 1, NULL, e);
	if (!value)
		return err_set(e, e->code, "cannot read option from file \"%s\": %s%s",
			       strchr(word, '=') + 2, str_after(e->msg, "open ") ? "stat " : "",
			       str_after(e->msg, "open ") ?: e->msg);
	json_put_text(settings, key, value);
	return true;
}

json_t *settings_from_pairs(struct arena *a, struct strings words, struct err *e)
{
	json_t *settings = json_keep(a, json_object());

	STRINGS_EACH (word, words) {
		if (!add_pair(a, settings, word, e))
			return NULL;
	}
	return settings;
}

json_t *settings_from_options(struct arena *a, struct strings values, struct err *e)
{
	json_t *settings = json_keep(a, json_object());
	json_t *pairs = json_keep(a, json_object());

	STRINGS_EACH (value, values) {
		bool is_pair = strchr(value, '=');
		/* One at a time, because a later option may override an earlier one. */
		json_t *more = is_pair ? settings_from_pairs(a, STRINGS_OF(value), e)
				       : settings_read_yaml(a, value, e);

		if (!more)
			return NULL;
		json_object_update(is_pair ? pairs : settings, more);
	}
	json_object_update(settings, pairs);
	return settings;
}

struct strings settings_keys(struct arena *a, struct strings values)
{
	return strings_split(a, strings_join(a, values, ","), ", ");
}
