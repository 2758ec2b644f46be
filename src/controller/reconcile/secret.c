/* Prunes a secret's revisions, and tells its owner when it is due for rotation or has expired. */

#include "model/secret/secret.h"

#include "base/clock.h"
#include "controller/reconcile/reconciler.h"
#include "spec/secret.h"

/* An owner that leaves a secret as it is hears of it again. */
#define REMINDER_DELAY (5 * MINUTE)

/* True if the date has come. Otherwise the secret is looked at again then. */
static bool reached(struct pass *pass, int64_t time)
{
	pass_wake_by(pass, pass->tx->uptime + (time - pass->tx->now));
	return time && time <= pass->tx->now;
}

/* An application with no units would be reminded for ever, and the model never fall silent. */
static bool has_listener(struct txn *tx, const struct row *secret)
{
	return row_int(secret, "unit_id") ||
	       sql_int(tx, "SELECT leader_id FROM application WHERE id = ?",
		       row_int(secret, "application_id"));
}

static void run(struct pass *pass, int64_t id)
{
	struct txn *tx = pass->tx;
	const struct row *secret = secret_get(tx, id);
	if (!secret)
		return;

	secret_prune(tx, secret);
	if (!has_listener(tx, secret))
		return;

	/* A clock that is set back puts off no rotation. The margin is for months' lengths. */
	int64_t latest = secret_next_rotation(row_text(secret, "rotation"), tx->now);
	if (latest && row_int(secret, "rotate_at") > latest + (latest - tx->now) / 8)
		secret_schedule_rotation(tx, id, latest);
	else if (reached(pass, row_int(secret, "rotate_at")))
		secret_ask_rotation(tx, id, tx->now + REMINDER_DELAY);
	ROWS_EACH (revision, secret_revisions(tx, secret)) {
		int64_t told = row_int(revision, "expiry_told");
		bool reminds = told && told <= tx->now;

		if (reached(pass, reminds ? told + REMINDER_DELAY : row_int(revision, "expire_at")))
			secret_tell_expiry(tx, revision);
	}
}

#define SECRETS_OF_SUSPENDED                                                                     \
	"SELECT secret_id AS id FROM remote_relation JOIN secret_grant ON relation_id = twin_id" \
	" WHERE remote_relation.id = ? AND suspended"
#define SECRETS_OF_LEAVER                                                                           \
	"SELECT secret_id AS id FROM relation_unit JOIN secret_external_reader USING (relation_id)" \
	" WHERE relation_unit.id = ? AND number = -1 - unit_id AND left_at IS NOT NULL"

static const struct trigger triggers[] = {
	{ "secret", "id", "latest auto_prune rotate_at" },
	{ "secret_revision", "secret_id", "expire_at expiry_told" },
	{ "secret_reader", "secret_id", "tracks" },
	{ "secret_external_reader", "secret_id", "tracks" },
	{ "secret_grant", "secret_id" },
	{ "relation_unit", "relation_id", "left_at", .fan_out = SECRETS_OF_SUSPENDED },
	{ "relation_unit", "id", "left_at", .fan_out = SECRETS_OF_LEAVER },
	{ "remote_relation", "id", "suspended twin_id",
	  .fan_out = "SELECT secret_id AS id FROM secret_grant WHERE relation_id = ?" },
	{ "remote_relation", "remote_id", "remote_id",
	  .fan_out = "SELECT id FROM secret WHERE application_id = ?" },
	{ "application", "id", "leader_id",
	  .fan_out = "SELECT id FROM secret WHERE application_id = ? AND +unit_id IS NULL" },
	{ 0 },
};

const struct reconciler secret_reconciler = {
	.kind = KIND_SECRET,
	.run = run,
	.at_start = "SELECT id FROM secret",
	.triggers = triggers,
	.follows_date = true,
};
