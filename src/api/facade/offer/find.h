/* What an offer's URL names on this controller. An owner that is left out is the user. */
#pragma once

#include "api/rpc/call.h"
#include "spec/offer_url.h"

const struct row *call_model_at(struct call *c, const struct row *user, struct offer_url url,
				struct err *e);
