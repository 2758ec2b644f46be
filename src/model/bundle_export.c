#include "model/bundle_export.h"

#include "base/yaml.h"
#include "model/application.h"
#include "model/charm.h"
#include "model/exposure.h"
#include "model/relation.h"
#include "model/resource.h"
#include "model/storage.h"
#include "spec/charm_config.h"
#include "spec/constraints.h"
#include "spec/names.h"

#define TO_EVERYONE "{\"\":{\"expose-to-cidrs\":[\"0.0.0.0/0\",\"::/0\"]}}"

struct exporter {
	struct txn *tx;
	struct arena *arena;
	int64_t model_id;
	bool with_defaults;
	const char *default_base;
	json_t *machines, *overlay;
};

/* What applications and machines share. */
static void describe_entity(const struct exporter *x, enum tag_kind kind, const struct row *entity,
			    json_t *into)
{
	const struct row *annotation =
		sql_row(x->tx, "SELECT data FROM annotation WHERE model_id = ? AND tag = ?",
			x->model_id, tag_format(x->arena, kind, row_text(entity, "name")));

	if (!row_is(entity, "base", x->default_base))
		json_put_text(into, "base", row_text(entity, "base"));
	json_put_nonempty(into, "constraints",
			  constraints_format(x->arena, row_json(x->arena, entity, "constraints")));
	json_set_unless_empty(into, "annotations", row_json(x->arena, annotation, "data"));
}

static void describe_units(struct exporter *x, const struct row *application, json_t *into)
{
	json_t *places = json_keep(x->arena, json_array());

	SQL_EACH (
		host, x->tx,
		"SELECT host.*, machine.parent_id IS NOT NULL AS contained FROM unit"
		" JOIN machine ON machine.id = machine_id"
		" JOIN machine AS host ON host.id = coalesce(machine.parent_id, machine.id)"
		" WHERE application_id = ? AND unit.life = 'alive' AND +principal_id IS NULL ORDER BY unit.id",
		row_id(application)) {
		const char *name = row_text(host, "name");

		json_push(places,
			  json_sprintf("%s%s", row_int(host, "contained") ? "lxd:" : "", name));
		describe_entity(x, TAG_MACHINE, host, json_child_object(x->machines, name));
	}
	if (json_array_size(places))
		json_put_int(into, "num_units", (int64_t)json_array_size(places));
	json_set_unless_empty(into, "to", places);
}

static json_t *options_of(const struct exporter *x, const struct revision *revision)
{
	if (!x->with_defaults)
		return revision->config;

	json_t *options = json_keep(x->arena, json_object());
	json_t *declared = charm_options(x->arena, charm_get(x->tx, revision->charm_id));
	JSON_EACH_KEY (name, value, config_effective(x->arena, declared, revision->config))
		if (!json_is_null(value))
			json_object_set(options, name, value);
	return options;
}

/* An uploaded resource is left out, since it has no name that a bundle could use. */
static void describe_software(const struct exporter *x, const struct revision *revision,
			      json_t *into)
{
	const struct row *charm = charm_get(x->tx, revision->charm_id);

	json_put_text(into, "charm", row_text(charm, revision->channel ? "name" : "url"));
	if (!revision->channel)
		return;
	json_put_text(into, "channel", revision->channel);
	json_put_int(into, "revision", row_int(charm, "revision"));
	JSON_EACH_KEY (name, id, revision->resources) {
		const struct row *resource = revision_resource(x->tx, revision, name);

		if (row_is(resource, "origin", RESOURCE_FROM_HUB))
			json_put_int(json_child_object(into, "resources"), name,
				     row_int(resource, "revision"));
	}
}

static void describe_application(struct exporter *x, const struct row *application, json_t *into)
{
	struct revision revision = revision_draft(x->tx, application, NULL);

	describe_software(x, &revision, into);
	describe_units(x, application, into);
	if (row_is(application, "exposed", TO_EVERYONE))
		json_put_bool(into, "expose", true);
	else if (is_exposed(application))
		json_object_set(json_child_object(json_child_object(x->overlay, "applications"),
						  row_text(application, "name")),
				"exposed-endpoints", row_json(x->arena, application, "exposed"));
	json_set_unless_empty(into, "options", options_of(x, &revision));
	json_set_unless_empty(
		into, "storage",
		json_keep(x->arena, storage_directives_format(x->tx, row_id(application))));
	describe_entity(x, TAG_APPLICATION, application, into);
	if (revision.trust)
		json_put_bool(into, "trust", true);
}

static json_t *describe_relations(const struct exporter *x)
{
	json_t *relations = json_keep(x->arena, json_array());

	SQL_EACH (
		relation, x->tx,
		"SELECT name FROM relation WHERE model_id = ? AND life = 'alive' AND NOT is_peer ORDER BY id",
		x->model_id)
		json_push(relations, json_from_strings(strings_split(
					     x->arena, row_text(relation, "name"), " ")));
	return relations;
}

static json_t *in_natural_order(struct arena *a, const json_t *object)
{
	struct strings keys = json_sorted_keys(a, object);
	json_t *sorted = json_keep(a, json_object());

	strings_sort_natural(keys);
	for (size_t i = 0; i < keys.count; i++)
		json_object_set(sorted, keys.items[i], json_object_get(object, keys.items[i]));
	return sorted;
}

const char *bundle_export(struct txn *tx, const struct row *model, bool with_defaults,
			  struct err *e)
{
	struct arena *a = tx->arena;
	json_t *bundle = json_keep(a, json_object());
	struct exporter x = {
		.tx = tx,
		.arena = a,
		.model_id = row_id(model),
		.with_defaults = with_defaults,
		.default_base = sql_text(
			tx,
			"SELECT base FROM application WHERE model_id = ? AND life = 'alive'"
			" GROUP BY base ORDER BY count(*) DESC, base",
			row_id(model)),
		.machines = json_keep(a, json_object()),
		.overlay = json_keep(a, json_object()),
	};

	if (!x.default_base) {
		err_set(e, ERR_NOT_FOUND, "nothing to export as there are no applications");
		return NULL;
	}
	json_put_text(bundle, "default-base", x.default_base);
	SQL_EACH (
		listed, tx,
		"SELECT id, name FROM application WHERE model_id = ? AND life = 'alive' ORDER BY name",
		x.model_id)
		describe_application(&x, application_get(tx, row_id(listed)),
				     json_child_object(json_child_object(bundle, "applications"),
						       row_text(listed, "name")));
	json_set_unless_empty(bundle, "machines", in_natural_order(a, x.machines));
	json_set_unless_empty(bundle, "relations", describe_relations(&x));

	const char *text = yaml_format(a, bundle, YAML_AS_INSERTED);
	if (json_object_size(x.overlay) == 0)
		return text;
	return arena_printf(a, "%s--- # overlay.yaml\n%s", text,
			    yaml_format(a, x.overlay, YAML_AS_INSERTED));
}
