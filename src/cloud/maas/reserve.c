#include "cloud/maas/reserve.h"

#include "cloud/maas/network.h"
#include "cloud/maas/node.h"

static const json_t *find_by(const json_t *list, const char *key, const char *value)
{
	JSON_EACH (item, list)
		if (str_eq(json_get_text(item, key), value))
			return item;
	return NULL;
}

/* NULL until it has one. */
static const char *address_on(const json_t *interface, const json_t *subnet)
{
	JSON_EACH (link, json_object_get(interface, "links"))
		if (json_get_int(json_object_get(link, "subnet"), "id") ==
			    json_get_int(subnet, "id") &&
		    json_get_text(link, "ip_address"))
			return json_get_text(link, "ip_address");
	return NULL;
}

static const char *interface_path(struct maas *m, const json_t *device, const json_t *interface,
				  const char *query)
{
	return maas_path(
		m, "nodes", node_id(device),
		arena_printf(m->arena, "interfaces/%s/%s", maas_number(m, interface), query));
}

/* An interface can be linked only to a subnet of its own VLAN. A new device has the first. */
static const json_t *put_on_vlan(struct maas *m, const json_t *device, const json_t *interface,
				 const struct nic *nic, const json_t *subnet, struct err *e)
{
	const char *vlan = maas_number(m, json_object_get(subnet, "vlan"));

	if (interface)
		return maas_change(m, "PUT", interface_path(m, device, interface, ""),
				   MAAS_FORM({ "name", nic->name }, { "vlan", vlan }), e);
	return maas_change(
		m, "POST", maas_path(m, "nodes", node_id(device), "interfaces/?op=create_physical"),
		MAAS_FORM({ "name", nic->name }, { "vlan", vlan }, { "mac_address", nic->mac }), e);
}

static bool reserve_address(struct maas *m, const json_t *device, struct nic *nic,
			    const json_t *subnet, struct err *e)
{
	const json_t *interface =
		find_by(json_object_get(device, "interface_set"), "mac_address", nic->mac);

	if (!address_on(interface, subnet)) {
		interface = put_on_vlan(m, device, interface, nic, subnet, e);
		if (!interface)
			return false;
		interface = maas_change(
			m, "POST", interface_path(m, device, interface, "?op=link_subnet"),
			MAAS_FORM({ "mode", "STATIC" }, { "subnet", maas_number(m, subnet) }), e);
		if (!interface)
			return false;
	}
	nic->address = address_on(interface, subnet);
	return nic->address || err_set(e, ERR_TRY_AGAIN, "MAAS gave no address");
}

static json_t *routes_from(struct arena *a, const json_t *routes, const json_t *subnet)
{
	json_t *found = json_keep(a, json_array());

	JSON_EACH (route, routes) {
		if (json_get_int(json_object_get(route, "source"), "id") !=
		    json_get_int(subnet, "id"))
			continue;

		json_t *added = json_push(found, json_object());
		json_put_text(added, "to",
			      json_get_text(json_object_get(route, "destination"), "cidr"));
		json_put_text(added, "via", json_get_text(route, "gateway_ip"));
		json_put_int(added, "metric", json_get_int(route, "metric"));
	}
	return json_array_size(found) ? found : NULL;
}

/* One default route: the host's own if the container is on that subnet, or else the first. */
static void choose_gateway(const json_t *host, const json_t *subnets, struct nics nics)
{
	struct nic *chosen = NULL;
	const json_t *way_out = NULL;

	for (struct nic *nic = nics.items; nic < nics.items + nics.count; nic++) {
		const json_t *subnet = find_by(subnets, "cidr", nic->cidr);

		if (json_get_text(subnet, "gateway_ip") &&
		    (!chosen || (node_leaves_by(host, subnet) && !node_leaves_by(host, way_out)))) {
			chosen = nic;
			way_out = subnet;
		}
	}
	if (chosen)
		chosen->gateway = json_get_text(way_out, "gateway_ip");
}

bool maas_reserve(struct maas *m, const json_t *host, const json_t *device, struct nics nics,
		  struct err *e)
{
	struct arena *a = m->arena;
	const char *domain = json_get_text(json_object_get(device, "domain"), "name");
	const json_t *subnets = maas_catalogue(m, "subnets/", e);
	const json_t *routes = subnets ? maas_catalogue(m, "static-routes/", e) : NULL;

	if (!routes)
		return false;
	for (struct nic *nic = nics.items; nic < nics.items + nics.count; nic++) {
		const json_t *subnet = find_by(subnets, "cidr", nic->cidr);

		if (!subnet)
			continue;
		if (!reserve_address(m, device, nic, subnet, e))
			return err_wrap(e, "%s", nic->cidr);
		nic->mtu = json_get_int(json_object_get(subnet, "vlan"), "mtu");
		nic->dns = json_to_strings(a, json_object_get(subnet, "dns_servers"));
		nic->search = strings_split(a, str_or(domain, ""), " ");
		nic->routes.items = routes_from(a, routes, subnet);
	}
	choose_gateway(host, subnets, nics);
	return true;
}
