/* Suspending and resuming a relation across models, and the status that it shows. */

#include "model/core/wait.h"
#include "model/offer/access.h"
#include "model/offer/dialling.h"
#include "model/offer/exchange.h"
#include "model/offer/ingress.h"
#include "model/offer/offer.h"
#include "model/offer/remote_relation.h"
#include "model/relation/scope.h"

#define MESSAGE_MAX 1000

/*
 * Charms undo in relation-broken what it describes, such as a user or the grant of a secret. No
 * version may come again with other data. A twin's copy takes its original's, and 0 is always
 * empty.
 */
static void forget_application_data(struct txn *tx, const struct row *half, int64_t application_id)
{
	bool is_copy = !row_int(half, "external") && application_id == row_int(half, "remote_id");

	sql_exec(tx,
		 "UPDATE relation_end SET data = '{}', version = iif(?, 0, version + 1)"
		 " WHERE relation_id = ? AND application_id = ? AND data != '{}'",
		 is_copy, row_id(half), application_id);
}

static void set_suspended(struct txn *tx, const struct row *half, bool suspended,
			  const char *message)
{
	sql_exec(
		tx,
		"UPDATE remote_relation SET since = iif(suspended = ?1, since, ?2), suspended = ?1,"
		"  message = substr(?3, 1, ?4) WHERE id = ?5",
		suspended, tx->now, suspended ? str_or(message, "") : "", MESSAGE_MAX,
		row_id(half));
	if (!suspended && row_int(half, "suspended"))
		forget_application_data(tx, half, row_int(half, "remote_id"));
	if (!suspended)
		return;
	sql_exec(tx, "UPDATE relation SET halted = 1 WHERE id = ?", row_id(half));
	exchange_drop_remote_units(tx, half);
}

void remote_relation_set_suspended(struct txn *tx, const struct row *half, bool suspended,
				   const char *message)
{
	const struct row *twin = remote_relation_get(tx, row_int(half, "twin_id"));

	set_suspended(tx, half, suspended, message);
	if (twin)
		set_suspended(tx, twin, suspended, message);
}

bool remote_relation_restart(struct txn *tx, const struct row *half)
{
	if (!scope_forget_some(tx, row_id(half)))
		return false;
	forget_application_data(tx, half, row_int(half, "application_id"));
	sql_exec(tx, "UPDATE relation SET halted = 0 WHERE id = ?", row_id(half));
	return true;
}

static const struct row *find_offered(struct txn *tx, int64_t model_id, int64_t number,
				      struct err *e)
{
	const struct row *relation = relation_lookup(tx, model_id, number);
	const struct row *half = remote_relation_get(tx, row_id(relation));

	if (!is_alive(relation))
		return err_null(e, ERR_NOT_FOUND, "relation %lld not found", (long long)number);
	if (!row_int(half, "offered"))
		return err_null(
			e, ERR_REFUSED,
			"cannot set suspend status for \"%s\" which is not associated with an offer",
			row_text(relation, "name"));
	return half;
}

bool relation_suspend(struct txn *tx, int64_t model_id, int64_t number, const char *message,
		      struct err *e)
{
	const struct row *half = find_offered(tx, model_id, number, e);

	if (half && !row_int(half, "suspended"))
		remote_relation_set_suspended(tx, half, true, message);
	return half != NULL;
}

bool relation_resume(struct txn *tx, int64_t model_id, int64_t number, struct err *e)
{
	const struct row *half = find_offered(tx, model_id, number, e);

	if (!half)
		return false;
	if (offer_access_of(tx, user_get(tx, row_int(half, "user_id")),
			    offer_with_uuid(tx, row_text(half, "offer_uuid"))) <
	    OFFER_ACCESS_CONSUME)
		return err_set(
			e, ERR_UNAUTHORIZED,
			"cannot resume relation \"%s\" where user \"%s\" does not have consume permission",
			row_text(half, "name"), row_text(half, "username"));
	remote_relation_set_suspended(tx, half, false, NULL);
	return true;
}

struct relation_status remote_relation_status(struct txn *tx, const struct row *half)
{
	struct relation_status status = { "joining", row_text(half, "message"),
					  row_int(half, "since") };
	bool entered = scope_first_unit(tx, row_id(half));
	const struct row *offered =
		row_int(half, "offered") ? half : remote_relation_get(tx, row_int(half, "twin_id"));
	const char *failure = row_text(
		wait_get(tx, (struct entity){ KIND_REMOTE_RELATION, row_id(half) }), "last_error");
	struct err refusal;

	if (!is_alive(half)) {
		status.status = "broken";
	} else if (row_int(half, "suspended")) {
		status.status = entered ? "suspending" : "suspended";
	} else if (offered && !ingress_check(tx, row_int(offered, "model_id"),
					     half_ingress(tx, offered), &refusal)) {
		status.status = "error";
		status.message = arena_strdup(tx->arena, refusal.msg);
	} else if (failure) {
		status.status = "error";
		status.message = failure;
	} else if (entered && !row_int(half, "halted")) {
		status.status = "joined";
	}
	return status;
}
