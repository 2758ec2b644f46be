/* The /auth routes, where a password buys a macaroon's discharge. They speak the bakery's JSON. */

#include "controller/daemon/routes.h"

#define INTERACTION "juju_userpass"

static void reply(struct exchange *x, struct http_head head, json_t *body)
{
	exchange_reply_json(x, head, json_text(&x->arena, json_keep(&x->arena, body)));
}

static void refuse(struct exchange *x, const struct err *failure)
{
	json_t *body = json_object();

	json_put_nonempty(body, "Code", err_code_name(failure->code));
	json_put_text(body, "Message", failure->msg);
	reply(x, (struct http_head){ .status = http_status_for(failure->code) }, body);
}

static void on_token(void *context, const json_t *response, const struct err *failure)
{
	if (failure)
		refuse(context, failure);
	else
		reply(context, (struct http_head){ .status = HTTP_OK },
		      json_pack("{s:{s:s, s:s}}", "token", "kind", INTERACTION, "value",
				json_get_text(response, "token")));
}

static void on_form(struct exchange *x, const struct err *failure)
{
	struct err e;
	const json_t *body = route_small_json(x, failure, &e);
	const json_t *form = json_object_get(body, "form");

	if (!body) {
		refuse(x, &e);
		return;
	}

	json_t *params = json_keep(&x->arena, json_object());
	json_put_text(params, "user", json_get_text(form, "user"));
	json_put_text(params, "password", json_get_text(form, "password"));
	route_call_as_stranger(x, "SubmitLoginForm", params, on_token);
}

void auth_serve_form(struct exchange *x)
{
	route_read_small(x, on_form);
}

static void ask_for_password(struct exchange *x, const char *message)
{
	struct http_head head = { .status = HTTP_UNAUTHORIZED };

	http_headers_add(&x->arena, &head.headers, "WWW-Authenticate", "Macaroon");
	reply(x, head,
	      json_pack("{s:s, s:s, s:{s:{s:{s:s}}}}", "Code", "interaction required", "Message",
			message, "Info", "InteractionMethods", INTERACTION, "url", "/auth/form"));
}

static void on_discharged(void *context, const json_t *response, const struct err *failure)
{
	if (failure && failure->code == ERR_NO_CREDENTIALS)
		ask_for_password(context, failure->msg);
	else if (failure)
		refuse(context, failure);
	else
		reply(context, (struct http_head){ .status = HTTP_OK }, json_deep_copy(response));
}

/* A client sends KEY as text or KEY64, as it likes. */
static const char *form_value(struct arena *a, struct query form, const char *key)
{
	const char *encoded = query_get(form, arena_printf(a, "%s64", key));
	size_t length;

	return encoded ? base64url_decode(a, encoded, &length) : query_get(form, key);
}

static void on_caveat(struct exchange *x, const struct err *failure)
{
	struct arena *a = &x->arena;
	struct query form;
	struct err e;

	if (!route_check_small(x, failure, &e) || !query_parse(a, buf_text(&x->body), &form, &e)) {
		refuse(x, &e);
		return;
	}
	/* Go's client puts a form in the URL. */
	if (form.count == 0)
		form = x->query;

	json_t *params = json_keep(a, json_object());
	json_put_text(params, "id", form_value(a, form, "id"));
	json_put_text(params, "token", form_value(a, form, "token"));
	json_object_set(params, "macaroons", route_macaroons(x));
	route_call_as_stranger(x, "Discharge", params, on_discharged);
}

void auth_serve_discharge(struct exchange *x)
{
	route_read_small(x, on_caveat);
}
