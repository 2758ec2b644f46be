#include "cloud/maas/network.h"

#include "cloud/maas/node.h"

/* MAAS lists the subnets of no space under one that does not exist. */
#define UNDEFINED_SPACE_ID (-1)

bool maas_subnets(struct maas *m, struct subnets *found, struct err *e)
{
	const json_t *spaces = maas_catalogue(m, "spaces/", e);

	*found = (struct subnets){ 0 };
	JSON_EACH (space, spaces) {
		bool is_defined = json_get_int(space, "id") != UNDEFINED_SPACE_ID;

		JSON_EACH (listed, json_object_get(space, "subnets")) {
			struct subnet subnet = {
				.cidr = json_get_or(listed, "cidr", ""),
				.provider_id = maas_number(m, listed),
				.vlan_tag = json_get_int(json_object_get(listed, "vlan"), "vid"),
				.space = is_defined ? json_get_or(space, "name", "") : NULL,
				.provider_space_id = is_defined ? maas_number(m, space) : NULL,
			};

			ARENA_PUSH(m->arena, found->items, found->count, subnet);
		}
	}
	return spaces != NULL;
}

bool node_leaves_by(const json_t *node, const json_t *subnet)
{
	const char *gateway = json_get_text(subnet, "gateway_ip");

	JSON_EACH_KEY (family, route, json_object_get(node, "default_gateways"))
		if (gateway && str_eq(json_get_text(route, "gateway_ip"), gateway))
			return true;
	return false;
}

static int64_t vlan_of(const json_t *object)
{
	return json_get_int(json_object_get(object, "vlan"), "id");
}

/*
 * A bond or a bridge takes over its parents' links, so the boot interface often has none, and only
 * its VLAN is left to go by. Each test outweighs all that follow it.
 */
static int merit(const json_t *node, const json_t *link)
{
	const json_t *subnet = json_object_get(link, "subnet");
	const bool tests[] = {
		json_is_object(subnet),
		!str_eq(json_get_text(link, "mode"), "link_up"), /* which gives no address */
		vlan_of(subnet) == vlan_of(json_object_get(node, "boot_interface")),
		!strchr(json_get_or(subnet, "cidr", ""), ':'),
		node_leaves_by(node, subnet),
	};
	int sum = 0;

	for (size_t i = 0; i < COUNT_OF(tests); i++)
		sum = 2 * sum + tests[i];
	return sum;
}

const json_t *node_main_link(const json_t *node)
{
	const json_t *best = NULL;

	JSON_EACH (interface, json_object_get(node, "interface_set"))
		JSON_EACH (link, json_object_get(interface, "links"))
			if (!best || merit(node, link) > merit(node, best))
				best = link;
	return best;
}

static void add_address(struct arena *a, struct strings *addresses, const char *address)
{
	if (!str_empty(address))
		strings_add_once(a, addresses, address);
}

struct strings node_addresses(struct arena *a, const json_t *node)
{
	struct strings addresses = { 0 };
	const char *main_address = json_get_text(node_main_link(node), "ip_address");

	/* A static link has its address before the others, and must not pass for the main one. */
	if (!main_address && !node_is(node, NODE_DEPLOYED))
		return addresses;
	add_address(a, &addresses, main_address);
	JSON_EACH (interface, json_object_get(node, "interface_set"))
		JSON_EACH (link, json_object_get(interface, "links"))
			add_address(a, &addresses, json_get_text(link, "ip_address"));
	JSON_EACH (address, json_object_get(node, "ip_addresses"))
		add_address(a, &addresses, json_string_value(address));
	return addresses;
}
