#include "model/network/binding.h"

#include "model/app/charm.h"
#include "spec/charm/charm.h"

const struct row *binding_space(struct txn *tx, const struct row *application, const char *endpoint)
{
	int64_t id = sql_int(tx,
			     "SELECT space_id FROM binding WHERE application_id = ?"
			     " AND endpoint IN (?, '') ORDER BY endpoint DESC",
			     row_id(application), endpoint);

	return id ? space_get(tx, id) : space_alpha(tx, row_int(application, "model_id"));
}

json_t *bindings_of(struct txn *tx, const struct row *application)
{
	struct arena *a = tx->arena;
	json_t *bindings = json_keep(a, json_object());

	json_put_text(bindings, "", row_text(binding_space(tx, application, ""), "name"));
	STRINGS_EACH (name, charm_bindable_endpoints(a, charm_parsed(a, charm_of(tx, application))))
		json_put_text(bindings, name,
			      row_text(binding_space(tx, application, name), "name"));
	return bindings;
}
