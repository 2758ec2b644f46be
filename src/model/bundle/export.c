#include "model/bundle/export.h"

#include "base/yaml.h"
#include "model/app/application.h"
#include "model/app/application_base.h"
#include "model/app/charm.h"
#include "model/app/resource.h"
#include "model/bundle/offers.h"
#include "model/core/model.h"
#include "model/core/model_config.h"
#include "model/network/binding.h"
#include "model/storage/directive.h"
#include "spec/charm/config.h"
#include "spec/constraints.h"
#include "spec/names.h"
#include "spec/os_base.h"

#define TO_EVERYONE "{\"\":{\"expose-to-cidrs\":[\"0.0.0.0/0\",\"::/0\"]}}"

struct exporter {
	struct txn *tx;
	struct arena *arena;
	int64_t model_id;
	struct export_options options;
	const char *host_base; /* on the local cloud; else NULL */
	bool uses_spaces;
	json_t *bases; /* a set of those in use */
	json_t *machines, *overlay;
};

static json_t *in_natural_order(struct arena *a, const json_t *object)
{
	struct strings keys = json_sorted_keys(a, object);
	json_t *sorted = json_keep(a, json_object());

	strings_sort_natural(keys);
	STRINGS_EACH (key, keys)
		json_object_set(sorted, key, json_object_get(object, key));
	return sorted;
}

static void put_annotations(const struct exporter *x, enum tag_kind kind, const struct row *entity,
			    json_t *into)
{
	const struct row *annotation =
		sql_row(x->tx, "SELECT data FROM annotation WHERE model_id = ? AND tag = ?",
			x->model_id, tag_format(x->arena, kind, row_text(entity, "name")));

	json_set_unless_empty(into, "annotations",
			      in_natural_order(x->arena, row_json(x->arena, annotation, "data")));
}

static void put_constraints(const struct exporter *x, const struct row *entity, json_t *into)
{
	json_put_nonempty(
		into, "constraints",
		constraints_format_for_bundle(x->arena, row_json(x->arena, entity, "constraints")));
}

static void put_base(const struct exporter *x, const char *base, json_t *into)
{
	if (!base)
		return;
	if (x->options.with_series)
		json_put_nonempty(into, "series", base_to_series(base));
	json_put(into, "base", json_sprintf("%s/stable", base));
	json_put_bool(x->bases, base, true);
}

/*
 * The local cloud runs every charm on the host's base, where no other cloud would. So the bundle
 * names `native`, the base that was meant, and a comparison has none to go by.
 */
static const char *portable_base(const struct exporter *x, const struct row *entity,
				 const char *native)
{
	if (!row_is(entity, "base", x->host_base))
		return row_text(entity, "base");
	return x->options.for_diff ? NULL : native;
}

static void describe_machine(const struct exporter *x, const struct row *machine,
			     const char *native)
{
	if (json_object_get(x->machines, row_text(machine, "name")))
		return;

	json_t *into = json_child_object(x->machines, row_text(machine, "name"));
	put_constraints(x, machine, into);
	put_annotations(x, TAG_MACHINE, machine, into);
	put_base(x, portable_base(x, machine, native), into);
}

static void describe_units(struct exporter *x, const struct row *application, const char *base,
			   json_t *into)
{
	json_t *places = json_keep(x->arena, json_array());

	SQL_EACH (
		host, x->tx,
		"SELECT host.*, machine.parent_id IS NOT NULL AS contained FROM unit"
		" JOIN machine ON machine.id = machine_id"
		" JOIN machine AS host ON host.id = coalesce(machine.parent_id, machine.id)"
		" WHERE application_id = ? AND unit.life = 'alive' AND +principal_id IS NULL ORDER BY unit.id",
		row_id(application)) {
		json_push(places, json_sprintf("%s%s", row_int(host, "contained") ? "lxd:" : "",
					       row_text(host, "name")));
		describe_machine(x, host, base);
	}
	if (json_array_size(places))
		json_put_int(into, "num_units", (int64_t)json_array_size(places));
	json_set_unless_empty(into, "to", places);
}

static json_t *options_of(const struct exporter *x, const struct edition *edition)
{
	if (!x->options.with_defaults)
		return edition->config;
	return config_effective(x->arena,
				charm_options(x->arena, charm_get(x->tx, edition->charm_id)),
				edition->config);
}

