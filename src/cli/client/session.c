#include "cli/client/session.h"

#include <inttypes.h>

#include "base/random.h"
#include "base/retry.h"
#include "cli/client/controller_check.h"
#include "cli/client/outage.h"
#include "cli/client/target.h"
#include "cli/preview.h"
#include "cli/render/output.h"
#include "net/facades.h"
#include "net/rpc_client.h"

#define RESTART_TIMEOUT (5 * MINUTE)
#define REFUSED_REPEATS 4

struct api_endpoint session_endpoint(const struct session *s)
{
	return (struct api_endpoint){ s->target.endpoints, s->target.ca_cert,
				      s->target.model_uuid };
}

void session_close(struct session *s)
{
	rpc_client_close(s->rpc);
	s->rpc = NULL;
}

static void release(void *session)
{
	session_close(session);
}

struct session *session_open(struct invocation *in, const struct target *target, struct err *e)
{
	struct session *s = arena_defer(in->arena, release, arena_alloc(in->arena, sizeof *s));

	s->in = in;
	s->arena = in->arena;
	s->key = random_secret(random_system(), in->arena);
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

struct session *session_open_controller_model(struct invocation *in, const char *controller,
					      struct err *e)
{
	struct target target = { controller };

	if (!controller && !target_controller(in, NULL, &target, e))
		return NULL;
	return session_open_named_model(
		in, arena_printf(in->arena, "%s:admin/controller", target.controller), e);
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

static json_t *send_once(struct session *s, const char *method, const struct rpc_request *request,
			 struct err *e)
{
	int64_t began = clock_steady();
	json_t *response = rpc_client_call(s->rpc, s->in->arena, request, e);

	if (s->showing_notice)
		output_progress_end(s->in);
	s->showing_notice = false;
	output_debug(s->in, "%s at %s: %s after %" PRId64 "ms", method, rpc_client_address(s->rpc),
		     response ? "done" : e->msg, clock_steady() - began);
	return response;
}

json_t *session_log_in(struct session *s, json_t *params, struct err *e)
{
	struct rpc_request request = { .params = json_keep(s->in->arena, params) };

	if (!address_request("Admin.Login", &request, e))
		return NULL;

	json_t *login = send_once(s, "Admin.Login", &request, e);
	if (!login)
		append_code("Admin.Login", e);
	return login;
}

/* The call, or the one that it previews. */
static json_t *timed_params(const struct rpc_request *request)
{
	json_t *params = (json_t *)request->params;

	if (str_eq(request->method, "Preview"))
		params = json_object_get(params, "params");
	return json_object_get(params, "wait-timeout") ? params : NULL;
}

static bool may_try_again(struct session *s, const struct rpc_request *request,
			  struct outages *outages, struct err *e)
{
	if (rpc_client_is_broken(s->rpc))
		return outage_outlast(s, outages, e);
	if (!request->resent_since || !str_after(e->msg, COMMIT_REFUSAL))
		return false;
	return ++outages->in_a_row <= REFUSED_REPEATS ||
	       err_wrap(e, "lost the controller, which may or may not have acted");
}

static json_t *send_until_answered(struct session *s, const char *method,
				   struct rpc_request request, struct err *e)
{
	int64_t next_receipt = json_get_int(s->login, "next-receipt");
	json_t *timed = timed_params(&request);
	struct outages outages = { 0 };

	if (timed)
		outages.deadline =
			clock_steady() + json_get_int(timed, "wait-timeout") / NANOSECONDS_PER_MS;
	request.serial = next_receipt ? ++s->last_serial : 0;
	for (;;) {
		rpc_client_limit_silence(s->rpc, outage_silence_limit(s, &outages));

		json_t *response = send_once(s, method, &request, e);
		outage_learn_members(s, rpc_client_take_servers(s->rpc));
		if (rpc_client_was_parked(s->rpc))
			outages.in_a_row = 0;
		if (response || request.id || !may_try_again(s, &request, &outages, e))
			return response;
		request.resent_since = next_receipt;
		if (timed)
			params_until(timed, outages.deadline);
	}
}

json_t *session_call_on(struct session *s, const char *method, const char *id, json_t *params,
			struct err *e)
{
	struct rpc_request request = { .id = id, .params = json_keep(s->in->arena, params) };

	if ((!s->rpc && !session_reconnect(s, e)) || !address_request(method, &request, e) ||
	    !controller_check_params(s->target.controller, s->login, method, request.params, e))
		return NULL;

	bool previews = s->in->dry_run && !s->target.only_reads;

	if (previews)
		request.params = preview_params(s->in->arena, request.params);
	if (json_get_bool(request.params, "dry-run"))
		request = preview_request(s->in->arena, request, controller_release(s->login));

	json_t *response = send_until_answered(s, method, request, e);

	if (!response) {
		controller_explain_failure(s->target.controller, s->login, method, e);
		append_code(method, e);
	}
	if (previews)
		preview_collect(s->in, response);
	return response;
}

json_t *session_call(struct session *s, const char *method, json_t *params, struct err *e)
{
	if (!s) {
		json_decref(params);
		return NULL;
	}
	return session_call_on(s, method, NULL, params, e);
}

json_t *session_call_plain(struct session *s, const char *method, json_t *params, struct err *e)
{
	json_t *response = session_call(s, method, params, e);

	if (response || !s)
		return response;

	const char *code = arena_printf(s->in->arena, " (%s)", err_code_name(e->code));
	const char *at = strstr(e->msg, code);
	if (at)
		err_set(e, e->code, "%.*s%s", (int)(at - e->msg), e->msg, at + strlen(code));
	return NULL;
}

json_t *session_call_through_restarts(struct session *s, const char *method, json_t *params,
				      struct err *e)
{
	struct retry retry = { 1, SECOND, .patience = RESTART_TIMEOUT };

	json_keep(s->in->arena, params);
	for (;;) {
		json_t *response = session_call(s, method, json_incref(params), e);

		if (response || e->code != ERR_UNREACHABLE || !retry_pause(&retry))
			return response;
		session_close(s);
	}
}

json_t *session_call_bulk(struct session *s, const char *method, json_t *params, size_t count,
			  struct err *e)
{
	json_t *response = session_call(s, method, params, e);
	json_t *results = json_object_get(response, "results");

	if (!response)
		return NULL;
	if (json_array_size(results) != count)
		return err_null(e, ERR_INTERNAL, "%s gave %zu results for %zu items", method,
				json_array_size(results), count);
	return results ? results : json_keep(s->in->arena, json_array());
}

json_t *session_call_one(struct session *s, const char *method, json_t *params, struct err *e)
{
	json_t *item = json_array_get(session_call_bulk(s, method, params, 1, e), 0);

	return item && rpc_item_ok(item, e) ? item : NULL;
}

bool results_check(const json_t *results, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct strings messages = { 0 };
	enum err_code code = ERR_NONE;

	JSON_EACH (item, results) {
		if (rpc_item_ok(item, e) || strings_contain(messages, e->msg))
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

json_t *params_until(json_t *params, int64_t deadline)
{
	json_put_int(params, "wait-timeout",
		     max_i64(deadline - clock_steady(), 1) * NANOSECONDS_PER_MS);
	return params;
}
