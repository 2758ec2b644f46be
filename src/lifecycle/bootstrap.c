#include "lifecycle/bootstrap.h"

#include "base/file.h"
#include "base/random.h"
#include "base/scratch.h"
#include "controller/directory/controller.h"
#include "jujudata/clouds.h"
#include "jujudata/keys.h"
#include "lifecycle/bootstrap_record.h"
#include "lifecycle/local_controller.h"
#include "lifecycle/machine.h"
#include "model/core/model_config.h"
#include "net/address.h"
#include "spec/access.h"
#include "spec/constraints.h"
#include "spec/executable.h"
#include "spec/names.h"
#include "spec/os_base.h"
#include "spec/settings/arguments.h"
#include "spec/version.h"

#define ADDRESS_KEY "api-address"
#define DEFAULT_BASE "ubuntu@24.04"

struct bootstrap {
	struct lifecycle *lc;
	struct arena *arena;
	const struct bootstrap_options *options;
	struct known_controller controller;
	struct controller_seed seed; /* its `base` and `address` start as what was asked for */
	json_t *constraints;         /* of the controller's machine */
	int port;
	struct controller_created created;

	/* What a failure has to undo. */
	bool is_recorded, runs_here;
	struct provider *provider; /* once it has been asked for a machine */
};

static bool check_name_free(const struct client_files *files, const char *name, struct err *e)
{
	return !client_entry(files, FILE_CONTROLLERS, name) ||
	       err_set(e, ERR_ALREADY_EXISTS, "controller \"%s\" already exists", name);
}

static bool name_controller(struct bootstrap *b, struct err *e)
{
	struct arena *a = b->arena;
	struct known_controller *controller = &b->controller;
	const char *name = b->options->name;
	struct client_files files;
	struct cloud_spec cloud;

	if (!client_cloud_resolve(a, b->options->place ?: cloud_type_by_default->built_in.name,
				  b->options->credential, &cloud, e) ||
	    !client_files_read(a, &files, e))
		return false;

	const struct cloud_type *type = cloud_type_get(cloud.type);
	if (!name)
		name = type->is_local ? cloud.name
				      : arena_printf(a, "%s-%s", cloud.name, cloud.region);
	if (!controller_name_valid(name))
		return err_set(e, ERR_NOT_VALID, "\"%s\" is not a valid controller name", name);
	*controller = known_controller_named(&files, name);
	controller->cloud = type;
	controller->spec = cloud;
	controller->uuid = random_uuid(random_system(), a);
	controller->mark = (struct mark){ controller->uuid, random_uuid(random_system(), a),
					  random_secret(random_system(), a) };
	return check_name_free(&files, name, e);
}

/* Its machine is lent this host's socket, so the cloud needs no listener and no certificate. */
static json_t *definition_for_controller(struct arena *a, const struct known_controller *controller)
{
	json_t *definition = json_keep(a, json_deep_copy(controller->spec.definition));

	if (!controller->cloud->lent_endpoint ||
	    !str_after(controller->spec.endpoint, UNIX_ENDPOINT))
		return definition;
	json_put_text(definition, "endpoint", controller->cloud->lent_endpoint);
	JSON_EACH (region, json_object_get(definition, "regions"))
		if (str_eq(json_get_text(region, "endpoint"), controller->spec.endpoint))
			json_object_del(region, "endpoint");
	return definition;
}

static bool fill_seed(struct bootstrap *b, struct err *e)
{
	struct arena *a = b->arena;
	const struct known_controller *controller = &b->controller;
	struct controller_seed *seed = &b->seed;

	*seed = (struct controller_seed){
		.uuid = controller->uuid,
		.name = controller->name,
		.admin_password = random_secret(random_system(), a),
		.cloud = controller->spec.name,
		.cloud_type = controller->spec.type,
		.region = controller->spec.region,
		.cloud_definition = definition_for_controller(a, controller),
		.credential_name = controller->spec.credential_name,
		.credential = controller->spec.credential,
		.model_uuid = controller->mark.model_uuid,
		.first_model = str_or(b->options->add_model, controller->cloud->first_model),
		.model_config = settings_from_options(a, b->options->config, e),
	};
	if (!seed->model_config)
		return false;
	if (seed->first_model && !model_name_valid(seed->first_model))
		return err_set(
			e, ERR_NOT_VALID,
			"\"%s\" is not a valid model name: use lower-case letters, digits and "
			"hyphens",
			seed->first_model);
	seed->model_defaults = settings_from_options(a, b->options->model_defaults, e);
	return seed->model_defaults &&
	       client_keys_authorize(a, seed->model_config, seed->model_defaults, e);
}

