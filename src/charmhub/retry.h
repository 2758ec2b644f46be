/* Charmhub is often busy or drops a reply, so each request is tried several times. */
#pragma once

#include "charmhub/charmhub.h"

/*
 * As web_fetch. True with any answer that another try would not change; otherwise ERR_TRY_AGAIN
 * names the last failure. A `reply_fd` is emptied before each new try.
 */
MUST_USE bool hub_fetch(struct arena *a, const struct charmhub *hub, struct http_fetch request,
			struct http_reply *reply, struct err *e);
