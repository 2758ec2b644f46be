#include "lifecycle/machine.h"

#include "base/retry.h"
#include "cloud/job.h"
#include "cloud/owned.h"
#include "cloud/ssh_host.h"
#include "jujudata/keys.h"
#include "lifecycle/local_controller.h"
#include "spec/version.h"

/* MAAS gives up by itself after 30 minutes, unless it is told otherwise. */
#define DEPLOY_TIMEOUT (2 * HOUR)
#define LOGIN_TIMEOUT (10 * MINUTE)
#define FIRST_PAUSE 200
#define LONGEST_PAUSE (10 * SECOND)

const char *controller_binary(const json_t *others, const char *architecture, struct err *e)
{
	const char *path = str_eq(architecture, version_architecture())
				   ? "/proc/self/exe"
				   : json_get_text(others, architecture);

	if (!path)
		err_set(e, ERR_NOT_FOUND,
			"the controller's machine is %s, and this Geas is for %s; give one for %s with --agent-binary",
			architecture, version_architecture(), architecture);
	return path;
}

static struct provider *open_host(struct arena *a, const char *destination, struct err *e)
{
	struct ssh_host *host = ssh_host_open(client_ssh(a), destination, NULL, e);

	return host ? cloud_type_of_hosts->open_host(host) : NULL;
}

struct provider *controller_provider(struct arena *a, const struct known_controller *controller,
				     struct err *e)
{
	const char *destination = str_or(controller->given_host, controller->spec.endpoint);

	if (!controller->cloud->uses_existing_hosts)
		return provider_open(a, &controller->spec, NULL, e);
	if (!str_empty(destination))
		return open_host(a, destination, e);
	return err_null(e, ERR_NOT_VALID, "cloud \"%s\" has no endpoint; it needs [USER@]HOST",
			controller->spec.name);
}

bool controller_machine_destroy(struct provider *provider, const struct mark *mark, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct cloud_job job = { .action = CLOUD_DESTROY, .request.mark = *mark };

	return cloud_job_do(&a, job, provider, e);
}

static bool check_address(const struct instance_request *request, const struct instance *made,
			  struct err *e)
{
	return !request->address || str_empty(made->address) ||
	       str_eq(made->address, request->address) ||
	       err_set(e, ERR_NOT_VALID,
		       "the cloud gave %s the address %s, but agents seek the controller at %s",
		       made->id, made->address, request->address);
}

static bool await_deployment(struct lifecycle *lc, struct provider *provider,
			     const struct mark *mark, struct instance *node, struct err *e)
{
	struct retry retry = { FIRST_PAUSE, LONGEST_PAUSE, .patience = DEPLOY_TIMEOUT };

	while (node->power == INSTANCE_STARTING) {
		say_progress(lc, "%s: %s", node->hostname, node->message);
		if (!retry_pause(&retry))
			return err_set(e, ERR_TIMEOUT, "node %s is still %s", node->hostname,
				       node->message);
		/* The cloud may well be away for a moment in so long a wait. */
		if (inspect_owned(lc->arena, provider, node->id, mark, node, e))
			continue;
		if (e->code != ERR_UNREACHABLE && e->code != ERR_TRY_AGAIN)
			return false;
		node->message = arena_strdup(lc->arena, e->msg);
	}
	if (node->power != INSTANCE_RUNNING)
		return err_set(e, ERR_INTERNAL, "node %s: %s", node->hostname,
			       str_or(node->message, "it is powered off"));
	return !str_empty(node->address) ||
	       err_set(e, ERR_NOT_FOUND, "the cloud knows no address for node %s", node->hostname);
}

/* Logging in fails until cloud-init has put the host key and the user in place. */
static struct remote_shell *await_ssh(struct lifecycle *lc, const char *host_key,
				      const struct instance *node, struct err *e)
{
	struct ssh_host *host = ssh_host_expect(client_ssh(lc->arena), node->address, host_key, e);
	struct retry retry = { FIRST_PAUSE, LONGEST_PAUSE,
			       .deadline = clock_steady() + LOGIN_TIMEOUT };

	if (!host)
		return NULL;
	say_progress(lc, "%s: waiting for SSH at %s, and for cloud-init", node->hostname,
		     node->address);
	do {
		if (host->shell.run(&host->shell, install_await_script(lc->arena), e))
			return &host->shell;
	} while (retry_pause(&retry));
	err_wrap(e, "cannot log in to node %s at %s", node->hostname, node->address);
	return NULL;
}

