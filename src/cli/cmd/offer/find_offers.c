/* find-offers and show-offer: offers as those who might consume them see them. */
#include "cli/cmd/offer/source.h"
#include "cli/cmd/offer/view.h"
#include "cli/command_list.h"
#include "cli/render/reshape.h"
#include "cli/render/text.h"

#define DESCRIPTION_COLUMNS 180
#define LINE_COLUMNS 45

/* Adds it under its whole URL. */
static void add_offer(const struct session *s, json_t *offers, const json_t *wire, bool described)
{
	struct arena *a = s->arena;
	const json_t *users = json_object_get(wire, "users");
	json_t *offer = json_child_object(offers, arena_printf(a, "%s:%s", s->target.controller,
							       json_get_or(wire, "offer-url", "")));

	if (described)
		reshape_copy(offer, wire, "description=application-description");
	json_put_text(offer, "access",
		      json_get_or(reshape_find(users, "user", s->target.user), "access", "-"));
	json_put(offer, "endpoints", offer_shape_endpoints(a, json_object_get(wire, "endpoints")));
	reshape_put(offer, "users", offer_shape_users(a, users));
}

/* Begins a row with Store, URL and Access. Without an offer they are empty. */
static void begin_row(struct table *t, const char *url, const json_t *offer)
{
	const char *store = "", *path = "";

	if (offer)
		str_cut(t->in->arena, url, ':', &store, &path);
	table_row(t);
	table_cell(t, store);
	table_cell(t, path);
	table_cells(t, offer, "access");
}

static void print_found(struct invocation *in, const json_t *offers)
{
	struct arena *a = in->arena;
	struct table t = table_new(in, "Store|URL|Access|Interfaces");

	JSON_EACH_KEY (url, offer, offers) {
		struct strings interfaces = { 0 };

		JSON_EACH_KEY (name, endpoint, json_object_get(offer, "endpoints"))
			strings_add(a, &interfaces,
				    arena_printf(a, "%s:%s", json_get_text(endpoint, "interface"),
						 name));
		strings_sort(interfaces);
		begin_row(&t, url, offer);
		table_cell(&t, strings_join(a, interfaces, ", "));
	}
	table_print(&t);
}

struct find_options {
	const char *url, *interface, *offer;
};

static bool read_search(struct invocation *in, struct offer_url *url, struct err *e)
{
	const struct find_options *options = in->options;
	const char *text = in->args.count ? in->args.items[0] : options->url;

	if (options->url && options->offer)
		return err_set(e, ERR_USAGE, "cannot specify both a URL term and offer term");
	if (options->url && in->args.count)
		return err_set(e, ERR_USAGE, "URL term cannot be specified twice");
	if (!offer_url_parse_partial(in->arena, str_or(text, ""), url, e))
		return false;
	url->offer = str_or(url->offer, options->offer);
	return true;
}

static bool find_offers(struct invocation *in, struct err *e)
{
	const struct find_options *options = in->options;
	struct offer_url url;
	struct session *s = read_search(in, &url, e) ? source_open(in, &url, e) : NULL;
	if (!s)
		return false;

	json_t *filter = json_object();

	json_put_text(filter, "owner-name", url.owner);
	json_put_text(filter, "model-name", url.model);
	json_put_text(filter, "offer-name", url.offer);
	if (options->interface)
		json_put_text(json_push(json_child_array(filter, "endpoints"), json_object()),
			      "interface", options->interface);

	json_t *response = session_call(s, "ApplicationOffers.FindApplicationOffers",
					json_pack("{s:[o]}", "Filters", filter), e);
	json_t *offers = json_keep(in->arena, json_object());

	if (!response)
		return false;
	JSON_EACH (offer, json_object_get(response, "results"))
		add_offer(s, offers, offer, false);
	if (json_object_size(offers) == 0)
		return err_set(e, ERR_NOT_FOUND, "no matching application offers found");
	offers = reshape_alphabetical(in->arena, offers);
	if (output_is_structured(in))
		output_value(in, offers);
	else
		print_found(in, offers);
	return true;
}

