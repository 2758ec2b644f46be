/* The Block facade, and the Controller's view of every model's blocks. */

#include "model/core/block.h"
#include "api/rpc/facades.h"
#include "model/core/model.h"
#include "spec/names.h"

STATIC_DOCUMENT(switch_params, ("type", TEXT, type, REQUIRED), ("message", TEXT, message));

static bool switch_on(struct call *c, struct err *e)
{
	const struct switch_params *p = c->params;
	const struct block_kind *kind = block_kind_find(p->type, e);

	return kind && model_check_alive(c->model, e) &&
	       block_set(c->tx, call_model_id(c), kind, str_or(p->message, ""), e);
}

static bool switch_off(struct call *c, struct err *e)
{
	const struct switch_params *p = c->params;
	const struct block_kind *kind = block_kind_find(p->type, e);

	if (kind)
		block_clear(c->tx, call_model_id(c), kind);
	return kind != NULL;
}

static const char *wire_name(const struct row *block)
{
	struct err unknown;
	const struct block_kind *kind = block_kind_find(row_text(block, "name"), &unknown);

	return kind ? kind->wire_name : "";
}

static bool list(struct call *c, UNUSED struct err *e)
{
	ROWS_EACH (block, blocks_of(c->tx, call_model_id(c))) {
		json_t *result = json_child_object(
			json_push(json_child_array(c->result, "results"), json_object()), "result");

		json_put_text(result, "id",
			      arena_printf(c->arena, "%lld", (long long)row_id(block)));
		json_put_text(result, "tag",
			      tag_format(c->arena, TAG_MODEL, row_text(c->model, "uuid")));
		json_put_text(result, "type", wire_name(block));
		json_put_nonempty(result, "message", row_text(block, "message"));
	}
	return true;
}

static bool list_blocked_models(struct call *c, UNUSED struct err *e)
{
	ROWS_EACH (model, model_list(c->tx)) {
		struct rows blocks = blocks_of(c->tx, row_id(model));
		if (!blocks.count)
			continue;

		json_t *entry = json_push(json_child_array(c->result, "models"), json_object());
		json_put_text(entry, "name", row_text(model, "name"));
		json_put_text(entry, "model-uuid", row_text(model, "uuid"));
		json_put_text(entry, "owner-tag",
			      tag_format(c->arena, TAG_USER, row_text(model, "owner")));
		ROWS_EACH (block, blocks)
			json_push(json_child_array(entry, "blocks"), json_string(wire_name(block)));
	}
	return true;
}

STATIC_DOCUMENT(remove_params, ("all", BOOL, all));

static bool remove_blocks(struct call *c, struct err *e)
{
	const struct remove_params *p = c->params;

	if (!p->all)
		return err_set(e, ERR_REFUSED,
			       "not supported; blocks can only be removed all together");
	blocks_clear_all(c->tx);
	return true;
}

const struct method block_methods[] = {
	{ "Block", "List", ACCESS_READ, list },
	{ "Block", "SwitchBlockOn", ACCESS_WRITE, switch_on, PARAMS_OF(switch_params) },
	{ "Block", "SwitchBlockOff", ACCESS_WRITE, switch_off, PARAMS_OF(switch_params) },
	{ "Controller", "ListBlockedModels", ACCESS_SUPERUSER, list_blocked_models },
	{ "Controller", "RemoveBlocks", ACCESS_SUPERUSER, remove_blocks, PARAMS_OF(remove_params) },
	{ 0 },
};
