/* What the controller serves over HTTP. docs/protocol.md lists the routes. */
#pragma once

#include "controller/process/state.h"

extern const struct route daemon_routes[];

/* The response (borrowed), or NULL and the failure. */
typedef void route_answer(void *exchange, const json_t *response, const struct err *failure);

/*
 * Calls a method of the Http facade with the request's credentials, on the model that the route's
 * first star names. `done` may be called at once.
 */
void route_call(struct exchange *exchange, const char *method, json_t *params, route_answer *done);

/* The same, but a failure becomes the request's reply, and `next` is not called. */
typedef void route_step(struct exchange *exchange, const json_t *response);
void route_call_then(struct exchange *x, const char *method, json_t *params, route_step *next);
/* As route_call, for a method that needs no login. */
void route_call_as_stranger(struct exchange *exchange, const char *method, json_t *params,
			    route_answer *done);
/* The slices in the request's cookies and Macaroons headers. */
json_t *route_macaroons(struct exchange *exchange);
/*
 * A browser can set no header on a WebSocket but the subprotocols, so it offers its credentials as
 * one. Gives the Authorization header that they stand for, or NULL.
 */
const char *dashboard_authorization(struct exchange *exchange);

/* Reads the body of a stranger's request, who gets little room and time for it. */
void route_read_small(struct exchange *exchange, exchange_step *done);
/* For that step, with its `failure`: whether the body came whole; the body as JSON, or NULL. */
MUST_USE bool route_check_small(struct exchange *exchange, const struct err *failure,
				struct err *e);
json_t *route_small_json(struct exchange *exchange, const struct err *failure, struct err *e);

void auth_serve_discharge(struct exchange *exchange);
void auth_serve_form(struct exchange *exchange);
void dashboard_serve(struct exchange *exchange);
void metrics_serve(struct exchange *exchange);
/* Sends a file of the controller's directory, with no check of who asks. */
void download_start(struct exchange *exchange, const char *name, struct pool *readers);

void invite_serve(struct exchange *exchange);
void register_serve(struct exchange *exchange);
void setup_serve(struct exchange *exchange);
void upload_serve_post(struct exchange *exchange);
void upload_serve_patch(struct exchange *exchange);
void upload_serve_put(struct exchange *exchange);
void agent_upload_serve(struct exchange *exchange);
void upload_serve_resource(struct exchange *exchange);
void download_serve_agent(struct exchange *exchange);
void download_serve_backup(struct exchange *exchange);
void download_serve_stored_backup(struct exchange *exchange);
void download_serve(struct exchange *exchange);
