/* What LXD is asked to create: limits, devices and profiles. */

#include "cloud/lxd/client.h"
#include "cloud/lxd/lxd.h"
#include "cloud/type.h"

#define SOCKET_DEVICE "geas-lxd"

const char *lxd_instance_type(const struct instance_request *request)
{
	return str_or(json_get_text(request->constraints, "virt-type"), "container");
}

static bool is_container(const struct instance_request *request)
{
	return str_eq(lxd_instance_type(request), "container");
}

/* The {config, devices} of those profiles together. The model's may not have been made yet. */
static json_t *read_profiles(struct arena *a, const struct lxd *lxd, const json_t *names,
			     struct err *e)
{
	json_t *sum = json_keep(a, json_object());

	JSON_EACH (name, names) {
		const char *path = lxd_path(a, "profiles", json_string_value(name));
		const json_t *profile = lxd_call(a, lxd, "GET", path, NULL, e);

		if (!profile && e->code != ERR_NOT_FOUND)
			return NULL;
		STRINGS_EACH (section, STRINGS_OF("config", "devices"))
			json_object_update(json_child_object(sum, section),
					   json_object_get(profile, section));
	}
	return sum;
}

static const char *root_disk_name(const json_t *devices)
{
	JSON_EACH_KEY (name, device, devices)
		if (str_eq(json_get_text(device, "path"), "/"))
			return name;
	return NULL;
}

/* Gives it a root disk of its own: a copy of the one that it would inherit, if there is one. */
static json_t *own_root_disk(struct arena *a, const struct lxd *lxd, const json_t *inherited,
			     const char *pool, json_t *devices, struct err *e)
{
	const char *name = root_disk_name(inherited);

	if (root_disk_name(devices))
		return json_object_get(devices, root_disk_name(devices));
	if (name)
		return json_put(devices, name, json_deep_copy(json_object_get(inherited, name)));
	if (str_empty(pool) && !(pool = lxd_default_pool(a, lxd, e)))
		return NULL;
	return json_put(devices, "root",
			json_pack("{s:s, s:s, s:s}", "type", "disk", "path", "/", "pool", pool));
}

bool lxd_prepare_host(struct arena *a, struct provider *provider, struct err *e)
{
	struct lxd *lxd = CONTAINER_OF(provider, struct lxd, instances);
	const json_t *profile = lxd_call(a, lxd, "GET", "/profiles/default", NULL, e);

	lxd->own_devices = json_keep(a, json_object());
	return profile && own_root_disk(a, lxd, json_object_get(profile, "devices"), NULL,
					lxd->own_devices, e);
}

static bool add_root_disk(struct arena *a, const struct lxd *lxd, const json_t *constraints,
			  const json_t *inherited, json_t *devices, struct err *e)
{
	const char *pool = json_get_text(constraints, "root-disk-source");
	long long size = json_get_int(constraints, "root-disk");

	if (!size && str_empty(pool) && root_disk_name(inherited))
		return true;

	json_t *disk = own_root_disk(a, lxd, inherited, pool, devices, e);
	if (!disk)
		return false;
	json_put_nonempty(disk, "pool", pool);
	if (size)
		json_put(disk, "size", json_sprintf("%lldMiB", size));
	return true;
}

static void add_limits(const json_t *constraints, json_t *body)
{
	json_t *config = json_child_object(body, "config");
	long long cores = json_get_int(constraints, "cores");
	long long memory = json_get_int(constraints, "mem");

	json_put_nonempty(body, "instance_type", json_get_text(constraints, "instance-type"));
	if (cores)
		json_put(config, "limits.cpu", json_sprintf("%lld", cores));
	if (memory)
		json_put(config, "limits.memory", json_sprintf("%lldMiB", memory));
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
			const json_t *inherited, json_t *devices, struct err *e)
{
	json_t *all = json_keep(a, json_object());

	if (!check_address_free(a, lxd, address, e))
		return false;
	json_object_update(all, (json_t *)inherited);
	json_object_update(all, devices);
	JSON_EACH_KEY (name, device, all) {
		if (!str_eq(json_get_text(device, "type"), "nic"))
			continue;
		json_put_text(json_put(devices, name, json_deep_copy(device)),
			      strchr(address, ':') ? "ipv6.address" : "ipv4.address", address);
		break;
	}
	return true;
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
	bool needs_socket = lxd->socket && (request->is_controller || request->joins_cluster);

	if (needs_socket && !is_container(request))
		return err_set(
			e, ERR_NOT_SUPPORTED,
			"LXD cannot lend its socket to a virtual machine; for a controller in"
			" one, add this LXD as a cloud with an https endpoint");
	if (!lxd->socket || !is_container(request))
		return install_check_reachable(request, e);
	if (needs_socket && !lend_socket(a, lxd, request, devices, e))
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

static bool add_devices(struct arena *a, const struct lxd *lxd,
			const struct instance_request *request, const json_t *inherited,
			json_t *body, struct err *e)
{
	json_t *devices =
		json_put(body, "devices",
			 lxd->own_devices ? json_deep_copy(lxd->own_devices) : json_object());

	return add_proxies(a, lxd, request, devices, e) &&
	       add_root_disk(a, lxd, request->constraints, inherited, devices, e) &&
	       lxd_add_nics(a, lxd, request, inherited, body, e) &&
	       (!request->address || fix_address(a, lxd, request->address, inherited, devices, e));
}

json_t *lxd_launch_body(struct arena *a, const struct lxd *lxd, const char *name,
			const struct instance_request *request, struct err *e)
{
	json_t *body = json_keep(
		a, json_pack("{s:s, s:s}", "name", name, "type", lxd_instance_type(request)));
	json_t *config = json_child_object(body, "config");
	json_t *profiles = json_child_array(body, "profiles");
	const char *user_data = install_cloud_config(a, request, e);

	if (!user_data || !cloud_check_constraints(&lxd_cloud_type, request->constraints, e) ||
	    !lxd_check_project(a, lxd, e))
		return NULL;
	lxd_put_mark(config, &request->mark);
	add_limits(request->constraints, body);
	if (!lxd->own_devices)
		json_push(profiles, json_string("default"));
	if (request->profile.name) {
		json_push(profiles, json_string(request->profile.name));
	} else {
		json_put_text(config, "boot.autostart", "true");
		if (is_container(request))
			json_put_text(config, "security.nesting", "true");
	}

	const json_t *inherited = read_profiles(a, lxd, profiles, e);
	if (!inherited ||
	    !add_devices(a, lxd, request, json_object_get(inherited, "devices"), body, e))
		return NULL;
	lxd_put_user_data(a, config, json_object_get(inherited, "config"), user_data);
	lxd_put_charm_profile(a, body, request->charm_profile);

	json_t *source = lxd_image_source(a, lxd, request, e);
	json_object_set(body, "source", source);
	return source ? body : NULL;
}
