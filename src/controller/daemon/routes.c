#include "controller/daemon/routes.h"

#include <strings.h>

#include "base/clock.h"
#include "controller/daemon/log_stream.h"
#include "controller/daemon/session.h"
#include "spec/macaroon.h"
#include "spec/names.h"

#define SMALL_BODY_MAX (16 * KIB)

/* For load balancers, so it takes no login. A member of a cluster gives its leader's answer. */
static void health_serve(struct exchange *x)
{
	exchange_reply(x, (struct http_head){ .status = HTTP_OK }, "text/plain; charset=utf-8",
		       "running\n");
}

const struct route daemon_routes[] = {
	{ "GET", "/api", session_serve },
	{ "GET", "/model/*/api", session_serve },
	{ "GET", "/dashboard", dashboard_serve },
	{ "GET", "/dashboard/*", dashboard_serve },
	{ "GET", "/health", health_serve },
	{ "GET", "/metrics", metrics_serve },
	{ "GET", "/introspection/metrics", metrics_serve },
	{ "GET", "/model/*/log", log_stream_serve },
	{ "GET", "/model/*/agent", download_serve_agent },
	{ "GET", "/model/*/backup", download_serve_backup },
	{ "GET", "/model/*/backups", download_serve_stored_backup },
	{ "GET", "/model/*/blobs/*", download_serve },
	{ "POST", "/auth/discharge", auth_serve_discharge },
	{ "POST", "/auth/form", auth_serve_form },
	{ "POST", "/register", register_serve },
	{ "POST", "/model/*/agent-binaries", agent_upload_serve },
	{ "POST", "/model/*/invitation", invite_serve },
	{ "POST", "/model/*/setup", setup_serve },
	{ "POST", "/model/*/charms", upload_serve_post },
	{ "POST", "/model/*/charm-patches", upload_serve_patch },
	{ "PUT", "/model-*/charms/*", upload_serve_put },
	{ "PUT", "/model/*/applications/*/resources/*", upload_serve_resource },
	{ 0 },
};

json_t *route_macaroons(struct exchange *exchange)
{
	struct arena *a = &exchange->arena;
	struct http_headers headers = exchange->head->headers;
	json_t *slices = json_keep(a, json_array());

	for (size_t i = 0; i < headers.count; i++) {
		if (strcasecmp(headers.items[i].name, "Cookie") == 0)
			macaroons_add_cookies(a, slices, headers.items[i].value);
		if (strcasecmp(headers.items[i].name, "Macaroons") == 0)
			macaroons_add_encoded(a, slices, headers.items[i].value);
	}
	return slices;
}

static void log_in_and_call(struct exchange *exchange, const char *method, json_t *params,
			    route_answer *done, void *context)
{
	struct daemon *daemon = exchange->context;
	struct http_call call = {
		.model_uuid = exchange->captures.items[0],
		.source = exchange->source,
		.method = method,
		.params = params,
		.context = context,
		.done = done,
	};
	const char *authorization = http_header(exchange->head->headers, "Authorization");
	if (!authorization)
		authorization = dashboard_authorization(exchange);

	struct err e;
	if (!basic_auth_decode(&exchange->arena, authorization, &call.auth_tag, &call.password)) {
		err_set(&e, ERR_UNAUTHORIZED, "no credentials provided");
	} else if (!uuid_valid(call.model_uuid)) {
		err_set(&e, ERR_MODEL_NOT_FOUND, "unknown model: \"%s\"", call.model_uuid);
	} else {
		if (str_empty(call.password))
			call.macaroons = route_macaroons(exchange);
		engine_http_call(daemon->engine, &call);
		return;
	}
	done(context, NULL, &e);
}

void route_call(struct exchange *exchange, const char *method, json_t *params, route_answer *done)
{
	log_in_and_call(exchange, method, params, done, exchange);
}

struct continuation {
	struct exchange *exchange;
	route_step *next;
};

static void go_on(void *context, const json_t *response, const struct err *failure)
{
	const struct continuation *then = context;
	if (failure)
		exchange_fail(then->exchange, failure);
	else
		then->next(then->exchange, response);
}

void route_call_then(struct exchange *x, const char *method, json_t *params, route_step *next)
{
	struct continuation *then = arena_alloc(&x->arena, sizeof *then);
	*then = (struct continuation){ x, next };
	log_in_and_call(x, method, params, go_on, then);
}

void route_call_as_stranger(struct exchange *exchange, const char *method, json_t *params,
			    route_answer *done)
{
	struct daemon *daemon = exchange->context;
	struct http_call call = {
		.source = exchange->source,
		.method = method,
		.params = params,
		.context = exchange,
		.done = done,
	};

	engine_http_call(daemon->engine, &call);
}

void route_read_small(struct exchange *exchange, exchange_step *done)
{
	exchange_limit_life(exchange, NEWCOMER_PATIENCE);
	exchange_read_up_to(exchange, SMALL_BODY_MAX, done);
}

bool route_check_small(struct exchange *exchange, const struct err *failure, struct err *e)
{
	if (failure) {
		*e = *failure;
		return false;
	}
	return exchange->body.len <= SMALL_BODY_MAX ||
	       err_set(e, ERR_LIMIT, "this request has at most %zu KiB", SMALL_BODY_MAX / KIB);
}

json_t *route_small_json(struct exchange *exchange, const struct err *failure, struct err *e)
{
	if (!route_check_small(exchange, failure, e))
		return NULL;

	json_t *body =
		json_parse(&exchange->arena, buf_text(&exchange->body), exchange->body.len, e);
	if (!body)
		e->code = ERR_BAD_REQUEST;
	return body;
}
