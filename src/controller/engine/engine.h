/*
 * The controller without its I/O: requests in; replies, pushes and cloud jobs out. The daemon
 * hosts it on sockets and threads, the simulator on virtual ones.
 *
 * Work happens in turns. A turn runs queued requests, each in its own savepoint, then the
 * reconcilers, then asks the host for one commit. Nothing leaves until that commit is durable,
 * and then pushes leave before replies. The host calls everything here from one thread, and
 * never from inside one of its own callbacks.
 */
#pragma once

#include "controller/engine/host.h"

struct engine;
struct peer; /* one client's or agent's connection */

/* What a new controller's empty store is filled with. */
struct controller_seed {
	const char *uuid;
	const char *name;
	const char *admin_password;
	const char *cloud; /* its name */
	const char *cloud_type;
	const char *region;
	json_t *cloud_definition;    /* NULL: just its type and region */
	const char *credential_name; /* the admin's, or NULL */
	json_t *credential;
	const char *base; /* of the controller's own machine; also the default for new ones */
	const char *hostname;
	const char *address;
	const char *instance_id; /* these two may be NULL */
	const char *hardware;
	const char *model_uuid;  /* of its own model; NULL: a new one */
	json_t *constraints;     /* for both models, or NULL */
	const char *first_model; /* or NULL */
	json_t *model_config;    /* for both models, or NULL */
	json_t *config;          /* the controller's own, checked; or NULL */
	json_t *model_defaults;  /* inherited by every model, or NULL */
};

/* Commits. `models` gets {name: uuid}, and `warnings` texts for the user. */
MUST_USE bool engine_seed(struct store *store, struct random *random, int64_t now,
			  const struct controller_seed *seed, json_t *models, json_t *warnings,
			  struct err *e);

/* Queues every entity, so that recovery from a crash is the ordinary path. */
struct engine *engine_start(struct store *store, const struct engine_host *host);
/* Drops whatever is queued, as a crash would. Running cloud jobs stay with the host. */
void engine_free(struct engine *engine);

/* Before the first turn: whether this binary can read every model. */
MUST_USE bool engine_check(struct engine *engine, struct err *e);
/* The host cannot restart as it was told to. The reason must outlive the engine. */
void engine_upgrade_failed(struct engine *engine, int64_t attempt, const char *reason);

/* A list of what model/controller/cluster.h's node_report takes, for the next turn. Borrowed. */
void engine_report_nodes(struct engine *engine, json_t *reports);

void engine_turn(struct engine *engine);
/* `failure` is NULL if the commit is durable. */
void engine_committed(struct engine *engine, const struct err *failure);
void engine_password_hashed(struct engine *engine, const char *hash);
/* Takes the job back. */
void engine_cloud_done(struct engine *engine, struct cloud_job *job);
void engine_hub_done(struct engine *engine, struct hub_job *job);
/* From a connection to another controller. Borrowed. */
void engine_dial_report(struct engine *engine, const struct dial_report *report);
/* Tells the client that is waiting for the job. */
void engine_hub_progress(struct engine *engine, struct hub_job *job, const char *text);

/* Only between turns is the store sure to hold nothing but what was committed. */
bool engine_is_between_turns(const struct engine *engine);
/* False while reconcilers have work left from an earlier turn. */
bool engine_is_reconciled(const struct engine *engine);
/* Whether a charm or a resource is that file. True if in doubt. Only between turns. */
bool engine_needs_file(struct engine *engine, const char *sha256);
/* Appends the text of a json_promise in a frame that was sent. Only between turns. */
MUST_USE bool engine_keep_promise(struct engine *engine, const char *name, struct buf *out,
				  struct err *e);

/* `model_uuid` is from the URL: NULL on /api. */
struct peer *engine_connect(struct engine *engine, const char *model_uuid, struct peer_link link);
/* Queues one request frame, and keeps a reference to it. */
void engine_receive(struct engine *engine, struct peer *peer, json_t *frame);
/* All that was sent has left. A user's calls wait for this once their replies have piled up. */
void engine_drained(struct engine *engine, struct peer *peer);
/* The link is not used again. */
void engine_disconnect(struct engine *engine, struct peer *peer);
/* An anonymous login counts only once it has shown a macaroon. */
bool peer_logged_in(const struct peer *peer);
bool peer_has_watchers(const struct peer *peer);
bool peer_is_agent(const struct peer *peer);
/* An agent of 3.6.100 hangs up at a message beyond RPC_FRAME_LIMIT. */
bool peer_reads_any_size(const struct peer *peer);

/*
 * HTTP routes reach the model through the same method table as any call: this logs in and runs
 * one method of the Http facade (docs/protocol.md), which no WebSocket can call. `done` gets the
 * response, or NULL and the error, exactly once and never from inside this call.
 */
struct http_call {
	const char *model_uuid;
	const char *source;
	const char *auth_tag; /* NULL: nobody logs in */
	const char *password;
	json_t *macaroons; /* slices; borrowed; may be NULL */
	const char *method;
	json_t *params; /* borrowed; may be NULL */
	void *context;
	void (*done)(void *context, const json_t *response, const struct err *failure);
};
void engine_http_call(struct engine *engine, const struct http_call *call);
