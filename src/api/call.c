#include "api/call.h"

#include "model/application.h"
#include "model/unit.h"
#include "spec/names.h"

const struct field entity_fields[] = {
	{ "tag", AT(struct entity_params, tag), .required = true },
	{ 0 },
};

const struct row *call_find_application(struct call *c, struct err *e)
{
	const struct entity_params *p = c->params;
	const char *name;

	if (!tag_parse(c->arena, p->tag, TAG_APPLICATION, &name, e))
		return NULL;
	return application_find(c->tx, call_model_id(c), name, e);
}

const struct row *call_find_unit(struct call *c, struct err *e)
{
	const struct entity_params *p = c->params;
	const char *name;

	if (!tag_parse(c->arena, p->tag, TAG_UNIT, &name, e))
		return NULL;
	return unit_find(c->tx, call_model_id(c), name, e);
}

json_t *error_to_json(const struct err *e)
{
	json_t *error = json_object();

	json_put_text(error, "message", e->msg);
	json_put_text(error, "code", err_code_name(e->code));
	return error;
}

bool call_yield(struct call *c, struct err *e)
{
	c->yielded = true;
	return err_set(e, ERR_WAIT, "working");
}

bool permission_denied(struct err *e)
{
	return err_set(e, ERR_UNAUTHORIZED, "permission denied");
}

bool login_refused(struct err *e)
{
	return err_set(e, ERR_UNAUTHORIZED, "invalid entity name or password");
}
