/*
 * What the secret hook tools ask for; docs/protocol.md lists the requests.
 *
 * A hook's writes wait in its agent until the hook succeeds. Each request comes with them, and is
 * tried on top of them in a savepoint that is then undone. So a hook reads its own writes, and is
 * refused at once by the very rules that will commit them.
 */
#pragma once

#include "model/secret/remote.h"

struct secret_user {
	const struct encryption_key *key;
	const struct row *unit;
	int64_t term;          /* in which it believes that it leads, or 0 */
	secret_fetcher *fetch; /* a commit needs none */
	void *context;
};

/* Fills in `result`, with `write` if the agent must add one to those that are pending. */
MUST_USE bool secret_request_try(struct txn *tx, struct secret_user user, const json_t *pending,
				 const json_t *request, json_t *result, struct err *e);
MUST_USE bool secret_requests_commit(struct txn *tx, struct secret_user user, const json_t *pending,
				     struct err *e);
