/* The ModelConfig facade. */

#include "model/model_config.h"

#include "api/facades.h"
#include "model/model.h"

struct config_params {
	json_t *config, *constraints;
	struct strings keys;
};

static const struct field set_fields[] = {
	{ "config", AT(struct config_params, config) },
	{ 0 },
};

static const struct field unset_fields[] = {
	{ "keys", AT(struct config_params, keys) },
	{ 0 },
};

static const struct field constraints_fields[] = {
	{ "constraints", AT(struct config_params, constraints) },
	{ 0 },
};

static bool get(struct call *c, UNUSED struct err *e)
{
	json_object_set(c->result, "config", model_config_with_sources(c->tx, c->model));
	return true;
}

static bool set(struct call *c, struct err *e)
{
	const struct config_params *p = c->params;
	json_t *warnings = json_keep(c->arena, json_array());

	if (!model_config_set(c->tx, c->model, p->config, warnings, e))
		return false;
	if (json_array_size(warnings))
		json_object_set(c->result, "warnings", warnings);
	return true;
}

static bool unset(struct call *c, struct err *e)
{
	const struct config_params *p = c->params;
	return model_config_reset(c->tx, c->model, p->keys, e);
}

static bool get_constraints(struct call *c, UNUSED struct err *e)
{
	json_object_set(c->result, "constraints", row_json(c->arena, c->model, "constraints"));
	return true;
}

static bool set_constraints(struct call *c, struct err *e)
{
	const struct config_params *p = c->params;
	return model_set_constraints(c->tx, c->model, p->constraints, e);
}

const struct method model_config_methods[] = {
	{ "ModelConfig", "ModelGet", ACCESS_READ, get },
	{ "ModelConfig", "ModelSet", ACCESS_WRITE, set, PARAMS(struct config_params, set_fields) },
	{ "ModelConfig", "ModelUnset", ACCESS_WRITE, unset,
	  PARAMS(struct config_params, unset_fields) },
	{ "ModelConfig", "GetModelConstraints", ACCESS_READ, get_constraints },
	{ "ModelConfig", "SetModelConstraints", ACCESS_WRITE, set_constraints,
	  PARAMS(struct config_params, constraints_fields) },
	{ 0 },
};
