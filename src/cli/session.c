#include "cli/session.h"

#include <inttypes.h>
#include <unistd.h>

#include "api/facades.h"
#include "base/clock.h"
#include "cli/controller_check.h"
#include "cli/endpoints.h"
#include "cli/local_controller.h"
#include "cli/output.h"
#include "cli/preview.h"
#include "cli/target.h"
#include "net/rpc_client.h"
#include "spec/macaroon.h"
#include "spec/names.h"
#include "spec/version.h"

#define DIAL_TIMEOUT (30 * SECOND)
/* For a cluster to elect another member, after the one that we tried has gone. */
#define FAILOVER_TIMEOUT (3 * SECOND)
#define RESTART_TIMEOUT (5 * MINUTE)

struct api_endpoint session_endpoint(const struct session *s)
{
	return (struct api_endpoint){ s->target.endpoints, s->target.ca_cert,
				      s->target.model_uuid };
}

bool session_fetch(const struct session *s, struct http_fetch request, struct http_reply *reply,
		   struct err *e)
{
	struct arena *a = s->in->arena;
	struct api_endpoint endpoint = session_endpoint(s);

	request.url = arena_printf(a, "/model/%s/%s", s->target.model_uuid, request.url);
	request.user = tag_format(a, TAG_USER, s->target.user);
	request.password = s->target.password;
	if (s->target.cookies)
		http_headers_add(a, &request.headers, "Cookie", s->target.cookies);
	return http_fetch_api(a, &endpoint, &request, reply, e);
}

static void show_notice(void *context, const char *text)
{
	struct session *s = context;

	if (s->hide_notices)
		return;
	s->showing_notice = true;
	output_progress(s->in, "%s", text);
}

static bool explain_unreachable(const struct target *target, struct err *e)
{
	if (target->local_directory && !local_controller_runs(target->local_directory))
		return err_set(e, ERR_UNREACHABLE,
			       "controller \"%s\" is not running; run \"geas start-controller %s\"",
			       target->controller, target->controller);
	return err_wrap(e, "controller \"%s\"", target->controller);
}

static bool dial(struct session *s, struct err *e)
{
	struct api_endpoint endpoint = session_endpoint(s);
	const char *directory = s->target.local_directory;
	bool is_cluster = endpoint.addresses.count > 1;
	int64_t deadline = clock_steady() + (is_cluster ? FAILOVER_TIMEOUT : DIAL_TIMEOUT);

	for (int64_t tries = 1;; tries++) {
		s->rpc = rpc_client_open(&endpoint, DIAL_TIMEOUT, e);
		if (s->rpc)
			return true;
		if (e->code != ERR_UNREACHABLE)
			return false;
		if (!(directory ? local_controller_runs(directory) : is_cluster) ||
		    clock_steady() > deadline)
			return explain_unreachable(&s->target, e);
		usleep((useconds_t)backoff(tries, 5, 250) * 1000);
	}
}

static bool log_in(struct session *s, struct err *e)
{
	json_t *params = json_object();

	json_put_text(params, "auth-tag", tag_format(s->in->arena, TAG_USER, s->target.user));
	json_put_text(params, "credentials", s->target.password);
	json_put_text(params, "client-version", version_current());
	json_put_bool(params, "notices", true);
	if (s->target.cookies)
		macaroons_add_cookies(s->in->arena, json_child_array(params, "macaroons"),
				      s->target.cookies);
	rpc_client_on_notice(s->rpc, show_notice, s);
	s->login = NULL;

	json_t *login = session_call(s, "Admin.Login", params, e);

	if (!login && e->code == ERR_UNAUTHORIZED && str_empty(s->target.password) &&
	    str_after(e->msg, LOGIN_REFUSAL))
		return err_set(e, e->code,
			       "your login to controller \"%s\" has ended; run \"geas login\"",
			       s->target.controller);
	if (!login || !controller_check_login(s->target.controller, login, e))
		return false;
	s->login = login;
	endpoints_learn(s);
	return true;
}

void session_close(struct session *s)
{
	rpc_client_close(s->rpc);
	s->rpc = NULL;
}

bool session_reconnect(struct session *s, struct err *e)
{
	session_close(s);
	if (dial(s, e) && log_in(s, e))
		return true;
	session_close(s);
	return false;
}

static void release(void *session)
{
	session_close(session);
}

struct session *session_open(struct invocation *in, const struct target *target, struct err *e)
{
	struct session *s = arena_defer(in->arena, release, arena_alloc(in->arena, sizeof *s));

	s->in = in;
	s->target = *target;
	return session_reconnect(s, e) ? s : NULL;
}

struct session *session_open_controller(struct invocation *in, const char *name, struct err *e)
{
	struct target target;

	return target_controller(in, name, &target, e) ? session_open(in, &target, e) : NULL;
}

struct session *session_open_named_model(struct invocation *in, const char *name, struct err *e)
{
	struct target target;

	if (!target_model(in, name, &target, e))
		return NULL;

	struct session *s = session_open(in, &target, e);

	if (s || e->code != ERR_MODEL_NOT_FOUND)
		return s;
	/* Another client has removed the model, and may have made a new one of that name. */
	return target_model_refresh(in, &target, e) ? session_open(in, &target, e) : NULL;
}

struct session *session_open_model(struct invocation *in, struct err *e)
{
	return session_open_named_model(in, NULL, e);
}

