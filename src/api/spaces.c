/* Network spaces, for clients that ask. There is one, and every endpoint is bound to it. */

#include "api/facades.h"
#include "model/application.h"
#include "spec/names.h"

static bool list_spaces(struct call *c, UNUSED struct err *e)
{
	json_put(c->result, "results",
		 json_pack("[{s:s, s:s, s:[]}]", "id", "0", "name", DEFAULT_SPACE, "subnets"));
	return true;
}

struct binding_params {
	const char *tag;
	json_t *bindings;
};

static const struct field binding_fields[] = {
	{ "application-tag", AT(struct binding_params, tag), .required = true },
	{ "bindings", AT(struct binding_params, bindings) },
	{ 0 },
};

static bool merge_bindings(struct call *c, struct err *e)
{
	const struct binding_params *p = c->params;
	const char *name;

	return tag_parse(c->arena, p->tag, TAG_APPLICATION, &name, e) &&
	       application_find_alive(c->tx, call_model_id(c), name, e) &&
	       application_check_bindings(p->bindings, e);
}

const struct method space_methods[] = {
	{ "Spaces", "ListSpaces", ACCESS_READ, list_spaces },
	{ "Application", "MergeBindings", ACCESS_WRITE, merge_bindings,
	  PARAMS(struct binding_params, binding_fields), .items = "args" },
	{ 0 },
};
