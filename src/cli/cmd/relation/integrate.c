/* integrate. */
#include "cli/cmd/offer/source.h"
#include "cli/command_list.h"
#include "cli/entity_args.h"

static bool explain_refusal(struct arena *a, struct err *e)
{
	struct strings quoted = strings_split(a, e->msg, "\"");

	if (e->code != ERR_ALREADY_EXISTS || !str_after(e->msg, "cannot add relation") ||
	    quoted.count < 2)
		return false;
	return err_set(e, e->code,
		       "cannot add relation \"%s\"\nrelation %s (already exists): \n\n"
		       "Use 'geas status --relations' to view the current relations.",
		       quoted.items[1], quoted.items[1]);
}

struct integrate_options {
	const char *via;
};

/* Puts the name of its saas in the place of any offer's URL. */
static bool take_offer(struct arena *a, struct strings ends, struct offer_url *url, struct err *e)
{
	for (size_t i = 0; i < ends.count; i++) {
		if (!strchr(ends.items[i], '.'))
			continue;
		if (url->offer)
			return err_set(e, ERR_USAGE,
				       "providing more than one remote endpoints not supported");
		if (!offer_url_parse(a, ends.items[i], url, e))
			return err_set(e, ERR_USAGE, "%s", e->msg);
		ends.items[i] = url->endpoint ? arena_printf(a, "%s:%s", url->offer, url->endpoint)
					      : url->offer;
	}
	return true;
}

/* One call consumes the offer too, so that a refused relation leaves no saas behind. */
static bool integrate(struct invocation *in, struct err *e)
{
	const struct integrate_options *options = in->options;
	struct arena *a = in->arena;
	struct offer_url url = { 0 };
	struct strings via = strings_split(a, options->via, ", ");
	json_t *offer = NULL;

	if (!via_check(via, e))
		return err_set(e, ERR_USAGE, "%s", e->msg);
	if (!take_offer(a, in->args, &url, e) || !endpoints_check(a, in->args, e) ||
	    (url.offer && !(offer = source_consume_item(in, &url, NULL, e))))
		return false;

	json_t *params = json_pack("{s:o, s:O*}", "endpoints", json_from_strings(in->args),
				   "consume", offer);

	if (via.count)
		json_put(params, "via-cidrs", json_from_strings(via));
	return session_call(session_open_model(in, e), "Application.AddRelation", params, e) ||
	       explain_refusal(a, e);
}

static const struct flag integrate_flags[] = {
	{ "via", 0, "Across models, the subnets that connections come from: a,b",
	  AT(struct integrate_options, via) },
	{ 0 },
};

const struct command cmd_integrate = {
	.name = "integrate",
	.aliases = "relate",
	.usage = "<application>[:<endpoint>] <application>[:<endpoint>]",
	.summary = "Relate two applications.",
	.help = "One must provide the interface that the other requires. Name the endpoints if\n"
		"more than one pair fits. If the same relation is still being removed, the\n"
		"command waits for it to go.\n"
		"\n"
		"One of the two may be an offer's URL, which is consumed first.\n"
		"\n"
		"Examples:\n"
		"    geas integrate proxy web\n"
		"    geas integrate web:cache redis\n"
		"    geas integrate web admin/data.postgresql:db --via 192.0.2.0/24\n",
	.max_args = ANY_NUMBER,
	.shared = WITH_MODEL | WITH_PREVIEW,
	OPTIONS(struct integrate_options, integrate_flags),
	.run = integrate,
};
