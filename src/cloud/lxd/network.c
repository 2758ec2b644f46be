/* LXD's bridges as subnets, and the NICs that put an instance on them. */

#include "cloud/lxd/client.h"
#include "spec/cidr.h"

#define FIRST_NIC "eth0"

static void add_subnets(struct arena *a, const char *bridge, const json_t *state,
			struct strings zones, struct subnets *found)
{
	JSON_EACH (address, json_object_get(state, "addresses")) {
		const char *text = arena_printf(a, "%s/%s", json_get_or(address, "address", ""),
						json_get_or(address, "netmask", ""));
		struct cidr range;

		if (!str_eq(json_get_text(address, "scope"), "global") || !cidr_parse(text, &range))
			continue;

		struct subnet subnet = { cidr_format(a, range), .network = bridge, .zones = zones };
		subnet.provider_id = arena_printf(a, "subnet-%s-%s", bridge, subnet.cidr);
		subnet.provider_network_id = arena_printf(a, "net-%s", bridge);
		ARENA_PUSH(a, found->items, found->count, subnet);
	}
}

bool lxd_subnets(struct provider *provider, struct arena *a, UNUSED const json_t *model_config,
		 struct subnets *found, struct err *e)
{
	const struct lxd *lxd = CONTAINER_OF(provider, struct lxd, instances);
	const json_t *networks = lxd_list(a, lxd, "/networks", e);
	struct lxd_server server;

	*found = (struct subnets){ 0 };
	if (!networks || !lxd_describe_server(a, lxd, &server, e))
		return false;
	JSON_EACH (network, networks) {
		const char *name = json_get_or(network, "name", "");
		if (!str_eq(json_get_text(network, "type"), "bridge"))
			continue;

		const char *path = arena_printf(a, "%s/state", lxd_path(a, "networks", name));
		const json_t *state = lxd_call(a, lxd, "GET", path, NULL, e);
		if (!state && e->code != ERR_NOT_FOUND)
			return false;
		if (str_eq(json_get_text(state, "state"), "up"))
			add_subnets(a, name, state, server.zones, found);
	}
	return true;
}

struct plan {
	struct arena *arena;
	const struct lxd *lxd;
	const struct instance_request *request;
	json_t *own; /* the instance's devices */
	json_t *all; /* those, over its profiles' */
	struct nics chosen;
};

/* A restricted project takes only networks that LXD manages, named as such. */
static json_t *add_device(struct plan *p, const char *name, const char *parent, struct err *e)
{
	const json_t *network =
		lxd_call(p->arena, p->lxd, "GET", lxd_path(p->arena, "networks", parent), NULL, e);
	if (!network) {
		err_wrap(e, "network %s", parent);
		return NULL;
	}

	json_t *device =
		json_put(p->own, name, json_pack("{s:s, s:s}", "type", "nic", "name", name));
	bool is_bridge = str_eq(json_get_text(network, "type"), "bridge");
	if (json_get_bool(network, "managed")) {
		json_put_text(device, "network", parent);
	} else {
		json_put_text(device, "nictype", is_bridge ? "bridged" : "macvlan");
		json_put_text(device, "parent", parent);
	}
	json_object_set(p->all, name, device);
	return device;
}

static void choose(struct plan *p, json_t *device, struct nic nic)
{
	json_put_text(device, "hwaddr", nic.mac);
	ARENA_PUSH(p->arena, p->chosen.items, p->chosen.count, nic);
}

static bool add_requested(struct plan *p, struct err *e)
{
	for (size_t i = 0; i < p->request->nics.count; i++) {
		struct nic nic = p->request->nics.items[i];
		json_t *device = add_device(p, nic.name, nic.parent, e);

		if (!device)
			return false;
		choose(p, device, nic);
	}
	return true;
}

static bool is_nic(const json_t *device)
{
	return str_eq(json_get_text(device, "type"), "nic");
}

static bool has_nic(const json_t *devices)
{
	JSON_EACH_KEY (key, device, devices)
		if (is_nic(device))
			return true;
	return false;
}

