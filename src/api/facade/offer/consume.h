/* Consuming an offer, for the methods that do so as a part of their work. */
#pragma once

#include "api/rpc/call.h"

/* `item` is one of Application.Consume's. */
MUST_USE bool call_consume(struct call *c, const json_t *item, struct err *e);
