#include "cli/cmd/application/bindings.h"

#include "cli/render/reshape.h"
#include "spec/charm/charm.h"

#define BAD_FORM "--bind must be in the form '[<default-space>] [<endpoint-name>=<space> ...]'; "

bool bindings_put(struct arena *a, const char *text, json_t *params, struct err *e)
{
	STRINGS_EACH (word, strings_split(a, text, " \t\n")) {
		const char *endpoint = "", *space = word;

		if (str_cut(a, space, '=', &endpoint, &space) && str_empty(endpoint))
			return err_set(e, ERR_NOT_VALID,
				       BAD_FORM
				       "found \"=\" without endpoint name. Use a lone space"
				       " name to set the default.");
		if (strchr(space, '='))
			return err_set(e, ERR_NOT_VALID,
				       BAD_FORM "found multiple \"=\" in binding. Did you forget to"
						" space-separate the binding list?");
		space = strings_join(a, strings_split(a, space, "\""), "");
		json_put_text(json_child_object(params, "endpoint-bindings"), endpoint, space);
	}
	return true;
}

bool bindings_check_spaces(struct session *s, const json_t *asked, struct err *e)
{
	const json_t *known = NULL;

	JSON_EACH_KEY (endpoint, value, asked) {
		const char *space = json_string_value(value);

		if (str_eq(space, DEFAULT_SPACE))
			continue;
		known = known ?: session_call(s, "Spaces.ListSpaces", NULL, e);
		if (!known)
			return false;
		if (!reshape_find(json_object_get(known, "results"), "name", space))
			return err_set(e, ERR_NOT_FOUND, "space \"%s\" not found", space);
	}
	return true;
}

static const char *say_change(struct arena *a, const char *endpoint, const char *from,
			      const char *to, bool was_named)
{
	if (from)
		return arena_printf(a, "moving endpoint \"%s\" from space \"%s\" to \"%s\"",
				    endpoint, from, to);
	return arena_printf(a, "adding endpoint \"%s\" to %sspace \"%s\"", endpoint,
			    was_named ? "" : "default ", to);
}

bool bindings_merge(struct arena *a, struct strings endpoints, const json_t *before,
		    const json_t *asked, struct rebinding *merged, struct err *e)
{
	const char *usual = json_get_or(before, "", DEFAULT_SPACE);
	json_t *unchanged = json_keep(a, json_object()); /* {SPACE: [ENDPOINT]} */

	JSON_EACH_KEY (endpoint, space, asked)
		if (*endpoint && !strings_contain(endpoints, endpoint))
			return err_set(e, ERR_NOT_FOUND, "endpoint \"%s\" not found", endpoint);

	*merged = (struct rebinding){ json_keep(a, json_object()) };
	json_put_nonempty(merged->bindings, "", json_get_text(asked, ""));
	STRINGS_EACH (endpoint, endpoints) {
		const char *from = json_get_text(before, endpoint);
		const char *named = json_get_text(asked, endpoint);
		const char *unnamed = str_eq(from, usual) ? json_get_or(asked, "", usual) : from;
		const char *to = named ?: unnamed ?: usual;

		if (!*endpoint)
			continue;
		json_put_text(merged->bindings, endpoint, to);
		if (str_eq(from, to))
			json_push(json_child_array(unchanged, to), json_from_text(endpoint));
		else
			strings_add(a, &merged->lines, say_change(a, endpoint, from, to, named));
	}
	JSON_EACH_KEY (space, names, reshape_alphabetical(a, unchanged))
		strings_add(a, &merged->lines,
			    arena_printf(a, "no change to endpoint%s in space \"%s\": %s",
					 json_array_size(names) > 1 ? "s" : "", space,
					 strings_join(a, json_to_strings(a, names), ", ")));
	return true;
}
