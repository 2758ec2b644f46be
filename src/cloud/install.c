#include "cloud/install.h"

#include "base/digest.h"
#include "base/embedded.h"
#include "base/file.h"
#include "base/yaml.h"
#include "net/url.h"
#include "spec/names.h"
#include "spec/settings/user_data.h"
#include "spec/ssh_key.h"

#define SCRIPT_PATH JUJU_LIB_DIR "/install.sh"
#define SNAP_ASSERTIONS JUJU_LIB_DIR "/snap.assertions"
/* On every member of a cluster too: no agent has this name. */
#define CONTROLLER_SERVICE INSTALL_SERVICE_PREFIX "machine-0"
#define CONTROLLER_FILE_LIMIT (64 * MIB)
#define SHORT_ID_LENGTH 6

/* Just cloud/install/install.sh. */
extern const struct embedded_file install_files[];

struct script {
	struct arena *arena;
	struct buf text;
};

static void script_free(struct script *s)
{
	buf_free(&s->text);
}

char *install_quote(struct arena *a, const char *text)
{
	return arena_printf(a, "'%s'", str_replace(a, text, "'", "'\\''"));
}

char *install_hostname(struct arena *a, const struct instance_request *request)
{
	const char *uuid = request->mark.model_uuid;
	const char *tag = tag_format(a, TAG_MACHINE, request->agent.machine);

	return arena_printf(a, "juju-%s-%s", uuid + strlen(uuid) - SHORT_ID_LENGTH,
			    str_after(tag, "machine-"));
}

static void add_call(struct script *s, const char *function, struct strings words)
{
	buf_puts(&s->text, function);
	for (size_t i = 0; i < words.count; i++)
		buf_printf(&s->text, " %s", install_quote(s->arena, words.items[i]));
	buf_putc(&s->text, '\n');
}

#define CALL(s, function, ...) add_call(s, function, STRINGS_OF(__VA_ARGS__))

/* printf is built into the shell, so the text reaches no argv. */
static void add_file(struct script *s, const char *path, const char *mode, const char *text)
{
	buf_printf(&s->text, "printf %%s %s | ", install_quote(s->arena, text));
	CALL(s, "put", path, mode);
}

static const char *proxy_setting(struct arena *a, const json_t *config, const char *prefix,
				 const char *scheme)
{
	return json_get_text(config, arena_printf(a, "%s%s-proxy", prefix, scheme));
}

/* As in Juju, apt falls back on the other proxies, and only the legacy ones reach logins. */
static void add_proxies(struct script *s, const json_t *config)
{
	static const struct {
		const char *scheme, *variable;
	} kinds[] = { { "http", "HTTP" }, { "https", "HTTPS" }, { "ftp", "FTP" } };
	struct arena *a = s->arena;
	SCOPED(buf_free) struct buf apt = { 0 };
	SCOPED(buf_free) struct buf profile = { 0 };

	for (size_t i = 0; i < COUNT_OF(kinds); i++) {
		const char *scheme = kinds[i].scheme;
		const char *legacy = proxy_setting(a, config, "", scheme);
		const char *for_apt =
			str_or(proxy_setting(a, config, "apt-", scheme),
			       str_or(proxy_setting(a, config, "juju-", scheme), legacy));

		if (!str_empty(legacy))
			buf_printf(&profile, "export %s_proxy=%s %s_PROXY=%s\n", scheme,
				   install_quote(a, legacy), kinds[i].variable,
				   install_quote(a, legacy));
		if (str_empty(for_apt))
			continue;
		buf_printf(&apt, "Acquire::%s::Proxy \"%s%s\";\n", scheme,
			   strstr(for_apt, "://") ? "" : "http://", for_apt);

		struct strings direct =
			strings_split(a, json_get_or(config, "apt-no-proxy", ""), ", ");
		for (size_t j = 0; j < direct.count; j++)
			buf_printf(&apt, "Acquire::%s::Proxy::\"%s\" \"DIRECT\";\n", scheme,
				   direct.items[j]);
	}
	if (apt.len)
		add_file(s, "/etc/apt/apt.conf.d/95-juju-proxy-settings", "644", apt.data);
	if (profile.len) {
		const char *direct = install_quote(a, json_get_or(config, "no-proxy", ""));

		buf_printf(&profile, "export no_proxy=%s NO_PROXY=%s\n", direct, direct);
		add_file(s, "/etc/profile.d/juju-proxy.sh", "644", profile.data);
		buf_puts(&s->text, profile.data);
	}
}

