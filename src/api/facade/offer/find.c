/* The methods of ApplicationOffers that only read. */
#include "api/facade/offer/find.h"

#include "api/rpc/access.h"
#include "api/rpc/facades.h"
#include "api/rpc/offer_macaroon.h"
#include "api/rpc/reply_forms.h"
#include "api/view/offer.h"
#include "model/app/application.h"
#include "model/controller/cluster.h"
#include "model/core/model.h"
#include "model/offer/access.h"
#include "model/offer/offer.h"
#include "spec/macaroon.h"
#include "spec/pattern.h"

#define PATTERN_STEPS 1000000
#define FIRST_BAKERY_WITH_SECOND_FORM 2

const struct row *call_model_at(struct call *c, const struct row *user, struct offer_url url,
				struct err *e)
{
	const char *owner = str_or(url.owner, row_text(user, "name"));
	int64_t id = sql_int(c->tx,
			     "SELECT model.id FROM model JOIN user ON user.id = owner_id"
			     " WHERE user.name = ? AND model.name = ?",
			     owner, url.model);

	return model_get(c->tx, id)
		       ?: err_null(e, ERR_NOT_FOUND, "model \"%s/%s\" not found", owner, url.model);
}

/* One that the user may not read is not found. */
static const struct row *find_readable(struct call *c, const struct row *user, const char *text,
				       struct err *e)
{
	struct offer_url url;

	if (!offer_url_parse(c->arena, text, &url, e))
		return NULL;
	url.owner = str_or(url.owner, row_text(user, "name"));
	if (url.endpoint)
		return err_null(e, ERR_REFUSED,
				"saas application \"%s\" shouldn't include endpoint",
				offer_url_format(c->arena, url));
	if (url.controller)
		return err_null(e, ERR_NOT_SUPPORTED,
				"query for non-local application offers not supported");

	const struct row *model = call_model_at(c, user, url, e);
	if (!model)
		return NULL;

	const struct row *offer = offer_lookup(c->tx, row_id(model), url.offer);
	if (offer && offer_access_of(c->tx, user, offer) >= OFFER_ACCESS_READ)
		return offer;
	return err_null(e, ERR_NOT_FOUND, "application offer \"%s\" not found",
			offer_url_path(c->arena, url));
}

static json_t *describe(struct call *c, const struct row *offer)
{
	json_t *view = view_offer(c->tx, offer, c->user);

	view_offer_use(c->tx, offer, offer_access_of(c->tx, c->user, offer) == OFFER_ACCESS_ADMIN,
		       view);
	return view;
}

static bool show_offer(struct call *c, struct err *e)
{
	const struct row *offer = find_readable(c, c->user, call_tag(c), e);

	return offer && json_put(c->result, "result", describe(c, offer));
}

static bool remote_application_info(struct call *c, struct err *e)
{
	const struct row *offer = find_readable(c, c->user, call_tag(c), e);
	if (!offer)
		return false;

	const json_t *view = json_keep(c->arena, view_offer(c->tx, offer, c->user));
	json_t *info = json_child_object(c->result, "result");

	json_put_text(info, "model-tag", json_get_text(view, "source-model-tag"));
	json_put_text(info, "name", row_text(offer, "name"));
	json_put_text(info, "description", row_text(offer, "description"));
	json_put_text(info, "offer-url", call_tag(c));
	json_put_text(info, "source-model-label",
		      row_text(model_get(c->tx, row_int(offer, "model_id")), "name"));
	json_object_set(info, "endpoints", json_object_get(view, "endpoints"));
	json_put_text(info, "icon-url-path", "");
	return true;
}

/* Searches */

/* clang-format off */
STATIC_DOCUMENT(filter,
	("owner-name", TEXT, owner),
	("model-name", TEXT, model),
	("offer-name", TEXT, name_pattern),
	("application-name", TEXT, application),
	("application-description", TEXT, description),
	("endpoints", LIST, endpoints),
	("connected-users", STRINGS, connected),
	("allowed-users", STRINGS, allowed));
/* clang-format on */

STATIC_DOCUMENT(search_params, ("Filters", LIST, filters));