struct remote_shell *controller_machine_launch(struct lifecycle *lc,
					       const struct known_controller *controller,
					       struct provider *provider,
					       struct instance_request request,
					       struct instance *made, struct err *e)
{
	const struct cloud_type *cloud = controller->cloud;

	/* The machine is given its host key, so the controller's secrets go to no impostor. */
	if (!cloud->enter && !ssh_key_generate(lc->arena, "", &request.host_key, e))
		return NULL;
	if (!cloud->uses_existing_hosts)
		say_info(lc, "Launching the controller's machine on %s", controller->spec.name);

	struct cloud_job job = { .action = CLOUD_CREATE, .request = request };
	const struct instance *created = cloud_job_do(lc->arena, job, provider, e);
	if (!created || !check_address(&request, created, e))
		return NULL;
	*made = *created;
	if (cloud->enter)
		return cloud->enter(lc->arena, provider, made->id);
	if (!await_deployment(lc, provider, &request.mark, made, e) ||
	    !check_address(&request, made, e))
		return NULL;
	return await_ssh(lc, request.host_key.public_line, made, e);
}

bool controller_list_instances(struct arena *a, const struct known_controller *controller,
			       struct instances *found, struct err *e)
{
	bool is_host = controller->cloud->uses_existing_hosts;
	struct instances all = { 0 };

	*found = (struct instances){ 0 };
	if (controller->cloud->is_local)
		return local_controller_list(a, controller, found, e);

	struct provider *provider = controller_provider(a, controller, e);
	/* A cluster outlives the host that it began on. */
	if (!provider || !provider->ops->list(provider, a, &all, e))
		return is_host && controller->hosts.count > 1;
	for (size_t i = 0; i < all.count; i++) {
		const char *uuid = all.items[i].mark.controller_uuid;

		if (is_host || (uuid ? str_eq(uuid, controller->uuid)
				     : all.items[i].power == INSTANCE_STARTING))
			ARENA_PUSH(a, found->items, found->count, all.items[i]);
	}
	return true;
}

/* A later member's host has a token of its own, so its proof is the controller and its model. */
static bool release_host(struct lifecycle *lc, const struct known_controller *controller,
			 struct provider *host, bool is_member, struct err *e)
{
	struct mark ours = controller->mark;
	struct instances found = { 0 };

	if (!host || !host->ops->list(host, lc->arena, &found, e))
		return false;
	if (found.count == 0)
		return true;
	if (is_member)
		ours.token = found.items->mark.token;
	if (destroy_if_owned(host, found.items->id, &ours, e))
		return true;
	if (e->code != ERR_NOT_OWNED)
		return false;
	if (!is_member)
		say_warning(lc, "%s does not carry the controller's mark, so it is left alone",
			    strchr(found.items->id, ':') + 1);
	return true;
}

/* A host that is lost must not stop the rest. One that still serves is found out later. */
static void try_releasing(struct lifecycle *lc, const struct known_controller *controller,
			  struct provider *host, bool is_member, struct err *e)
{
	if (!release_host(lc, controller, host, is_member, e))
		say_warning(lc,
			    "%s; if Geas stays on that host, run /sbin/remove-juju-services there",
			    e->msg);
}

bool controller_remove(struct lifecycle *lc, const struct known_controller *controller,
		       struct err *e)
{
	struct arena *a = lc->arena;

	if (controller->cloud->is_local)
		return local_controller_remove(lc, controller, e);

	struct provider *provider = controller_provider(a, controller, e);
	if (!controller->cloud->uses_existing_hosts) {
		if (provider && controller->given_host)
			try_releasing(lc, controller, open_host(a, controller->given_host, e),
				      false, e);
		return provider && controller_machine_destroy(provider, &controller->mark, e);
	}
	if (controller->hosts.count <= 1)
		return release_host(lc, controller, provider, false, e);
	try_releasing(lc, controller, provider, false, e);
	STRINGS_EACH (host, controller->hosts)
		try_releasing(lc, controller, open_host(a, host, e), true, e);
	return true;
}
