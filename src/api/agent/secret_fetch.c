#include "api/agent/secret_fetch.h"

static json_t *question_for(struct arena *a, const struct secret_fetch *fetch,
			    const struct row *half)
{
	json_t *question = json_keep(a, json_object());
	json_t *secret = json_child_object(question, "secret");

	json_put_text(question, "ask", SECRET_QUESTION);
	json_put_int(question, "relation", row_id(half));
	json_put_text(secret, "uri", fetch->uri);
	json_put_int(secret, "unit-id", unit_number(row_text(fetch->unit, "name")));
	json_put_bool(secret, "peek", fetch->peek);
	json_put_bool(secret, "refresh", fetch->refresh);
	if (fetch->revision)
		json_put_int(secret, "revision", fetch->revision);
	return question;
}

static json_t *content_of(struct arena *a, const json_t *answer, struct err *e)
{
	const json_t *content = json_object_get(answer, "content");
	json_t *data = json_object_get(content, "data");

	if (json_is_object(json_object_get(content, "value-ref")))
		return err_null(
			e, ERR_NOT_SUPPORTED,
			"the secret is kept in an external backend, which is not supported");
	if (!json_is_object(data))
		return err_null(e, ERR_NOT_VALID, "the secret's controller sent no content");
	return json_keep(a, json_pack("{s:O, s:I}", "data", data, "latest-revision",
				      (json_int_t)json_get_int(answer, "latest-revision")));
}

/* Nothing here says which relation the secret was granted over, so each is tried. */
json_t *call_fetch_secret(void *context, const struct secret_fetch *fetch, struct err *e)
{
	struct call *c = context;

	ROWS_EACH (half, fetch->halves) {
		const json_t *answer = call_ask(c, question_for(c->arena, fetch, half),
						"the secret's controller", e);

		if (answer)
			return content_of(c->arena, answer, e);
		if (e->code != ERR_UNAUTHORIZED && e->code != ERR_NOT_FOUND)
			break;
	}
	return NULL;
}
