/* How offers are named: [CONTROLLER:][OWNER/]MODEL.OFFER[:ENDPOINT] */
#pragma once

#include "base/err.h"
#include "base/str.h"

/* A part that was left out is NULL. */
struct offer_url {
	const char *controller, *owner, *model, *offer, *endpoint;
};

MUST_USE bool offer_url_parse(struct arena *a, const char *text, struct offer_url *url,
			      struct err *e);
/* The same, but the offer or the model may be left out too, as in a search. */
MUST_USE bool offer_url_parse_partial(struct arena *a, const char *text, struct offer_url *url,
				      struct err *e);
char *offer_url_format(struct arena *a, struct offer_url url);
/* [OWNER/]MODEL.OFFER, as its own controller knows it. */
char *offer_url_path(struct arena *a, struct offer_url url);
/* Whether the text names the same offer. A controller or owner that `url` leaves out is any. */
bool offer_url_covers(struct offer_url url, const char *text);

/* The subnets that a consumer says it connects from. */
MUST_USE bool via_check(struct strings via, struct err *e);
