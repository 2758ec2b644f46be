#include "cloud/install.h"

#include "base/base64.h"
#include "base/digest.h"
#include "base/file.h"
#include "base/yaml.h"
#include "cloud/install/settings.h"
#include "spec/names.h"
#include "spec/settings/model_keys.h"
#include "spec/settings/user_data.h"
#include "spec/ssh_key.h"

#define SCRIPT_PATH JUJU_LIB_DIR "/install.sh"
/* On every member of a cluster too: no agent has this name. */
#define CONTROLLER_SERVICE INSTALL_SERVICE_PREFIX "machine-0"
#define CONTROLLER_FILE_LIMIT (64 * MIB)
#define SHORT_ID_LENGTH 6

/* Who runs a machine's script. */
enum runner {
	BY_SHELL,
	BY_SHELL_AFTER_CLOUD_CONFIG,
	BY_CLOUD_INIT,
};

char *install_hostname(struct arena *a, const struct instance_request *request)
{
	const char *uuid = request->mark.model_uuid;
	const char *tag = tag_format(a, TAG_MACHINE, request->agent.machine);

	return arena_printf(a, "juju-%s-%s", uuid + strlen(uuid) - SHORT_ID_LENGTH,
			    str_after(tag, "machine-"));
}

static bool read_user_data(struct arena *a, const struct instance_request *request,
			   struct user_data *data, struct err *e)
{
	return user_data_parse(a, json_get_or(request->model_config, USER_DATA_KEY, ""), data, e) ||
	       err_wrap(e, USER_DATA_KEY);
}

static void add_proxies(struct script *s, const json_t *config)
{
	/* With nothing to say, the files are left to the agent, which writes them at less cost. */
	if (!*proxy_file(s->arena, config, PROXY_FILE_APT).text)
		return;
	for (enum proxy_file_kind kind = 0; kind < PROXY_FILE_KINDS; kind++) {
		struct proxy_file file = proxy_file(s->arena, config, kind);

		script_put_file(s, file.path, "644", file.text);
		if (kind == PROXY_FILE_SHELL)
			buf_puts(&s->text, file.text);
	}
}

/* As in Juju, cloud-init's own key outranks the model's. A bootstrap's values are still text. */
static bool is_enabled(struct arena *a, const json_t *config, const char *key,
		       const json_t *in_user_data)
{
	const json_t *value = in_user_data ?: json_object_get(config, key);
	struct err not_true;

	if (value)
		value = json_keep(
			a, setting_coerce(a, setting_find(model_keys, key), value, &not_true));
	return json_is_true(value);
}

static void add_packages(struct script *s, const json_t *config, const struct user_data *data)
{
	bool upgrades = is_enabled(s->arena, config, "enable-os-upgrade",
				   json_object_get(data->others, USER_DATA_UPGRADE));
	bool refreshes = is_enabled(s->arena, config, "enable-os-refresh-update",
				    json_object_get(data->others, USER_DATA_UPDATE));

	package_setting_add(s, config, PACKAGE_SETTING_MIRROR);
	if (refreshes || upgrades || data->packages.count)
		script_attempt(s, "refreshing apt's lists", "refresh_lists", (struct strings){ 0 });
	if (upgrades)
		script_attempt(s, "upgrading its packages", "upgrade_packages",
			       (struct strings){ 0 });
	if (data->packages.count)
		script_attempt(s, "installing packages", "install_packages", data->packages);
}

static void add_commands(struct script *s, const char *step, const json_t *commands)
{
	struct arena *a = s->arena;
	struct strings lines = { 0 };

	JSON_EACH (command, commands) {
		struct strings words = { 0 };

		STRINGS_EACH (word, json_to_strings(a, command))
			strings_add(a, &words, install_quote(a, word));
		strings_add(a, &lines, json_string_value(command) ?: strings_join(a, words, " "));
	}
	if (lines.count)
		script_attempt(s, step, "run_commands", STRINGS_OF(strings_join(a, lines, "\n")));
}

static void add_cloud_init_check(struct script *s, const struct user_data *data, enum runner runner)
{
	struct strings keys = { 0 };

	STRINGS_EACH (key, json_sorted_keys(s->arena, data->others))
		if (!str_eq(key, USER_DATA_UPDATE) && !str_eq(key, USER_DATA_UPGRADE))
			strings_add(s->arena, &keys, key);
	if (keys.count)
		CALL(s, "check_cloud_init", strings_join(s->arena, keys, ", "),
		     runner == BY_SHELL ? "false" : "true");
}

/* In the order that Juju's user data has in cloud-init. */
static void add_preparation(struct script *s, const struct instance_request *request,
			    const struct user_data *data, enum runner runner)
{
	const json_t *config = request->model_config;

	if (runner == BY_CLOUD_INIT)
		buf_puts(&s->text, "report_failure\n");
	else
		buf_puts(&s->text, request->is_prepared ? "await_boot\n" : "await_cloud_init\n");
	CALL(s, "make_user",
	     ssh_keys_merge(s->arena, "", json_get_or(config, AUTHORIZED_KEYS, "")));
	add_cloud_init_check(s, data, runner);
	add_proxies(s, config);
	add_packages(s, config, data);
	add_commands(s, "running preruncmd", data->before);
	/* Seeding takes many times as long as all else that a prepared machine does. */
	if (!request->is_prepared)
		buf_puts(&s->text, "await_snapd\n");
	package_setting_add(s, config, PACKAGE_SETTING_SNAP);
}

