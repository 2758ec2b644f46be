/* The Admin and Pinger facades. */

#include "api/facade/machine_manager/manual.h"
#include "api/rpc/access.h"
#include "api/rpc/facades.h"
#include "api/rpc/macaroon_login.h"
#include "api/rpc/receipts.h"
#include "api/view/entities.h"
#include "model/core/model.h"
#include "spec/names.h"
#include "spec/version.h"

#define ANONYMOUS_TAG "user-jujuanonymous"

/* clang-format off */
STATIC_DOCUMENT(login_params,
	("auth-tag", TEXT, tag),
	("credentials", TEXT, password),
	("macaroons", LIST, macaroons),
	("notices", BOOL, notices),
	("session", TEXT, session));
/* clang-format on */

static void describe_facades(const struct call *c, json_t *list)
{
	for (const struct facade *facade = facades; facade->name; facade++) {
		/* Juju's clients warn of a facade that they do not know. Ours ask for notices. */
		if (!facade_is_served(facade, c->caller) ||
		    (str_eq(facade->name, "Geas") && !c->caller->wants_notices))
			continue;

		json_t *entry = json_push(list, json_pack("{s:s}", "name", facade->name));
		for (int version = facade->oldest_version; version <= facade->newest_version;
		     version++)
			json_push(json_child_array(entry, "versions"), json_integer(version));
	}
}

static void describe_user(const struct call *c, json_t *info)
{
	enum model_access access =
		c->model ? user_model_access(c->tx, c->user, call_model_id(c)) : MODEL_ACCESS_NONE;

	json_put_text(info, "display-name", row_text(c->user, "display_name"));
	json_put_text(info, "identity", tag_format(c->arena, TAG_USER, row_text(c->user, "name")));
	json_put_text(info, "controller-access", row_text(c->user, "access"));
	json_put_text(info, "model-access", model_access_text(access));
}

/* Our own clients, which ask for notices, have no use for a macaroon. */
static bool offer_macaroon(struct call *c, const char *tag, struct err *e)
{
	const char *name;

	if (c->caller->wants_notices || !c->caller->host ||
	    !tag_parse(c->arena, tag, TAG_USER, &name, e))
		return login_refused(e);
	c->user = NULL;
	macaroon_login_challenge(c, name);
	return true;
}

static void describe_server(const struct call *c)
{
	const char *model_uuid = c->model ? row_text(c->model, "uuid") : c->caller->model_uuid;

	json_put_text(c->result, "server-version", version_current());
	json_put_text(
		c->result, "controller-tag",
		tag_format(c->arena, TAG_CONTROLLER, row_text(controller_get(c->tx), "uuid")));
	if (model_uuid)
		json_put_text(c->result, "model-tag", tag_format(c->arena, TAG_MODEL, model_uuid));
	json_put(c->result, "servers", view_servers(c->tx, c->host->api_addresses));
}

/* It proves nothing, and gains nothing but the right to show macaroons. */
static bool admit_consumer(struct call *c)
{
	c->caller->anonymous = true;
	describe_server(c);
	describe_facades(c, json_child_array(c->result, "facades"));
	return true;
}

static bool login(struct call *c, struct err *e)
{
	const struct login_params *p = c->params;
	struct caller *caller = c->caller;

	if (caller->user_id || caller->machine_id || caller->anonymous)
		return err_set(e, ERR_BAD_REQUEST, "already logged in");
	/* Juju's command then asks for a name. */
	if (str_empty(p->tag))
		return err_set(e, ERR_NO_CREDENTIALS, "no credentials provided");
	if (p->session && strlen(p->session) != SESSION_KEY_LENGTH)
		return err_set(e, ERR_BAD_REQUEST, "\"session\" must have %d characters",
			       SESSION_KEY_LENGTH);
	if (str_eq(p->tag, ANONYMOUS_TAG) && str_empty(p->password))
		return admit_consumer(c);
	if (manual_answer_dismissed(c, p->tag, p->password))
		return true;
	caller->wants_notices = p->notices;
	if (!access_authenticate(c, (struct claim){ p->tag, p->password, p->macaroons.items }, e))
		return e->code == ERR_NO_CREDENTIALS && offer_macaroon(c, p->tag, e);

	describe_server(c);
	if (c->machine) {
		presence_attach(c->host->presence, call_model_id(c), caller->machine_id,
				caller->connection);
		return true;
	}
	describe_facades(c, json_child_array(c->result, "facades"));
	describe_user(c, json_child_object(c->result, "user-info"));
	if (p->session) {
		memcpy(caller->session, p->session, SESSION_KEY_LENGTH);
		json_put_int(c->result, "next-receipt", receipt_next(c->tx));
	}
	return true;
}

/* The access check is all there is to it. */
static bool permit(UNUSED struct call *c, UNUSED struct err *e)
{
	return true;
}

/* The stream outlives this call, so the host must know whose loss of access ends it. */
static bool open_log(struct call *c, UNUSED struct err *e)
{
	json_put_int(c->result, "user", row_id(c->user));
	json_put_int(c->result, "model", call_model_id(c));
	return true;
}

const struct method admin_methods[] = {
	{ "Admin", "Login", ACCESS_ANYONE, login, PARAMS_OF(login_params) },
	{ "Pinger", "Ping", ACCESS_LOGGED_IN, permit },
	{ "Http", "OpenLog", ACCESS_READ, open_log },
	{ "Http", "OpenMetrics", ACCESS_READ, permit },
	{ "Http", "BeginUpload", ACCESS_WRITE, permit },
	{ "Http", "BeginAgentUpload", ACCESS_SUPERUSER, permit },
	{ 0 },
};
