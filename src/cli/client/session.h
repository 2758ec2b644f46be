/*
 * A logged-in connection to a controller. Sessions and responses belong to the invocation's
 * arena. While the controller keeps a call waiting, its reason shows as progress. If the connection
 * breaks, a call is sent again over a new one, and takes effect once; a watcher's call just fails.
 */
#pragma once

#include "cli/command.h"
#include "jujudata/files.h"
#include "net/http_client.h"
#include "net/rpc.h"

/* Where a session goes, and as whom. */
struct target {
	const char *controller;   /* its name in the client files */
	struct strings endpoints; /* host:port */
	const char *ca_cert;
	const char *user, *password;
	const char *cookies; /* Juju's command leaves these in place of a password; or NULL */
	const char *local_directory; /* NULL unless the controller runs on this host */
	const char *model;           /* admin/default; NULL for the controller itself */
	const char *model_uuid;
	bool only_reads; /* so the controller may be Juju's, and a dry run is the real thing */
};

struct session {
	struct invocation *in;
	struct arena *arena; /* that the invocation had at the start */
	struct target target;
	const char *next_password; /* for a call that sets the user's own: it may be in force */
	const char *key;           /* with a call's serial, it names that call */
	int64_t last_serial;
	json_t *login; /* the response to Admin.Login */
	struct rpc_client *rpc;
	bool hide_notices; /* for a caller whose waiting is no news */
	bool showing_notice;
};

/* These return NULL on failure: ERR_UNREACHABLE if the controller does not answer. */

/* The model that -m, $JUJU_MODEL or the client files choose. */
struct session *session_open_model(struct invocation *in, struct err *e);
/* `name` is [CONTROLLER:][OWNER/]MODEL. */
struct session *session_open_named_model(struct invocation *in, const char *name, struct err *e);
/* The model "controller". A NULL controller is chosen as below. */
struct session *session_open_controller_model(struct invocation *in, const char *controller,
					      struct err *e);
/* `/api` of the named controller; for NULL, of the one that -c, the environment or files choose. */
struct session *session_open_controller(struct invocation *in, const char *name, struct err *e);
/* A target made by target.h, or by hand. A local controller that is starting is waited for. */
struct session *session_open(struct invocation *in, const struct target *target, struct err *e);
/* The arena does this too. */
void session_close(struct session *s);
/* Dials and logs in again, after the connection has broken. */
MUST_USE bool session_reconnect(struct session *s, struct err *e);
/* For a second connection to the same place. */
struct api_endpoint session_endpoint(const struct session *s);
/* For outage.c: Admin.Login, on a new connection. Takes the params. */
json_t *session_log_in(struct session *s, json_t *params, struct err *e);
/* A request to a route of the session's model, as its user. `url` follows /model/UUID/. */
MUST_USE bool session_fetch(struct session *s, struct http_fetch request, struct http_reply *reply,
			    struct err *e);

/*
 * `method` is "Application.Deploy". Takes the caller's reference to `params`, which may be NULL,
 * so that json_pack can stand in the call. Returns the response, or NULL. `s` may be the NULL of
 * an open that failed, whose error then stands; the _plain, _bulk and _one calls take it too.
 */
json_t *session_call(struct session *s, const char *method, json_t *params, struct err *e);
/* The same for a method whose error Juju gives inside the response, and so prints with no code. */
json_t *session_call_plain(struct session *s, const char *method, json_t *params, struct err *e);
/* For a call that is safe to repeat: it outlasts a long outage, of any release. */
json_t *session_call_through_restarts(struct session *s, const char *method, json_t *params,
				      struct err *e);
/* A call on the object with that ID, such as a watcher. */
json_t *session_call_on(struct session *s, const char *method, const char *id, json_t *params,
			struct err *e);
/* A bulk call: returns `results`, which has `count` items. Items may hold errors. */
json_t *session_call_bulk(struct session *s, const char *method, json_t *params, size_t count,
			  struct err *e);
/* A bulk call with one item: returns that item, or NULL with its error. */
json_t *session_call_one(struct session *s, const char *method, json_t *params, struct err *e);

/* False if any item of a bulk call holds an error. The message has a line for each. */
MUST_USE bool results_check(const json_t *results, struct err *e);
/* Prints the `warnings` of a response or an item. */
void result_warn(struct invocation *in, const json_t *result);

/* New params: {"entities": [{"tag": TAG}]} */
json_t *params_entity(const char *tag);
/* Returns the params, with a `wait-timeout` that ends at that steady time. */
json_t *params_until(json_t *params, int64_t deadline);
