/* The key=value settings that tools take, as an object of strings. */
#include "agent/tools/tool.h"

#include "spec/text_map.h"

json_t *tool_pairs(struct arena *a, struct strings words, bool need_values, struct err *e)
{
	json_t *pairs = json_keep(a, json_object());

	STRINGS_EACH (word, words) {
		const char *key = NULL;
		const char *value = NULL;
		if (!str_cut(a, word, '=', &key, &value) || !*key || (need_values && !*value))
			return err_null(e, ERR_USAGE, "expected \"key=value\", got \"%s\"", word);
		if (json_object_get(pairs, key))
			return err_null(e, ERR_USAGE, "key \"%s\" specified more than once", key);
		/* Unchecked, so that a key which is not UTF-8 is found again. */
		json_object_set_new_nocheck(pairs, key, json_from_text(value));
	}
	return pairs;
}

const json_t *tool_settings(struct tool_call *call, const char *file, struct err *e)
{
	json_t *settings = tool_pairs(call->arena, call->args, false, e);
	if (!settings || str_empty(file))
		return settings;

	struct yaml_input input = {
		.source = str_eq(file, "-") ? "stdin" : file,
		.last_key_wins = true,
	};
	input.bytes = tool_read_file(call, file, &input.length, e);
	if (!input.bytes)
		return NULL;
	json_t *from_file = text_map_read(call->arena, input, e);
	if (!from_file)
		return NULL;
	json_object_update_missing(settings, from_file);
	return settings;
}