/* The key of a NIC that is on one of the space's bridges, with that subnet; or NULL. */
static const char *nic_in(const struct plan *p, const struct space *space,
			  const struct subnet **subnet)
{
	STRINGS_EACH (key, json_sorted_keys(p->arena, p->all)) {
		const json_t *device = json_object_get(p->all, key);
		const char *bridge =
			json_get_text(device, "network") ?: json_get_or(device, "parent", "");

		for (size_t i = 0; is_nic(device) && i < space->subnets.count; i++) {
			*subnet = &space->subnets.items[i];
			if (str_eq((*subnet)->network, bridge))
				return key;
		}
	}
	return NULL;
}

static bool is_taken(const json_t *devices, const char *name)
{
	JSON_EACH_KEY (key, device, devices)
		if (str_eq(key, name) || str_eq(json_get_text(device, "name"), name))
			return true;
	return false;
}

static const char *free_name(const struct plan *p)
{
	const json_t *charms = json_object_get(p->request->charm_profile, "devices");

	for (int i = 0;; i++) {
		const char *name = arena_printf(p->arena, "eth%d", i);

		if (!is_taken(p->all, name) && !is_taken(charms, name))
			return name;
	}
}

/* A subnet that an agent reported has no bridge. */
static const struct subnet *first_bridged(const struct space *space)
{
	for (size_t i = 0; i < space->subnets.count; i++)
		if (!str_empty(space->subnets.items[i].network))
			return &space->subnets.items[i];
	return NULL;
}

static bool join_space(struct plan *p, const struct space *space, struct err *e)
{
	const struct subnet *subnet;
	const char *key = nic_in(p, space, &subnet);

	if (!key) {
		subnet = first_bridged(space);
		if (!subnet)
			return err_set(e, ERR_NOT_VALID, "it has no subnet on a bridge");
		key = free_name(p);
		if (!add_device(p, key, subnet->network, e))
			return false;
	}

	/* A profile's own is copied, since the guest finds each NIC by its MAC address. */
	json_t *device = json_put(p->own, key, json_deep_copy(json_object_get(p->all, key)));
	struct nic nic = { json_get_or(device, "name", key), json_get_text(device, "hwaddr"),
			   subnet->network, space->name, subnet->cidr };

	if (!nic.mac) {
		nic.mac = nic_mac(p->arena, p->request->mark.token, p->chosen.count);
		json_object_set(p->all, key, device);
	}
	choose(p, device, nic);
	return true;
}

static bool add_for_spaces(struct plan *p, struct err *e)
{
	const struct instance_request *request = p->request;
	const struct subnet *subnet;

	if (!has_nic(p->all)) {
		const char *network = lxd_default_network(p->arena, p->lxd, e);

		if (!network || !add_device(p, FIRST_NIC, network, e))
			return false;
	}
	for (size_t i = 0; i < request->spaces.count; i++)
		if (!join_space(p, &request->spaces.items[i], e))
			return err_wrap(e, "space \"%s\"", request->spaces.items[i].name);
	for (size_t i = 0; i < request->excluded_spaces.count; i++) {
		const struct space *space = &request->excluded_spaces.items[i];
		const char *key = nic_in(p, space, &subnet);

		if (key)
			return err_set(
				e, ERR_NOT_VALID,
				"its constraints exclude space \"%s\", but LXD's profiles put %s"
				" on that space's bridge %s",
				space->name, key, subnet->network);
	}
	return true;
}

bool lxd_add_nics(struct arena *a, const struct lxd *lxd, const struct instance_request *request,
		  const json_t *inherited, json_t *body, struct err *e)
{
	struct plan p = { a, lxd, request, json_child_object(body, "devices"),
			  json_keep(a, json_object()) };

	json_object_update(p.all, (json_t *)inherited);
	json_object_update(p.all, p.own);
	if (!(lxd->own_devices ? add_requested(&p, e) : add_for_spaces(&p, e)))
		return false;
	lxd_put_nics(a, json_child_object(body, "config"), p.chosen);
	return true;
}
