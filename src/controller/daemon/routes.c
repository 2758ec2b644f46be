#include "controller/daemon/routes.h"

#include "controller/daemon/dashboard.h"
#include "controller/daemon/log_stream.h"
#include "controller/daemon/session.h"
#include "spec/names.h"

const struct route daemon_routes[] = {
	{ "GET", "/api", session_serve },
	{ "GET", "/model/*/api", session_serve },
	{ "GET", "/dashboard", dashboard_serve },
	{ "GET", "/dashboard/*", dashboard_serve },
	{ "GET", "/metrics", metrics_serve },
	{ "GET", "/model/*/log", log_stream_serve },
	{ "GET", "/model/*/agent", download_serve_agent },
	{ "GET", "/model/*/backup", download_serve_backup },
	{ "GET", "/model/*/blobs/*", download_serve },
	{ "POST", "/register", register_serve },
	{ "POST", "/model/*/agent-binaries", agent_upload_serve },
	{ "POST", "/model/*/invitation", invite_serve },
	{ "POST", "/model/*/charms", upload_serve_post },
	{ "PUT", "/model-*/charms/*", upload_serve_put },
	{ "PUT", "/model/*/applications/*/resources/*", upload_serve_resource },
	{ 0 },
};

void route_call(struct exchange *exchange, const char *method, json_t *params, route_answer *done)
{
	struct daemon *daemon = exchange->context;
	struct http_call call = {
		.model_uuid = exchange->captures.items[0],
		.source = exchange->source,
		.method = method,
		.params = params,
		.context = exchange,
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
		engine_http_call(daemon->engine, &call);
		return;
	}
	done(exchange, NULL, &e);
}
