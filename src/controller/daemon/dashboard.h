/* The dashboard's page. Its files hold nothing of a controller, so they need no login. */
#pragma once

#include "net/exchange.h"

void dashboard_serve(struct exchange *exchange);

/*
 * A browser can set no header on a WebSocket but the subprotocols, so it offers its credentials as
 * one. Gives the Authorization header that they stand for, or NULL.
 */
const char *dashboard_authorization(struct exchange *exchange);
