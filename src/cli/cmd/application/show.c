/* show-unit and show-application. */
#include "cli/client/session.h"
#include "cli/command_list.h"
#include "cli/entity_args.h"
#include "cli/render/output.h"
#include "cli/render/reshape.h"
#include "spec/constraints.h"
#include "spec/os_base.h"

struct show_unit_options {
	const char *endpoint, *related_unit;
	bool application_only;
};

/* Fills `shown` from the controller's description of one entity. */
typedef bool describer(struct invocation *in, const char *name, const json_t *info, json_t *shown,
		       struct err *e);

static void copy_bool(json_t *shown, const json_t *info, const char *key)
{
	json_put_bool(shown, key, json_get_bool(info, key));
}

/* Takes the reference. Go's JSON keeps what its YAML leaves out, or writes as an empty list. */
static void put_for_json(struct invocation *in, json_t *shown, const char *key, json_t *value)
{
	if (str_eq(in->format, "json"))
		json_put(shown, key, value);
	else
		json_decref(value);
}

static json_t *describe_member(struct arena *a, const json_t *member)
{
	return json_pack("{s:b, s:O}", "in-scope", json_get_bool(member, "InScope"), "data",
			 reshape_sorted(a, json_object_get(member, "UnitData")));
}

static void describe_members(struct invocation *in, const char *unit, const json_t *members,
			     json_t *shown)
{
	const struct show_unit_options *options = in->options;
	json_t *others = json_object();

	JSON_EACH_KEY (name, wire, reshape_sorted(in->arena, members)) {
		if (options->related_unit && !str_eq(name, options->related_unit))
			continue;

		json_t *member = describe_member(in->arena, wire);

		if (str_eq(name, unit))
			json_put(shown, "local-unit", member);
		else
			json_put(others, name, member);
	}
	reshape_put(shown, "related-units", others);
}

static bool has_data(const json_t *relation)
{
	return json_object_size(json_object_get(relation, "application-data")) > 0 ||
	       json_object_get(relation, "related-units") ||
	       json_object_size(json_object_get(json_object_get(relation, "local-unit"), "data")) >
		       0;
}

static json_t *describe_relation(struct invocation *in, const char *unit, const json_t *relation)
{
	const struct show_unit_options *options = in->options;
	json_t *shown = json_keep(in->arena, json_object());

	json_put_int(shown, "relation-id", json_get_int(relation, "relation-id"));
	reshape_copy(shown, relation, "endpoint cross-model related-endpoint");
	json_object_set(shown, "application-data",
			reshape_sorted(in->arena, json_object_get(relation, "ApplicationData")));
	put_for_json(in, shown, "local-unit", json_pack("{s:b, s:n}", "in-scope", false, "data"));
	if (!options->application_only)
		describe_members(in, unit, json_object_get(relation, "unit-relation-data"), shown);
	return shown;
}

static bool describe_unit(struct invocation *in, const char *name, const json_t *info,
			  json_t *shown, struct err *e UNUSED)
{
	const struct show_unit_options *options = in->options;
	const json_t *ports = json_object_get(info, "opened-ports");

	reshape_copy(shown, info, "workload-version machine");
	json_array_extend(json_child_array(shown, "opened-ports"), (json_t *)ports);
	reshape_copy(shown, info, "public-address charm");
	copy_bool(shown, info, "leader");
	reshape_copy(shown, info, "life");
	JSON_EACH (relation, json_object_get(info, "relation-data")) {
		if (options->endpoint &&
		    !str_eq(json_get_text(relation, "endpoint"), options->endpoint))
			continue;

		json_t *described = describe_relation(in, name, relation);

		/* As in Juju, an empty relation shows only when it is asked for. */
		if (options->endpoint || options->application_only || has_data(described))
			json_array_append(json_child_array(shown, "relation-info"), described);
	}
	return true;
}

static json_t *describe_exposure(struct arena *a, const json_t *endpoints)
{
	json_t *shown = json_object();

	JSON_EACH_KEY (name, reach, reshape_sorted(a, endpoints))
		reshape_copy(json_child_object(shown, name), reach,
			     "expose-to-spaces expose-to-cidrs");
	return shown;
}

