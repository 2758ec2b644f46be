#include "cli/cmd/offer/view.h"

#include "cli/render/reshape.h"

static void add_endpoint(json_t *shaped, const json_t *endpoint)
{
	reshape_texts(json_child_object(shaped, json_get_or(endpoint, "name", "")), endpoint,
		      "interface role");
}

json_t *offer_shape_endpoints(struct arena *a, const json_t *wire)
{
	json_t *shaped = json_keep(a, json_object());

	JSON_EACH (endpoint, wire)
		add_endpoint(shaped, endpoint);
	JSON_EACH_KEY (name, endpoint, wire)
		add_endpoint(shaped, endpoint);
	return json_incref(reshape_alphabetical(a, shaped));
}

json_t *offer_shape_users(struct arena *a, const json_t *wire)
{
	json_t *shaped = json_keep(a, json_object());

	JSON_EACH (user, wire)
		reshape_copy(json_child_object(shaped, json_get_or(user, "user", "")), user,
			     "display-name access");
	return json_incref(reshape_alphabetical(a, shaped));
}

void offer_endpoint_rows(struct table *t, const json_t *endpoints)
{
	size_t columns_before = table_row_width(t);
	bool first = true;

	JSON_EACH_KEY (name, endpoint, endpoints) {
		if (!first) {
			table_row(t);
			for (size_t i = 0; i < columns_before; i++)
				table_cell(t, "");
		}
		table_cell(t, name);
		table_cells(t, endpoint, "interface role");
		first = false;
	}
}
