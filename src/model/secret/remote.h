/*
 * Secrets across models. A `half` is as remote_relation_get gives it.
 *
 * Within one controller, a reader is recorded as any other is. Between two, the owner's model
 * records which revisions are in use, and the reader's has a row of `secret` without the content.
 */
#pragma once

#include "model/secret/secret.h"

#define EXTERNAL_SECRETS_MAX 10000  /* for each saas */
#define EXTERNAL_READERS_MAX 100000 /* for each relation, counting a unit once for each secret */

/* Whether the unit, of another model on this controller, has been granted it. */
bool secret_readable_by_twin(struct txn *tx, const struct row *secret, const struct row *unit);
/* Whether units of the half's twin have yet to leave, and may need a secret in their last hooks. */
bool secrets_held_by_twin(struct txn *tx, const struct row *half);

/* The reader's side */

/* What a hook needs of another controller. */
struct secret_fetch {
	const struct row *unit;
	struct rows halves; /* its application's, to the secret's model. There is at least one */
	const char *uri;
	int64_t revision; /* that the unit tracks, or 0 */
	bool peek, refresh;
};

/* Gives {data, latest-revision}, in the arena. The second counts only with peek or refresh. */
typedef json_t *secret_fetcher(void *context, const struct secret_fetch *fetch, struct err *e);

/* The halves by which the unit may reach a model of another controller's. */
struct rows secret_routes(struct txn *tx, const struct row *unit, const char *model_uuid);
/* Its row in the reader's model, or NULL. */
const struct row *secret_external(struct txn *tx, int64_t model_id, const char *uri);
/* What the saas's controller says is the latest. Its readers then run secret-changed. */
const struct row *secret_note_remote_revision(struct txn *tx, const struct row *saas,
					      const char *uri, int64_t revision, struct err *e);

/* The owner's side */

/* A unit of another controller's. */
struct external_reader {
	const struct row *half;
	int64_t number;
};

/*
 * The revision that it is to get, which it then tracks unless it only peeks; or 0. While the
 * relation is suspended that is the one that it has, so that its last hooks still work.
 */
int64_t secret_choose_revision(struct txn *tx, const struct row *secret,
			       struct external_reader reader, const struct secret_fetch *asked,
			       struct err *e);
/* For secret_prune: forgets readers that have lost the grant, or left the relation. */
void secret_prune_external_readers(struct txn *tx, const struct row *secret);
