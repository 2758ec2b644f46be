/* The Application facade: what show-application and show-unit print. */

#include "api/rpc/facades.h"
#include "api/rpc/promises.h"
#include "api/rpc/reply_forms.h"
#include "api/view/entities.h"
#include "model/app/application.h"
#include "model/app/unit.h"
#include "model/machine/machine.h"
#include "model/network/address.h"
#include "model/network/open_ports.h"
#include "model/offer/remote_relation.h"
#include "model/relation/relation.h"
#include "spec/names.h"
#include "spec/os_base.h"

static bool application_info(struct call *c, struct err *e)
{
	const struct row *application = call_find_application(c, call_tag(c), e);
	if (!application)
		return false;

	json_t *info = json_child_object(c->result, "result");
	json_put_text(info, "tag",
		      tag_format(c->arena, TAG_APPLICATION, row_text(application, "name")));
	json_put_text(info, "charm", row_text(application, "charm_name"));
	json_put_nonempty(info, "channel", row_text(application, "channel"));
	json_put(info, "base", base_to_json(row_text(application, "base")));
	json_object_set(info, "constraints", row_json(c->arena, application, "constraints"));
	json_put_bool(info, "principal", !row_int(application, "subordinate"));
	view_exposure(c->arena, application, info);
	json_put_bool(info, "remote", false);
	json_put_text(info, "life", row_text(application, "life"));
	json_put(info, "endpoint-bindings", view_bindings(c->tx, application));
	return true;
}

/* Every unit on that side, whether or not it has joined. Another model's are known only if so. */
static void describe_relation_units(struct call *c, const struct row *relation,
				    const struct row *side, json_t *relation_units)
{
	SQL_EACH (
		relation_unit, c->tx,
		"SELECT unit.id, unit.name, state FROM unit"
		" LEFT JOIN relation_unit ON unit_id = unit.id AND relation_id = ?1"
		" WHERE unit.application_id = ?2"
		" UNION ALL SELECT unit_id, unit, state FROM relation_unit"
		" WHERE relation_id = ?1 AND application_id = ?2 AND unit_id < 0 AND left_at IS NULL",
		row_id(relation), row_int(side, "application_id")) {
		json_t *described =
			json_child_object(relation_units, row_text(relation_unit, "name"));
		bool in_scope = row_text(relation_unit, "state") &&
				relation_unit_state_of(relation_unit) != RELATION_UNIT_LEFT;
		struct promise data = { PROMISED_UNIT_DATA, row_id(relation),
					row_id(relation_unit) };

		json_put_bool(described, "InScope", in_scope);
		json_put(described, "UnitData", in_scope ? promise_make(c->tx, data) : json_null());
	}
}

static json_t *describe_relation(struct call *c, const struct row *unit, const struct row *relation)
{
	json_t *described = json_pack("{s:b}", "cross-model",
				      remote_relation_get(c->tx, row_id(relation)) != NULL);

	json_put_int(described, "relation-id", row_int(relation, "number"));
	ROWS_EACH (end, relation_ends(c->tx, row_id(relation))) {
		bool own = row_int(end, "application_id") == row_int(unit, "application_id");

		if (own)
			json_put_text(described, "endpoint", row_text(end, "endpoint"));
		if (own && !row_int(relation, "is_peer"))
			continue;

		struct promise data = { PROMISED_APPLICATION_DATA, row_id(relation),
					row_int(end, "application_id") };
		json_put_text(described, "related-endpoint", row_text(end, "endpoint"));
		json_put(described, "ApplicationData", promise_make(c->tx, data));
		describe_relation_units(c, relation, end,
					json_child_object(described, "unit-relation-data"));
	}
	return described;
}

static void describe_unit(struct call *c, const struct row *unit, json_t *info)
{
	const struct row *application = application_get(c->tx, row_int(unit, "application_id"));
	const struct row *machine = machine_get(c->tx, row_int(unit, "machine_id"));
	struct strings ports = open_ports_list(c->tx, unit);

	json_put_text(info, "tag", tag_format(c->arena, TAG_UNIT, row_text(unit, "name")));
	json_put_text(info, "workload-version", row_text(unit, "workload_version"));
	json_put_text(info, "machine", row_text(machine, "name"));
	json_put(info, "opened-ports", ports.count ? json_from_strings(ports) : json_null());
	json_put_nonempty(info, "public-address", machine_public_address(machine));
	json_put_text(info, "charm", view_charm_url(c->tx, unit));
	if (row_int(application, "leader_id") == row_id(unit))
		json_put_bool(info, "leader", true);
	json_put_text(info, "life", row_text(unit, "life"));
	SQL_EACH (relation, c->tx,
		  "SELECT relation.* FROM relation_end JOIN relation ON relation.id = relation_id"
		  " WHERE application_id = ? ORDER BY endpoint, relation.name",
		  row_id(application))
		json_push(json_child_array(info, "relation-data"),
			  describe_relation(c, unit, relation));
}

/* An application's tag stands for all its units. */
static bool find_units(struct call *c, const char *tag, struct rows *units, struct err *e)
{
	enum tag_kind kind;
	const char *name;

	if (!tag_parse_any(c->arena, tag, &kind, &name, e) ||
	    (kind != TAG_UNIT && kind != TAG_APPLICATION))
		return err_set(e, ERR_REFUSED, "tag \"%s\" is neither unit nor application tag",
			       tag);

	const struct row *found =
		(kind == TAG_UNIT ? unit_find : application_find)(c->tx, call_model_id(c), name, e);
	if (found && kind == TAG_UNIT)
		ARENA_PUSH(c->arena, units->items, units->count, found);
	else if (found)
		*units = units_of_application(c->tx, row_id(found));
	return found != NULL;
}

STATIC_DOCUMENT(units_params, ("entities", LIST, entities));

/* One entity may have many results, so this is no bulk method. */
static bool units_info(struct call *c, struct err *e)
{
	const struct units_params *p = c->params;
	json_t *results = json_child_array(c->result, "results");

	JSON_EACH (entity, p->entities.items) {
		const char *tag = str_or(json_string_value(fields_lookup(entity, "tag")), "");
		struct rows units = { 0 };

		if (!find_units(c, tag, &units, e))
			json_push(results, reply_failed_item(c, entity, e));
		ROWS_EACH (unit, units)
			describe_unit(
				c, unit,
				json_child_object(json_push(results, json_object()), "result"));
	}
	reply_shape_empty(c->result, "results", NO_RESULTS_NULL);
	return true;
}

static bool leader(struct call *c, struct err *e)
{
	const char *tag = call_tag(c);
	const char *name;

	if (!tag_parse(c->arena, tag, TAG_APPLICATION, &name, e))
		return false;

	const struct row *unit =
		unit_find(c->tx, call_model_id(c), arena_printf(c->arena, "%s/leader", name), e);
	json_put_text(c->result, "result", row_text(unit, "name"));
	if (!unit) {
		err_set(e, ERR_NOT_FOUND, "leader for %s not found", tag);
		json_put(c->result, "error", error_to_json(e));
	}
	return true;
}

const struct method application_info_methods[] = {
	{ "Application", "ApplicationsInfo", ACCESS_READ, application_info, ENTITIES },
	{ "Application", "UnitsInfo", ACCESS_READ, units_info, PARAMS_OF(units_params) },
	{ "Application", "Leader", ACCESS_READ, leader, PARAMS_OF(entity_params) },
	{ 0 },
};
