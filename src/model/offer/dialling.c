#include "model/offer/dialling.h"

#include "model/app/application.h"
#include "model/offer/exchange.h"
#include "net/address.h"
#include "spec/names.h"

#define MACAROON_MAX (16 * KIB)
#define CA_CERT_MAX (64 * KIB)
#define SHORT_TEXT_MAX 300 /* of an address, an alias or a token */
#define FAREWELL_PATIENCE DAY

json_t *macaroon_decrypt(struct arena *a, const struct encryption_key *key, const char *offer_uuid,
			 const char *stored)
{
	struct err unreadable;
	const char *text = decrypt_text(a, key, offer_uuid, stored, &unreadable);

	return text ? json_parse(a, text, strlen(text), &unreadable) : NULL;
}

static bool fits(const char *text, size_t most)
{
	return !str_empty(text) && strlen(text) <= most;
}

bool other_addresses_check(struct arena *a, struct strings addresses, struct err *e)
{
	const char *host;
	int port;

	if (addresses.count == 0 || addresses.count > OTHER_ADDRESSES_MAX)
		return err_set(e, ERR_REFUSED, "the offer's controller must have 1 to %d addresses",
			       OTHER_ADDRESSES_MAX);
	STRINGS_EACH (address, addresses) {
		if (!address_split(a, address, 0, &host, &port, e))
			return err_wrap(e, "the offer's controller");
		if (!fits(address, SHORT_TEXT_MAX))
			return err_set(e, ERR_REFUSED,
				       "an address of the offer's controller is too long");
	}
	return true;
}

bool saas_set_addresses(struct txn *tx, const struct row *saas, struct strings addresses,
			struct err *e)
{
	if (!other_addresses_check(tx->arena, addresses, e))
		return false;
	sql_exec(tx, "UPDATE saas SET addresses = ? WHERE id = ?",
		 json_keep(tx->arena, json_from_strings(addresses)), row_id(saas));
	return true;
}

bool saas_move(struct txn *tx, const struct row *saas, const struct other_controller *to,
	       struct err *e)
{
	if (!uuid_valid(str_or(to->uuid, "")) || !fits(to->ca_cert, CA_CERT_MAX))
		return err_set(e, ERR_NOT_VALID, "its UUID or its CA certificate is not valid");
	if (!saas_set_addresses(tx, saas, to->addresses, e))
		return false;
	sql_exec(
		tx,
		"UPDATE saas SET controller_uuid = ?, controller_alias = ?, ca_cert = ? WHERE id = ?",
		to->uuid, fits(to->alias, SHORT_TEXT_MAX) ? to->alias : NULL, to->ca_cert,
		row_id(saas));
	return true;
}

bool half_dials(const struct row *half)
{
	return row_int(half, "external") && !row_int(half, "offered") && !row_int(half, "released");
}

void half_set_announced(struct txn *tx, const struct row *half)
{
	sql_exec(tx, "UPDATE remote_relation SET announced = 1 WHERE id = ?", row_id(half));
}

bool half_set_registered(struct txn *tx, const struct encryption_key *key, const struct row *half,
			 const char *offer_token, const json_t *macaroon, struct err *e)
{
	const char *text = json_is_object(macaroon) ? json_text(tx->arena, macaroon) : NULL;

	if (!fits(offer_token, SHORT_TEXT_MAX) || !fits(text, MACAROON_MAX))
		return err_set(e, ERR_NOT_VALID, "its token or its macaroon is not valid");

	const char *stored =
		encrypt_text(tx->arena, key, tx->random, row_text(half, "offer_uuid"), text, e);
	if (stored)
		sql_exec(tx,
			 "UPDATE remote_relation SET offer_token = ?, macaroon = ? WHERE id = ?",
			 offer_token, stored, row_id(half));
	return stored != NULL;
}

void half_forget_registration(struct txn *tx, const struct row *half)
{
	sql_exec(tx, "UPDATE remote_relation SET offer_token = NULL WHERE id = ?", row_id(half));
}

/* It is an ordinary ending, without `force-cleanup`: nobody may force another model's units. */
void farewell_add(struct txn *tx, const struct row *half)
{
	if (!half_dials(half) || !row_int(half, "announced"))
		return;

	json_t *told = json_keep(tx->arena, json_object());
	json_t *change = exchange_describe_none(
				 tx, application_get(tx, row_int(half, "application_id")), told)
				 ?: json_keep(tx->arena, json_object());

	json_put_text(change, "relation-token", row_text(half, "token"));
	json_put_text(change, "application-token", row_text(half, "application_token"));
	json_put_text(change, "life", life_text(LIFE_DYING));
	sql_exec(
		tx,
		"INSERT INTO farewell (model_uuid, offer_uuid, addresses, ca_cert, macaroon, change,"
		"  until)"
		" SELECT model_uuid, offer_uuid, addresses, ca_cert, coalesce(?, macaroon), ?, ?"
		" FROM saas WHERE id = ?",
		row_text(half, "macaroon"), change, tx->uptime + FAREWELL_PATIENCE,
		row_int(half, "remote_id"));
}

const struct row *farewell_get(struct txn *tx, int64_t id)
{
	return sql_row(tx, "SELECT *, 0 AS model_id FROM farewell WHERE id = ?", id);
}

void farewell_delete(struct txn *tx, int64_t id)
{
	sql_exec(tx, "DELETE FROM farewell WHERE id = ?", id);
}
