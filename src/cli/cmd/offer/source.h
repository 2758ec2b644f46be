/* The controller that an offer is on. It is only read, so it may be Juju's. */
#pragma once

#include "cli/client/session.h"
#include "spec/offer_url.h"

/* Fills in the URL's controller, if it is left out: that of the command's model. */
struct session *source_open(struct invocation *in, struct offer_url *url, struct err *e);
/*
 * An item for Application.Consume, in the arena; or NULL. `alias` may be NULL. Fills in the URL's
 * controller and owner.
 */
json_t *source_consume_item(struct invocation *in, struct offer_url *url, const char *alias,
			    struct err *e);
/* A URL, or the name of an offer in the command's model. */
MUST_USE bool source_parse(struct invocation *in, const char *text, struct offer_url *url,
			   struct err *e);
