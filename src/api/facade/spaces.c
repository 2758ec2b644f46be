/* Network spaces, for clients that ask. There is one, and every endpoint is bound to it. */

#include "api/rpc/facades.h"
#include "model/app/application.h"
#include "model/app/charm.h"

static json_t *view_space(void)
{
	return json_pack("{s:s, s:s, s:[]}", "id", "0", "name", DEFAULT_SPACE, "subnets");
}

static bool list_spaces(struct call *c, UNUSED struct err *e)
{
	json_push(json_child_array(c->result, "results"), view_space());
	return true;
}

static bool show_space(struct call *c, struct err *e)
{
	const char *tag = call_tag(c);
	const char *name = str_after(tag, "space-");
	json_t *applications = json_child_array(c->result, "applications");

	if (!name)
		return err_set(e, ERR_NOT_VALID, "\"%s\" is not a valid space tag", tag);
	if (!str_eq(name, DEFAULT_SPACE))
		return err_set(e, ERR_NOT_FOUND, "space \"%s\" not found", name);

	json_put(c->result, "space", view_space());
	json_put_int(c->result, "machine-count",
		     sql_int(c->tx,
			     "SELECT count(*) FROM machine WHERE model_id = ? AND address != ''",
			     call_model_id(c)));
	SQL_EACH (application, c->tx,
		  "SELECT name FROM application WHERE model_id = ? ORDER BY name", call_model_id(c))
		json_push(applications, json_from_text(row_text(application, "name")));
	return true;
}

STATIC_DOCUMENT(binding_params, ("application-tag", TEXT, tag, REQUIRED),
		("bindings", OBJECT, bindings));

static bool merge_bindings(struct call *c, struct err *e)
{
	const struct binding_params *p = c->params;
	const struct row *application =
		entity_if_alive(call_find_application(c, p->tag, e), KIND_APPLICATION, e);
	if (!application)
		return false;

	const struct row *charm = charm_of(c->tx, application);
	return application_check_bindings(c->tx, charm, p->bindings, e) ||
	       err_wrap(e, "merging application bindings");
}

const struct method space_methods[] = {
	{ "Spaces", "ListSpaces", ACCESS_READ, list_spaces },
	{ "Spaces", "ShowSpace", ACCESS_READ, show_space, ENTITIES },
	{ "Application", "MergeBindings", ACCESS_WRITE, merge_bindings, PARAMS_OF(binding_params),
	  .items = "args" },
	{ 0 },
};
