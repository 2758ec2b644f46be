/* The Subnets facade. */

#include "api/rpc/facades.h"
#include "api/view/network.h"
#include "model/network/discovery.h"
#include "model/network/subnet.h"

/* Those that the cloud named with its subnets. */
static bool all_zones(struct call *c, struct err *e)
{
	json_t *results = json_child_array(c->result, "results");

	SQL_EACH (zone, c->tx,
		  "SELECT DISTINCT value FROM subnet, json_each(zones) WHERE model_id = ?"
		  " ORDER BY value",
		  call_model_id(c))
		json_push(results, json_pack("{s:s, s:b}", "name", row_text(zone, "value"),
					     "available", true));
	return discovery_await(c->tx, call_model_id(c), e);
}

STATIC_DOCUMENT(list_params, ("space-tag", TEXT, space_tag), ("zone", TEXT, zone));

static bool list_subnets(struct call *c, struct err *e)
{
	const struct list_params *p = c->params;
	const char *space = str_empty(p->space_tag) ? "" : space_untag(p->space_tag, e);
	json_t *results = json_child_array(c->result, "results");

	if (!space || !discovery_await(c->tx, call_model_id(c), e))
		return false;
	ROWS_EACH (subnet, subnets_of_model(c->tx, call_model_id(c))) {
		/* One that names no zone is in all of them. */
		struct strings zones =
			json_to_strings(c->arena, row_json(c->arena, subnet, "zones"));

		if ((!*space || row_is(subnet, "space", space)) &&
		    (str_empty(p->zone) || zones.count == 0 || strings_contain(zones, p->zone)))
			json_push(results, view_subnet(c->tx, subnet));
	}
	return true;
}

static bool subnets_by_cidr(struct call *c, struct err *e)
{
	struct cidr range;

	if (!cidr_parse(str_or(call_tag(c), ""), &range))
		return err_set(e, ERR_NOT_VALID, "CIDR \"%s\" not valid", str_or(call_tag(c), ""));
	if (!discovery_await(c->tx, call_model_id(c), e))
		return false;

	const struct row *subnet = subnet_lookup(c->tx, call_model_id(c), range);
	if (!subnet)
		return subnets_await_hosts(c->tx, c->model, e);

	json_t *view =
		json_push(json_child_array(c->result, "subnets"), view_subnet(c->tx, subnet));
	json_put(view, "id", json_sprintf("%lld", (long long)row_int(subnet, "number")));
	return true;
}

const struct method subnet_methods[] = {
	{ "Subnets", "AllZones", ACCESS_READ, all_zones },
	{ "Subnets", "ListSubnets", ACCESS_READ, list_subnets, PARAMS_OF(list_params) },
	{ "Subnets", "SubnetsByCIDR", ACCESS_READ, subnets_by_cidr, PARAMS_OF(entity_params),
	  .items = "cidrs" },
	{ 0 },
};
