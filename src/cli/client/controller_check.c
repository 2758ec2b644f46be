#include "cli/client/controller_check.h"

#include "cli/render/reshape.h"
#include "spec/version.h"

#define FIRST_RELEASE 100

/* The params that commands send, and that some release would ignore. */
static const struct late_param {
	const char *method, *key;
	int release;
	const char *feature;
} late_params[] = {
	{ "Application.AddRelation", "consume", 101, "relations across models" },
	{ "Application.SetCharm", "endpoint-bindings", 101, "refresh --bind" },
	{ "Bundle.ExportBundle", "include-series", 101, "export-bundle --include-series" },
	{ 0 },
};

static int release_of(const char *text)
{
	struct version version;

	if (!text || !version_parse(text, &version, &(struct err){ 0 }))
		return 0;
	return version.major == 3 && version.minor == 6 && version.patch >= FIRST_RELEASE
		       ? version.patch
		       : 0;
}

int controller_release(const json_t *login)
{
	return release_of(json_get_text(login, "server-version"));
}

bool controller_refuse(const char *controller, const char *version, struct err *e)
{
	return err_set(e, ERR_NOT_SUPPORTED,
		       "controller \"%s\" runs Juju%s%.40s, not Geas, so nothing was changed; "
		       "use Juju's own command for it",
		       controller, version ? " " : "", str_or(version, ""));
}

bool controller_check_login(const char *controller, const json_t *login, struct err *e)
{
	return reshape_find(json_object_get(login, "facades"), "name", "Geas") ||
	       controller_refuse(controller, json_get_text(login, "server-version"), e);
}

bool controller_check_entry(const char *controller, const json_t *entry, struct err *e)
{
	const char *version = json_get_text(entry, "agent-version");

	return str_empty(version) || release_of(version) ||
	       controller_refuse(controller, version, e);
}

static bool refuse_as_old(const char *controller, const json_t *login, const char *feature,
			  struct err *e)
{
	return err_set(e, ERR_NOT_IMPLEMENTED,
		       "controller \"%s\" runs Geas %s, which lacks %s; "
		       "run \"geas upgrade-controller\" first",
		       controller, json_get_or(login, "server-version", ""), feature);
}

bool controller_check_release(const char *controller, const json_t *login, int release,
			      const char *feature, struct err *e)
{
	return controller_release(login) >= release || refuse_as_old(controller, login, feature, e);
}

/* In the call itself, or in an item of a bulk call. */
static bool uses_key(const json_t *params, const char *key)
{
	JSON_EACH_KEY (name, list, params)
		JSON_EACH (item, list)
			if (!reshape_is_empty(json_object_get(item, key)))
				return true;
	return !reshape_is_empty(json_object_get(params, key));
}

bool controller_check_params(const char *controller, const json_t *login, const char *method,
			     const json_t *params, struct err *e)
{
	for (const struct late_param *late = late_params; late->method; late++)
		if (str_eq(late->method, method) && uses_key(params, late->key) &&
		    !controller_check_release(controller, login, late->release, late->feature, e))
			return false;
	return true;
}

void controller_explain_failure(const char *controller, const json_t *login, const char *method,
				struct err *e)
{
	if (e->code == ERR_NOT_IMPLEMENTED &&
	    (str_after(e->msg, "no such request") || str_after(e->msg, "unknown ")) &&
	    controller_release(login) < release_of(version_current()))
		refuse_as_old(controller, login, method, e);
}
