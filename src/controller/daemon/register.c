/* The /register route: the only one that takes a body from a stranger. */

#include "base/clock.h"
#include "controller/daemon/routes.h"

#define REGISTRATION_MAX (16 * KIB)

static void on_registered(void *context, const json_t *response, const struct err *failure)
{
	struct exchange *x = context;
	if (failure)
		exchange_fail(x, failure);
	else
		exchange_reply_json(x, (struct http_head){ .status = HTTP_OK },
				    json_text(&x->arena, response));
}

static void submit(struct exchange *x)
{
	struct daemon *daemon = x->context;
	struct err e;
	const json_t *sent = json_parse(&x->arena, buf_text(&x->body), x->body.len, &e);

	if (!sent) {
		e.code = ERR_BAD_REQUEST;
		exchange_fail(x, &e);
		return;
	}

	struct http_call call = {
		.source = x->source,
		.method = "Register",
		.params = json_keep(&x->arena, json_object()),
		.context = x,
		.done = on_registered,
	};
	json_put_text(call.params, "user", json_get_text(sent, "user"));
	json_put_text(call.params, "nonce", json_get_text(sent, "nonce"));
	json_put_text(call.params, "cipher-text", json_get_text(sent, "cipher-text"));
	engine_http_call(daemon->engine, &call);
}

static void on_body(struct exchange *x, const struct err *failure)
{
	struct err e;

	if (!failure && x->body.len > REGISTRATION_MAX) {
		err_set(&e, ERR_LIMIT, "a registration has at most %zu KiB",
			REGISTRATION_MAX / KIB);
		failure = &e;
	}
	if (failure)
		exchange_fail(x, failure);
	else
		submit(x);
}

void register_serve(struct exchange *x)
{
	exchange_limit_life(x, NEWCOMER_PATIENCE);
	exchange_read_up_to(x, REGISTRATION_MAX, on_body);
}