static bool add_agent(struct script *s, const struct instance_request *request, const char *tag,
		      struct err *e)
{
	struct arena *a = s->arena;
	const char *binary = agent_binary_path(a, tag);

	if (!request->is_prepared) {
		const char *hash = request->binary_sha256 ?: sha256_file(a, request->binary, e);

		if (!hash)
			return false;
		CALL(s, "place_binary", INSTALL_STAGED_BINARY, binary, hash,
		     agent_conf_path(a, tag));
	}
	CALL(s, "link_exec", binary);
	buf_puts(&s->text, "await_network\nend_steps\n");
	CALL(s, "start_service", arena_printf(a, INSTALL_SERVICE_PREFIX "%s", tag),
	     arena_printf(a, "%s " ROLE_SUPERVISOR " %s", binary, tag));
	return true;
}

static const char *machine_script(struct arena *a, const struct instance_request *request,
				  enum runner runner, struct err *e)
{
	SCOPED(script_free) struct script s = script_begin(a);
	bool has_agent = !request->is_controller;
	const char *tag = has_agent ? tag_format(a, TAG_MACHINE, request->agent.machine) : NULL;
	const char *conf = has_agent ? agent_conf_path(a, tag) : "";
	struct user_data data;

	if (!read_user_data(a, request, &data, e))
		return NULL;
	if (has_agent && !request->is_prepared)
		script_put_file(&s, conf, "600", agent_conf_format(a, &request->agent));
	CALL(&s, "begin_installation", conf);
	add_preparation(&s, request, &data, runner);
	if (has_agent && !add_agent(&s, request, tag, e))
		return NULL;
	add_commands(&s, "running postruncmd", data.after);
	buf_puts(&s.text, "end_steps\n");
	return buf_finish(&s.text, a);
}

const char *install_script(struct arena *a, const struct instance_request *request,
			   bool cloud_init_has_config, struct err *e)
{
	return machine_script(a, request,
			      cloud_init_has_config ? BY_SHELL_AFTER_CLOUD_CONFIG : BY_SHELL, e);
}

const char *install_await_script(struct arena *a)
{
	SCOPED(script_free) struct script s = script_begin(a);

	buf_puts(&s.text, "await_cloud_init\n");
	return buf_finish(&s.text, a);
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

/* Ahead of the user's, since cloud-init gives up on the list at a file that it cannot write. */
static void add_file(struct arena *a, json_t *keys, const char *path, const char *mode,
		     const char *text)
{
	json_t *file =
		json_pack("{s:s, s:s, s:s, s:s}", "path", path, "permissions", mode, "encoding",
			  "b64", "content", base64_encode(a, text, strlen(text)));

	json_array_insert_new(json_child_array(keys, "write_files"), 0, file);
}

/* Some keys make cloud-init run apt, before our script has told it of the proxies. */
static const char *cloud_config(struct arena *a, const struct instance_request *request,
				json_t *keys)
{
	struct proxy_file apt = proxy_file(a, request->model_config, PROXY_FILE_APT);

	if (*apt.text)
		add_file(a, keys, apt.path, "0644", apt.text);
	return arena_printf(a, "#cloud-config\n%s", yaml_format(a, keys, YAML_AS_INSERTED));
}

const char *install_cloud_config(struct arena *a, const struct instance_request *request,
				 struct err *e)
{
	struct user_data data;

	if (!read_user_data(a, request, &data, e))
		return NULL;
	return json_object_size(data.others) ? cloud_config(a, request, data.others) : "";
}

const char *install_user_data(struct arena *a, const struct instance_request *request,
			      struct err *e)
{
	struct user_data data;
	const char *script = machine_script(a, request, BY_CLOUD_INIT, e);

	if (!script || !read_user_data(a, request, &data, e))
		return NULL;
	add_file(a, data.others, SCRIPT_PATH, "0600", script);
	if (request->host_key.private_text)
		json_put(data.others, "ssh_keys",
			 json_pack("{s:s, s:s}", "ed25519_private", request->host_key.private_text,
				   "ed25519_public", request->host_key.public_line));
	json_put(data.others, "runcmd", json_pack("[[s, s]]", "sh", SCRIPT_PATH));
	return cloud_config(a, request, data.others);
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
	SCOPED(script_free) struct script s = script_begin(a);
	const char *hash = sha256_file(a, binary, e);
	struct strings names;

	if (!hash || !dir_list(a, directory, &names, e))
		return NULL;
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
	SCOPED(script_free) struct script s = script_begin(a);

	buf_printf(&s.text, "%s\n", before);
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
