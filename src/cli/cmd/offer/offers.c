/* offers: a model's offers, and who is connected to them. */
#include <inttypes.h>

#include "cli/client/target.h"
#include "cli/cmd/offer/view.h"
#include "cli/cmd/status/view.h"
#include "cli/command_list.h"
#include "cli/render/reshape.h"
#include "cli/render/times.h"
#include "spec/names.h"

struct offers_options {
	const char *application, *interface, *consumer, *connected;
	bool active_only;
};

static void put_user(struct arena *a, json_t *filter, const char *key, const char *user)
{
	if (user)
		json_push(json_child_array(filter, key),
			  json_from_text(tag_format(a, TAG_USER, user)));
}

static json_t *make_filter(struct invocation *in, const struct target *target)
{
	const struct offers_options *options = in->options;
	const char *owner = "", *model = "";
	json_t *filter = json_object();

	str_cut(in->arena, target->model, '/', &owner, &model);
	json_put_text(filter, "owner-name", owner);
	json_put_text(filter, "model-name", model);
	json_put_nonempty(filter, "application-name", options->application);
	if (options->interface)
		json_put_text(json_push(json_child_array(filter, "endpoints"), json_object()),
			      "interface", options->interface);
	put_user(in->arena, filter, "allowed-users", options->consumer);
	put_user(in->arena, filter, "connected-users", options->connected);
	return filter;
}

static json_t *shape_connection(struct arena *a, const json_t *wire)
{
	const json_t *status = json_object_get(wire, "status");
	json_t *connection = json_object();

	json_put_text(connection, "source-model-uuid", reshape_untag(wire, "source-model-tag"));
	reshape_texts(connection, wire, "username");
	json_put_int(connection, "relation-id", json_get_int(wire, "relation-id"));
	reshape_texts(connection, wire, "endpoint");
	reshape_copy(json_child_object(connection, "status"), status,
		     "current=status message=info");
	json_put_nonempty(json_object_get(connection, "status"), "since",
			  time_display_age(a, json_get_text(status, "since")));
	reshape_copy(connection, wire, "ingress-subnets");
	return connection;
}

static json_t *shape_offer(struct arena *a, const char *controller, const json_t *wire)
{
	json_t *offer = json_object();

	reshape_texts(offer, wire, "application=application-name");
	json_put_text(offer, "store", controller);
	reshape_copy(offer, wire, "charm=charm-url offer-url");
	json_put(offer, "endpoints", offer_shape_endpoints(a, json_object_get(wire, "endpoints")));
	JSON_EACH (connection, json_object_get(wire, "connections"))
		json_push(json_child_array(offer, "connections"), shape_connection(a, connection));
	reshape_put(offer, "users", offer_shape_users(a, json_object_get(wire, "users")));
	return offer;
}

static json_t *by_user_and_id(struct arena *a, const json_t *connections)
{
	json_t *keyed = json_keep(a, json_object());

	JSON_EACH (connection, connections)
		json_object_set(keyed,
				arena_printf(a, "%s %020" PRId64,
					     json_get_text(connection, "username"),
					     json_get_int(connection, "relation-id")),
				connection);
	return reshape_alphabetical(a, keyed);
}

static void add_connection(struct table *t, const json_t *offer, const json_t *connection)
{
	struct arena *a = t->in->arena;
	const char *status = status_current(connection, "status");
	const char *endpoint = json_get_text(connection, "endpoint");
	const json_t *subnets = json_object_get(connection, "ingress-subnets");

	table_cells(t, connection, "username");
	table_cellf(t, "%" PRId64, json_get_int(connection, "relation-id"));
	table_cell_colored(t, status_color(status), status);
	table_cell(t, endpoint);
	table_cells(t, json_object_get(json_object_get(offer, "endpoints"), endpoint),
		    "interface role");
	table_cell(t, strings_join(a, json_to_strings(a, subnets), ","));
}

static void print_connections(struct invocation *in, const json_t *offers)
{
	struct table t = table_new(
		in, "Offer|User|Relation ID|Status|Endpoint|Interface|Role|Ingress subnets");

	JSON_EACH_KEY (name, offer, offers) {
		const json_t *connections = json_object_get(offer, "connections");
		const char *label = name;

		if (!connections) {
			table_row(&t);
			STRINGS_EACH (cell, STRINGS_OF(name, "-", "", "", "", "", "", ""))
				table_cell(&t, cell);
		}
		JSON_EACH_KEY (key, connection, by_user_and_id(in->arena, connections)) {
			table_row(&t);
			table_cell(&t, label);
			add_connection(&t, offer, connection);
			label = "";
		}
	}
	table_print(&t);
}

static void print_summary(struct invocation *in, const json_t *offers)
{
	struct table t = table_new(
		in, "Offer|Application|Charm|Connected|Store|URL|Endpoint|Interface|Role");

	JSON_EACH_KEY (name, offer, offers) {
		const json_t *connections = json_object_get(offer, "connections");
		size_t active = 0;

		JSON_EACH (connection, connections)
			active += str_eq(status_current(connection, "status"), "joined");
		table_row(&t);
		table_cell(&t, name);
		table_cells(&t, offer, "application charm");
		table_cellf(&t, "%zu/%zu", active, json_array_size(connections));
		table_cells(&t, offer, "store offer-url");
		offer_endpoint_rows(&t, json_object_get(offer, "endpoints"));
	}
	table_print(&t);
}

static bool list_offers(struct invocation *in, struct err *e)
{
	const struct offers_options *options = in->options;
	struct arena *a = in->arena;
	struct target target;

	if (!target_model(in, NULL, &target, e))
		return false;

	json_t *params = json_pack("{s:[o]}", "Filters", make_filter(in, &target));
	json_t *response = session_call(session_open_controller(in, target.controller, e),
					"ApplicationOffers.ListApplicationOffers", params, e);
	json_t *offers = json_keep(a, json_object());

	if (!response)
		return false;
	JSON_EACH (offer, json_object_get(response, "results")) {
		const char *name = json_get_or(offer, "offer-name", "");

		if ((!in->args.count || str_eq(name, in->args.items[0])) &&
		    (!options->active_only || json_object_get(offer, "connections")))
			json_put(offers, name, shape_offer(a, target.controller, offer));
	}
	if (output_is_structured(in))
		output_value(in, offers);
	else if (str_eq(in->format, "summary"))
		print_summary(in, offers);
	else
		print_connections(in, offers);
	return true;
}

#define OPTION(member) AT(struct offers_options, member)

static const struct flag offers_flags[] = {
	{ "application", 0, "Only this application's", OPTION(application) },
	{ "interface", 0, "Only those with this interface", OPTION(interface) },
	{ "allowed-consumer", 0, "Only those that this user may consume", OPTION(consumer) },
	{ "connected-user", 0, "Only those that this user is related to", OPTION(connected) },
	{ "active-only", 0, "Only those that have relations", OPTION(active_only) },
	{ 0 },
};

const struct command cmd_offers = {
	.name = "offers",
	.aliases = "list-offers",
	.usage = "[<name>]",
	.summary = "List a model's offers, and the relations to them.",
	.help = "It needs admin access to the model. The relation IDs are those that\n"
		"suspend-relation and remove-relation take.\n"
		"\n"
		"Examples:\n"
		"    geas offers --connected-user ana\n"
		"    geas offers --format summary\n",
	.max_args = 1,
	.shared = WITH_MODEL,
	.formats = "tabular summary json yaml",
	OPTIONS(struct offers_options, offers_flags),
	.run = list_offers,
};