static bool read_machine_options(struct bootstrap *b, struct err *e)
{
	struct arena *a = b->arena;
	const struct bootstrap_options *options = b->options;
	const struct cloud_type *cloud = b->controller.cloud;
	struct controller_seed *seed = &b->seed;
	json_t *own = constraints_parse(a, strings_join(a, options->own_constraints, " "), e);

	seed->constraints =
		own ? constraints_parse(a, strings_join(a, options->constraints, " "), e) : NULL;
	if (!seed->constraints ||
	    (options->base && !(seed->base = base_parse(a, options->base, e))))
		return false;
	b->constraints = constraints_merge(a, seed->constraints, own);
	if (!cloud_check_architecture(cloud, constraints_architecture(b->constraints), true, e))
		return false;
	seed->address = arena_strdup(a, json_get_text(seed->model_config, ADDRESS_KEY));
	if (seed->address && (!cloud->is_local || !host_is_numeric(seed->address)))
		return err_set(e, ERR_NOT_VALID,
			       ADDRESS_KEY " is for the local cloud, and must be an IP address");
	json_object_del(seed->model_config, ADDRESS_KEY);
	seed->config = bootstrap_take_controller_config(b->lc, seed->model_config, &b->port, e);
	if (!seed->config)
		return false;
	return !options->placement || cloud->takes_placement ||
	       err_set(e, ERR_NOT_SUPPORTED, "the %s cloud has no placement \"%s\"", cloud->name,
		       options->placement);
}

static struct instance_request describe_machine(const struct bootstrap *b)
{
	json_t *config = json_keep(b->arena, json_object());

	json_object_update(config, b->seed.model_defaults);
	json_object_update(config, cloud_spec_config(b->arena, &b->controller.spec));
	json_object_update(config, b->seed.model_config);
	return (struct instance_request){
		.mark = b->controller.mark,
		.agent.machine = "0",
		.base = str_or(b->seed.base,
			       str_or(json_get_text(config, "default-base"), DEFAULT_BASE)),
		.constraints = b->constraints,
		.placement = b->options->placement,
		.model_config = config,
		.is_controller = true,
	};
}

/* Finds what faults it can before anything is made. A listing proves endpoint and credential. */
static bool choose_provider(struct bootstrap *b, const struct instance_request *request,
			    struct err *e)
{
	struct arena *a = b->arena;
	const struct cloud_type *cloud = b->controller.cloud;
	struct instances visible;

	if (!model_config_check(a, request->model_config, json_keep(a, json_array()), e))
		return false;

	const char *binary = controller_binary(b->options->binaries,
					       constraints_architecture(b->constraints), e);
	if (!binary || !executable_check_portable(binary, e))
		return false;

	struct provider *provider = controller_provider(a, &b->controller, e);
	if (!provider || !(cloud->check_request ? cloud->check_request(provider, b->seed.base, e)
						: provider->ops->list(provider, a, &visible, e)))
		return false;
	b->provider = provider;
	return true;
}

/* The controller's files are made here, so its machine needs nothing but a shell. */
static const char *make_script(struct bootstrap *b, const char *binary, struct err *e)
{
	SCOPED(arena_free) struct arena scratch = { 0 };
	struct arena *a = b->arena;
	const char *directory = scratch_make(
		&scratch, path_join(a, str_or(getenv("TMPDIR"), "/tmp"), "geas-bootstrap-"), e);
	struct controller_network network = {
		.listen_host = strchr(b->seed.address, ':') ? "::" : "0.0.0.0",
		.port = b->port ? b->port : CONTROLLER_DEFAULT_PORT,
		.elsewhere = true,
	};

	strings_add(a, &network.hosts, b->seed.address);
	return directory && controller_create(a, directory, &b->seed, &network, &b->created, e)
		       ? install_controller_script(a, directory, binary, e)
		       : NULL;
}

static bool install(struct bootstrap *b, struct remote_shell *shell, const struct instance *machine,
		    struct err *e)
{
	b->seed.instance_id = machine->id;
	b->seed.hostname = machine->hostname;
	b->seed.address = machine->address;
	b->seed.hardware = machine->hardware;
	if (str_empty(machine->address))
		return err_set(e, ERR_NOT_FOUND, "%s has no address", machine->id);

