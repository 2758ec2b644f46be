/* The Controller facade. */

#include "api/access.h"
#include "api/facades.h"
#include "model/cluster.h"
#include "model/model.h"
#include "net/address.h"
#include "spec/version.h"

static bool controller_version(struct call *c, UNUSED struct err *e)
{
	json_put_text(c->result, "version", version_current());
	json_put_text(c->result, "git-commit", "");
	return true;
}

static bool controller_config(struct call *c, struct err *e)
{
	const struct row *controller = controller_get(c->tx);
	struct strings addresses = c->host->api_addresses;
	json_t *config = json_child_object(c->result, "config");
	const char *host;
	int port;

	json_put_text(config, "controller-uuid", row_text(controller, "uuid"));
	json_put_text(config, "controller-name", row_text(controller, "name"));
	json_put_text(config, "ca-cert", c->host->ca_cert);
	if (addresses.count && address_split(c->arena, addresses.items[0], 0, &host, &port, e))
		json_put_int(config, "api-port", port);
	return true;
}

static bool api_info(struct call *c, struct err *e)
{
	const struct entity_params *p = c->params;

	if (!access_find_model(c, p->tag, MODEL_ACCESS_READ, e))
		return false;
	json_put(c->result, "addresses",
		 json_from_strings(cluster_addresses(c->tx, c->host->api_addresses)));
	json_put_text(c->result, "cacert", c->host->ca_cert);
	return true;
}

static bool controller_access(struct call *c, struct err *e)
{
	const struct entity_params *p = c->params;
	const struct row *user = access_find_user(c, p->tag, e);
	json_t *result = json_child_object(c->result, "result");

	json_put_text(result, "user-tag", p->tag);
	json_put_text(result, "access", row_text(user, "access"));
	return user != NULL;
}

const struct method controller_methods[] = {
	{ "Controller", "ControllerVersion", ACCESS_USER, controller_version },
	{ "Controller", "ControllerConfig", ACCESS_USER, controller_config },
	{ "Controller", "ControllerAPIInfoForModels", ACCESS_USER, api_info, ENTITIES },
	{ "Controller", "GetControllerAccess", ACCESS_USER, controller_access, ENTITIES },
	{ 0 },
};
