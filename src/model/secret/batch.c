#include "model/secret/batch.h"

#include "model/app/leadership.h"

bool batch_leads(const struct batch *b, struct err *e)
{
	return leadership_check(b->tx, b->user.unit, b->user.term, e) ||
	       err_set(e, e->code, "this unit is not the leader");
}

bool batch_manages(const struct batch *b, const struct row *secret, struct err *e)
{
	if (!secret_belongs_to(secret, b->user.unit))
		return err_set(e, ERR_UNAUTHORIZED, "permission denied");
	return row_int(secret, "unit_id") || batch_leads(b, e);
}

const json_t *batch_versioning(const struct batch *b, const struct row *secret)
{
	const json_t *stored = json_object_get(b->stored, row_text(secret, "name"));
	if (stored)
		return stored;

	json_t *current = json_keep(b->tx->arena, json_object());
	json_put_int(current, "revision", row_int(secret, "latest"));
	json_put_int(current, "expiry", secret_expiry(b->tx, secret));
	json_put_int(current, "rotates", row_int(secret, "rotate_at"));
	return current;
}

bool batch_is_new(const struct batch *b, const struct row *secret)
{
	return json_get_bool(b->added, row_text(secret, "name"));
}

void batch_note_write(struct batch *b, const struct row *secret)
{
	json_object_set(b->stored, row_text(secret, "name"), (json_t *)batch_versioning(b, secret));
	b->result.as_leader = !row_int(secret, "unit_id");
}

const struct row *batch_find(const struct batch *b, const struct secret_request *r, struct err *e)
{
	return r->id ? secret_find(b->tx, b->model_id, r->id, e)
		     : secret_labelled(b->tx, b->user.unit, r->label);
}

const struct row *batch_find_managed(const struct batch *b, const struct secret_request *r,
				     struct err *e)
{
	const struct row *secret = batch_find(b, r, e);

	if (secret && batch_manages(b, secret, e))
		return secret;
	return err_null(e, ERR_NOT_FOUND, "secret \"%s\" not found",
			str_or(r->id, str_or(r->label, "")));
}
