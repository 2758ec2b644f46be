/* A controller in an LXD container. */

#include "cli/remote_controller.h"
#include "cloud/lxd.h"

static struct remote_shell *open_shell(struct invocation *in, struct provider *provider,
				       UNUSED const struct instance_request *request,
				       struct instance *machine, UNUSED struct err *e)
{
	return lxd_shell(in->arena, provider, machine->id);
}

static bool bootstrap(struct invocation *in, const struct known_controller *controller,
		      struct controller_seed *seed, const struct bootstrap_wishes *wishes,
		      struct controller_created *created, struct err *e)
{
	/* The container is lent this host's socket, so LXD needs no listener and no certificate. */
	if (str_after(controller->spec.endpoint, UNIX_ENDPOINT)) {
		json_put_text(seed->cloud_definition, "endpoint",
			      UNIX_ENDPOINT LXD_CONTROLLER_SOCKET);
		JSON_EACH (region, json_object_get(seed->cloud_definition, "regions"))
			if (str_eq(json_get_text(region, "endpoint"), controller->spec.endpoint))
				json_object_del(region, "endpoint");
	}
	return provider_controller_bootstrap(in, controller, seed, wishes, open_shell, created, e);
}

const struct controller_cloud lxd_cloud = {
	.type = CLOUD_LXD,
	.bootstrap = bootstrap,
	.may_answer = remote_controller_may_answer,
	.list = provider_controller_list,
	.remove = provider_controller_remove,
};
