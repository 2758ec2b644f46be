/* The inside of an instance's NICs. An image sets up only eth0, and only by DHCP. */

#include "base/retry.h"
#include "cloud/lxd/client.h"

#define NICS_KEY "user.geas-nics"
#define ADDRESS_TIMEOUT MINUTE
/* Above eth0's, which is 100 from netplan and 1024 from networkd. */
#define LATER_ROUTE_METRIC 2000

/* The guest has only just started, so systemd has a minute in which to answer. */
static const char apply[] =
	"tries=0\n"
	"until systemctl show -p Version >/dev/null 2>&1 || [ $((tries += 1)) -ge 600 ]; do\n"
	"    sleep 0.1\n"
	"done\n"
	"systemctl -q --no-reload enable systemd-networkd.service\n"
	"systemctl restart systemd-networkd.service\n";

void lxd_put_nics(struct arena *a, json_t *config, struct nics nics)
{
	if (nics.count)
		json_put_text(config, NICS_KEY, json_text(a, json_keep(a, nics_to_json(nics))));
}

static struct nics read_nics(struct arena *a, const json_t *instance)
{
	const char *text = json_get_or(json_object_get(instance, "config"), NICS_KEY, "[]");
	struct err edited;

	return nics_from_json(a, json_parse(a, text, strlen(text), &edited));
}

static bool is_first(const struct nic *nic)
{
	return str_eq(nic->name, "eth0");
}

static void write_static(struct buf *unit, const struct nic *nic)
{
	buf_printf(unit, "Address=%s%s\n", nic->address, strrchr(str_or(nic->cidr, ""), '/') ?: "");
	if (nic->gateway)
		buf_printf(unit, "Gateway=%s\n", nic->gateway);
	STRINGS_EACH (server, nic->dns)
		buf_printf(unit, "DNS=%s\n", server);
	STRINGS_EACH (domain, nic->search)
		buf_printf(unit, "Domains=%s\n", domain);
	JSON_EACH (route, nic->routes.items)
		buf_printf(unit, "[Route]\nDestination=%s\nGateway=%s\nMetric=%lld\n",
			   json_get_or(route, "to", ""), json_get_or(route, "via", ""),
			   (long long)json_get_int(route, "metric"));
	if (nic->mtu)
		buf_printf(unit, "[Link]\nMTUBytes=%lld\n", (long long)nic->mtu);
}

/* By type too, since a bridge or a VLAN that a workload makes on it takes the same address. */
static const char *network_unit(struct arena *a, const struct nic *nic)
{
	SCOPED(buf_free) struct buf unit = { 0 };

	buf_printf(&unit, "[Match]\nMACAddress=%s\nType=ether\n[Network]\n", nic->mac);
	if (nic->address)
		write_static(&unit, nic);
	else
		buf_printf(&unit,
			   "DHCP=ipv4\n[DHCPv4]\nClientIdentifier=mac\nRouteMetric=%d\n"
			   "[IPv6AcceptRA]\nRouteMetric=%d\n",
			   LATER_ROUTE_METRIC, LATER_ROUTE_METRIC);
	return buf_finish(&unit, a);
}

/* The files' names put them before those of the image and of netplan. */
bool lxd_configure_guest(struct arena *a, struct remote_shell *shell, const json_t *instance,
			 struct err *e)
{
	struct nics nics = read_nics(a, instance);
	SCOPED(buf_free) struct buf files = { 0 };

	for (size_t i = 0; i < nics.count; i++)
		if (nics.items[i].address || !is_first(&nics.items[i]))
			buf_printf(&files,
				   "printf %%s %s >/etc/systemd/network/05-geas-%zu.network\n",
				   install_quote(a, network_unit(a, &nics.items[i])), i);
	if (!files.len)
		return true;
	return shell->run(shell, arena_printf(a, "set -e\numask 022\n%s%s", files.data, apply),
			  e) ||
	       err_wrap(e, "configuring its NICs with systemd-networkd");
}

