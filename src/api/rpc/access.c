#include "api/rpc/access.h"

#include "api/rpc/logins.h"
#include "api/rpc/macaroon_login.h"
#include "model/access/password.h"
#include "model/app/unit.h"
#include "model/core/model.h"
#include "model/machine/machine.h"
#include "model/machine/ssh_keys.h"
#include "net/rpc.h"
#include "spec/names.h"

static bool load_model(struct call *c, struct err *e)
{
	const char *uuid = c->caller->model_uuid;

	c->model = uuid ? model_find(c->tx, uuid, e) : NULL;
	return c->model || !uuid || err_set(e, e->code, "unknown model: \"%s\"", uuid);
}

bool access_check_standing(const struct row *user, struct err *e)
{
	if (row_int(user, "disabled"))
		return err_set(e, ERR_UNAUTHORIZED, "user \"%s\" is disabled",
			       row_text(user, "name"));
	return user_may_log_in(user) || permission_denied(e);
}

static bool check_proof(struct call *c, const char *name, struct claim claim, struct err *e)
{
	if (!str_empty(claim.password))
		return logins_check(c, name, c->user, claim.password, e);
	return macaroon_login_check(c, c->user, claim.macaroons) ||
	       err_set(e, ERR_NO_CREDENTIALS, LOGIN_REFUSAL);
}

static bool authenticate_user(struct call *c, const char *name, struct claim claim, struct err *e)
{
	c->user = user_lookup(c->tx, name);
	if (!check_proof(c, name, claim, e) || !access_check_standing(c->user, e) ||
	    !load_model(c, e))
		return false;
	if (c->model && user_model_access(c->tx, c->user, row_id(c->model)) < MODEL_ACCESS_READ)
		return permission_denied(e);
	if (c->model)
		logins_note_model(c);
	c->caller->user_id = row_id(c->user);
	c->caller->password_serial = row_int(c->user, "password_serial");
	return true;
}

static bool authenticate_agent(struct call *c, const char *name, const char *password,
			       struct err *e)
{
	if (load_model(c, e))
		c->machine = machine_lookup(c->tx, row_id(c->model), name);
	if (!password_matches(c->arena, row_text(c->machine, "password_hash"), password))
		return login_refused(e);
	/*
	 * A quick agent can call before the cloud has told us its address. The script that reports
	 * over HTTP is what the cloud is waiting for.
	 */
	if (!row_text(c->machine, "instance_id") && !c->caller->via_http)
		return err_set(e, ERR_WAIT, "waiting for machine %s to be recorded", name);
	c->caller->machine_id = row_id(c->machine);
	return true;
}

bool access_authenticate(struct call *c, struct claim claim, struct err *e)
{
	enum tag_kind kind;
	const char *name;

	if (!tag_parse_any(c->arena, claim.tag, &kind, &name, e))
		return false;
	if (kind == TAG_USER)
		return authenticate_user(c, name, claim, e);
	if (kind == TAG_MACHINE)
		return authenticate_agent(c, name, claim.password, e);
	return login_refused(e);
}

static bool has_model_access(const struct call *c, enum model_access needed)
{
	return c->user && c->model && user_model_access(c->tx, c->user, row_id(c->model)) >= needed;
}

static bool permits(const struct call *c, enum access needed)
{
	switch (needed) {
	case ACCESS_NOBODY:
		return false;
	case ACCESS_ANYONE:
		return true;
	case ACCESS_LOGGED_IN:
		return c->user || c->machine || c->caller->anonymous;
	case ACCESS_USER:
		return c->user != NULL;
	case ACCESS_READ:
		return has_model_access(c, MODEL_ACCESS_READ);
	case ACCESS_WRITE:
		return has_model_access(c, MODEL_ACCESS_WRITE);
	case ACCESS_ADMIN:
		return has_model_access(c, MODEL_ACCESS_ADMIN);
	case ACCESS_SUPERUSER:
		return user_is_superuser(c->user);
	case ACCESS_AGENT:
		return c->machine != NULL;
	case ACCESS_CONSUMER:
		return c->caller->anonymous;
	case ACCESS_READ_OR_CONSUMER:
		return c->caller->anonymous || has_model_access(c, MODEL_ACCESS_READ);
	}
	abort();
}

bool access_check(struct call *c, enum access needed, struct err *e)
{
	const struct caller *caller = c->caller;

	if (needed == ACCESS_ANYONE)
		return true;
	/* A model that has gone has no offers, which is what its consumers need to hear. */
	if (caller->anonymous) {
		c->model = caller->model_uuid ? model_find(c->tx, caller->model_uuid, e) : NULL;
		return permits(c, needed) || permission_denied(e);
	}
	if (!caller->user_id && !caller->machine_id)
		return err_set(e, ERR_UNAUTHORIZED, "not logged in");
	if (!load_model(c, e))
		return false;
	/* Juju's command reads the controller's version and cloud from its model's config. */
	if (!c->model && str_eq(c->request->facade, "ModelConfig"))
		c->model = model_get(c->tx, controller_model_id(c->tx));
	c->user = caller->user_id ? user_get(c->tx, caller->user_id) : NULL;
	c->machine = caller->machine_id ? machine_get(c->tx, caller->machine_id) : NULL;
	if (caller->user_id && !access_check_standing(c->user, e))
		return false;
	if (row_int(c->user, "password_serial") > caller->password_serial)
		return err_set(e, ERR_UNAUTHORIZED, "permission denied: the password has changed");
	return permits(c, needed) || permission_denied(e);
}

bool access_check_unit(struct call *c, struct err *e)
{
	const char *name = json_string_value(fields_lookup(c->sent, "unit"));

	c->unit = unit_lookup(c->tx, call_model_id(c), name);
	return row_int(c->unit, "machine_id") == row_id(c->machine) ||
	       err_set(e, ERR_NOT_FOUND, "unit \"%s\" not found", name);
}

bool access_allows(struct call *c, struct changes changes, struct err *e)
{
	for (size_t i = 0; i < changes.count; i++) {
		const struct change *change = &changes.items[i];

		if (model_keys_changed(c->arena, change) &&
		    user_model_access(c->tx, c->user, change_model_id(change)) < MODEL_ACCESS_ADMIN)
			return err_set(
				e, ERR_UNAUTHORIZED,
				"permission denied; only a model's admin may change its " AUTHORIZED_KEYS);
	}
	return true;
}

const struct row *access_find_model(struct call *c, const char *tag, enum model_access needed,
				    struct err *e)
{
	const char *uuid;
	if (!tag_parse(c->arena, tag, TAG_MODEL, &uuid, e))
		return NULL;

	const struct row *model = model_find(c->tx, uuid, e);
	if (!model)
		return err_null(e, ERR_NOT_FOUND, "model \"%s\" not found", uuid);
	if (user_model_access(c->tx, c->user, row_id(model)) >= needed)
		return model;
	permission_denied(e);
	return NULL;
}

bool access_deny_unknown(struct err *e)
{
	return e->code == ERR_NOT_FOUND &&
	       err_set(e, ERR_UNAUTHORIZED, "permission denied; %s", e->msg);
}

const struct row *access_find_user(struct call *c, const char *tag, struct err *e)
{
	const char *name;
	if (!tag_parse(c->arena, tag, TAG_USER, &name, e))
		return NULL;
	if (row_is(c->user, "name", name))
		return c->user;
	if (!user_is_superuser(c->user)) {
		permission_denied(e);
		return NULL;
	}

	const struct row *user = user_lookup(c->tx, name);
	return user ?: err_null(e, ERR_NOT_FOUND, "user \"%s\" not found", name);
}
