/* What belongs to the whole server: its members, and its pools and networks. */

#include "cloud/install.h"
#include "cloud/lxd/client.h"
#include "net/url.h"

#define DESCRIPTION "Made by Geas, which never removes it"

/* A cluster takes these for each member, and refuses them for the whole. */
#define MEMBER_KEYS \
	"size source source.wipe source.recover zfs.pool_name lvm.thinpool_name lvm.vg_name"

bool lxd_describe_server(struct arena *a, const struct lxd *lxd, struct lxd_server *server,
			 struct err *e)
{
	const json_t *root = lxd_call(a, lxd, "GET", "", NULL, e);
	const json_t *environment = json_object_get(root, "environment");

	*server = (struct lxd_server){
		.is_incus = str_eq(json_get_text(environment, "server"), "incus"),
	};
	if (!json_get_bool(environment, "server_clustered")) {
		strings_add(a, &server->zones, json_get_or(environment, "server_name", "default"));
		return root != NULL;
	}

	server->members = lxd_list(a, lxd, "/cluster/members", e);
	JSON_EACH (member, server->members)
		strings_add(a, &server->zones, json_get_or(member, "server_name", ""));
	return server->members != NULL;
}

bool lxd_check_project(struct arena *a, const struct lxd *lxd, struct err *e)
{
	const char *name = lxd->cloud->project;

	if (!name || lxd_call(a, lxd, "GET", lxd_path(a, "projects", name), NULL, e))
		return true;
	return e->code == ERR_NOT_FOUND &&
	       err_set(e, ERR_NOT_FOUND,
		       "LXD at %s has no project \"%s\"; make it with: lxc project create %s",
		       lxd->label, name, install_quote(a, name));
}

/* Outside a cluster, LXD calls the location "none". */
const char *lxd_member_of(const json_t *object)
{
	const char *location = json_get_text(object, "location");

	return str_eq(location, "none") ? NULL : str_or(location, NULL);
}

const char *lxd_path_on(struct arena *a, const char *path, const char *member)
{
	return member ? arena_printf(a, "%s?target=%s", path, url_escape(a, member)) : path;
}

/* A new copy, with the keys that each member takes, or with the others. */
static json_t *part_of(const json_t *wanted, bool for_member)
{
	json_t *part = json_deep_copy(wanted);
	json_t *config = json_put(part, "config", json_object());

	JSON_EACH_KEY (key, value, json_object_get(wanted, "config"))
		if (str_has_word(MEMBER_KEYS, key) == for_member)
			json_object_set(config, key, value);
	return part;
}

/* In a cluster, each member is told first. `pending` is what an earlier attempt left, or NULL. */
static bool make(struct arena *a, const struct lxd *lxd, const char *path, const json_t *wanted,
		 const json_t *pending, struct err *e)
{
	struct strings told = json_to_strings(a, json_object_get(pending, "locations"));
	struct lxd_server server;

	if (!lxd_describe_server(a, lxd, &server, e))
		return false;
	if (!server.members)
		return lxd_call(a, lxd, "POST", path, json_deep_copy(wanted), e) != NULL;
	STRINGS_EACH (member, server.zones)
		if (!strings_contain(told, member) &&
		    !lxd_call(a, lxd, "POST", lxd_path_on(a, path, member), part_of(wanted, true),
			      e))
			return false;
	return lxd_call(a, lxd, "POST", path, part_of(wanted, false), e) != NULL;
}

static bool is_ready(const json_t *object)
{
	return object && !str_eq(json_get_text(object, "status"), "Pending");
}

static const json_t *find_or_make(struct arena *a, const struct lxd *lxd, const char *collection,
				  const json_t *wanted, struct err *e)
{
	const char *path = lxd_path(a, collection, json_get_text(wanted, "name"));
	const json_t *found = lxd_call(a, lxd, "GET", path, NULL, e);

	if (is_ready(found) || (!found && e->code != ERR_NOT_FOUND))
		return found;

	/* Another controller may be making it too. */
	struct err lost_race;
	bool made = make(a, lxd, arena_printf(a, "/%s", collection), wanted, found, e);
	found = lxd_call(a, lxd, "GET", path, NULL, made ? e : &lost_race);
	return made || is_ready(found) ? found : NULL;
}

const json_t *lxd_ensure(struct arena *a, const struct lxd *lxd, const char *collection,
			 const json_t *wanted, struct err *e)
{
	json_t *described = json_keep(a, json_deep_copy(wanted));

	json_put_text(described, "description", DESCRIPTION);
	pthread_mutex_lock(lxd_editing(lxd));
	const json_t *found = find_or_make(a, lxd, collection, described, e);
	pthread_mutex_unlock(lxd_editing(lxd));
	return found;
}

/* The one with the usual name, else the only one; else the usual one is made. Takes `usual`. */
static const char *choose(struct arena *a, const struct lxd *lxd, const char *collection,
			  json_t *usual, struct err *e)
{
	const char *name = json_get_text(json_keep(a, usual), "name");
	const json_t *all = lxd_list(a, lxd, arena_printf(a, "/%s", collection), e);
	struct strings names = { 0 };

	if (!all)
		return NULL;
	/* The host's own interfaces are listed too, and have no status. */
	JSON_EACH (object, all)
		if (str_eq(json_get_text(object, "status"), "Created"))
			strings_add(a, &names, json_get_or(object, "name", ""));
	if (names.count == 1)
		return names.items[0];
	if (lxd_ensure(a, lxd, collection, usual, e))
		return name;
	err_wrap(e, "making %s/%s", collection, name);
	return NULL;
}

const char *lxd_default_pool(struct arena *a, const struct lxd *lxd, struct err *e)
{
	return choose(a, lxd, "storage-pools",
		      json_pack("{s:s, s:s}", "name", "default", "driver", "dir"), e);
}

const char *lxd_default_network(struct arena *a, const struct lxd *lxd, struct err *e)
{
	struct lxd_server server;

	if (!lxd_describe_server(a, lxd, &server, e))
		return NULL;
	return choose(a, lxd, "networks",
		      json_pack("{s:s, s:s, s:{s:s, s:s, s:s}}", "name",
				server.is_incus ? "incusbr0" : "lxdbr0", "type", "bridge", "config",
				"ipv4.address", "auto", "ipv4.nat", "true", "ipv6.address", "none"),
		      e);
}

const char *lxd_private_bridge(struct arena *a, struct provider *provider, struct err *e)
{
	return lxd_default_network(a, CONTAINER_OF(provider, struct lxd, instances), e);
}
