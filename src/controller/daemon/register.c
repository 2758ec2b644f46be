/* The /register route. */

#include "controller/daemon/routes.h"
#include "spec/macaroon.h"

/* Juju's command reads the error as an object, and ours as text. */
static void refuse(struct exchange *x, const struct err *failure)
{
	json_t *body = json_keep(&x->arena, json_pack("{s:o}", "error", error_to_json(failure)));

	if (http_header(x->head->headers, "Bakery-Protocol-Version"))
		exchange_reply_json(x,
				    (struct http_head){ .status = http_status_for(failure->code) },
				    json_text(&x->arena, body));
	else
		exchange_fail(x, failure);
}

/* The cookie spares the user from typing the new password a third time. */
static void on_registered(void *context, const json_t *response, const struct err *failure)
{
	struct exchange *x = context;
	struct arena *a = &x->arena;
	struct http_head head = { .status = HTTP_OK };

	if (failure) {
		refuse(x, failure);
		return;
	}

	json_t *body = json_keep(a, json_deep_copy(response));
	const char *slice = json_text(a, json_object_get(body, "macaroons"));
	http_headers_add(a, &head.headers, "Set-Cookie",
			 arena_printf(a, MACAROON_COOKIE_PREFIX "welcome=%s; Path=/auth; Secure",
				      base64_encode(a, slice, strlen(slice))));
	json_object_del(body, "macaroons");
	exchange_reply_json(x, head, json_text(a, body));
}

static void on_body(struct exchange *x, const struct err *failure)
{
	struct err e;
	const json_t *sent = route_small_json(x, failure, &e);

	if (!sent) {
		exchange_fail(x, &e);
		return;
	}

	json_t *params = json_keep(&x->arena, json_object());
	json_put_text(params, "user", json_get_text(sent, "user"));
	json_put_text(params, "nonce", json_get_text(sent, "nonce"));
	json_put_text(params, "cipher-text", json_get_text(sent, "cipher-text"));
	route_call_as_stranger(x, "Register", params, on_registered);
}

void register_serve(struct exchange *x)
{
	route_read_small(x, on_body);
}
