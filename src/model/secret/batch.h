/* One hook's requests as they are run: what requests.c and read.c share. */
#pragma once

#include "model/secret/requests.h"
#include "proto/secrets.h"

struct batch {
	struct txn *tx;
	struct secret_user user;
	int64_t model_id;
	json_t *stored; /* by id, each secret's `versioning` before the batch wrote to it */
	json_t *added;  /* a set of the ids of the secrets that it made */

	/* Of the last request. */
	struct secret_response result;
	struct secret_request write; /* itself, made fit to be run again later */
};

bool batch_leads(const struct batch *b, struct err *e);
bool batch_manages(const struct batch *b, const struct row *secret, struct err *e);
/* {revision, expiry, rotates}: what changes only once the hook's writes are committed. */
const json_t *batch_versioning(const struct batch *b, const struct row *secret);
bool batch_is_new(const struct batch *b, const struct row *secret);
void batch_note_write(struct batch *b, const struct row *secret);
/* By the request's id, or else its label. */
const struct row *batch_find(const struct batch *b, const struct secret_request *r, struct err *e);
/* To a unit that does not manage it, a secret's metadata does not exist. */
const struct row *batch_find_managed(const struct batch *b, const struct secret_request *r,
				     struct err *e);

/* read.c */
bool batch_get(struct batch *b, const struct secret_request *r, struct err *e);
bool batch_info(struct batch *b, const struct secret_request *r, struct err *e);
bool batch_ids(struct batch *b, const struct secret_request *r, struct err *e);
