/* bootstrap --config, which holds the settings of a controller and of its first models together. */
#include "lifecycle/bootstrap.h"
#include "model/controller/config.h"
#include "spec/settings/controller_keys.h"

#define PORT_KEY "api-port"

/* To go on without one of these would leave the controller open in another way than was asked. */
static const char refused[] =
	"admin-secret autocert-dns-name ca-cert ca-private-key identity-url juju-mgmt-space "
	"public-dns-address";

/* These tune Juju's own bootstrap, and nothing keeps them. */
static const char dropped[] =
	"authorized-keys-path bootstrap-addresses-delay bootstrap-retry-delay bootstrap-timeout "
	"controller-external-ips controller-external-name controller-service-type";

/* Bootstrap chooses these itself. */
static const char chosen[] = "controller-name controller-uuid";

json_t *bootstrap_take_controller_config(struct lifecycle *lc, json_t *config, int *port,
					 struct err *e)
{
	struct arena *a = lc->arena;
	json_t *own = json_keep(a, json_object());
	json_t *warnings = json_keep(a, json_array());

	STRINGS_EACH (name, json_sorted_keys(a, config)) {
		if (str_has_word(refused, name))
			return err_null(e, ERR_NOT_IMPLEMENTED, "--config %s is not built yet",
					name);
		if (str_has_word(dropped, name))
			say_warning(lc, "setting \"%s\" is not built, so it has no effect", name);
		else if (str_has_word(chosen, name))
			say_warning(lc, "setting \"%s\" cannot be set, so it has no effect", name);
		else if (setting_find(controller_keys, name))
			json_object_set(own, name, json_object_get(config, name));
		else
			continue;
		json_object_del(config, name);
	}

	json_t *checked = controller_config_check(a, own, warnings, e);
	JSON_EACH (warning, checked ? warnings : NULL)
		say_warning(lc, "%s", json_string_value(warning));
	if (json_object_get(checked, PORT_KEY))
		*port = (int)json_get_int(checked, PORT_KEY);
	json_object_del(checked, PORT_KEY);
	return checked;
}