static void add_snap_settings(struct script *s, const json_t *config)
{
	static const struct {
		const char *key, *option;
	} options[] = {
		{ "snap-http-proxy", "proxy.http" },
		{ "snap-https-proxy", "proxy.https" },
		{ "snap-store-proxy", "proxy.store" },
	};
	const char *assertions = json_get_text(config, "snap-store-assertions");

	if (!str_empty(assertions)) {
		add_file(s, SNAP_ASSERTIONS, "644", assertions);
		CALL(s, "with_snap", "ack", SNAP_ASSERTIONS);
	}
	for (size_t i = 0; i < COUNT_OF(options); i++) {
		const char *value = json_get_text(config, options[i].key);

		if (!str_empty(value))
			CALL(s, "with_snap", "set", "system",
			     arena_printf(s->arena, "%s=%s", options[i].option, value));
	}
}

static void add_commands(struct script *s, const json_t *commands)
{
	JSON_EACH (command, commands)
		add_call(s, "run_command", json_to_strings(s->arena, command));
}

static bool read_user_data(struct arena *a, const struct instance_request *request,
			   struct user_data *data, struct err *e)
{
	return user_data_parse(a, json_get_or(request->model_config, USER_DATA_KEY, ""), data, e) ||
	       err_wrap(e, USER_DATA_KEY);
}

static void add_preparation(struct script *s, const json_t *config, const struct user_data *data,
			    bool cloud_init_has_config)
{
	struct arena *a = s->arena;
	const char *mirror = json_get_text(config, "apt-mirror");

	CALL(s, "make_user", ssh_keys_merge(a, "", json_get_or(config, AUTHORIZED_KEYS, "")));
	add_proxies(s, config);
	if (!str_empty(mirror))
		CALL(s, "use_apt_mirror", mirror);
	add_snap_settings(s, config);
	if (json_object_size(data->others))
		CALL(s, "warn_unapplied", strings_join(a, json_sorted_keys(a, data->others), ", "),
		     cloud_init_has_config ? "true" : "false");
	if (json_array_size(data->before) || data->packages.count || json_array_size(data->after))
		buf_puts(&s->text, "await_network\n");
	add_commands(s, data->before);
	if (json_get_bool(config, "enable-os-refresh-update"))
		CALL(s, "maintain_packages", "enable-os-refresh-update", "update");
	if (json_get_bool(config, "enable-os-upgrade"))
		CALL(s, "maintain_packages", "enable-os-upgrade", "upgrade");
	if (data->packages.count)
		add_call(s, "install_packages", data->packages);
	add_commands(s, data->after);
}

static bool add_agent(struct script *s, const struct instance_request *request, struct err *e)
{
	struct arena *a = s->arena;
	const char *tag = tag_format(a, TAG_MACHINE, request->agent.machine);
	const char *conf = agent_conf_path(a, tag);
	const char *binary = agent_binary_path(a, tag);

	if (!request->is_prepared) {
		const char *hash = request->binary_sha256 ?: sha256_file(a, request->binary, e);

		if (!hash)
			return false;
		add_file(s, conf, "600", agent_conf_format(a, &request->agent));
		CALL(s, "place_binary", INSTALL_STAGED_BINARY, binary, hash, conf);
	}
	CALL(s, "link_exec", binary);
	buf_puts(&s->text, "await_network\n");
	CALL(s, "start_service", arena_printf(a, INSTALL_SERVICE_PREFIX "%s", tag),
	     arena_printf(a, "%s " ROLE_SUPERVISOR " %s", binary, tag));
	return true;
}

static const char *machine_script(struct arena *a, const struct instance_request *request,
				  bool waits, bool cloud_init_has_config, struct err *e)
{
	SCOPED(script_free) struct script s = { a };
	struct user_data data;

	if (!read_user_data(a, request, &data, e))
		return NULL;
	buf_puts(&s.text, install_files[0].bytes);
	if (waits)
		buf_puts(&s.text, request->is_prepared ? "await_boot\n" : "await_cloud_init\n");
	add_preparation(&s, request->model_config, &data, cloud_init_has_config);
	if (!request->is_controller && !add_agent(&s, request, e))
		return NULL;
	return buf_finish(&s.text, a);
}