/* A virtual machine names its interfaces itself, and some kinds of NIC have no MAC address. */
static const char *address_on(const json_t *state, const struct nic *nic, const char *family)
{
	JSON_EACH_KEY (name, interface, json_object_get(state, "network")) {
		if (!str_eq(name, nic->name) &&
		    strcasecmp(json_get_or(interface, "hwaddr", ""), str_or(nic->mac, "none")) != 0)
			continue;
		JSON_EACH (entry, json_object_get(interface, "addresses")) {
			const char *address = json_get_or(entry, "address", "");

			if (str_eq(json_get_text(entry, "scope"), "global") &&
			    (!family || str_eq(json_get_text(entry, "family"), family)) &&
			    (!nic->address || str_eq(address, nic->address)))
				return address;
		}
	}
	return NULL;
}

/* Those that may give the instance its own address: all but the ones added for a space. */
static struct nics main_nics(struct arena *a, const json_t *instance, struct nics chosen)
{
	const json_t *config = json_object_get(instance, "config");
	const json_t *devices = json_object_get(instance, "expanded_devices");
	struct nics found = { 0 };

	if (chosen.count && is_first(chosen.items))
		return (struct nics){ chosen.items, 1 };
	STRINGS_EACH (key, json_sorted_keys(a, devices)) {
		const json_t *device = json_object_get(devices, key);
		struct nic nic = {
			json_get_or(device, "name", key),
			json_get_text(device, "hwaddr")
				?: json_get_text(config,
						 arena_printf(a, "volatile.%s.hwaddr", key)),
		};
		bool counts = str_eq(json_get_text(device, "type"), "nic");

		for (size_t i = 0; i < chosen.count; i++)
			counts &= is_first(&nic) || !str_eq(chosen.items[i].name, nic.name);
		if (counts)
			ARENA_PUSH(a, found.items, found.count, nic);
	}
	return found.count ? found : chosen;
}

/* IPv6 often comes first, so it counts only on such a subnet, or once IPv4 has had its time. */
static const char *family_of(const struct nic *nic, bool late)
{
	if (nic->cidr)
		return strchr(nic->cidr, ':') ? "inet6" : "inet";
	return late ? NULL : "inet";
}

static bool take_addresses(struct arena *a, const json_t *state, struct nics mains, bool late,
			   struct instance *made, struct err *e)
{
	for (size_t i = 0; i < made->nics.count; i++) {
		struct nic *nic = &made->nics.items[i];
		const char *address = address_on(state, nic, family_of(nic, late));

		if (!address)
			return err_set(e, ERR_TIMEOUT, "%s got no address: does %s have DHCP?",
				       nic->name, nic->parent);
		nic->lease = nic->address ? NULL : arena_strdup(a, address);
	}
	made->address = NULL;
	for (size_t i = 0; !made->address && i < mains.count; i++)
		made->address = arena_strdup(
			a, address_on(state, &mains.items[i], family_of(&mains.items[i], late)));
	return made->address ||
	       err_set(e, ERR_TIMEOUT, "it got no address: does its network have DHCP?");
}

bool lxd_await_addresses(struct arena *a, const struct lxd *lxd, const json_t *instance,
			 struct instance *made, struct err *e)
{
	struct retry retry = { 20, SECOND, .patience = ADDRESS_TIMEOUT };
	const char *path = arena_printf(a, "%s/state", lxd_path(a, "instances", made->id));

	made->nics = read_nics(a, instance);

	struct nics mains = main_nics(a, instance, made->nics);
	for (;;) {
		SCOPED(arena_free) struct arena round = { 0 };
		const json_t *state = lxd_call(&round, lxd, "GET", path, NULL, e);

		if (!state || take_addresses(a, state, mains, false, made, e))
			return state != NULL;
		if (!retry_pause(&retry))
			return take_addresses(a, state, mains, true, made, e);
	}
}
