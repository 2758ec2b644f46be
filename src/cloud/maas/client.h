/* Signed requests to MAAS. Replies belong to the client's arena. */
#pragma once

#include "base/clock.h"
#include "cloud/cloud_spec.h"
#include "net/web.h"

/* MAAS's own web server gives a call this long. */
#define MAAS_LONGEST_CALL (900 * SECOND)

struct maas_account {
	const char *cloud;
	const char *api; /* http://HOST:5240/MAAS/api/2.0/ */
	const char *consumer, *token, *secret;
	const char *ca_cert;
	struct http_proxy proxy;
};

MUST_USE bool maas_account_read(struct arena *a, const struct cloud_spec *cloud,
				struct maas_account *account, struct err *e);

/* For one piece of work, on one thread. */
struct maas {
	struct arena *arena;
	const struct maas_account *account;
	const char *user; /* whom the key belongs to */
	int64_t timeout;  /* 0: MAAS_LONGEST_CALL */

	int status;          /* of the last reply; 0 if there was none */
	int64_t retry_after; /* negative unless that reply said that MAAS is busy */
	int retries;
};

/* Checks the endpoint and the key. */
MUST_USE bool maas_connect(struct arena *a, const struct maas_account *account, struct maas *m,
			   struct err *e);

/* Refuses a release on which a node could be allocated, but never proved ours. */
MUST_USE bool maas_check_version(struct maas *m, struct err *e);

/* A request's fields. A key may repeat. */
#define MAAS_FORM(...)                                         \
	((struct query){ (struct query_pair[]){ __VA_ARGS__ }, \
			 COUNT_OF(((struct query_pair[]){ __VA_ARGS__ })) })

/*
 * These give NULL on failure. A read is repeated while MAAS is busy; a change never is, because its
 * proof would be stale. MAAS takes an empty filter to mean something else, so a read refuses one.
 */
json_t *maas_read(struct maas *m, const char *path, struct query filter, struct err *e);
json_t *maas_list(struct maas *m, const char *path, struct query filter, struct err *e);
/* All of a collection that takes no filter, such as "zones/". */
json_t *maas_catalogue(struct maas *m, const char *path, struct err *e);
json_t *maas_change(struct maas *m, const char *method, const char *path, struct query form,
		    struct err *e);

/* After a failure: waits and returns true if MAAS was busy, a few times at most. */
bool maas_pause(struct maas *m);

/* The id of anything but a node. */
const char *maas_number(struct maas *m, const json_t *object);
/* "machines/ID/", and then `rest`. NULL, which every request refuses, for a malformed ID. */
const char *maas_path(struct maas *m, const char *collection, const char *id, const char *rest);
