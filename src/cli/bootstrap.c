/* bootstrap. */
#include "base/random.h"
#include "cli/controller_cloud.h"
#include "cli/families.h"
#include "cli/output.h"
#include "cli/settings.h"
#include "cli/table.h"
#include "spec/names.h"
#include "spec/version.h"

#define ADMIN "admin"
#define PORT_KEY "api-port"

struct bootstrap_options {
	const char *add_model;
	struct strings config, model_defaults;
	bool no_switch, list_clouds, force;
};

/* Juju takes these through --config too. As model config they would be ignored. */
static const char *const unbuilt_keys[] = {
	"admin-secret",   "auditing-enabled", "autocert-dns-name", "ca-cert",
	"ca-private-key", "identity-url",     "juju-mgmt-space",   "public-dns-address",
};

/* `spec` is CLOUD[/REGION]. */
static const struct controller_cloud *choose_cloud(struct arena *a, const char *spec, struct err *e)
{
	const char *name = spec;
	const char *region = NULL;
	str_cut(a, spec, '/', &name, &region);
	const struct controller_cloud *cloud = controller_cloud_find(a, name, e);
	if (!cloud || !region || str_eq(region, cloud->region))
		return cloud;
	err_set(e, ERR_NOT_FOUND, "cloud \"%s\" has no region \"%s\", only \"%s\"", name, region,
		cloud->region);
	return NULL;
}

static bool check_name_free(const struct client_files *files, const char *name, struct err *e)
{
	return !client_entry(files, FILE_CONTROLLERS, name) ||
	       err_set(e, ERR_ALREADY_EXISTS, "controller \"%s\" already exists", name);
}

static bool name_controller(struct invocation *in, struct known_controller *controller,
			    struct err *e)
{
	struct arena *a = in->arena;
	struct client_files files;
	controller->cloud =
		in->args.count > 0 ? choose_cloud(a, in->args.items[0], e) : controller_clouds[0];
	if (!controller->cloud || !client_files_read(a, &files, e))
		return false;

	const char *name = in->args.count > 1 ? in->args.items[1] : controller->cloud->name;
	if (!controller_name_valid(name))
		return err_set(e, ERR_NOT_VALID, "\"%s\" is not a valid controller name", name);
	controller->name = name;
	controller->uuid = random_uuid(random_system(), a);
	controller->juju_data = files.directory;
	controller->directory = client_local_directory(&files, name);
	return check_name_free(&files, name, e);
}

/* Removes the controller's own keys from --config, which leaves the models'. */
static bool take_controller_config(json_t *config, int *port, struct err *e)
{
	for (size_t i = 0; i < COUNT_OF(unbuilt_keys); i++)
		if (json_object_get(config, unbuilt_keys[i]))
			return err_set(e, ERR_NOT_IMPLEMENTED, "--config %s is not built yet",
				       unbuilt_keys[i]);

	const json_t *value = json_object_get(config, PORT_KEY);
	if (!value)
		return true;
	int64_t number = json_integer_value(value);
	if ((json_is_string(value) && !str_to_int(json_string_value(value), &number)) ||
	    number < 1 || number > UINT16_MAX)
		return err_set(e, ERR_NOT_VALID, PORT_KEY " must be a number from 1 to 65535");
	*port = (int)number;
	json_object_del(config, PORT_KEY);
	return true;
}

static bool fill_seed(struct invocation *in, const struct known_controller *controller,
		      struct controller_seed *seed, struct err *e)
{
	struct arena *a = in->arena;
	const struct bootstrap_options *options = in->options;
	*seed = (struct controller_seed){
		.uuid = controller->uuid,
		.name = controller->name,
		.admin_password = random_secret(random_system(), a),
		.cloud = controller->cloud->name,
		.cloud_type = controller->cloud->name,
		.region = controller->cloud->region,
		.first_model = str_or(options->add_model, controller->cloud->first_model),
		.model_config = settings_from_options(a, options->config, e),
	};
	if (!seed->model_config)
		return false;
	if (seed->first_model && !model_name_valid(seed->first_model))
		return err_set(
			e, ERR_NOT_VALID,
			"\"%s\" is not a valid model name: use lower-case letters, digits and "
			"hyphens",
			seed->first_model);
	seed->model_defaults = settings_from_options(a, options->model_defaults, e);
	return seed->model_defaults != NULL;
}

static void put_controller(json_t *entry, const struct controller_seed *seed,
			   const struct controller_created *created)
{
	json_put_text(entry, "uuid", seed->uuid);
	json_put(entry, "api-endpoints", json_from_strings(created->api_addresses));
	json_put_text(entry, "ca-cert", created->ca_cert);
	json_put_text(entry, "cloud", seed->cloud);
	json_put_text(entry, "region", seed->region);
	json_put_text(entry, "type", seed->cloud_type);
	json_put_text(entry, "agent-version", version_current());
	json_put_int(entry, "controller-machine-count", 1);
	json_put_int(entry, "active-controller-machine-count", 1);
}

