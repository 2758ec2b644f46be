/* What LXD is asked to create: limits, devices and profiles. */

#include "cloud/lxd/client.h"
#include "cloud/lxd/lxd.h"
#include "cloud/type.h"

#define SOCKET_DEVICE "geas-lxd"
#define PRIVATE_BRIDGE "lxdbr0"

char *lxd_container_mac(struct arena *a, const struct mark *mark)
{
	return nic_mac(a, mark->token, 0);
}

/* The default profile's root disk, under its device's name. `devices` is left alone if none. */
static bool copy_root_disk(struct arena *a, const struct lxd *lxd, json_t *devices, struct err *e)
{
	const json_t *profile = lxd_call(a, lxd, "GET", "/profiles/default", NULL, e);

	JSON_EACH_KEY (name, device, json_object_get(profile, "devices"))
		if (str_eq(json_get_text(device, "path"), "/"))
			json_put(devices, name, json_deep_copy(device));
	return profile != NULL;
}

static json_t *root_disk(json_t *devices)
{
	JSON_EACH_KEY (name, device, devices)
		if (str_eq(json_get_text(device, "path"), "/"))
			return device;
	return json_put(
		devices, "root",
		json_pack("{s:s, s:s, s:s}", "type", "disk", "path", "/", "pool", "default"));
}

static bool ensure(struct arena *a, const struct lxd *lxd, const char *collection, json_t *wanted,
		   struct err *e)
{
	const char *path = lxd_path(a, collection, json_get_text(json_keep(a, wanted), "name"));

	return lxd_call(a, lxd, "GET", path, NULL, e) ||
	       (e->code == ERR_NOT_FOUND &&
		lxd_call(a, lxd, "POST", arena_printf(a, "/%s", collection), json_incref(wanted),
			 e));
}

bool lxd_prepare_host(struct arena *a, struct provider *provider, const char *parent,
		      bool parent_is_bridge, struct err *e)
{
	struct lxd *lxd = CONTAINER_OF(provider, struct lxd, instances);
	json_t *devices = lxd->own_devices = json_keep(a, json_object());

	if (!copy_root_disk(a, lxd, devices, e))
		return false;
	if (json_object_size(devices) == 0 &&
	    !ensure(a, lxd, "storage-pools",
		    json_pack("{s:s, s:s}", "name", "default", "driver", "dir"), e))
		return false;
	root_disk(devices);
	json_put(devices, "eth0",
		 json_pack("{s:s, s:s, s:s, s:s}", "type", "nic", "name", "eth0", "nictype",
			   parent && !parent_is_bridge ? "macvlan" : "bridged", "parent",
			   str_or(parent, PRIVATE_BRIDGE)));
	return parent || ensure(a, lxd, "networks",
				json_pack("{s:s, s:{s:s}}", "name", PRIVATE_BRIDGE, "config",
					  "ipv6.address", "none"),
				e);
}

static bool add_limits(struct arena *a, const struct lxd *lxd, const json_t *constraints,
		       json_t *body, struct err *e)
{
	json_t *config = json_child_object(body, "config");
	json_t *devices = json_child_object(body, "devices");
	const char *pool = json_get_text(constraints, "root-disk-source");
	long long cores = json_get_int(constraints, "cores");
	long long memory = json_get_int(constraints, "mem");
	long long disk = json_get_int(constraints, "root-disk");

	if (!cloud_check_constraints(&lxd_cloud_type, constraints, e))
		return false;
	json_put_nonempty(body, "instance_type", json_get_text(constraints, "instance-type"));
	if (cores)
		json_put(config, "limits.cpu", json_sprintf("%lld", cores));
	if (memory)
		json_put(config, "limits.memory", json_sprintf("%lldMiB", memory));
	if (!disk && str_empty(pool))
		return true;
	if (!copy_root_disk(a, lxd, devices, e))
		return false;
	json_put_nonempty(root_disk(devices), "pool", pool);
	if (disk)
		json_put(root_disk(devices), "size", json_sprintf("%lldMiB", disk));
	return true;
}

/* LXD checks only against the addresses that it has promised, and not those that it has leased. */
static bool check_address_free(struct arena *a, const struct lxd *lxd, const char *wanted,
			       struct err *e)
{
	const json_t *all = lxd_call(a, lxd, "GET", "/instances?recursion=2", NULL, e);

	JSON_EACH (instance, all) {
		const json_t *network =
			json_object_get(json_object_get(instance, "state"), "network");

		JSON_EACH_KEY (name, interface, network)
			JSON_EACH (address, json_object_get(interface, "addresses"))
				if (str_eq(json_get_text(address, "address"), wanted))
					return err_set(e, ERR_NOT_VALID,
						       "instance %s has the address %s",
						       json_get_or(instance, "name", ""), wanted);
	}
	return all != NULL;
}

