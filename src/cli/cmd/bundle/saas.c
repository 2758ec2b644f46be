#include "cli/cmd/bundle/saas.h"

#include "cli/cmd/offer/source.h"
#include "cli/render/reshape.h"

/* The offer may have gained one since it was consumed. */
static bool lacks_an_endpoint(const json_t *bundle, const char *name, const json_t *present)
{
	JSON_EACH (relation, json_object_get(bundle, "relations")) {
		const char *endpoint =
			json_get_text(reshape_find(relation, "application", name), "endpoint");

		if (endpoint &&
		    !reshape_find(json_object_get(present, "endpoints"), "name", endpoint))
			return true;
	}
	return false;
}

static bool is_usable(const json_t *present)
{
	return str_empty(json_get_text(present, "life")) &&
	       !str_eq(json_get_text(json_object_get(present, "status"), "status"), "terminated");
}

bool bundle_resolve_saas(struct session *s, const json_t *bundle, json_t *items, struct err *e)
{
	struct arena *a = s->in->arena;
	const json_t *wanted = json_object_get(bundle, "saas");

	if (json_object_size(wanted) == 0)
		return true;

	json_t *params =
		json_pack("{s:o}", "patterns", json_from_strings(json_sorted_keys(a, wanted)));
	const json_t *status = session_call(s, "Client.FullStatus", params, e);

	if (!status)
		return false;
	JSON_EACH_KEY (name, saas, wanted) {
		const json_t *present =
			json_object_get(json_object_get(status, "remote-applications"), name);
		struct offer_url url;

		if (!offer_url_parse(a, json_get_text(saas, "url"), &url, e))
			return false;
		if (offer_url_covers(url, json_get_text(present, "offer-url")) &&
		    is_usable(present) && !lacks_an_endpoint(bundle, name, present))
			continue;

		json_t *item = source_consume_item(s->in, &url, name, e);

		if (!item)
			return err_wrap(e, "cannot deploy bundle: saas \"%s\"", name);
		json_array_append(items, item);
	}
	return true;
}
