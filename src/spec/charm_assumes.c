/* `assumes`: the features that a charm needs of its controller. */
#include <ctype.h>

#include "spec/charm.h"
#include "spec/charm_parts.h"
#include "spec/version.h"

struct feature {
	const char *name;
	const char *relation; /* ">=", "<", or NULL for any version */
	const char *spelled;
	struct version version;
};

/* Here 3 and 3.1 are versions too. */
static bool parse_short_version(struct arena *a, const char *text, struct version *version)
{
	struct err ignored;
	return version_parse(text, version, &ignored) ||
	       version_parse(arena_printf(a, "%s.0", text), version, &ignored) ||
	       version_parse(arena_printf(a, "%s.0.0", text), version, &ignored);
}

static bool parse_feature(struct arena *a, const char *text, struct feature *feature)
{
	text = str_trim(a, str_or(text, ""));
	size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-");
	*feature = (struct feature){ .name = arena_strndup(a, text, length) };
	const char *rest = str_trim(a, text + length);
	if (!islower((unsigned char)*text))
		return false;
	if (!*rest)
		return true;
	feature->relation = *rest == '<' ? "<" : ">=";
	feature->spelled = str_trim(a, str_or(str_after(rest, feature->relation), ""));
	return parse_short_version(a, feature->spelled, &feature->version);
}

static bool read_list(struct arena *a, const struct yaml_node *list, json_t *into, struct err *e);

static bool read_group(struct arena *a, const struct yaml_node *node, json_t *into, struct err *e)
{
	const struct yaml_node *list = yaml_get(node, "any-of") ?: yaml_get(node, "all-of");
	if (!list || node->count != 1)
		return yaml_fail(node, e, "expected a feature, \"any-of\" or \"all-of\"");
	return read_list(a, list, json_child_array(json_push(into, json_object()), list->key), e);
}

static bool read_feature(struct arena *a, const struct yaml_node *node, json_t *into, struct err *e)
{
	struct feature f;
	if (!parse_feature(a, node->text, &f))
		return yaml_fail(node, e,
				 "invalid feature \"%s\"; write it like juju >= 3.1 or juju < 4",
				 node->text);
	const char *text = f.name;
	if (f.relation)
		text = arena_printf(a, "%s %s %s", f.name, f.relation, f.spelled);
	json_push(into, json_from_text(text));
	return true;
}

static bool read_list(struct arena *a, const struct yaml_node *list, json_t *into, struct err *e)
{
	if (!yaml_expect_sequence(list, e))
		return false;
	YAML_EACH (node, list)
		if (!(node->text ? read_feature : read_group)(a, node, into, e))
			return false;
	return true;
}

bool charm_add_assumes(struct arena *a, const struct yaml_node *root, json_t *meta, struct err *e)
{
	const struct yaml_node *list = yaml_get(root, "assumes");
	return yaml_is_null(list) || read_list(a, list, json_child_array(meta, "assumes-expr"), e);
}

/* These give what is lacking, in words, or NULL if nothing is. */
static const char *lacking(struct arena *a, const json_t *expression, struct version version);

static const char *lacking_all(struct arena *a, const json_t *list, struct version version)
{
	struct strings unmet = { 0 };
	JSON_EACH (item, list) {
		const char *what = lacking(a, item, version);
		if (what)
			strings_add(a, &unmet, what);
	}
	return unmet.count ? strings_join(a, unmet, " and ") : NULL;
}

static const char *lacking_any(struct arena *a, const json_t *list, struct version version)
{
	struct strings unmet = { 0 };
	JSON_EACH (item, list) {
		const char *what = lacking(a, item, version);
		if (!what)
			return NULL;
		strings_add(a, &unmet, what);
	}
	return unmet.count ? arena_printf(a, "(%s)", strings_join(a, unmet, " or ")) : NULL;
}

static const char *lacking(struct arena *a, const json_t *expression, struct version version)
{
	if (json_object_get(expression, "any-of"))
		return lacking_any(a, json_object_get(expression, "any-of"), version);
	if (!json_is_string(expression))
		return lacking_all(a, json_object_get(expression, "all-of"), version);

	const char *text = json_string_value(expression);
	struct feature f;
	if (!parse_feature(a, text, &f) || !str_eq(f.name, "juju"))
		return text;
	bool older = version_compare(version, f.version) < 0;
	return !f.relation || older == str_eq(f.relation, "<") ? NULL : text;
}

bool charm_check_assumes(const json_t *charm, const char *version, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const json_t *meta = json_object_get(charm, "meta");
	struct version parsed;
	if (!version_parse(version, &parsed, e))
		return false;
	const char *what = lacking_all(&a, json_object_get(meta, "assumes-expr"), parsed);
	return !what || err_set(e, ERR_NOT_SUPPORTED,
				"charm \"%s\" assumes %s, but this is juju %s, for machines",
				json_get_or(meta, "name", ""), what, version);
}