	const char *architecture = str_or(hardware_architecture(b->arena, machine->hardware),
					  constraints_architecture(b->constraints));
	const char *binary = controller_binary(b->options->binaries, architecture, e);
	if (!binary)
		return false;

	say_info(b->lc, "Installing the controller on %s (%s)", machine->id, machine->address);
	const char *script = make_script(b, binary, e);
	if (!script || !shell->copy(shell, binary, INSTALL_STAGED_BINARY, e) ||
	    !shell->run(shell, script, e))
		return err_wrap(e, "installing the controller on %s", machine->id);

	const struct admin_login login = {
		.controller = b->seed.name,
		.endpoints = b->created.api_addresses,
		.ca_cert = b->created.ca_cert,
		.password = b->seed.admin_password,
	};
	return lifecycle_await_login(b->lc, &login, e);
}

static bool create(struct bootstrap *b, struct err *e)
{
	if (b->controller.cloud->is_local) {
		b->runs_here = local_controller_create(b->lc, &b->controller, &b->seed, b->port,
						       &b->created, e);
		return b->runs_here;
	}

	struct instance_request request = describe_machine(b);
	struct instance made = { 0 };
	b->controller.spec.project = cloud_project(b->controller.spec.type, request.model_config);
	b->is_recorded = bootstrap_record_write(b->arena, &b->controller, e);
	if (!b->is_recorded || !choose_provider(b, &request, e))
		return false;

	struct remote_shell *shell =
		controller_machine_launch(b->lc, &b->controller, b->provider, request, &made, e);
	b->seed.base = str_or(b->seed.base, str_or(made.base, request.base));
	return shell && install(b, shell, &made, e);
}

static void undo(struct bootstrap *b)
{
	const struct known_controller *controller = &b->controller;
	struct err e = { 0 };

	if (b->provider && !controller_machine_destroy(b->provider, &controller->mark, &e))
		say_warning(b->lc, "%s; finish with \"geas kill-controller %s\"", e.msg,
			    controller->name);
	else if ((b->runs_here && !local_controller_remove(b->lc, controller, &e)) ||
		 (b->is_recorded && !bootstrap_record_remove(b->arena, controller, &e)))
		say_warning(b->lc, "%s", e.msg);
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

static bool remember(const struct bootstrap *b, struct err *e)
{
	struct arena *a = b->arena;
	const struct controller_seed *seed = &b->seed;
	SCOPED(client_edit_end) struct client_edit edit = { 0 };
	struct client_files *files = &edit.files;
	if (!client_edit_begin(a, &edit, e) || !check_name_free(files, seed->name, e))
		return false;

	client_controller_remove(files, seed->name); /* any remains of a namesake */
	put_controller(client_entry_make(files, FILE_CONTROLLERS, seed->name), seed, &b->created);
	client_admin_put(files, seed->name, seed->admin_password);

	JSON_EACH_KEY (model, uuid, b->created.models)
		client_model_put(files, seed->name, arena_printf(a, ADMIN_USER "/%s", model),
				 json_string_value(uuid));
	if (seed->first_model)
		client_set_current_model(files, seed->name,
					 arena_printf(a, ADMIN_USER "/%s", seed->first_model));
	if (!b->options->no_switch)
		client_set_current_controller(files, seed->name);
	return client_edit_commit(&edit, e);
}

const char *bootstrap_controller(struct lifecycle *lc, const struct bootstrap_options *options,
				 struct err *e)
{
	struct bootstrap b = { lc, lc->arena, options };

	if (!name_controller(&b, e) || !fill_seed(&b, e) || !read_machine_options(&b, e))
		return NULL;
	/* Without its password in the client files, nobody could use the controller. */
	if (!create(&b, e) || !remember(&b, e)) {
		undo(&b);
		return NULL;
	}
	JSON_EACH (warning, b.created.warnings)
		say_warning(lc, "%s", json_string_value(warning));
	say_info(lc, "Bootstrap complete, controller \"%s\" is now available at %s", b.seed.name,
		 strings_join(b.arena, b.created.api_addresses, ", "));
	if (b.seed.first_model)
		say_info(lc, "Initial model \"%s\" added", b.seed.first_model);
	return b.seed.name;
}
