/* What LXD and Incus keep on this host: a server's socket, and their clients' remotes. */

#include "base/file.h"
#include "base/yaml.h"
#include "cloud/lxd/lxd.h"

#define SOCKET_NAME "unix.socket"

const char *lxd_local_socket(struct arena *a)
{
	STRINGS_EACH (server, STRINGS_OF("LXD", "INCUS")) {
		const char *socket = getenv(arena_printf(a, "%s_SOCKET", server));
		const char *directory = getenv(arena_printf(a, "%s_DIR", server));

		if (!str_empty(socket))
			return socket;
		if (!str_empty(directory))
			return path_join(a, directory, SOCKET_NAME);
	}
	STRINGS_EACH (directory,
		      STRINGS_OF("/var/snap/lxd/common/lxd", "/var/lib/lxd", "/var/lib/incus"))
		if (dir_exists(directory))
			return path_join(a, directory, SOCKET_NAME);
	return "/var/lib/lxd/" SOCKET_NAME;
}

/* The paths of its files, or NULL if the client was never trusted by that remote. */
static json_t *credential_for(struct arena *a, const char *directory, const char *remote)
{
	const char *key = path_join(a, directory, "client.key");
	const char *server = arena_printf(a, "%s/servercerts/%s.crt", directory, remote);

	if (!file_exists(key) || !file_exists(server))
		return NULL;
	return json_pack("{s:s, s:{s:s, s:s, s:s}}", "auth-type", "certificate", "attrs",
			 "client-cert", path_join(a, directory, "client.crt"), "client-key", key,
			 "server-cert", server);
}

static bool makes_instances(const json_t *remote)
{
	return str_after(json_get_or(remote, "addr", ""), "https://") &&
	       !json_get_bool(remote, "public") &&
	       str_has_word("lxd incus", str_or(json_get_text(remote, "protocol"), "lxd"));
}

/* The file is another program's, so one that cannot be read only has no remotes. */
static void add_remotes(struct arena *a, const char *directory, json_t *found)
{
	const char *path = path_join(a, directory, "config.yml");
	struct err unreadable;
	size_t length = 0;
	const char *text = file_read(a, path, MIB, &length, &unreadable);
	const json_t *config = text ? yaml_parse(a, text, length, path, &unreadable) : NULL;

	JSON_EACH_KEY (name, remote, json_object_get(config, "remotes")) {
		const char *project = json_get_text(remote, "project");
		if (!makes_instances(remote) || json_object_get(found, name))
			continue;

		json_t *entry = json_child_object(found, name);
		json_t *definition = json_child_object(entry, "definition");
		json_put_text(definition, "type", lxd_cloud_type.name);
		json_put_text(definition, "endpoint", json_get_text(remote, "addr"));
		if (!str_empty(project) && !str_eq(project, "default"))
			json_put_text(json_child_object(definition, "config"), "project", project);
		json_put(entry, "credential", credential_for(a, directory, name));
	}
}

json_t *lxd_detect_remotes(struct arena *a)
{
	static const struct {
		const char *variable, *in_home;
	} places[] = {
		{ "LXD_CONF", "snap/lxd/common/config" },
		{ "LXD_CONF", ".config/lxc" },
		{ "INCUS_CONF", ".config/incus" },
	};
	json_t *found = json_keep(a, json_object());

	for (size_t i = 0; i < COUNT_OF(places); i++)
		add_remotes(a,
			    str_or(getenv(places[i].variable),
				   path_join(a, str_or(getenv("HOME"), "/"), places[i].in_home)),
			    found);
	return found;
}
