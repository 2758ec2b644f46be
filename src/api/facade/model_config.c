/* The ModelConfig facade. */

#include "model/core/model_config.h"

#include "api/rpc/facades.h"
#include "model/core/model.h"
#include "model/storage/storage.h"

STATIC_DOCUMENT(set_params, ("config", OBJECT, config));

STATIC_DOCUMENT(unset_params, ("keys", STRINGS, keys));

STATIC_DOCUMENT(constraints_params, ("constraints", OBJECT, constraints));

static bool get(struct call *c, UNUSED struct err *e)
{
	json_object_set(c->result, "config", model_config_with_sources(c->tx, c->model));
	return true;
}

static bool set(struct call *c, struct err *e)
{
	const struct set_params *p = c->params;
	json_t *warnings = json_keep(c->arena, json_array());

	if (!model_config_set(c->tx, c->model, p->config, warnings, e))
		return false;
	call_warn(c, c->model, warnings);
	return true;
}

static bool unset(struct call *c, struct err *e)
{
	const struct unset_params *p = c->params;
	json_t *values = json_keep(c->arena, json_object());

	STRINGS_EACH (key, p->keys)
		json_put(values, key, json_null());
	return model_config_set(c->tx, c->model, values, json_keep(c->arena, json_array()), e);
}

static bool get_constraints(struct call *c, UNUSED struct err *e)
{
	json_object_set(c->result, "constraints", row_json(c->arena, c->model, "constraints"));
	return true;
}

static bool set_constraints(struct call *c, struct err *e)
{
	const struct constraints_params *p = c->params;
	return model_set_constraints(c->tx, c->model, p->constraints, e);
}

/* Juju's name for one of our sequences, or NULL for one that it does not keep. */
static const char *sequence_name(struct arena *a, const char *name)
{
	const char *application = str_after(name, "unit:");
	const char *prefix = str_after(name, "machine:");

	if (application)
		return arena_printf(a, "application-%s", application);
	if (str_eq(prefix, ""))
		return "machine";
	if (prefix) {
		struct strings parts = strings_split(a, prefix, "/");
		const char *type = parts.items[--parts.count];

		return arena_printf(a, "machine%s%sContainer", strings_join(a, parts, "/"), type);
	}
	if (str_eq(name, KIND_STORAGE))
		return "stores";
	return str_eq(name, "relation") || str_eq(name, "task") ? name : NULL;
}

/* A client predicts the names of a bundle's machines and units from these. */
static bool sequences(struct call *c, UNUSED struct err *e)
{
	json_t *all = json_child_object(c->result, "sequences");

	SQL_EACH (sequence, c->tx, "SELECT name, next FROM sequence WHERE model_id = ? AND next",
		  call_model_id(c)) {
		const char *name = sequence_name(c->arena, row_text(sequence, "name"));

		/* Tasks count from 1. */
		if (name)
			json_put_int(all, name, row_int(sequence, "next") + str_eq(name, "task"));
	}
	return true;
}

/* What status and ModelInfo say too. */
static bool sla_level(struct call *c, UNUSED struct err *e)
{
	json_put_text(c->result, "result", "unsupported");
	return true;
}

const struct method model_config_methods[] = {
	{ "ModelConfig", "SLALevel", ACCESS_READ, sla_level },
	{ "ModelConfig", "Sequences", ACCESS_READ, sequences },
	{ "ModelConfig", "ModelGet", ACCESS_READ, get },
	{ "ModelConfig", "ModelSet", ACCESS_WRITE, set, PARAMS_OF(set_params) },
	{ "ModelConfig", "ModelUnset", ACCESS_WRITE, unset, PARAMS_OF(unset_params) },
	{ "ModelConfig", "GetModelConstraints", ACCESS_READ, get_constraints },
	{ "ModelConfig", "SetModelConstraints", ACCESS_WRITE, set_constraints,
	  PARAMS_OF(constraints_params) },
	{ 0 },
};