/* An uploaded resource is left out, since it has no name that a bundle could use. */
static void describe_software(const struct exporter *x, const struct edition *edition,
			      const char *base, json_t *into)
{
	const struct row *charm = charm_get(x->tx, edition->charm_id);
	struct strings names = json_sorted_keys(x->arena, edition->resources);

	if (edition->channel) {
		json_put_text(into, "charm", row_text(charm, "name"));
		json_put_text(into, "channel", edition->channel);
		json_put_int(into, "revision", row_int(charm, "revision"));
	} else {
		json_put_text(into, "charm", row_text(charm, "url"));
	}
	put_base(x, base, into);
	STRINGS_EACH (name, names) {
		const struct row *resource = edition_resource(x->tx, edition, name);

		if (row_is(resource, "origin", RESOURCE_FROM_HUB))
			json_put_int(json_child_object(into, "resources"), name,
				     row_int(resource, "revision"));
	}
}

/* A bundle cannot ask for none: Juju refuses a count of 0, and takes no count to mean 1. */
static void describe_storage(const struct exporter *x, const struct row *application, json_t *into)
{
	json_t *directives =
		json_keep(x->arena, storage_directives_format(x->tx, row_id(application)));

	JSON_EACH_KEY (store, directive, in_natural_order(x->arena, directives))
		if (!strstr(json_string_value(directive), ",0,"))
			json_object_set(json_child_object(into, "storage"), store, directive);
}

static json_t *overlay_of(const struct exporter *x, const struct row *application)
{
	return json_child_object(json_child_object(x->overlay, "applications"),
				 row_text(application, "name"));
}

static void describe_offers(const struct exporter *x, const struct row *application)
{
	json_t *offers = bundle_export_offers(x->tx, application, x->options.reader);

	if (json_object_size(offers))
		json_object_set(overlay_of(x, application), "offers", offers);
}

static void describe_exposure(const struct exporter *x, const struct row *application, json_t *into)
{
	json_t *exposed = in_natural_order(x->arena, row_json(x->arena, application, "exposed"));

	if (row_is(application, "exposed", TO_EVERYONE)) {
		json_put_bool(into, "expose", true);
		return;
	}
	JSON_EACH_KEY (endpoint, reach, exposed) {
		json_t *own = overlay_of(x, application);
		json_t *shown =
			json_child_object(json_child_object(own, "exposed-endpoints"), endpoint);

		STRINGS_EACH (key, STRINGS_OF("expose-to-spaces", "expose-to-cidrs")) {
			struct strings list =
				json_to_strings(x->arena, json_object_get(reach, key));

			strings_sort(list);
			if (list.count)
				json_put(shown, key, json_from_strings(list));
		}
	}
}

static struct edition current_edition(const struct exporter *x, const struct row *application)
{
	int64_t id = row_int(application, "edition_id");
	json_t *config =
		json_object_get(x->options.configs, arena_printf(x->arena, "%lld", (long long)id));

	return config ? edition_with_config(x->tx, id, config)
		      : edition_draft(x->tx, application, NULL);
}

static void describe_application(struct exporter *x, const struct row *application, json_t *into)
{
	struct edition edition = current_edition(x, application);
	const char *base = portable_base(
		x, application,
		charm_native_base(x->arena, charm_get(x->tx, edition.charm_id), NULL));

	describe_software(x, &edition, base, into);
	describe_units(x, application, base, into);
	describe_exposure(x, application, into);
	describe_offers(x, application);
	json_set_unless_empty(into, "options", in_natural_order(x->arena, options_of(x, &edition)));
	put_annotations(x, TAG_APPLICATION, application, into);
	put_constraints(x, application, into);
	describe_storage(x, application, into);
	if (x->uses_spaces)
		json_object_set(into, "bindings",
				in_natural_order(x->arena, bindings_of(x->tx, application)));
	if (edition.trust)
		json_put_bool(into, "trust", true);
}

static json_t *describe_relations(const struct exporter *x)
{
	json_t *relations = json_keep(x->arena, json_array());

	SQL_EACH (relation, x->tx,
		  "SELECT id FROM relation WHERE model_id = ? AND " IS_IN_BUNDLES " ORDER BY id",
		  x->model_id)
		json_push(relations, json_from_strings(sql_strings(
					     x->tx,
					     "SELECT name || ':' || endpoint FROM relation_end"
					     " JOIN application ON application.id = application_id"
					     " WHERE relation_id = ? ORDER BY relation_end.id",
					     row_id(relation))));
	return relations;
}

