#include "model/annotation.h"

#include "model/application.h"
#include "model/bag.h"
#include "model/machine.h"
#include "model/unit.h"
#include "spec/names.h"

struct subject {
	enum tag_kind kind;
	const struct row *row;
};

static struct subject find(struct txn *tx, const struct row *model, const char *tag, struct err *e)
{
	enum tag_kind kind;
	const char *name;

	if (!tag_parse_any(tx->arena, tag, &kind, &name, e))
		return (struct subject){ 0 };
	if (kind == TAG_APPLICATION)
		return (struct subject){ kind, application_find(tx, row_id(model), name, e) };
	if (kind == TAG_MACHINE)
		return (struct subject){ kind, machine_find(tx, row_id(model), name, e) };
	if (kind == TAG_UNIT)
		return (struct subject){ kind, unit_find(tx, row_id(model), name, e) };
	if (kind == TAG_MODEL && row_is(model, "uuid", name))
		return (struct subject){ kind, model };
	err_set(e, ERR_NOT_SUPPORTED, "\"%s\" cannot be annotated in this model", tag);
	return (struct subject){ 0 };
}

static const struct row *stored(struct txn *tx, const struct row *model, const char *tag)
{
	return sql_row(tx, "SELECT * FROM annotation WHERE model_id = ? AND tag = ?", row_id(model),
		       tag);
}

json_t *annotations_get(struct txn *tx, const struct row *model, const char *tag, struct err *e)
{
	if (!find(tx, model, tag, e).row)
		return NULL;

	json_t *data = row_json(tx->arena, stored(tx, model, tag), "data");
	return data ? data : json_keep(tx->arena, json_object());
}

static struct sql_value id_if(struct subject subject, enum tag_kind kind)
{
	return sql_optional(subject.kind == kind ? row_id(subject.row) : 0);
}

bool annotations_set(struct txn *tx, const struct row *model, const char *tag,
		     const json_t *changes, struct err *e)
{
	struct subject subject = find(tx, model, tag, e);
	if (!entity_if_alive(subject.row, "entity", e))
		return false;

	const struct row *old = stored(tx, model, tag);
	const char *merged = bag_merge(tx->arena, row_text(old, "data"), changes, e);
	if (!merged)
		return false;

	if (str_eq(merged, "{}"))
		sql_exec(tx, "DELETE FROM annotation WHERE id = ?", row_id(old));
	else if (old)
		sql_exec(tx, "UPDATE annotation SET data = ? WHERE id = ?", merged, row_id(old));
	else
		sql_exec(
			tx,
			"INSERT INTO annotation (model_id, tag, application_id, machine_id, unit_id,"
			"  data) VALUES (?, ?, ?, ?, ?, ?)",
			row_id(model), tag, id_if(subject, TAG_APPLICATION),
			id_if(subject, TAG_MACHINE), id_if(subject, TAG_UNIT), merged);
	return true;
}