const char *install_script(struct arena *a, const struct instance_request *request,
			   bool cloud_init_has_config, struct err *e)
{
	return machine_script(a, request, true, cloud_init_has_config, e);
}

bool install_check_reachable(const struct instance_request *request, struct err *e)
{
	struct strings addresses = request->agent.api_addresses;

	for (size_t i = 0; i < addresses.count; i++)
		if (!str_after(addresses.items[i], "127."))
			return true;
	return addresses.count == 0 ||
	       err_set(e, ERR_NOT_VALID,
		       "the controller listens only on %s, which another machine cannot reach;"
		       " bootstrap one with --config api-address=IP",
		       addresses.items[0]);
}

static const char *cloud_config(struct arena *a, const json_t *keys)
{
	return arena_printf(a, "#cloud-config\n%s", yaml_format(a, keys, YAML_AS_INSERTED));
}

const char *install_cloud_config(struct arena *a, const struct instance_request *request,
				 struct err *e)
{
	struct user_data data;

	if (!read_user_data(a, request, &data, e))
		return NULL;
	return json_object_size(data.others) ? cloud_config(a, data.others) : "";
}

const char *install_user_data(struct arena *a, const struct instance_request *request,
			      struct err *e)
{
	struct user_data data;
	const char *script = machine_script(a, request, false, true, e);

	if (!script || !read_user_data(a, request, &data, e))
		return NULL;
	json_push(json_child_array(data.others, "write_files"),
		  json_pack("{s:s, s:s, s:s, s:s}", "path", SCRIPT_PATH, "permissions", "0600",
			    "encoding", "b64", "content",
			    base64_encode(a, script, strlen(script))));
	if (request->host_key.private_text)
		json_put(data.others, "ssh_keys",
			 json_pack("{s:s, s:s}", "ed25519_private", request->host_key.private_text,
				   "ed25519_public", request->host_key.public_line));
	json_put(data.others, "runcmd", json_pack("[[s, s]]", "sh", SCRIPT_PATH));
	return cloud_config(a, data.others);
}

static void add_controller_service(struct script *s)
{
	CALL(s, "start_service", CONTROLLER_SERVICE,
	     INSTALL_CONTROLLER_DIR "/" LOCAL_BINARY " " ROLE_SUPERVISOR
				    " controller " INSTALL_CONTROLLER_DIR);
}

const char *install_controller_script(struct arena *a, const char *directory, const char *binary,
				      struct err *e)
{
	SCOPED(script_free) struct script s = { a };
	const char *hash = sha256_file(a, binary, e);
	struct strings names;

	if (!hash || !dir_list(a, directory, &names, e))
		return NULL;
	buf_puts(&s.text, install_files[0].bytes);
	CALL(&s, "install -d -m 700", INSTALL_CONTROLLER_DIR);
	for (size_t i = 0; i < names.count; i++) {
		size_t length = 0;
		const char *bytes = file_read(a, path_join(a, directory, names.items[i]),
					      CONTROLLER_FILE_LIMIT, &length, e);
		if (!bytes)
			return NULL;
		buf_printf(&s.text, "printf %%s '%s' | base64 -d | ",
			   base64_encode(a, bytes, length));
		CALL(&s, "put", path_join(a, INSTALL_CONTROLLER_DIR, names.items[i]), "600");
	}
	CALL(&s, "place_binary", INSTALL_STAGED_BINARY, INSTALL_CONTROLLER_DIR "/" LOCAL_BINARY,
	     hash);
	add_controller_service(&s);
	return buf_finish(&s.text, a);
}

const char *install_stop_controller_script(struct arena *a, const char *before,
					   const char *afterwards)
{
	SCOPED(script_free) struct script s = { a };

	buf_printf(&s.text, "%s%s\n", install_files[0].bytes, before);
	CALL(&s, "stop_service", CONTROLLER_SERVICE);
	buf_printf(&s.text, "%s\n", afterwards);
	return buf_finish(&s.text, a);
}

const char *install_restart_controller_script(struct arena *a, const char *before,
					      const char *while_stopped)
{
	SCOPED(script_free) struct script s = { a };

	buf_puts(&s.text, install_stop_controller_script(a, before, while_stopped));
	add_controller_service(&s);
	return buf_finish(&s.text, a);
}