/* The only one in use; failing that, the model's default, if that is in use. Or NULL. */
static const char *common_base(const struct exporter *x, const struct row *model)
{
	struct strings used = json_sorted_keys(x->arena, x->bases);
	const char *usual = json_get_text(model_config(x->tx, model), "default-base");

	usual = used.count == 1 ? used.items[0] : str_or(usual, DEFAULT_LTS);
	return strings_contain(used, usual) && !x->options.for_diff ? usual : NULL;
}

static void leave_to_default(json_t *entities, const char *base)
{
	JSON_EACH_KEY (name, entity, entities) {
		if (base && str_eq(json_get_text(entity, "base"), base)) {
			json_object_del(entity, "base");
			json_object_del(entity, "series");
		}
	}
}

static json_t *describe_model(struct exporter *x, const struct row *model)
{
	json_t *bundle = json_keep(x->arena, json_object());
	json_t *applications = json_keep(x->arena, json_object());

	SQL_EACH (
		listed, x->tx,
		"SELECT id, name FROM application WHERE model_id = ? AND life = 'alive' AND remote IS NULL ORDER BY name",
		x->model_id)
		describe_application(x, application_get(x->tx, row_id(listed)),
				     json_child_object(applications, row_text(listed, "name")));
	if (x->options.for_diff)
		SQL_EACH (
			machine, x->tx,
			"SELECT * FROM machine WHERE model_id = ? AND life = 'alive' AND +parent_id IS NULL",
			x->model_id)
			describe_machine(x, machine, NULL);

	const char *base = common_base(x, model);
	if (base)
		json_put(bundle, "default-base", json_sprintf("%s/stable", base));
	if (base && x->options.with_series)
		json_put_nonempty(bundle, "series", base_to_series(base));
	leave_to_default(applications, json_get_text(bundle, "default-base"));
	leave_to_default(x->machines, json_get_text(bundle, "default-base"));
	json_set_unless_empty(bundle, "saas", bundle_export_saas(x->tx, x->model_id));
	json_set_unless_empty(bundle, "applications", in_natural_order(x->arena, applications));
	json_set_unless_empty(bundle, "machines", in_natural_order(x->arena, x->machines));
	json_set_unless_empty(bundle, "relations", describe_relations(x));
	return bundle;
}

/* Under a default-space, an application with no bindings would not come back in alpha. */
static bool uses_spaces(struct txn *tx, int64_t model_id)
{
	return !str_empty(model_setting(tx, model_id, DEFAULT_SPACE_KEY)) ||
	       sql_int(tx,
		       "SELECT 1 FROM application JOIN binding ON application_id = application.id"
		       " WHERE application.model_id = ? AND life = 'alive'",
		       model_id);
}

json_t *bundle_export(struct txn *tx, const struct row *model, struct export_options options,
		      struct err *e)
{
	struct arena *a = tx->arena;
	struct exporter x = {
		.tx = tx,
		.arena = a,
		.model_id = row_id(model),
		.options = options,
		.host_base = model_shares_host(model) ? row_text(controller_get(tx), "base") : NULL,
		.uses_spaces = uses_spaces(tx, row_id(model)),
		.bases = json_keep(a, json_object()),
		.machines = json_keep(a, json_object()),
		.overlay = json_keep(a, json_object()),
	};
	json_t *bundle = describe_model(&x, model);

	if (!json_object_get(bundle, "applications") && !options.for_diff)
		return err_null(e, ERR_NOT_FOUND, "nothing to export as there are no applications");

	return json_keep(a, json_pack("{s:O, s:O}", "bundle", bundle, "overlay", x.overlay));
}

const char *bundle_export_text(struct arena *a, const json_t *exported)
{
	const json_t *overlay = json_object_get(exported, "overlay");
	struct buf text = { 0 };

	yaml_write(&text, json_object_get(exported, "bundle"), YAML_AS_INSERTED);
	if (json_object_size(overlay)) {
		buf_puts(&text, "--- # overlay.yaml\n");
		yaml_write(&text, overlay, YAML_AS_INSERTED);
	}
	return buf_finish(&text, a);
}