static bool describe_application(struct invocation *in, const char *name UNUSED, const json_t *info,
				 json_t *shown, struct err *e)
{
	struct arena *a = in->arena;
	const json_t *constraints = json_object_get(info, "constraints");
	const char *base;

	if (!base_from_json(a, json_object_get(info, "base"), &base, e))
		return false;
	reshape_copy(shown, info, "charm");
	json_put_nonempty(shown, "base", base);
	reshape_copy(shown, info, "channel");
	put_for_json(in, shown, "constraints", json_object());
	reshape_put(shown, "constraints", constraints_in_order(constraints));
	copy_bool(shown, info, "principal");
	copy_bool(shown, info, "exposed");
	reshape_put(shown, "exposed-endpoints",
		    describe_exposure(a, json_object_get(info, "exposed-endpoints")));
	copy_bool(shown, info, "remote");
	reshape_copy(shown, info, "life");
	reshape_put(shown, "endpoint-bindings",
		    json_incref(reshape_sorted(a, json_object_get(info, "endpoint-bindings"))));
	return true;
}

static bool check_names(struct invocation *in, const char *noun, bool (*valid)(const char *name),
			struct err *e)
{
	struct strings invalid = { 0 };

	if (in->args.count == 0)
		return err_set(e, ERR_USAGE, "an %s name must be supplied", noun);
	STRINGS_EACH (arg, in->args)
		if (!valid(arg))
			strings_add(in->arena, &invalid, arg);
	return invalid.count == 0 ||
	       err_set(e, ERR_USAGE, "%s name%s %s not valid", noun, invalid.count > 1 ? "s" : "",
		       strings_join(in->arena, invalid, ", "));
}

static bool show(struct invocation *in, enum tag_kind kind, const char *method, describer *describe,
		 struct err *e)
{
	struct session *s = session_open_model(in, e);
	json_t *params = entity_params(in->arena, kind, in->args);
	json_t *results = session_call_bulk(s, method, params, in->args.count, e);
	json_t *shown = json_keep(in->arena, json_object());

	if (!results || !results_check(results, e))
		return false;
	JSON_EACH (result, results) {
		const char *name = in->args.items[result_index];

		if (!describe(in, name, json_object_get(result, "result"),
			      json_put(shown, name, json_object()), e))
			return false;
	}
	output_value(in, reshape_sorted(in->arena, shown));
	return true;
}

static bool show_unit(struct invocation *in, struct err *e)
{
	const struct show_unit_options *options = in->options;

	if (options->related_unit && !unit_name_valid(options->related_unit))
		return err_set(e, ERR_USAGE, "related unit name %s not valid",
			       options->related_unit);
	return check_names(in, "unit", unit_name_valid, e) &&
	       show(in, TAG_UNIT, "Application.UnitsInfo", describe_unit, e);
}

static bool show_application(struct invocation *in, struct err *e)
{
	return check_names(in, "application", application_name_valid, e) &&
	       show(in, TAG_APPLICATION, "Application.ApplicationsInfo", describe_application, e);
}

#define OPTION(member) AT(struct show_unit_options, member)

static const struct flag show_unit_flags[] = {
	{ "endpoint", 0, "Only this endpoint's relations", OPTION(endpoint) },
	{ "related-unit", 0, "Only this unit's relation data", OPTION(related_unit) },
	{ "app", 0, "Only applications' relation data", OPTION(application_only) },
	{ 0 },
};

const struct command cmd_show_unit = {
	.name = "show-unit",
	.usage = "<unit> [...]",
	.summary = "Show units, with the relation data that they see.",
	.help = "Example:\n"
		"    geas show-unit proxy/0 --endpoint backend --related-unit web/1\n",
	.max_args = ANY_NUMBER,
	.shared = WITH_MODEL,
	.formats = "yaml json",
	OPTIONS(struct show_unit_options, show_unit_flags),
	.run = show_unit,
};

const struct command cmd_show_application = {
	.name = "show-application",
	.usage = "<application> [...]",
	.summary = "Show applications' charms, bases and constraints.",
	.help = "Example:\n"
		"    geas show-application web db\n",
	.max_args = ANY_NUMBER,
	.shared = WITH_MODEL,
	.formats = "yaml json",
	.run = show_application,
};