struct search {
	struct call *call;
	bool needs_admin; /* of each model that is named */
	int64_t steps;
	json_t *found; /* by UUID */
};

/* One endpoint must meet every term, and a term is met by any of its parts. */
static bool has_endpoint(struct txn *tx, const struct row *offer, const json_t *terms)
{
	ROWS_EACH (endpoint, offer_endpoints(tx, offer)) {
		bool meets = true;

		JSON_EACH (term, terms)
			meets &= row_is(endpoint, "name", json_get_or(term, "name", "")) ||
				 row_is(endpoint, "role", json_get_or(term, "role", "")) ||
				 row_is(endpoint, "interface", json_get_or(term, "interface", ""));
		if (meets)
			return true;
	}
	return false;
}

static bool any_is_connected(struct txn *tx, const struct row *offer, struct strings tags)
{
	STRINGS_EACH (tag, tags)
		if (sql_int(tx,
			    "SELECT 1 FROM remote_relation"
			    " WHERE offer_uuid = ? AND offered AND username = ?",
			    row_text(offer, "uuid"), tag_name(tx->arena, tag)))
			return true;
	return false;
}

static bool any_may_consume(struct txn *tx, const struct row *offer, struct strings tags)
{
	STRINGS_EACH (tag, tags)
		if (offer_access_of(tx, user_lookup(tx, tag_name(tx->arena, tag)), offer) >=
		    OFFER_ACCESS_CONSUME)
			return true;
	return false;
}

/* What only an admin is shown, only an admin can search by. */
static bool matches(struct call *c, const struct row *offer, const struct filter *f)
{
	struct txn *tx = c->tx;
	bool by_use = !str_empty(f->application) || f->connected.count || f->allowed.count;
	const struct row *application = application_get(tx, row_int(offer, "application_id"));

	return offer_access_of(tx, c->user, offer) >=
		       (by_use ? OFFER_ACCESS_ADMIN : OFFER_ACCESS_READ) &&
	       (str_empty(f->application) || row_is(application, "name", f->application)) &&
	       strstr(row_text(offer, "description"), str_or(f->description, "")) &&
	       (!json_array_size(f->endpoints.items) ||
		has_endpoint(tx, offer, f->endpoints.items)) &&
	       (!f->connected.count || any_is_connected(tx, offer, f->connected)) &&
	       (!f->allowed.count || any_may_consume(tx, offer, f->allowed));
}

static bool offers_in_scope(const struct search *s, const struct filter *f, struct rows *offers,
			    struct err *e)
{
	struct call *c = s->call;

	if (str_empty(f->model) && s->needs_admin)
		return err_set(e, ERR_REFUSED,
			       "application offer filter must specify a model name");
	if (str_empty(f->model)) {
		*offers = sql_rows(c->tx, "SELECT * FROM offer ORDER BY model_id, name");
		return true;
	}

	struct offer_url url = { .owner = f->owner, .model = f->model };
	const struct row *model = call_model_at(c, c->user, url, e);

	if (!model)
		return false;
	if (s->needs_admin && user_model_access(c->tx, c->user, row_id(model)) < MODEL_ACCESS_ADMIN)
		return permission_denied(e);
	*offers = offers_in_model(c->tx, row_id(model));
	return true;
}

static bool apply_filter(struct search *s, const json_t *sent, struct err *e)
{
	struct call *c = s->call;
	struct filter f = { 0 };
	struct rows offers = { 0 };

	if (!call_check_reading(c, e) || !fields_decode(c->arena, sent, filter_fields, &f, e) ||
	    !offers_in_scope(s, &f, &offers, e))
		return false;
	ROWS_EACH (offer, offers) {
		bool wanted = !json_object_get(s->found, row_text(offer, "uuid")) &&
			      matches(c, offer, &f);

		if (wanted && !str_empty(f.name_pattern) &&
		    !pattern_search(f.name_pattern, row_text(offer, "name"), &s->steps, &wanted, e))
			return err_wrap(e, "offer name \"%s\"", f.name_pattern);
		if (wanted)
			json_put(s->found, row_text(offer, "uuid"), describe(c, offer));
	}
	return true;
}

