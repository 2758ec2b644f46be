/* Prunes a secret's revisions, and tells its owner when it is due for rotation or has expired. */

#include "model/secret.h"

#include "base/clock.h"
#include "controller/reconcile/reconciler.h"

/* An owner that leaves a secret as it is hears of it again. */
#define REMINDER_DELAY (5 * MINUTE)

/* True if the time has come. Otherwise the secret is looked at again then. */
static bool reached(struct pass *pass, int64_t time)
{
	if (time > pass->tx->now && (!pass->wake_at || time < pass->wake_at))
		pass->wake_at = time;
	return time && time <= pass->tx->now;
}

static void run(struct pass *pass, int64_t id)
{
	struct txn *tx = pass->tx;
	const struct row *secret = secret_get(tx, id);
	if (!secret)
		return;

	secret_prune(tx, secret);
	if (reached(pass, row_int(secret, "rotate_at")))
		sql_exec(tx, "UPDATE secret SET rotate_asked = ?, rotate_at = ? WHERE id = ?",
			 tx->now, tx->now + REMINDER_DELAY, id);
	ROWS_EACH (revision, secret_revisions(tx, secret)) {
		int64_t told = row_int(revision, "expiry_told");

		if (reached(pass, told ? told + REMINDER_DELAY : row_int(revision, "expire_at")))
			sql_exec(tx, "UPDATE secret_revision SET expiry_told = ? WHERE id = ?",
				 tx->now, row_id(revision));
	}
}

static const struct trigger triggers[] = {
	{ "secret", "id", "latest auto_prune rotate_at" },
	{ "secret_revision", "secret_id", "expire_at expiry_told" },
	{ "secret_reader", "secret_id", "tracks" },
	{ "secret_grant", "secret_id" },
	{ 0 },
};

const struct reconciler secret_reconciler = {
	.kind = KIND_SECRET,
	.run = run,
	.at_start = "SELECT id FROM secret",
	.triggers = triggers,
};
