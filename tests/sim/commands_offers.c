/* Commands on offers, between the user's model and a second one, its neighbour. */
#include <inttypes.h>

#include "author.h"
#include "spec/names.h"

struct place {
	const char *model;
	struct sim_application application;
};

/* A sequence keeps to one, so that it gets far. Offer and saas have the application's name. */
static const struct crossing {
	struct place offered, consumer;
	const char *endpoint;
} crossings[] = {
	{ { NEIGHBOUR_NAME, { "vault", "db" } }, { MODEL_NAME, { "web", "web" } }, "db" },
	{ { MODEL_NAME, { "db", "db" } }, { NEIGHBOUR_NAME, { "shop", "web" } }, "db" },
	{ { NEIGHBOUR_NAME, { "shop", "web" } }, { MODEL_NAME, { "proxy", "proxy" } }, "website" },
	{ { MODEL_NAME, { "web", "web" } }, { NEIGHBOUR_NAME, { "gate", "proxy" } }, "website" },
};

static const struct crossing *crossing_of(const struct author *u)
{
	return &crossings[u->sim->crossing % COUNT_OF(crossings)];
}

static const struct place *either_place(struct author *u)
{
	return dice_one_in(u->dice, 2) ? &crossing_of(u)->offered : &crossing_of(u)->consumer;
}

/* The rest of the command is for that model. */
static void aim_at(struct author *u, const char *model)
{
	u->command.model = model;
	u->model = row_id(model_named(u->sim, u->a, model));
	say(u, "-m %s", model);
}

/* Setting up is given much weight, so it is seldom tried in vain. */
static bool repeats(struct author *u)
{
	return dice_one_in(u->dice, 5 * BLIND_ODDS);
}

static bool is_offered(struct author *u, const struct crossing *crossing)
{
	return model_offer_uuid(u->sim, u->a, crossing->offered.application.name) != NULL;
}

static const char *url_of(struct author *u, const struct crossing *crossing)
{
	return arena_printf(u->a, "admin/%s.%s", crossing->offered.model,
			    crossing->offered.application.name);
}

static bool deploy(struct author *u)
{
	const struct place *place = either_place(u);

	aim_at(u, place->model);
	if (is_deployed(u, place->application.name))
		return false;
	put_deployment(u, &place->application);
	return true;
}

static bool add_unit(struct author *u)
{
	aim_at(u, NEIGHBOUR_NAME);
	json_put_int(u->command.params, "num-units", 1);
	return name_application(u, u->command.params, pick_principal(u));
}

static bool remove_unit(struct author *u)
{
	aim_at(u, NEIGHBOUR_NAME);
	return write_remove_unit(u);
}

static bool config(struct author *u)
{
	aim_at(u, NEIGHBOUR_NAME);
	return write_config(u);
}

static bool offer(struct author *u)
{
	const struct crossing *crossing = crossing_of(u);
	json_t *item = add_item(u, "Offers");

	aim_at(u, crossing->offered.model);
	u->command.names_model = item;
	json_put_text(item, "application-name", crossing->offered.application.name);
	json_put_text(item, "offer-name", crossing->offered.application.name);
	json_put_text(json_child_object(item, "endpoints"), crossing->endpoint, crossing->endpoint);
	say(u, "%s:%s", crossing->offered.application.name, crossing->endpoint);
	return repeats(u) ||
	       (is_deployed(u, crossing->offered.application.name) && !is_offered(u, crossing));
}

static bool remove_offer(struct author *u)
{
	const struct crossing *crossing = crossing_of(u);

	json_put(u->command.params, "offer-urls", json_pack("[s]", url_of(u, crossing)));
	say(u, "%s", url_of(u, crossing));
	put_flag(u, u->command.params, "force", 2);
	u->command.forced = json_get_bool(u->command.params, "force");
	return is_offered(u, crossing);
}