static bool search_offers(struct call *c, bool needs_admin, struct err *e)
{
	const struct search_params *p = c->params;
	struct search s = { c, needs_admin, PATTERN_STEPS, json_keep(c->arena, json_object()) };

	if (json_array_size(p->filters.items) == 0)
		return err_set(e, ERR_REFUSED, "at least one offer filter is required");
	JSON_EACH (filter, p->filters.items)
		if (!apply_filter(&s, filter, e))
			return false;

	json_t *results = json_child_array(c->result, "results");

	JSON_EACH_KEY (uuid, view, s.found)
		json_array_append(results, view);
	reply_shape_empty(c->result, "results", NO_RESULTS_NULL);
	return true;
}

static bool list_offers(struct call *c, struct err *e)
{
	return search_offers(c, true, e);
}

static bool find_offers(struct call *c, struct err *e)
{
	return search_offers(c, false, e);
}

/* What a consumer needs */

STATIC_DOCUMENT(url_list, ("offer-urls", STRINGS, urls), ("bakery-version", INT, bakery_version));
STATIC_DOCUMENT(details_params, ("offer-urls", OBJECT, list), ("user-tag", TEXT, user));

static json_t *consume_details(struct call *c, const struct row *user, const char *url,
			       int64_t bakery_version, struct err *e)
{
	const struct row *offer = find_readable(c, user, url, e);

	if (!offer ||
	    (offer_access_of(c->tx, user, offer) < OFFER_ACCESS_CONSUME && !permission_denied(e)))
		return NULL;

	struct macaroon_scope scope = { row_text(offer, "uuid") };
	json_t *macaroon = offer_macaroon_new(c, scope, user);
	json_t *details = json_object();

	if (bakery_version < FIRST_BAKERY_WITH_SECOND_FORM)
		macaroon = macaroon_to_first_form(c->arena, macaroon);
	json_put(details, "offer", view_offer(c->tx, offer, user));
	json_object_set(details, "macaroon", macaroon);

	json_t *controller = json_child_object(details, "external-controller");

	json_put_text(
		controller, "controller-tag",
		tag_format(c->arena, TAG_CONTROLLER, row_text(controller_get(c->tx), "uuid")));
	json_put_text(controller, "controller-alias", "");
	json_put(controller, "addrs",
		 json_from_strings(cluster_addresses(c->tx, c->host->api_addresses)));
	json_put_text(controller, "ca-cert", c->host->ca_cert);
	return details;
}

/* Juju nests this method's items one level deeper than most. */
static bool get_consume_details(struct call *c, struct err *e)
{
	const struct details_params *p = c->params;
	const struct row *user = str_empty(p->user) ? c->user : access_find_user(c, p->user, e);
	json_t *results = json_child_array(c->result, "results");
	struct url_list list = { 0 };

	if (!user || !fields_decode(c->arena, p->list, url_list_fields, &list, e))
		return false;
	STRINGS_EACH (url, list.urls) {
		if (!call_check_reading(c, e))
			return false;
		json_push(results, consume_details(c, user, url, list.bakery_version, e)
					   ?: reply_failed_item(c, NULL, e));
	}
	return true;
}

#define OFFER_URLS PARAMS_OF(entity_params), .items = "offer-urls"

const struct method offer_search_methods[] = {
	{ "ApplicationOffers", "ApplicationOffers", ACCESS_USER, show_offer, OFFER_URLS },
	{ "ApplicationOffers", "FindApplicationOffers", ACCESS_USER, find_offers,
	  PARAMS_OF(search_params) },
	{ "ApplicationOffers", "GetConsumeDetails", ACCESS_USER, get_consume_details,
	  PARAMS_OF(details_params) },
	{ "ApplicationOffers", "ListApplicationOffers", ACCESS_USER, list_offers,
	  PARAMS_OF(search_params) },
	{ "ApplicationOffers", "RemoteApplicationInfo", ACCESS_USER, remote_application_info,
	  OFFER_URLS },
	{ 0 },
};