/* LXD can promise an address only on a bridge of its own, and says so otherwise. */
static bool fix_address(struct arena *a, const struct lxd *lxd, const char *address,
			json_t *devices, struct err *e)
{
	if (!check_address_free(a, lxd, address, e))
		return false;

	const json_t *profile = lxd_call(a, lxd, "GET", "/profiles/default", NULL, e);
	JSON_EACH_KEY (name, device, json_object_get(profile, "devices")) {
		if (!str_eq(json_get_text(device, "type"), "nic"))
			continue;
		json_put_text(json_put(devices, name, json_deep_copy(device)),
			      strchr(address, ':') ? "ipv6.address" : "ipv4.address", address);
		return true;
	}
	return profile && err_set(e, ERR_NOT_FOUND, "LXD's default profile has no network device");
}

static json_t *proxy_device(const char *inside, const char *outside)
{
	return json_pack("{s:s, s:s, s:s, s:s}", "type", "proxy", "bind", "instance", "listen",
			 inside, "connect", outside);
}

/* A controller sees only what it was lent, so the host's own path is read from its device. */
static const char *socket_on_host(struct arena *a, const struct lxd *lxd, const struct mark *mark,
				  struct err *e)
{
	if (!str_eq(lxd->socket, LXD_CONTROLLER_SOCKET))
		return arena_printf(a, "unix:%s", lxd->socket);

	const json_t *all = lxd_call(a, lxd, "GET", "/instances?recursion=1", NULL, e);
	JSON_EACH (instance, all) {
		const json_t *device =
			json_object_get(json_object_get(instance, "devices"), SOCKET_DEVICE);

		if (device &&
		    str_eq(lxd_read_mark(instance).controller_uuid, mark->controller_uuid))
			return json_get_or(device, "connect", "");
	}
	if (all)
		err_set(e, ERR_NOT_FOUND,
			"no controller's container has the device " SOCKET_DEVICE);
	return NULL;
}

static bool lend_socket(struct arena *a, const struct lxd *lxd,
			const struct instance_request *request, json_t *devices, struct err *e)
{
	const char *outside = socket_on_host(a, lxd, &request->mark, e);
	if (!outside)
		return false;

	json_t *device = proxy_device("unix:" LXD_CONTROLLER_SOCKET, outside);
	json_put_text(json_put(devices, SOCKET_DEVICE, device), "mode", "0600");
	return true;
}

/* An LXD on the controller's own host can lend a container its socket, or its loopback. */
static bool add_proxies(struct arena *a, const struct lxd *lxd,
			const struct instance_request *request, json_t *devices, struct err *e)
{
	if (!lxd->socket)
		return install_check_reachable(request, e);
	if ((request->is_controller || request->joins_cluster) &&
	    !lend_socket(a, lxd, request, devices, e))
		return false;
	if (install_check_reachable(request, e))
		return true;
	for (size_t i = 0; i < request->agent.api_addresses.count; i++) {
		const char *address =
			arena_printf(a, "tcp:%s", request->agent.api_addresses.items[i]);

		json_put(devices, i ? arena_printf(a, "geas-controller-%zu", i) : "geas-controller",
			 proxy_device(address, address));
	}
	return true;
}

json_t *lxd_launch_body(struct arena *a, const struct lxd *lxd, const char *name,
			const struct instance_request *request, struct err *e)
{
	json_t *body = json_keep(a, json_pack("{s:s, s:s}", "name", name, "type", "container"));
	json_t *config = json_child_object(body, "config");
	json_t *profiles = json_child_array(body, "profiles");
	json_t *devices =
		json_put(body, "devices",
			 lxd->own_devices ? json_deep_copy(lxd->own_devices) : json_object());
	const char *user_data = install_cloud_config(a, request, e);

	lxd_put_mark(config, &request->mark);
	json_put_nonempty(config, "user.user-data", user_data);
	if (lxd->own_devices)
		json_put_text(json_object_get(devices, "eth0"), "hwaddr",
			      lxd_container_mac(a, &request->mark));
	else
		json_push(profiles, json_string("default"));
	if (request->profile.name) {
		json_push(profiles, json_string(request->profile.name));
	} else {
		json_put_text(config, "boot.autostart", "true");
		json_put_text(config, "security.nesting", "true");
	}
	if (!user_data || !add_limits(a, lxd, request->constraints, body, e) ||
	    !add_proxies(a, lxd, request, devices, e) ||
	    (request->address && !fix_address(a, lxd, request->address, devices, e)))
		return NULL;

	lxd_put_charm_profile(a, body, request->charm_profile);

	json_t *source = lxd_image_source(a, lxd, request, e);
	json_object_set(body, "source", source);
	return source ? body : NULL;
}