static bool consume(struct author *u)
{
	const struct crossing *crossing = crossing_of(u);
	json_t *item = add_item(u, "args");

	aim_at(u, crossing->consumer.model);
	u->command.names_offer = item;
	json_put_text(item, "offer-name", crossing->offered.application.name);
	json_put_text(item, "offer-url", url_of(u, crossing));
	say(u, "%s", url_of(u, crossing));
	return is_offered(u, crossing) &&
	       (repeats(u) || !is_deployed(u, crossing->offered.application.name));
}

static bool is_terminated(struct author *u)
{
	return pick(u,
		    "SELECT url AS name FROM saas WHERE model_id = ? AND offer_uuid NOT IN (SELECT uuid FROM offer)") !=
	       NULL;
}

static bool integrate(struct author *u)
{
	const struct crossing *crossing = crossing_of(u);

	aim_at(u, crossing->consumer.model);
	json_put(u->command.params, "endpoints",
		 json_pack("[ss]", crossing->consumer.application.name,
			   crossing->offered.application.name));
	say(u, "%s %s", crossing->consumer.application.name, crossing->offered.application.name);
	return is_deployed(u, crossing->consumer.application.name) &&
	       is_deployed(u, crossing->offered.application.name) &&
	       (repeats(u) ||
		(!is_terminated(u) &&
		 !pick(u, "SELECT token AS name FROM remote_relation WHERE model_id = ?")));
}

static bool remove_saas(struct author *u)
{
	const struct crossing *crossing = crossing_of(u);
	json_t *item = add_item(u, "applications");

	aim_at(u, crossing->consumer.model);
	json_put_text(item, "application-tag",
		      tag_format(u->a, TAG_APPLICATION, crossing->offered.application.name));
	say(u, "%s", crossing->offered.application.name);
	put_removal_flags(u, item, 4);
	return is_deployed(u, crossing->offered.application.name);
}

static bool remove_terminated_saas(struct author *u)
{
	return remove_saas(u) && is_terminated(u);
}

/* The query takes the id of either model, and gives numbers as `name`. */
static bool name_relation(struct author *u, json_t *item, const char *query)
{
	int64_t number;

	aim_at(u, either_place(u)->model);
	if (!str_to_int(str_or(pick(u, query), ""), &number))
		return false;
	json_put_int(item, "relation-id", number);
	say(u, "%" PRId64, number);
	return true;
}

#define HALVES(where)                                                                                                  \
	"SELECT '' || number AS name FROM remote_relation half JOIN relation USING (id) WHERE half.model_id = ?" where \
	" ORDER BY number"

static bool remove_relation(struct author *u)
{
	if (!name_relation(u, u->command.params, HALVES("")))
		return false;
	put_removal_flags(u, u->command.params, 4);
	return true;
}

static bool suspend(struct author *u)
{
	json_t *item = add_item(u, "args");

	json_put_bool(item, "suspended", true);
	return name_relation(u, item, HALVES(" AND offered"));
}

static bool resume(struct author *u)
{
	return name_relation(u, add_item(u, "args"), HALVES(" AND offered AND suspended"));
}

const struct command_kind offer_kinds[] = {
	{ "deploy", "Application.Deploy", 150, deploy },
	{ "offer", "ApplicationOffers.Offer", 150, offer },
	{ "consume", "Application.Consume", 200, consume },
	{ "integrate", "Application.AddRelation", 300, integrate },
	{ "add-unit", "Application.AddUnits", 10, add_unit },
	{ "remove-unit", "Application.DestroyUnit", 12, remove_unit },
	{ "config", "Application.SetConfigs", 12, config },
	{ "suspend-relation", "Application.SetRelationsSuspended", 80, suspend },
	{ "resume-relation", "Application.SetRelationsSuspended", 300, resume },
	{ "remove-relation", "Application.DestroyRelation", 40, remove_relation },
	{ "remove-saas", "Application.DestroyConsumedApplications", 12, remove_saas },
	{ "remove-saas", "Application.DestroyConsumedApplications", 200, remove_terminated_saas },
	{ "remove-offer", "ApplicationOffers.DestroyOffers", 10, remove_offer },
	{ 0 },
};
