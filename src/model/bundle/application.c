/* Creates or updates one of a bundle's applications. */

#include "model/app/application.h"
#include "model/app/application_base.h"
#include "model/app/charm.h"
#include "model/app/refresh.h"
#include "model/bundle/applier.h"
#include "model/machine/machine.h"
#include "model/network/binding.h"
#include "model/network/exposure.h"
#include "model/storage/directive.h"

static const json_t *software_of(const struct applier *x, const char *application)
{
	return json_object_get(x->request->software, application);
}

static bool refuse_unbuilt(const json_t *holder, const char *key, struct err *e)
{
	return json_object_size(json_object_get(holder, key)) == 0 ||
	       err_set(e, ERR_NOT_IMPLEMENTED, "\"%s\" is not implemented", key);
}

static bool check_options(const struct applier *x, const json_t *wanted, struct err *e)
{
	if (json_get_bool(wanted, "trust") && !x->request->trust && !x->request->force)
		return err_set(
			e, ERR_NOT_VALID,
			"it asks to be trusted with the cloud's credential; repeat the command"
			" with --trust to allow that, or with --force to go on without");
	return refuse_unbuilt(wanted, "devices", e);
}

static struct config_change config_of(const struct applier *x, const json_t *wanted)
{
	bool trusted = json_get_bool(wanted, "trust") && x->request->trust;

	return (struct config_change){
		.values = json_object_get(wanted, "options"),
		.texts = trusted ? json_keep(x->tx->arena, json_pack("{s:s}", "trust", "true"))
				 : NULL,
	};
}

/* NULL if the bundle names none. */
static const char *named_base(const struct applier *x, const json_t *wanted)
{
	return json_get_or(wanted, "base", json_get_text(x->request->bundle, "default-base"));
}

/* As with --to, the machine of its first unit decides, if the charm runs there. */
static const char *unnamed_base(const struct applier *x, const json_t *wanted,
				const struct row *charm)
{
	const json_t *place = json_array_get(json_object_get(wanted, "units"), 0);
	const char *label =
		json_get_text(place, "container") ? "" : json_get_or(place, "machine", "");
	const char *mapped = json_get_or(x->request->machine_names, label,
					 x->request->map_existing ? label : "");
	const struct row *machine =
		*mapped ? machine_lookup(x->tx, row_id(x->model), mapped) : NULL;
	const char *base =
		is_alive(machine)
			? row_text(machine, "base")
			: applier_real_base(
				  x, json_get_text(
					     json_object_get(applier_section(x, "machines"), label),
					     "base"));

	if (base && charm_lists_base(x->tx->arena, charm, base))
		return base;
	return application_default_base(x->tx, x->model, charm, NULL);
}

/* A bundle that says nothing of the architecture leaves it as it is. */
static bool update_constraints(struct applier *x, const struct row *application,
			       const json_t *wanted, struct err *e)
{
	json_t *constraints = json_keep(x->tx->arena, json_object());

	if (json_object_size(wanted) == 0 && !x->request->prune)
		return true;
	json_object_set(
		constraints, "arch",
		json_object_get(row_json(x->tx->arena, application, "constraints"), "arch"));
	json_object_update(constraints, (json_t *)wanted);
	return json_equal(constraints, row_json(x->tx->arena, application, "constraints")) ||
	       application_set_constraints(x->tx, application, constraints, e);
}

static bool create_application(struct applier *x, const char *name, const json_t *wanted,
			       const struct row *charm, struct err *e)
{
	const char *base = applier_real_base(x, named_base(x, wanted));
	struct deployment deployment = {
		.name = name,
		.charm_url = row_text(charm, "url"),
		.channel = json_get_text(software_of(x, name), "channel"),
		.resources = json_object_get(software_of(x, name), "resources"),
		.base = base ?: unnamed_base(x, wanted, charm),
		.constraints = json_object_get(wanted, "constraints"),
		.storage = json_object_get(wanted, "storage"),
		.bindings = json_object_get(wanted, "bindings"),
		.config = config_of(x, wanted),
		.author = row_text(x->request->user, "name"),
		.force = x->request->force,
	};

	return application_add(x->tx, x->model, &deployment, x->request->warnings, e) != NULL;
}

/* A bundle that has no bindings leaves them as they are, and one with no default leaves that. */
static bool update_bindings(struct applier *x, const struct row *application, const json_t *given,
			    struct edition *draft, struct err *e)
{
	json_t *bindings = json_keep(x->tx->arena, json_object());

	if (!x->request->prune && json_object_size(given) == 0)
		return true;
	if (!x->request->prune)
		json_put_text(bindings, "",
			      row_text(binding_space(x->tx, application, ""), "name"));
	json_object_update(bindings, (json_t *)given);
	return edition_bind_afresh(x->tx, row_id(x->model), draft, bindings, e);
}

static bool update_application(struct applier *x, const struct row *application,
			       const json_t *wanted, const struct row *charm, struct err *e)
{
	struct txn *tx = x->tx;
	struct edition draft = edition_draft(tx, application, row_text(x->request->user, "name"));
	struct config_change config = config_of(x, wanted);
	struct change_options options = { .fit.force = x->request->force };
	const json_t *software = software_of(x, row_text(application, "name"));

	if (row_id(charm) != draft.charm_id)
		edition_use_charm(tx, &draft, charm);
	draft.channel = json_get_text(software, "channel");
	draft.resources = json_object_get(software, "resources");
	if (x->request->prune) {
		json_object_clear(draft.config);
		draft.trust = draft.trust && json_get_bool(wanted, "trust");
	}
	if (!update_constraints(x, application, json_object_get(wanted, "constraints"), e))
		return false;
	return update_bindings(x, application, json_object_get(wanted, "bindings"), &draft, e) &&
	       edition_direct_storage(tx, &draft, json_object_get(wanted, "storage"), e) &&
	       edition_configure(tx, &draft, row_text(application, "name"), &config, e) &&
	       application_change(tx, application, &draft, &options, e);
}

static bool apply_exposure(struct applier *x, const char *name, const json_t *wanted, struct err *e)
{
	const json_t *endpoints = json_object_get(wanted, "exposed-endpoints");
	int64_t model_id = row_id(x->model);

	if (x->request->prune && !exposure_remove(x->tx, application_lookup(x->tx, model_id, name),
						  (struct strings){ 0 }, e))
		return false;
	if (!json_get_bool(wanted, "expose") && json_object_size(endpoints) == 0)
		return true;
	return exposure_merge(x->tx, application_lookup(x->tx, model_id, name), endpoints, e);
}

bool applier_put_application(struct applier *x, const char *name, struct err *e)
{
	const json_t *wanted = json_object_get(applier_section(x, "applications"), name);
	const struct row *charm = charm_get(x->tx, json_get_int(software_of(x, name), "charm"));
	const struct row *application = application_lookup(x->tx, row_id(x->model), name);

	if (!wanted || !charm)
		return err_set(e, ERR_BAD_REQUEST, "it is not described");
	if (!check_options(x, wanted, e))
		return false;
	if (is_alive(application) ? !update_application(x, application, wanted, charm, e)
				  : !create_application(x, name, wanted, charm, e))
		return false;
	return apply_exposure(x, name, wanted, e) &&
	       applier_annotate(x, TAG_APPLICATION, name, wanted, e);
}