static bool remember(struct invocation *in, const struct controller_seed *seed,
		     const struct controller_created *created, struct err *e)
{
	struct arena *a = in->arena;
	const struct bootstrap_options *options = in->options;
	SCOPED(client_edit_end) struct client_edit edit = { 0 };
	struct client_files *files = &edit.files;
	if (!client_edit_begin(a, &edit, e) || !check_name_free(files, seed->name, e))
		return false;

	client_controller_remove(files, seed->name); /* any remains of a namesake */
	put_controller(client_entry_make(files, FILE_CONTROLLERS, seed->name), seed, created);
	json_t *account = client_entry_make(files, FILE_ACCOUNTS, seed->name);
	json_put_text(account, "user", ADMIN);
	json_put_text(account, "password", seed->admin_password);
	json_put_text(account, "last-known-access", "superuser");

	JSON_EACH_KEY (model, uuid, created->models)
		client_model_put(files, seed->name, arena_printf(a, ADMIN "/%s", model),
				 json_string_value(uuid));
	if (seed->first_model)
		client_set_current_model(files, seed->name,
					 arena_printf(a, ADMIN "/%s", seed->first_model));
	if (!options->no_switch)
		client_set_current_controller(files, seed->name);
	return client_edit_commit(&edit, e);
}

static void print_clouds(struct invocation *in)
{
	struct table t = table_new(in, "Cloud|Region|Description");
	for (const struct controller_cloud *const *cloud = controller_clouds; *cloud; cloud++) {
		table_row(&t);
		table_cell(&t, (*cloud)->name);
		table_cell(&t, (*cloud)->region);
		table_cell(&t, (*cloud)->description);
	}
	table_print(&t);
}

static void announce(struct invocation *in, const struct controller_seed *seed,
		     const struct controller_created *created)
{
	JSON_EACH (warning, created->warnings)
		output_warning(in, "%s", json_string_value(warning));
	output_info(in, "Bootstrap complete, controller \"%s\" is now available at %s", seed->name,
		    strings_join(in->arena, created->api_addresses, ", "));
	if (seed->first_model)
		output_info(in, "Initial model \"%s\" added", seed->first_model);
}

static bool bootstrap(struct invocation *in, struct err *e)
{
	const struct bootstrap_options *options = in->options;
	if (options->list_clouds) {
		print_clouds(in);
		return true;
	}

	struct known_controller controller = { 0 };
	struct controller_seed seed;
	struct controller_created created = { 0 };
	int port = 0;
	if (!name_controller(in, &controller, e) || !fill_seed(in, &controller, &seed, e) ||
	    !take_controller_config(seed.model_config, &port, e) ||
	    !controller.cloud->bootstrap(in, &controller, &seed, port, &created, e))
		return false;

	if (remember(in, &seed, &created, e)) {
		announce(in, &seed, &created);
		return true;
	}
	/* Without its password, nobody could use the controller. */
	struct err cleanup = { 0 };
	if (!controller.cloud->remove(in, &controller, &cleanup))
		output_warning(in, "%s", cleanup.msg);
	return false;
}

static const struct flag bootstrap_flags[] = {
	{ "add-model", 0, "Name of the first model", AT(struct bootstrap_options, add_model) },
	{ "config", 0, "A YAML file or key=value: api-port, or config for the first models",
	  AT(struct bootstrap_options, config) },
	{ "model-default", 0, "A YAML file or key=value that every model inherits",
	  AT(struct bootstrap_options, model_defaults) },
	{ "no-switch", 0, "Do not make the new controller current",
	  AT(struct bootstrap_options, no_switch) },
	{ "clouds", 0, "List the clouds, and stop", AT(struct bootstrap_options, list_clouds) },
	{ "force", 0, "Allow any base; no cloud restricts it",
	  AT(struct bootstrap_options, force) },
	{ "agent-version", .unbuilt = true },
	{ "auto-upgrade", .unbuilt = true },
	{ "bootstrap-base", .unbuilt = true },
	{ "bootstrap-constraints", .unbuilt = true },
	{ "bootstrap-image", .unbuilt = true },
	{ "bootstrap-series", .unbuilt = true },
	{ "build-agent", .unbuilt = true },
	{ "constraints", .unbuilt = true },
	{ "controller-charm-channel", .unbuilt = true },
	{ "controller-charm-path", .unbuilt = true },
	{ "credential", .unbuilt = true },
	{ "keep-broken", .unbuilt = true },
	{ "metadata-source", .unbuilt = true },
	{ "regions", .unbuilt = true },
	{ "storage-pool", .unbuilt = true },
	{ "to", .unbuilt = true },
	{ 0 },
};

const struct command bootstrap_commands[] = {
	{
		.name = "bootstrap",
		.usage = "[<cloud>[/<region>] [<controller>]]",
		.summary = "Start a new controller.",
		.help = "With no arguments this starts the controller \"local\" on this host, with a model\n"
			"\"default\". It needs no root. The controller listens on loopback, on port 17070\n"
			"or a free one, and keeps everything under $JUJU_DATA/local/<controller>.\n"
			"\n"
			"Examples:\n"
			"    geas bootstrap\n"
			"    geas bootstrap local test --add-model web --no-switch\n"
			"    geas bootstrap --model-default update-status-hook-interval=30s\n",
		.max_args = 2,
		.flags = bootstrap_flags,
		OPTIONS(struct bootstrap_options),
		.run = bootstrap,
	},
	{ 0 },
};
