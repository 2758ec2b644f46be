#include "base/clock.h"
#include "cloud/lxd/lxd.h"

#define TITLE "LXD Container Hypervisor"

static const char *own_endpoint(struct arena *a)
{
	return arena_printf(a, UNIX_ENDPOINT "%s", lxd_local_socket(a));
}

static const struct cloud_pool pools[] = {
	{ "lxd", "" },
	{ "lxd-btrfs", "driver=btrfs lxd-pool=juju-btrfs" },
	{ "lxd-zfs", "driver=zfs lxd-pool=juju-zfs" },
	{ 0 },
};

static bool check_pool(const json_t *attributes, struct err *e)
{
	JSON_EACH_KEY (key, value, attributes)
		if (!json_is_string(value))
			return err_set(e, ERR_NOT_VALID, "attribute \"%s\" must be a string", key);
	return !strpbrk(json_get_or(attributes, "lxd-pool", ""), ":/") ||
	       err_set(e, ERR_NOT_VALID, "an LXD pool's name cannot have \":\" or \"/\"");
}

static const char *volume_id(struct arena *a, const json_t *attributes, const char *name)
{
	return arena_printf(a, "%s:%s", str_or(json_get_text(attributes, "lxd-pool"), "juju"),
			    name);
}

static bool check_volume_id(const char *id, struct err *e)
{
	return strchr(id, ':') ||
	       err_set(e, ERR_NOT_VALID, "its ID must be <lxd-pool>:<volume-name>");
}

/* The socket is root on the host, so only a container's owner may lend it. */
static bool check_host(struct arena *a, const struct cloud_spec *cloud, struct remote_shell *shell,
		       struct err *e)
{
	const char *socket = str_after(cloud->endpoint, UNIX_ENDPOINT);

	if (!socket || shell->run(shell, "test -S " LXD_CONTROLLER_SOCKET, e))
		return true;
	return e->code != ERR_UNREACHABLE &&
	       err_set(e, ERR_NOT_FOUND,
		       "the controller would not reach LXD there. Lend the container its socket:\n"
		       "lxc config device add CONTAINER geas-lxd proxy bind=instance mode=0600"
		       " listen=unix:" LXD_CONTROLLER_SOCKET " connect=%s",
		       install_quote(a, arena_printf(a, "unix:%s", socket)));
}

const struct cloud_type lxd_cloud_type = {
	.name = "lxd",
	.alias = "incus",
	.title = TITLE,
	.auth_type = "certificate",
	.attributes = "client-cert client-key server-cert",
	.attributes_are_pem = true,
	.region = "default",
	.own_endpoint = own_endpoint,
	.built_in = { "localhost", TITLE },
	.detect = lxd_detect_remotes,
	.one_time_attributes = "trust-token trust-password",
	.enrol = lxd_enrol,
	.open = lxd_open,
	.takes_placement = true,
	.has_one_architecture = true,
	.virt_type = "container virtual-machine",
	.image_setting = "lxd-image",
	.has_projects = true,
	.has_model_profiles = true,
	.takes_charm_profiles = true,
	.create_lifetime = 30 * MINUTE, /* it may be fetching an image */
	.has_unique_names = true,
	.lists_subnets = true,
	.meets_spaces = true,
	.pools = pools,
	.check_pool = check_pool,
	.volume_id = volume_id,
	.check_volume_id = check_volume_id,
	.lent_endpoint = UNIX_ENDPOINT LXD_CONTROLLER_SOCKET,
	.enter = lxd_shell,
	.check_host = check_host,
	.doctor = { "LXD answers",
		    "on this host: apt install lxd; adduser $USER lxd; and log in"
		    " again. For another, see geas show-cloud and geas credentials" },
};