/* The oldest version that we serve is one that every release does. */
static bool address_request(const char *method, struct rpc_request *request, struct err *e)
{
	for (const struct facade *facade = facades; facade->name; facade++) {
		const char *rest = str_after(method, facade->name);

		if (rest && *rest == '.') {
			request->facade = facade->name;
			request->version = facade->oldest_version;
			request->method = rest + 1;
			return true;
		}
	}
	return err_set(e, ERR_INTERNAL, "the client knows no version of %s", method);
}

/*
 * Juju's command ends the error of a whole call with its code, and scripts look for that. Our other
 * codes are also given where Juju has none.
 */
static void append_code(const char *method, struct err *e)
{
	const char *advice = strstr(e->msg, "; ") ?: strchr(e->msg, '\0');
	bool as_in_juju = e->code == ERR_NOT_FOUND || e->code == ERR_UNAUTHORIZED ||
			  e->code == ERR_LIMIT || e->code == ERR_BLOCKED ||
			  e->code == ERR_BAD_REQUEST ||
			  (e->code == ERR_NOT_VALID && strstr(e->msg, " not valid"));

	if (as_in_juju && !str_after(method, "Geas."))
		err_set(e, e->code, "%.*s (%s)%s", (int)(advice - e->msg), e->msg,
			err_code_name(e->code), advice);
}

static json_t *call(struct session *s, const char *method, struct rpc_request request,
		    struct err *e)
{
	int64_t began = clock_steady();

	if (!address_request(method, &request, e) ||
	    !controller_check_params(s->target.controller, s->login, method, request.params, e))
		return NULL;

	if (s->in->dry_run && s->login)
		request.params = preview_params(s->in->arena, request.params);
	if (json_get_bool(request.params, "dry-run"))
		request = preview_request(s->in->arena, request, controller_release(s->login));

	json_t *response = rpc_client_call(s->rpc, s->in->arena, &request, e);

	if (!response) {
		controller_explain_failure(s->target.controller, s->login, method, e);
		append_code(method, e);
	}
	if (s->in->dry_run)
		preview_collect(s->in, response);
	if (s->showing_notice)
		output_progress_end(s->in);
	s->showing_notice = false;
	output_debug(s->in, "%s at %s: %s after %" PRId64 "ms", method, rpc_client_address(s->rpc),
		     response ? "done" : e->msg, clock_steady() - began);
	return response;
}

json_t *session_call(struct session *s, const char *method, json_t *params, struct err *e)
{
	return call(s, method, (struct rpc_request){ .params = json_keep(s->in->arena, params) },
		    e);
}

json_t *session_call_through_restarts(struct session *s, const char *method, json_t *params,
				      struct err *e)
{
	int64_t deadline = 0;

	json_keep(s->in->arena, params);
	for (int64_t tries = 1;; tries++) {
		if (s->rpc || session_reconnect(s, e)) {
			json_t *response = session_call(s, method, json_incref(params), e);

			if (response)
				return response;
		}
		if (!deadline)
			deadline = clock_steady() + RESTART_TIMEOUT;
		if (e->code != ERR_UNREACHABLE || clock_steady() > deadline)
			return NULL;
		session_close(s);
		usleep((useconds_t)backoff(tries, 1, SECOND) * 1000);
	}
}

json_t *session_call_watcher(struct session *s, const char *method, const char *id, struct err *e)
{
	return call(s, method, (struct rpc_request){ .id = id }, e);
}

json_t *session_call_watcher_with(struct session *s, const char *method, const char *id,
				  json_t *params, struct err *e)
{
	struct rpc_request request = { .id = id, .params = json_keep(s->in->arena, params) };

	return call(s, method, request, e);
}

json_t *session_call_bulk(struct session *s, const char *method, json_t *params, size_t count,
			  struct err *e)
{
	json_t *response = session_call(s, method, params, e);
	json_t *results = json_object_get(response, "results");

	if (!response)
		return NULL;
	if (json_array_size(results) != count) {
		err_set(e, ERR_INTERNAL, "%s gave %zu results for %zu items", method,
			json_array_size(results), count);
		return NULL;
	}
	return results ? results : json_keep(s->in->arena, json_array());
}

json_t *session_call_one(struct session *s, const char *method, json_t *params, struct err *e)
{
	json_t *item = json_array_get(session_call_bulk(s, method, params, 1, e), 0);

	return item && result_check(item, e) ? item : NULL;
}

bool result_check(const json_t *item, struct err *e)
{
	return rpc_item_ok(item, e);
}

bool results_check(const json_t *results, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct strings messages = { 0 };
	enum err_code code = ERR_NONE;

	JSON_EACH (item, results) {
		if (result_check(item, e) || strings_contain(messages, e->msg))
			continue;
		strings_add(&a, &messages, arena_strdup(&a, e->msg));
		if (code == ERR_NONE)
			code = e->code;
	}
	return messages.count == 0 || err_set(e, code, "%s", strings_join(&a, messages, "\n"));
}

void result_warn(struct invocation *in, const json_t *result)
{
	JSON_EACH (warning, json_object_get(result, "warnings"))
		output_warning(in, "%s", str_or(json_string_value(warning), ""));
}

json_t *params_entity(const char *tag)
{
	return json_pack("{s:[{s:o}]}", "entities", "tag", json_from_text(tag));
}
