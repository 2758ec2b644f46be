/*
 * What the files of this folder share. Each calls only those below it:
 *
 *   links                          the engine's side
 *   saas, relation, farewell       what each kind of link says
 *   link                           a link's life
 *   fetch                          secrets' content
 *   call                           calls, watchers and macaroons
 *   connection, retry
 */
#pragma once

#include <sys/queue.h>

#include "base/clock.h"
#include "base/idmap.h"
#include "controller/link/links.h"
#include "model/core/wait.h"

/* Failures in a row, and when to try again. */
struct retry_state {
	bool failing;
	int64_t attempts;
	int64_t due, mended_at; /* steady */
	int64_t next_try;       /* `due` as an uptime */
	struct err error;
};

enum connection_state {
	CONNECTION_DOWN,
	CONNECTION_DIALLING,
	CONNECTION_LOGGING_IN,
	CONNECTION_UP,
};

struct connection {
	struct arena arena;
	struct links *all;
	struct api_endpoint endpoint;
	enum connection_state state;
	struct retry_state retry;
	json_t *redirection; /* the `error-info` of the last login, if that was sent elsewhere */

	/* Of this attempt. */
	int64_t number, login_id, login_deadline;
	char *address;
	int relations_version; /* of CrossModelRelations */

	LIST_HEAD(, link) links;
	size_t link_count;
	LIST_ENTRY(connection) siblings;
};

enum credential_kind {
	CREDENTIAL_NONE,
	CREDENTIAL_OFFER,
	CREDENTIAL_RELATION,
	CREDENTIAL_KINDS,
};

/* A renewed macaroon is not stored: an expired one still serves to ask for another. */
struct credential {
	char *stored; /* as the store has it */
	json_t *slice;
};

/* What a relation's link has said since it last began. */
struct conversation {
	json_t *told; /* see exchange_describe */
	bool told_dying, lacks_secrets;
	char *told_egress;
	struct retry_state firewall; /* a refusal of addresses holds up nothing else */
};

struct link {
	struct links *all;
	enum link_kind kind;
	int64_t id, model_id;
	struct connection *connection;
	struct retry_state retry;
	struct credential credentials[CREDENTIAL_KINDS];
	struct conversation said;
	int64_t redirected_on; /* the number of the last connection that sent it elsewhere */
	LIST_HEAD(, remote_call) calls;
	LIST_HEAD(, fetch) fetches;
	LIST_ENTRY(link) siblings;
};

/* A call that has not been answered. A running watcher is its call of Next. */
struct remote_call {
	int64_t request_id;
	struct connection *connection;
	struct link *link; /* NULL once nobody wants the answer */
	const struct remote_method *method;
	json_t *item;
	int64_t subject;
	char *watcher_id;
	json_t *challenge; /* the macaroon whose discharge it is waiting for */
	bool discharged;
	LIST_ENTRY(remote_call) siblings;
};

struct fetch {
	int64_t id, deadline;
	json_t *question;
	void *ticket;
	LIST_ENTRY(fetch) siblings;
};

struct links {
	struct links_host host;
	int64_t last_number;
	struct idmap by_id[LINK_KINDS];
	LIST_HEAD(, connection) connections;
	struct idmap dialled; /* connections, by number */
	struct idmap calls;   /* by request id */
	STAILQ_HEAD(, stored_report) reports;

	struct arena orders_arena;
	struct dial_order *orders;
	size_t order_count;
};

static inline int64_t links_now(const struct links *all)
{
	return *all->host.steady;
}

static inline void link_wake(const struct link *link)
{
	link->all->host.wake(link->all->host.context, link->kind, link->id, link->model_id);
}

/* Of two delays, where 0 is never. */
static inline int64_t sooner(int64_t a, int64_t b)
{
	return a && b ? min_i64(a, b) : max_i64(a, b);
}
