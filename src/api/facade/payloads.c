/* The Payloads facade, and the agent's calls that fill it. */

#include "api/rpc/facades.h"
#include "model/app/payload.h"
#include "spec/names.h"

static bool register_payload(struct call *c, struct err *e)
{
	return payload_register(c->tx, c->unit, c->params, e);
}

static bool set_status(struct call *c, struct err *e)
{
	return payload_set_status(c->tx, c->unit, c->params, e);
}

static bool unregister_payload(struct call *c, UNUSED struct err *e)
{
	payload_unregister(c->tx, c->unit, c->params);
	return true;
}

STATIC_DOCUMENT(list_params, ("patterns", STRINGS, patterns));

/* A pattern is the whole of any one value, in any case. */
static bool matches(struct arena *a, const struct row *payload, struct strings patterns)
{
	static const char *const columns[] = {
		"class", "type", "name", "status", "unit", "machine"
	};
	struct strings values = json_to_strings(a, row_json(a, payload, "labels"));

	for (size_t i = 0; i < COUNT_OF(columns); i++)
		strings_add(a, &values, row_text(payload, columns[i]));
	STRINGS_EACH (pattern, patterns)
		STRINGS_EACH (value, values)
			if (strcasecmp(pattern, value) == 0)
				return true;
	return patterns.count == 0;
}

static bool list(struct call *c, UNUSED struct err *e)
{
	const struct list_params *p = c->params;
	struct arena *a = c->arena;
	json_t *results = json_child_array(c->result, "results");

	SQL_EACH (payload, c->tx,
		  "SELECT payload.*, unit.name AS unit, machine.name AS machine FROM unit"
		  " JOIN payload ON unit_id = unit.id JOIN machine ON machine.id = machine_id"
		  " WHERE unit.model_id = ? ORDER BY unit.id, class",
		  call_model_id(c)) {
		if (!matches(a, payload, p->patterns))
			continue;

		json_t *item = json_push(results, json_object());
		json_put_text(item, "class", row_text(payload, "class"));
		json_put_text(item, "type", row_text(payload, "type"));
		json_put_text(item, "id", row_text(payload, "name"));
		json_put_text(item, "status", row_text(payload, "status"));
		json_object_set(item, "labels", row_json(a, payload, "labels"));
		json_put_text(item, "unit", tag_format(a, TAG_UNIT, row_text(payload, "unit")));
		json_put_text(item, "machine",
			      tag_format(a, TAG_MACHINE, row_text(payload, "machine")));
	}
	return true;
}

const struct method payload_methods[] = {
	{ "Agent", "RegisterPayload", ACCESS_AGENT, register_payload, FOR_UNIT(payload) },
	{ "Agent", "SetPayloadStatus", ACCESS_AGENT, set_status, FOR_UNIT(payload) },
	{ "Agent", "UnregisterPayload", ACCESS_AGENT, unregister_payload, FOR_UNIT(payload) },
	{ "Payloads", "List", ACCESS_READ, list, PARAMS_OF(list_params) },
	{ 0 },
};
