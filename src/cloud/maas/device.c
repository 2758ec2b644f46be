#include "cloud/maas/device.h"

#include "cloud/install.h"
#include "cloud/maas/network.h"
#include "cloud/maas/node.h"
#include "cloud/maas/reserve.h"
#include "cloud/owned.h"

/* What a host name's 63 characters leave beside the token. */
#define LONGEST_PREFIX 30

static const struct maas_account *account_of(struct provider *provider)
{
	return CONTAINER_OF(provider, struct maas_devices, provider)->account;
}

static bool describe(struct maas *m, const json_t *device, struct instance *seen, struct err *e)
{
	const char *hostname = json_get_or(device, "hostname", "");
	const char *parent_id = json_get_text(device, "parent");
	const char *token = strrchr(hostname, '-');
	struct instance parent = { 0 };

	*seen = (struct instance){
		.id = node_id(device),
		.hostname = hostname,
		.address = json_string_value(
			json_array_get(json_object_get(device, "ip_addresses"), 0)),
	};
	if (!token || str_empty(parent_id) || !str_eq(json_get_text(device, "owner"), m->user))
		return true;
	if (!node_inspect(m, parent_id, &parent, e))
		return e->code == ERR_NOT_FOUND;
	seen->mark =
		(struct mark){ parent.mark.controller_uuid, parent.mark.model_uuid, token + 1 };
	return true;
}

static bool inspect(struct provider *provider, struct arena *a, const char *id,
		    struct instance *seen, struct err *e)
{
	struct maas m;
	if (!maas_connect(a, account_of(provider), &m, e))
		return false;

	const json_t *listed = maas_list(&m, "devices/", MAAS_FORM({ "id", id }), e);
	JSON_EACH (device, listed)
		if (str_eq(node_id(device), id))
			return describe(&m, device, seen, e);
	return listed && err_set(e, ERR_NOT_FOUND, "MAAS has no device %s", id);
}

/* A MAC address only nominates: anyone can register one. */
static const json_t *find_devices(struct maas *m, const struct mark *mark, struct err *e)
{
	const char *mac = nic_mac(m->arena, mark->token, 0);
	const json_t *listed = maas_list(m, "devices/", MAAS_FORM({ "mac_address", mac }), e);
	json_t *found = json_keep(m->arena, json_array());

	JSON_EACH (device, listed) {
		struct instance seen;

		if (!str_ends_with(json_get_or(device, "hostname", ""), mark->token))
			continue;
		if (!describe(m, device, &seen, e))
			return NULL;
		if (mark_matches(mark, &seen.mark))
			json_array_append(found, device);
	}
	return listed ? found : NULL;
}

static bool find(struct provider *provider, struct arena *a, const struct mark *mark,
		 struct instances *found, struct err *e)
{
	struct maas m;
	const json_t *devices =
		maas_connect(a, account_of(provider), &m, e) ? find_devices(&m, mark, e) : NULL;

	*found = (struct instances){ 0 };
	JSON_EACH (device, devices)
		ARENA_PUSH(a, found->items, found->count, (struct instance){ node_id(device) });
	return devices != NULL;
}

static const json_t *read_host(struct maas *m, const struct instance_request *request,
			       struct err *e)
{
	const char *id = request->host_instance;
	struct instance host = { 0 };

	if (!node_inspect(m, id, &host, e))
		return NULL;
	host.mark.token = request->mark.token;
	if (!mark_matches(&request->mark, &host.mark))
		return err_null(e, ERR_NOT_OWNED, "its host, node %s, no longer carries our mark",
				id);
	return maas_read(m, maas_path(m, "machines", id, ""), (struct query){ 0 }, e);
}

/* A host's agent that chooses the NIC itself leaves it to DHCP, on what we hope is that subnet. */
static bool choose_nics(struct arena *a, const struct instance_request *request, const json_t *host,
			struct nics *nics, struct err *e)
{
	struct nic only = {
		.name = "eth0",
		.mac = nic_mac(a, request->mark.token, 0),
		.cidr = json_get_text(json_object_get(node_main_link(host), "subnet"), "cidr"),
	};

	for (size_t i = 0; i < request->nics.count; i++)
		ARENA_PUSH(a, nics->items, nics->count, request->nics.items[i]);
	if (nics->count)
		return true;
	ARENA_PUSH(a, nics->items, nics->count, only);
	return only.cidr ||
	       err_set(e, ERR_TRY_AGAIN, "its host, node %s, is on no subnet yet", node_id(host));
}

static const json_t *add_device(struct maas *m, const struct instance_request *request,
				struct err *e)
{
	struct arena *a = m->arena;
	const struct mark *mark = &request->mark;
	const char *hostname = arena_printf(a, "%.*s-%s", LONGEST_PREFIX,
					    install_hostname(a, request), mark->token);

	return maas_change(m, "POST", "devices/",
			   MAAS_FORM({ "hostname", hostname },
				     { "mac_addresses", nic_mac(a, mark->token, 0) },
				     { "parent", request->host_instance }),
			   e);
}

static bool create(struct provider *provider, struct arena *a,
		   const struct instance_request *request, struct instance *made, struct err *e)
{
	struct maas m;
	if (!maas_connect(a, account_of(provider), &m, e))
		return false;

	struct nics nics = { 0 };
	const json_t *host = read_host(&m, request, e);
	const json_t *found = host && choose_nics(a, request, host, &nics, e)
				      ? find_devices(&m, &request->mark, e)
				      : NULL;
	const json_t *device = json_array_get(found, 0);
	if (found && !device)
		device = add_device(&m, request, e);
	if (!device || !maas_reserve(&m, host, device, nics, e) ||
	    !inspect_owned(a, provider, node_id(device), &request->mark, made, e))
		return err_wrap(e, "reserving the container's address");
	if (request->nics.count)
		made->nics = nics;
	return true;
}

static bool destroy(struct provider *provider, const struct owned *proof, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct maas m = { &a, account_of(provider) };

	return maas_change(&m, "DELETE", maas_path(&m, "devices", owned_id(proof), ""),
			   (struct query){ 0 }, e);
}

const struct provider_ops maas_device_ops = {
	.create = create,
	.find = find,
	.inspect = inspect,
	.destroy = destroy,
};
