#include "lifecycle/restore_site.h"

#include "base/random.h"
#include "cloud/owned.h"
#include "controller/directory/directory.h"
#include "jujudata/keys.h"
#include "lifecycle/bootstrap_record.h"
#include "lifecycle/machine.h"
#include "spec/constraints.h"
#include "spec/ssh_key.h"

#define SSH_PLACEMENT "ssh:"

/* Those that the backup knows come first, since its records fit them. */
static struct strings hosts_in_order(struct arena *a, const struct site_request *request)
{
	struct strings known = request->controller->hosts, hosts = { 0 };

	JSON_EACH (host, json_object_get(request->backup, "hosts"))
		if (strings_contain(known, json_string_value(host)))
			strings_add(a, &hosts, json_string_value(host));
	STRINGS_EACH (host, known)
		strings_add_once(a, &hosts, host);
	return hosts;
}

static bool holds_controller(struct ssh_host *host, const struct site_request *request)
{
	struct arena *a = host->client.arena;
	const char *ca_cert = str_trim(a, json_get_or(request->backup, "ca-cert", ""));
	const char *test =
		arena_printf(a, "[ \"$(cat " INSTALL_CONTROLLER_DIR "/" CA_CERT_FILE ")\" = %s ]",
			     install_quote(a, ca_cert));

	return host->shell.run(&host->shell, test, &(struct err){ 0 });
}

/* Another machine may have been given a lost one's address, so a login proves nothing. */
static bool is_own(struct ssh_host *host, const struct site_request *request,
		   const struct host_facts *facts)
{
	return holds_controller(host, request) ||
	       mark_matches(&request->controller->mark, &facts->instance.mark);
}

static void use_host(struct restore_site *site, struct ssh_host *host, const char *address)
{
	*site = (struct restore_site){ SITE_OWN, address, host, &host->shell };
}

static bool use_new_host(const struct known_controller *controller, struct ssh_host *host,
			 const char *address, struct host_facts *facts, struct restore_site *site,
			 struct err *e)
{
	/* One with the mark was claimed by a restore that did not finish, or has lost its files. */
	if (!mark_matches(&controller->mark, &facts->instance.mark) &&
	    !ssh_host_check_free(host, NULL, facts, e))
		return false;
	*site = (struct restore_site){ SITE_GIVEN_HOST, address, host, &host->shell,
				       facts->instance };
	site->instance.base = facts->base;
	return !controller->cloud || !controller->cloud->check_host ||
	       controller->cloud->check_host(host->client.arena, &controller->spec, &host->shell,
					     e);
}

static bool choose_given(struct lifecycle *lc, const struct site_request *request,
			 const char *destination, struct restore_site *site, struct err *e)
{
	const struct known_controller *controller = request->controller;
	struct ssh_host *host = ssh_host_open_anew(client_ssh(lc->arena), destination, e);
	struct host_facts facts;

	if (!host || !ssh_host_describe(host, &facts, e))
		return false;

	const char *address = strings_contain(controller->hosts, host->name)
				      ? host->name
				      : facts.instance.address;
	if (!strings_contain(controller->hosts, address))
		return err_set(e, ERR_NOT_VALID,
			       "%s has the address %s, but agents seek the controller at %s",
			       host->name, address,
			       strings_join(lc->arena, controller->hosts, ", "));
	if (!holds_controller(host, request))
		return use_new_host(controller, host, address, &facts, site, e);
	use_host(site, host, address);
	return true;
}

/*
 * `own` is the instance that carries the controller's mark, or NULL. A bare host that has the
 * address, and a key that ssh accepts, needs no --to.
 */
static bool choose_known(struct lifecycle *lc, const struct site_request *request,
			 const struct instance *own, struct restore_site *site, struct err *e)
{
	struct strings hosts = hosts_in_order(lc->arena, request);

	err_set(e, ERR_NOT_FOUND, "the controller has no known address");
	STRINGS_EACH (address, hosts) {
		struct ssh_host *host = ssh_host_open(client_ssh(lc->arena), address, NULL, e);
		struct host_facts facts;

		if (!host || !ssh_host_describe(host, &facts, e))
			continue;
		if (is_own(host, request, &facts) || (own && str_eq(own->address, address))) {
			use_host(site, host, address);
			return true;
		}
		if (hosts.count == 1 && !own && str_empty(facts.occupant))
			return use_new_host(request->controller, host, address, &facts, site, e);
		err_set(e, ERR_NOT_OWNED, "%s shows no sign of being the controller's machine",
			address);
	}
	return false;
}

static bool advise_given_host(const struct site_request *request, struct err *e)
{
	const struct strings *hosts = &request->controller->hosts;

	return err_set(e, e->code,
		       "%s\nIf a new machine has taken its place, add --to " SSH_PLACEMENT
		       "USER@%s",
		       e->msg, hosts->count ? hosts->items[0] : "HOST");
}

static bool choose_new(struct lifecycle *lc, const struct site_request *request,
		       struct restore_site *site, struct err *e)
{
	const struct cloud_type *cloud = request->controller->cloud;
	struct strings hosts = hosts_in_order(lc->arena, request);

	if (request->answers || hosts.count == 0)
		return err_wrap(e, "the controller is running, but no machine of its lets us in");
	if (!request->placement && !cloud->enter)
		return err_set(e, ERR_USAGE,
			       "the controller's machine has gone: give another the address %s, and"
			       " name it with --to",
			       hosts.items[0]);
	*site = (struct restore_site){ SITE_NEW_INSTANCE, hosts.items[0],
				       .placement = request->placement };
	return true;
}

