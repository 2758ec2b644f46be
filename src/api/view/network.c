#include "api/view/network.h"

#include "spec/network.h"

const char *space_untag(const char *tag, struct err *e)
{
	const char *name = str_after(tag, SPACE_TAG_PREFIX);

	if (space_name_valid(name))
		return name;
	return err_null(e, ERR_REFUSED, "\"%s\" is not a valid space tag", str_or(tag, ""));
}

json_t *view_subnet(struct txn *tx, const struct row *subnet)
{
	json_t *view = json_object();

	json_put_text(view, "cidr", row_text(subnet, "cidr"));
	json_put_nonempty(view, "provider-id", row_text(subnet, "provider_id"));
	json_put_nonempty(view, "provider-network-id", row_text(subnet, "provider_network_id"));
	json_put_int(view, "vlan-tag", row_int(subnet, "vlan_tag"));
	json_put_text(view, "life", "alive");
	json_put(view, "space-tag", json_sprintf(SPACE_TAG_PREFIX "%s", row_text(subnet, "space")));
	json_object_set(view, "zones", row_json(tx->arena, subnet, "zones"));
	return view;
}

json_t *view_space(struct txn *tx, const struct row *space)
{
	json_t *view = json_object();

	json_put(view, "id", json_sprintf("%lld", (long long)row_int(space, "number")));
	json_put_text(view, "name", row_text(space, "name"));

	json_t *subnets = json_child_array(view, "subnets");
	SQL_EACH (subnet, tx, "SELECT *, ? AS space FROM subnet WHERE space_id = ? ORDER BY number",
		  row_text(space, "name"), row_id(space))
		json_push(subnets, view_subnet(tx, subnet));
	return view;
}
