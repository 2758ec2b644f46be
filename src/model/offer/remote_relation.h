/*
 * Relations across models. Each model has a half: an ordinary relation to a remote application,
 * with a row of `remote_relation`. Two halves on one controller are twins, which a command changes
 * together. Between controllers they exchange Juju's messages.
 */
#pragma once

#include "model/offer/remote_application.h"
#include "model/relation/endpoint.h"

/* With the relation's `number`, `name`, `life`, `force_at` and `halted`. NULL for any other. */
#define SELECT_REMOTE_RELATIONS                                                               \
	"SELECT remote_relation.*, number, name, life, force_at, halted FROM remote_relation" \
	" JOIN relation USING (id)"

const struct row *remote_relation_get(struct txn *tx, int64_t relation_id);
const struct row *remote_relation_with_token(struct txn *tx, int64_t model_id, const char *token);

/* For relation_add: makes a new relation to a saas the consuming half, and adds any twin. */
MUST_USE bool remote_relation_consume(struct txn *tx, int64_t relation_id,
				      const struct pairing *pairing, struct strings via,
				      struct err *e);

struct registration_request {
	const struct row *offer, *user;
	const char *endpoint; /* the offer's */
	struct remote_endpoint consumer;
	const char *model_uuid, *token, *application_token;
	int64_t consume_version;
	int64_t twin_id; /* 0 for another controller */
};

/* Adds the offering half, if the user may consume. The token must be new. */
const struct row *remote_relation_register(struct txn *tx, const struct registration_request *r,
					   struct err *e);

/* Either half will do, and a twin follows. `message` may be NULL. */
void remote_relation_set_suspended(struct txn *tx, const struct row *half, bool suspended,
				   const char *message);
/* Once it is resumed and its units have left. It takes a slice at a time, and gives true when done.
 */
bool remote_relation_restart(struct txn *tx, const struct row *half);
/* The commands. They take a relation's number, in the offering model. */
MUST_USE bool relation_suspend(struct txn *tx, int64_t model_id, int64_t number,
			       const char *message, struct err *e);
MUST_USE bool relation_resume(struct txn *tx, int64_t model_id, int64_t number, struct err *e);

/* The other controller is removing it. */
void remote_relation_condemn(struct txn *tx, const struct row *half);
/* The other controller has ended it, or has heard that we have. It then waits only for our units.
 */
void remote_relation_release(struct txn *tx, const struct row *half);

struct relation_status {
	const char *status; /* joining, joined, suspending, suspended, broken or error */
	const char *message;
	int64_t since;
};

struct relation_status remote_relation_status(struct txn *tx, const struct row *half);
