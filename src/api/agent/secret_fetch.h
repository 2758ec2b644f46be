/* The content of another controller's secret, for a hook. The call parks until it has come. */
#pragma once

#include "api/rpc/call.h"
#include "model/secret/remote.h"

/* The `ask` of a question {relation, secret}, which that relation's link answers. */
#define SECRET_QUESTION "secret"

/* Its context is the call. */
secret_fetcher call_fetch_secret;