static const struct flag find_flags[] = {
	{ "url", 0, "Only those under this URL", AT(struct find_options, url) },
	{ "interface", 0, "Only those with this interface", AT(struct find_options, interface) },
	{ "offer", 0, "Only those with this in their name", AT(struct find_options, offer) },
	{ 0 },
};

const struct command cmd_find_offers = {
	.name = "find-offers",
	.usage = "[<controller>: | <model> | <offer URL>]",
	.summary = "Find the offers that you may read.",
	.help = "It searches every model of one controller, which may be Juju's.\n"
		"\n"
		"Examples:\n"
		"    geas find-offers --interface pgsql\n"
		"    geas find-offers central:ops/cos\n",
	.max_args = 1,
	.shared = WITH_MODEL,
	.formats = "tabular json yaml",
	OPTIONS(struct find_options, find_flags),
	.run = find_offers,
};

/* Its start, in lines that break between words. */
static struct strings wrap_description(struct arena *a, const char *description)
{
	const char *text =
		text_one_line(a, strings_join(a, strings_split(a, description, " \t\r\n"), " "));
	struct strings lines = { 0 };

	text = text_shorten(a, text, DESCRIPTION_COLUMNS);
	while (*text) {
		size_t length = text_fitting(text, LINE_COLUMNS);
		const char *space = text[length] ? memrchr(text, ' ', length + 1) : NULL;

		if (space)
			length = (size_t)(space - text);
		strings_add(a, &lines, arena_strndup(a, text, length));
		text += length + (space != NULL);
	}
	return lines;
}

static void print_offer(struct invocation *in, const char *url, const json_t *offer)
{
	const json_t *endpoints = json_object_get(offer, "endpoints");
	struct strings names = json_sorted_keys(in->arena, endpoints);
	struct strings lines = wrap_description(in->arena, json_get_or(offer, "description", ""));
	struct table t = table_new(in, "Store|URL|Access|Description|Endpoint|Interface|Role");

	for (size_t i = 0; i < names.count || i < lines.count; i++) {
		const char *name = i < names.count ? names.items[i] : "";

		begin_row(&t, url, i == 0 ? offer : NULL);
		table_cell(&t, i < lines.count ? lines.items[i] : "");
		table_cell(&t, name);
		table_cells(&t, json_object_get(endpoints, name), "interface role");
	}
	table_print(&t);
}

static bool show_offer(struct invocation *in, struct err *e)
{
	struct offer_url url;
	struct session *s =
		source_parse(in, in->args.items[0], &url, e) ? source_open(in, &url, e) : NULL;
	if (!s)
		return false;

	url.controller = NULL;

	json_t *params = json_pack("{s:[s]}", "offer-urls", offer_url_format(in->arena, url));
	json_t *item = session_call_one(s, "ApplicationOffers.ApplicationOffers", params, e);
	json_t *offers = json_keep(in->arena, json_object());

	if (!item)
		return false;
	add_offer(s, offers, json_object_get(item, "result"), true);
	if (output_is_structured(in))
		output_value(in, offers);
	else
		JSON_EACH_KEY (whole, offer, offers)
			print_offer(in, whole, offer);
	return true;
}

const struct command cmd_show_offer = {
	.name = "show-offer",
	.usage = "<offer> | <offer URL>",
	.summary = "Show an offer's description and endpoints.",
	.help = "A name is of an offer in the current model. In JSON and YAML, the offer's admins\n"
		"also see who has access.\n"
		"\n"
		"Example:\n"
		"    geas show-offer central:ops/cos.loki --format yaml\n",
	.min_args = 1,
	.max_args = 1,
	.missing = "must specify endpoint URL",
	.shared = WITH_MODEL,
	.formats = "tabular json yaml",
	.run = show_offer,
};
