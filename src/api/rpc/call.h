/* One call of one method, as its handler sees it, and the tables that describe methods. */
#pragma once

#include "api/agent/presence.h"
#include "proto/document.h"
#include "spec/names.h"
#include "store/sql.h"

/* In bytes, where the controller keeps its files. */
struct disk_room {
	int64_t free, database;
};

#define ALL_MODELS (-1) /* as a member of a set of models */

/* What handlers know beyond the store. */
struct api_host {
	const char *ca_cert;
	struct strings api_addresses;
	const struct encryption_key *secret_key;
	struct strings ssh_host_keys;
	struct presence *presence;
	const struct idmap
		*unreconciled; /* a set of the models whose reconcilers have yet to run */
	struct watchers *watchers;
	struct logins *logins;
	void *context;
	void (*log)(void *context, const char *model_uuid, const json_t *record);
	struct disk_room (*disk_room)(void *context);
	bool (*can_found_cluster)(struct err *e); /* may be NULL */
};

#define SESSION_KEY_LENGTH 32

/* Who is on a connection. At most one of the ids is set, once it has logged in. */
struct caller {
	const char *model_uuid; /* from the URL; NULL on /api */
	const char *source;     /* its address, or NULL */
	const char *host;       /* ours, as it dialled it, or NULL */
	void *connection;
	bool via_http;
	bool wants_notices;
	int64_t user_id, machine_id;
	bool anonymous;          /* it has logged in as another controller does, with neither id */
	int64_t sponsor_id;      /* then: the user whose macaroon it last showed, or 0 */
	int64_t password_serial; /* of the user's password that it logged in with */
	char session[SESSION_KEY_LENGTH + 1]; /* the same on each connection of a command; or "" */
	LIST_HEAD(, watcher) watchers;
};

struct api_request {
	const char *facade;
	int64_t version; /* 0: the newest */
	const char *method;
	const char *id;  /* of a watcher, or NULL */
	json_t *params;  /* may be NULL */
	bool is_preview; /* it came inside Geas.Preview, so nothing that it does is kept */
	int64_t serial, resent_since; /* see api/rpc/receipts.h */
};

/* A slow hash that a call needs. It is run again with the result under `key` in its `hashes`. */
struct hash_order {
	const char *key, *setting, *password;
};

/* What a call that only reads may keep from one run to the next. */
struct call_progress {
	struct arena arena;
	void *state;
};

/* A function of its input alone. It runs on another thread, and its result belongs to the arena. */
typedef json_t *computation(struct arena *a, const json_t *input, struct err *e);

struct call {
	struct txn *tx;
	struct arena *arena;
	const struct api_host *host;
	struct caller *caller;
	int64_t waited; /* since the request arrived */
	/* See api/rpc/hub.h. */
	const json_t *answers;
	const json_t *question;
	computation *compute; /* if that, and no hub, answers the question */
	int64_t steady;

	/* With ERR_WAIT, these say what to wait for besides a change. See api/rpc/logins.h. */
	int64_t retry_at;   /* steady */
	int64_t watcher_id; /* no change counts but one that concerns this watcher */
	struct hash_order wanted_hash;
	const json_t *hashes; /* NULL until one has been worked out */

	struct call_progress *progress;
	bool yielded;

	/* Set by the dispatcher. Each call reads its rows afresh, so a revocation acts at once. */
	const struct api_request *request;
	const struct row *model; /* NULL on /api */
	const struct row *user;
	const struct row *machine; /* an agent's */
	const struct row *unit;    /* for a method that is `for_unit` */
	int64_t timeout;           /* how long the call may stay parked; negative for ever */
	bool out_of_time;
	bool dry_run;
	const void *params; /* the method's struct: in a bulk call, for one item */
	const json_t *sent; /* what that was decoded from, to tell absent from zero */
	json_t *notes;      /* an object that all the items of a bulk call share */
	json_t *result;     /* an object to fill in */
};

enum access {
	ACCESS_NOBODY, /* the default */
	ACCESS_ANYONE, /* before logging in */
	ACCESS_LOGGED_IN,
	ACCESS_USER, /* any user: the handler checks each entity that is named */
	ACCESS_READ, /* these three, to the connection's model */
	ACCESS_WRITE,
	ACCESS_ADMIN,
	ACCESS_SUPERUSER,
	ACCESS_AGENT,
	ACCESS_CONSUMER, /* an anonymous login: the handler checks each item's macaroon */
	ACCESS_READ_OR_CONSUMER,
};

/*
 * A handler runs in a savepoint, which is undone if it fails or the call has `dry-run`. ERR_WAIT
 * parks the call, to be run again when the model changes. Tables end with a zero row.
 */
struct method {
	const char *facade;
	const char *name;
	enum access access;
	bool (*run)(struct call *c, struct err *e);

	const struct field *fields;
	size_t params_size;
	/*
	 * A bulk method names the list in its params. The handler sees one item at a time, over the
	 * other params; an item that is a string arrives as `tag`.
	 */
	const char *items;
	const char *results; /* the list in the response, if not "results" */
	bool patient;        /* it may stay parked for ever */
	bool for_unit;       /* its params name a `unit`, which must be on the agent's machine */
};

#define PARAMS(T, table) .fields = (table), .params_size = sizeof(T)
#define PARAMS_OF(document) PARAMS(struct document, document##_fields)
#define FOR_UNIT(document) PARAMS_OF(document), .for_unit = true

/* Juju's commonest params: {entities: [{tag}]} */
struct entity_params {
	const char *tag;
};

extern const struct field entity_params_fields[];
#define ENTITIES PARAMS_OF(entity_params), .items = "entities"

static inline const char *call_tag(const struct call *c)
{
	return ((const struct entity_params *)c->params)->tag;
}

/* What the tag names, in the call's model. These say why they give NULL. */
const struct row *call_find_application(const struct call *c, const char *tag, struct err *e);
const struct row *call_find_unit(const struct call *c, const char *tag, struct err *e);
const struct row *call_find_machine(const struct call *c, const char *tag, struct err *e);
/* By name, and only if it is alive. */
const struct row *call_application(const struct call *c, const char *name, struct err *e);

/* Until the reconcilers of the call's model have run, its stored waits may be out of date. */
bool call_is_reconciled(const struct call *c);

/* Puts the texts in the result, and in the model's log, since Juju's clients do not print them. */
void call_warn(struct call *c, const struct row *model, json_t *warnings);

/* An error as it appears in an item of a bulk result. A new reference. */
json_t *error_to_json(const struct err *e);
/* Before each item of a list: ERR_LIMIT if those before it have read too much of the store. */
MUST_USE bool call_check_reading(const struct call *c, struct err *e);
/* Gives ERR_WAIT: the call has more to do, and goes on once others have had their turn. */
bool call_yield(struct call *c, struct err *e);
/* Has the host do work that blocks. NULL with ERR_WAIT at first; the call is then run again. */
json_t *call_ask(struct call *c, const json_t *question, const char *awaited, struct err *e);
/*
 * The same for work that only takes long. It gives ERR_WAIT, and the input must not be used again.
 * When the call is run again, call_has_computed is true, and call_give_computed answers it.
 */
bool call_compute(struct call *c, computation *compute, const json_t *input, struct err *e);
bool call_has_computed(const struct call *c);
bool call_give_computed(struct call *c, struct err *e);
#define COMPUTED_ANSWER "computed" /* its key among the answers */

bool permission_denied(struct err *e);
bool login_refused(struct err *e);

static inline int64_t call_model_id(const struct call *c)
{
	return row_id(c->model);
}
