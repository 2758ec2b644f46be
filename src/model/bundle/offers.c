#include "model/bundle/offers.h"

#include "model/app/application.h"
#include "model/offer/access.h"
#include "model/offer/offer.h"
#include "model/offer/saas.h"

/* Rows of `user`, each with its `granted` level. */
static struct rows grantees(struct txn *tx, const struct row *offer)
{
	return sql_rows(tx,
			"SELECT user.*, offer_access.access AS granted FROM offer_access"
			" JOIN user ON user.id = user_id WHERE offer_id = ? ORDER BY name",
			row_id(offer));
}

/* The model's own admins have every access anyway. */
static void prune_acl(struct txn *tx, const struct row *offer, const json_t *acl)
{
	ROWS_EACH (user, grantees(tx, offer)) {
		enum offer_access level =
			offer_access_parse(json_get_text(acl, row_text(user, "name")));

		if (level >= offer_access_parse(row_text(user, "granted")) ||
		    user_model_access(tx, user, row_int(offer, "model_id")) == MODEL_ACCESS_ADMIN)
			continue;
		offer_grant(tx, offer, user, level);
		offers_enforce_access(tx, row_id(user));
	}
}

static bool apply_acl(struct txn *tx, const struct row *offer, const json_t *acl, struct err *e)
{
	JSON_EACH_KEY (name, text, acl) {
		const struct row *user = user_lookup(tx, name);
		enum offer_access level = offer_access_parse(json_string_value(text));

		if (!user && !str_eq(name, EVERYONE))
			return err_set(e, ERR_NOT_FOUND,
				       "cannot grant access to offer %s: user \"%s\" not found",
				       row_text(offer, "name"), name);
		if (level > offer_granted(tx, user, offer))
			offer_grant(tx, offer, user, level);
	}
	return true;
}

static bool apply_offer(struct txn *tx, const struct bundle_request *request,
			const struct row *application, const char *name, const json_t *wanted,
			struct err *e)
{
	const struct row *earlier = offer_lookup(tx, row_int(application, "model_id"), name);
	const json_t *acl = json_object_get(wanted, "acl");
	struct offer_request put = {
		.name = name,
		.endpoints = json_to_strings(tx->arena, json_object_get(wanted, "endpoints")),
		.description = row_int(earlier, "application_id") == row_id(application)
				       ? row_text(earlier, "description")
				       : NULL,
		.owner = request->user,
	};
	const struct row *offer = offer_put(tx, application, &put, e);

	if (offer && request->prune)
		prune_acl(tx, offer, acl);
	return offer && apply_acl(tx, offer, acl, e);
}

static bool apply_offers(struct txn *tx, int64_t model_id, const struct bundle_request *request,
			 struct err *e)
{
	json_t *listed = json_keep(tx->arena, json_object());

	JSON_EACH_KEY (name, wanted, json_object_get(request->bundle, "applications")) {
		JSON_EACH_KEY (offer, described, json_object_get(wanted, "offers")) {
			const struct row *application = application_find(tx, model_id, name, e);

			if (json_object_get(listed, offer))
				return err_set(e, ERR_REFUSED,
					       "\"%s\" and \"%s\" both have an offer \"%s\"",
					       json_get_text(listed, offer), name, offer);
			if (!application ||
			    !apply_offer(tx, request, application, offer, described, e))
				return err_wrap(e, "application \"%s\"", name);
			json_put_text(listed, offer, name);
		}
	}
	if (!request->prune)
		return true;
	ROWS_EACH (offer, offers_in_model(tx, model_id))
		if (!json_object_get(listed, row_text(offer, "name")) &&
		    !offer_remove(tx, offer, &(struct removal_request){ 0 }, e))
			return false;
	return true;
}

bool bundle_apply_offers(struct txn *tx, const struct row *model,
			 const struct bundle_request *request, struct err *e)
{
	size_t written = sql_rows_written(tx);

	JSON_EACH_KEY (name, saas, json_object_get(request->bundle, "saas"))
		if (!is_alive(saas_lookup(tx, row_id(model), name)))
			return err_set(e, ERR_NOT_FOUND, "saas \"%s\" has not been consumed", name);
	if (!apply_offers(tx, row_id(model), request, e))
		return false;
	return sql_rows_written(tx) == written ||
	       user_model_access(tx, request->user, row_id(model)) == MODEL_ACCESS_ADMIN ||
	       err_set(e, ERR_UNAUTHORIZED,
		       "permission denied; only a model's admin may change its offers");
}

json_t *bundle_export_saas(struct txn *tx, int64_t model_id)
{
	json_t *all = json_keep(tx->arena, json_object());

	ROWS_EACH (saas, saas_list(tx, model_id))
		if (is_alive(saas))
			json_put_text(json_child_object(all, row_text(saas, "name")), "url",
				      row_text(saas, "url"));
	return all;
}

json_t *bundle_export_offers(struct txn *tx, const struct row *application,
			     const struct row *reader)
{
	json_t *all = json_keep(tx->arena, json_object());

	ROWS_EACH (offer, offers_of(tx, row_id(application))) {
		enum offer_access access = offer_access_of(tx, reader, offer);
		struct rows endpoints = offer_endpoints(tx, offer);

		/* A refresh may have taken its last endpoint, and a bundle cannot say that. */
		if (access < OFFER_ACCESS_READ || endpoints.count == 0)
			continue;

		json_t *shown = json_child_object(all, row_text(offer, "name"));

		ROWS_EACH (endpoint, endpoints)
			json_push(json_child_array(shown, "endpoints"),
				  json_from_text(row_text(endpoint, "name")));
		if (access < OFFER_ACCESS_ADMIN)
			continue;
		ROWS_EACH (user, grantees(tx, offer))
			json_put_text(json_child_object(shown, "acl"), row_text(user, "name"),
				      row_text(user, "granted"));
	}
	return all;
}
