#include "cli/client/outage.h"

#include "base/retry.h"
#include "cli/client/controller_check.h"
#include "cli/render/output.h"
#include "lifecycle/local_controller.h"
#include "net/rpc_client.h"
#include "spec/macaroon.h"
#include "spec/names.h"
#include "spec/version.h"

#define DIAL_TIMEOUT (30 * SECOND)
/* For a cluster to elect another member. A command that has begun has more to lose. */
#define ELECTION_PATIENCE (10 * SECOND)
#define FAILOVER_PATIENCE (20 * SECOND)
/* For a single controller's supervisor to start it again. */
#define RESTART_PATIENCE (10 * SECOND)
#define SUPERVISOR_GRACE SECOND

#define FIRST_SILENCE_LIMIT (4 * SECOND)
/* A call that brings the controller down must not do so for ever. */
#define MOST_IN_A_ROW 20

static bool is_cluster(const struct session *s)
{
	return s->target.endpoints.count > 1;
}

bool session_may_resend(const struct session *s)
{
	return json_get_int(s->login, "next-receipt") > 0;
}

int64_t outage_silence_limit(const struct session *s, const struct outages *outages)
{
	if (!is_cluster(s) || !session_may_resend(s))
		return 0;
	return backoff(outages->in_a_row + 1, FIRST_SILENCE_LIMIT, MINUTE);
}

static void show_notice(void *context, const char *text)
{
	struct session *s = context;

	if (s->hide_notices)
		return;
	s->showing_notice = true;
	output_progress(s->in, "%s", text);
}

void outage_learn_members(struct session *s, json_t *servers)
{
	SCOPED(json_release) json_t *news = servers;

	if (!news || json_equal(news, json_object_get(s->login, "servers")))
		return;
	json_object_set(s->login, "servers", news);
	endpoints_learn(s);
}

static json_t *offer_password(struct session *s, const char *password, struct err *e)
{
	json_t *params = json_object();

	json_put_text(params, "auth-tag", tag_format(s->in->arena, TAG_USER, s->target.user));
	json_put_text(params, "credentials", password);
	json_put_text(params, "client-version", version_current());
	json_put_bool(params, "notices", true);
	json_put_text(params, "session", s->key);
	if (s->target.cookies)
		macaroons_add_cookies(s->in->arena, json_child_array(params, "macaroons"),
				      s->target.cookies);
	return session_log_in(s, params, e);
}

static bool log_in(struct session *s, struct err *e)
{
	json_t *login = offer_password(s, s->target.password, e);

	if (!login && e->code == ERR_UNAUTHORIZED && s->next_password)
		login = offer_password(s, s->next_password, e);
	if (!login && e->code == ERR_UNAUTHORIZED && str_empty(s->target.password) &&
	    str_after(e->msg, LOGIN_REFUSAL))
		return err_set(e, e->code,
			       "your login to controller \"%s\" has ended; run \"geas login\"",
			       s->target.controller);
	if (!login)
		return false;

	bool is_geas = controller_check_login(s->target.controller, login, e);

	if (!is_geas && !s->target.only_reads)
		return false;
	s->login = json_keep(s->arena, json_incref(login));
	if (is_geas)
		endpoints_learn(s);
	return true;
}

static bool try_connecting(struct session *s, int64_t tries, struct err *e)
{
	struct api_endpoint endpoint = session_endpoint(s);

	s->rpc = rpc_client_open(&endpoint, DIAL_TIMEOUT, e);
	if (!s->rpc)
		return false;
	rpc_client_on_notice(s->rpc, show_notice, s);
	if (is_cluster(s))
		rpc_client_limit_silence(s->rpc, backoff(tries, FIRST_SILENCE_LIMIT, MINUTE));
	if (log_in(s, e))
		return true;
	session_close(s);
	return false;
}

static bool explain_unreachable(const struct target *target, struct err *e)
{
	if (target->local_directory && !local_controller_runs(target->local_directory))
		return err_set(e, ERR_UNREACHABLE,
			       "controller \"%s\" is not running; run \"geas start-controller %s\"",
			       target->controller, target->controller);
	return err_wrap(e, "controller \"%s\"", target->controller);
}

/* A local controller that was stopped is not waited for. One that has died is, until `grace`. */
static bool may_come_back(const struct session *s, int64_t grace)
{
	const char *directory = s->target.local_directory;

	return !directory || local_controller_runs(directory) ||
	       (clock_steady() < grace && local_controller_is_supervised(directory));
}

static bool connect_by(struct session *s, int64_t deadline, int64_t grace, struct err *e)
{
	struct retry retry = { 5, 250, .deadline = deadline };

	session_close(s);
	while (!try_connecting(s, retry.failures + 1, e)) {
		if (e->code != ERR_UNREACHABLE)
			return false;
		if (!may_come_back(s, grace) || !retry_pause(&retry))
			return explain_unreachable(&s->target, e);
	}
	return true;
}

bool session_reconnect(struct session *s, struct err *e)
{
	int64_t now = clock_steady();
	int64_t patience = s->target.local_directory ? DIAL_TIMEOUT : 0;

	return connect_by(s, now + (is_cluster(s) ? ELECTION_PATIENCE : patience),
			  now + SUPERVISOR_GRACE, e);
}

static bool give_up(const struct outages *outages, struct err *e)
{
	return e->code != ERR_MODEL_NOT_FOUND &&
	       err_wrap(e, "lost the controller%s",
			outages->only_reads ? "" : ", which may or may not have acted");
}

bool outage_outlast(struct session *s, struct outages *outages, struct err *e)
{
	int64_t now = clock_steady();
	int64_t deadline = now + (is_cluster(s) ? FAILOVER_PATIENCE : RESTART_PATIENCE);
	struct err loss = *e;

	if (e->code != ERR_UNREACHABLE || !session_may_resend(s))
		return false;
	if (++outages->in_a_row > MOST_IN_A_ROW)
		return false;
	if (outages->deadline)
		deadline = min_i64(deadline, outages->deadline);

	output_debug(s->in, "%s; connecting again", e->msg);
	if (!connect_by(s, deadline, deadline, e))
		return give_up(outages, e);
	*e = loss;
	/* An upgrade may have been rolled back meanwhile. */
	return session_may_resend(s);
}

struct ws_client *outage_open_stream(struct session *s, const char *target,
				     const struct outages *outages, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct api_endpoint endpoint = session_endpoint(s);
	struct ws_dial dial = {
		.endpoint = &endpoint,
		.target = target,
		.auth_tag = tag_format(&a, TAG_USER, s->target.user),
		.password = s->target.password,
		.cookies = s->target.cookies,
		.timeout = 30 * SECOND,
	};

	session_close(s);
	struct ws_client *stream = ws_client_open(&dial, e);
	if (stream)
		ws_client_limit_silence(stream, outage_silence_limit(s, outages));
	return stream;
}
