#include "api/rpc/call.h"

#include "base/clock.h"
#include "base/log.h"
#include "model/app/application.h"
#include "model/app/unit.h"
#include "model/machine/machine.h"
#include "net/rpc.h"
#include "spec/names.h"

#define READ_BY_ITEMS_MAX (256 * MIB)

const struct field entity_params_fields[] = {
	{ "tag", AT(struct entity_params, tag), .required = true },
	{ 0 },
};

const struct row *call_find_application(const struct call *c, const char *tag, struct err *e)
{
	const char *name;

	if (!tag_parse(c->arena, tag, TAG_APPLICATION, &name, e))
		return NULL;
	return application_find(c->tx, call_model_id(c), name, e);
}

const struct row *call_find_unit(const struct call *c, const char *tag, struct err *e)
{
	const char *name;

	if (!tag_parse(c->arena, tag, TAG_UNIT, &name, e))
		return NULL;
	return unit_find(c->tx, call_model_id(c), name, e);
}

const struct row *call_find_machine(const struct call *c, const char *tag, struct err *e)
{
	const char *name;

	if (!tag_parse(c->arena, tag, TAG_MACHINE, &name, e))
		return NULL;
	return machine_find(c->tx, call_model_id(c), name, e);
}

const struct row *call_application(const struct call *c, const char *name, struct err *e)
{
	return application_find_alive(c->tx, call_model_id(c), name, e);
}

json_t *error_to_json(const struct err *e)
{
	json_t *error = json_object();

	json_put_text(error, "message", e->msg);
	json_put_text(error, "code", err_code_name(e->code));
	return error;
}

bool call_check_reading(const struct call *c, struct err *e)
{
	return c->tx->bytes_read <= READ_BY_ITEMS_MAX ||
	       err_set(e, ERR_LIMIT,
		       "the items of one call may read at most %zu MiB of stored values;"
		       " ask for fewer at a time",
		       READ_BY_ITEMS_MAX / MIB);
}

bool call_yield(struct call *c, struct err *e)
{
	c->yielded = true;
	return err_set(e, ERR_WAIT, "working");
}

static json_t *answer_of(const json_t *outcome, struct err *e)
{
	const json_t *error = json_object_get(outcome, "error");

	if (error)
		err_set(e, err_code_parse(json_get_text(error, "code")), "%s",
			json_get_or(error, "message", ""));
	return json_object_get(outcome, "answer");
}

json_t *call_ask(struct call *c, const json_t *question, const char *awaited, struct err *e)
{
	const json_t *outcome = json_object_get(c->answers, json_canonical(c->arena, question));

	if (!outcome) {
		c->question = question;
		err_set(e, ERR_WAIT, "waiting for %s", awaited);
	}
	return answer_of(outcome, e);
}

bool call_compute(struct call *c, computation *compute, const json_t *input, struct err *e)
{
	c->question = input;
	c->compute = compute;
	return err_set(e, ERR_WAIT, "working");
}

bool call_has_computed(const struct call *c)
{
	return json_object_get(c->answers, COMPUTED_ANSWER) != NULL;
}

bool call_give_computed(struct call *c, struct err *e)
{
	json_t *answer = answer_of(json_object_get(c->answers, COMPUTED_ANSWER), e);

	return json_object_update(c->result, answer) == 0;
}

bool permission_denied(struct err *e)
{
	return err_set(e, ERR_UNAUTHORIZED, "permission denied");
}

bool login_refused(struct err *e)
{
	return err_set(e, ERR_UNAUTHORIZED, LOGIN_REFUSAL);
}

bool call_is_reconciled(const struct call *c)
{
	return !idmap_get(c->host->unreconciled, call_model_id(c)) &&
	       !idmap_get(c->host->unreconciled, ALL_MODELS);
}

void call_warn(struct call *c, const struct row *model, json_t *warnings)
{
	struct arena *a = c->arena;

	json_set_unless_empty(c->result, "warnings", warnings);
	JSON_EACH (warning, c->dry_run ? NULL : warnings) {
		json_t *record = json_keep(a, json_object());

		json_put_text(record, "tag", tag_format(a, TAG_USER, row_text(c->user, "name")));
		json_put_text(record, "ts", time_format(a, c->tx->now));
		json_put_text(record, "sev", log_level_name(LOG_WARNING));
		json_put_text(record, "mod", "juju.config");
		json_put_text(record, "loc", "");
		json_object_set(record, "msg", warning);
		c->host->log(c->host->context, row_text(model, "uuid"), record);
	}
}
