/* Keeps a controller's addresses in controllers.yaml in step with its cluster's members. */
#include "jujudata/endpoints.h"
#include "cli/client/outage.h"
#include "cli/render/output.h"
#include "net/address.h"
#include "net/rpc_client.h"

static struct strings read_servers(struct arena *a, const json_t *login)
{
	struct strings addresses = { 0 };

	JSON_EACH (server, json_object_get(login, "servers"))
		JSON_EACH (address, server)
			strings_add(a, &addresses,
				    address_join(a, json_get_or(address, "value", ""),
						 (int)json_get_int(address, "port")));
	return addresses;
}

static bool store(struct session *s, struct strings servers, const char *answered, struct err *e)
{
	SCOPED(client_edit_end) struct client_edit edit = { 0 };
	struct arena *a = s->arena;

	if (!client_edit_begin(a, &edit, e))
		return false;

	json_t *entry = client_entry(&edit.files, FILE_CONTROLLERS, s->target.controller);
	/* A single controller's several addresses are its user's own choice. */
	if (!str_eq(json_get_text(entry, "ca-cert"), s->target.ca_cert) ||
	    (servers.count == 1 && json_get_int(entry, MACHINE_COUNT_KEY) <= 1))
		return true;
	client_set_endpoints(a, entry, servers, answered);
	return client_edit_commit(&edit, e);
}

/* A command that follows the model gives each round an arena, which the addresses must outlive. */
void endpoints_learn(struct session *s)
{
	struct arena *a = s->arena;
	struct strings known = s->target.endpoints, servers = read_servers(a, s->login);
	const char *answered = s->rpc ? rpc_client_address(s->rpc) : NULL;
	struct err e;

	if (servers.count == 0 || (servers.count == 1 && known.count == 1))
		return;
	if (endpoints_update(a, &s->target.endpoints, servers, answered) &&
	    !store(s, servers, answered, &e))
		output_debug(s->in, "cannot save the controller's addresses: %s", e.msg);
}