static bool choose_on_cloud(struct lifecycle *lc, const struct site_request *request,
			    struct restore_site *site, struct err *e)
{
	const struct known_controller *controller = request->controller;
	struct provider *provider = provider_open(lc->arena, &controller->spec, NULL, e);
	struct instances found;

	if (!provider || !provider->ops->find(provider, lc->arena, &controller->mark, &found, e))
		return err_wrap(e, "looking for the controller's machine");

	const struct instance *own = found.count ? found.items : NULL;
	const char *first =
		json_string_value(json_array_get(json_object_get(request->backup, "hosts"), 0));
	bool is_alone = controller->hosts.count == 1 && str_eq(controller->hosts.items[0], first);

	if (own && is_alone && controller->cloud->enter && !controller->given_host) {
		if (own->power != INSTANCE_RUNNING)
			return err_set(
				e, ERR_NOT_VALID,
				"the controller's instance %s is stopped: start it, or delete"
				" it to have another made",
				own->id);
		*site = (struct restore_site){ SITE_OWN, first,
					       .shell = controller->cloud->enter(
						       lc->arena, provider, own->id) };
		return true;
	}
	if (choose_known(lc, request, own, site, e))
		return true;
	if (site->kind == SITE_GIVEN_HOST)
		return false;
	if (own)
		return err_set(e, e->code,
			       "%s\nInstance %s still carries the controller's mark. If it is lost,"
			       " remove it from the cloud first.",
			       e->msg, own->id);
	return choose_new(lc, request, site, e);
}

bool restore_site_choose(struct lifecycle *lc, const struct site_request *request,
			 struct restore_site *site, struct err *e)
{
	const struct cloud_type *cloud = request->controller->cloud;
	const char *destination = str_after(str_or(request->placement, ""), SSH_PLACEMENT);

	if (destination)
		return choose_given(lc, request, destination, site, e);
	if (cloud && !cloud->uses_existing_hosts)
		return choose_on_cloud(lc, request, site, e);
	if (request->placement)
		return err_set(
			e, ERR_USAGE,
			"this client cannot make a machine for the controller, so --to must be"
			" " SSH_PLACEMENT "[USER@]HOST");
	return choose_known(lc, request, NULL, site, e) || advise_given_host(request, e);
}

/* As at bootstrap, and whoever restores can log in to it. */
static bool describe_machine(struct arena *a, const struct site_request *request,
			     struct instance_request *machine, struct err *e)
{
	const struct known_controller *controller = request->controller;
	json_t *config =
		json_keep(a, json_deep_copy(json_object_get(request->backup, "model-config")));
	json_t *own = json_keep(a, json_object());

	if (!client_keys_authorize(a, own, NULL, e))
		return false;
	json_put_text(config, AUTHORIZED_KEYS,
		      arena_printf(a, "%s\n%s", json_get_or(config, AUTHORIZED_KEYS, ""),
				   json_get_or(own, AUTHORIZED_KEYS, "")));
	*machine = (struct instance_request){
		.mark = controller->mark,
		.agent.machine = "0",
		.base = json_get_or(request->backup, "base", ""),
		.constraints = constraints_merge(
			a, json_object_get(request->backup, "constraints"),
			json_keep(a, json_pack("{s:s}", "arch", request->architecture))),
		.model_config = config,
		.is_controller = true,
	};
	if (!controller->cloud)
		machine->mark =
			(struct mark){ controller->uuid, "-", random_secret(random_system(), a) };
	return true;
}

/* The record comes first, so that destroy-controller knows of whatever is put on the host. */
static bool claim(struct lifecycle *lc, const struct known_controller *controller,
		  const struct instance_request *machine, struct ssh_host *host, struct err *e)
{
	struct arena *a = lc->arena;
	const char *destination = arena_printf(a, "%s@%s", host->user, host->name);

	return ssh_host_remember(host, e) &&
	       (!controller->cloud || bootstrap_record_set_host(a, controller, destination, e)) &&
	       ssh_host_claim(host, machine, e);
}

static bool launch(struct lifecycle *lc, const struct known_controller *controller,
		   struct instance_request machine, struct restore_site *site, struct err *e)
{
	struct provider *provider = controller_provider(lc->arena, controller, e);

	machine.placement = site->placement;
	machine.address = site->address;
	if (!provider || !bootstrap_record_set_host(lc->arena, controller, NULL, e) ||
	    !ssh_host_forget(client_ssh(lc->arena), site->address, e))
		return false;
	site->shell =
		controller_machine_launch(lc, controller, provider, machine, &site->instance, e);
	if (site->shell)
		return true;

	/* Nothing had the mark before, so whatever has it now is ours, and empty. */
	struct err cleanup = { 0 };
	if (!controller_machine_destroy(provider, &controller->mark, &cleanup))
		say_warning(lc, "the new machine is left: %s", cleanup.msg);
	return err_set(e, e->code,
		       "%s\nA machine that you make yourself with that address can be named with"
		       " --to " SSH_PLACEMENT "USER@%s",
		       e->msg, site->address);
}

bool restore_site_prepare(struct lifecycle *lc, const struct site_request *request,
			  struct restore_site *site, struct err *e)
{
	struct instance_request machine;

	if (site->kind == SITE_OWN)
		return !site->host || ssh_host_remember(site->host, e);
	if (!describe_machine(lc->arena, request, &machine, e))
		return false;
	return site->kind == SITE_GIVEN_HOST
		       ? claim(lc, request->controller, &machine, site->host, e)
		       : launch(lc, request->controller, machine, site, e);
}
