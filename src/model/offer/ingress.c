#include "model/offer/ingress.h"

#include "model/core/model_config.h"
#include "model/network/egress.h"
#include "model/offer/exchange.h"
#include "model/offer/remote_relation.h"
#include "spec/cidr.h"
#include "spec/settings/model_keys.h"

#define ALLOWED_KEY "saas-ingress-allow"

static struct strings sorted_list(struct arena *a, const char *text)
{
	struct strings list = strings_split(a, str_or(text, ""), ", ");

	strings_sort(list);
	return list;
}

struct strings half_egress(struct txn *tx, const struct row *half)
{
	struct arena *a = tx->arena;
	const char *stated =
		row_text(half, "via")
			?: egress_usable(a, model_setting(tx, row_int(half, "model_id"),
							  EGRESS_SUBNETS_KEY));
	struct strings subnets = { 0 };

	if (!str_empty(stated))
		return sorted_list(a, stated);
	STRINGS_EACH (
		address,
		sql_strings(tx,
			    "SELECT DISTINCT address FROM relation_unit"
			    " WHERE relation_id = ? AND left_at IS NULL AND address IS NOT NULL",
			    row_id(half)))
		strings_add(a, &subnets, egress_subnets(a, NULL, address));
	strings_sort(subnets);
	return subnets;
}

struct strings half_ingress(struct txn *tx, const struct row *half)
{
	const struct row *twin = remote_relation_get(tx, row_int(half, "twin_id"));

	if (row_int(half, "suspended") ||
	    !sql_int(
		    tx,
		    "SELECT 1 FROM relation_end WHERE relation_id = ? AND application_id = ? AND role = 'provider'",
		    row_id(half), row_int(half, "application_id")))
		return (struct strings){ 0 };
	return twin ? half_egress(tx, twin) : sorted_list(tx->arena, row_text(half, "ingress"));
}

static bool is_within(struct cidr range, struct strings allowed)
{
	STRINGS_EACH (text, allowed) {
		struct cidr outer;

		if (cidr_parse(text, &outer) && cidr_is_within(range, outer))
			return true;
	}
	return false;
}

static bool check_within(struct strings cidrs, struct strings allowed, struct err *e)
{
	STRINGS_EACH (text, cidrs) {
		struct cidr range;

		if (!cidr_parse(text, &range))
			return err_set(e, ERR_NOT_VALID, "invalid CIDR address: %s", text);
		if (allowed.count && !is_within(range, allowed))
			return err_set(
				e, ERR_REFUSED,
				"subnet %s not in firewall whitelist; the offering model's " ALLOWED_KEY
				" must include it",
				text);
	}
	return true;
}

static struct strings allowed_in(struct txn *tx, int64_t model_id)
{
	return sorted_list(tx->arena, model_setting(tx, model_id, ALLOWED_KEY));
}

bool ingress_check(struct txn *tx, int64_t model_id, struct strings cidrs, struct err *e)
{
	return check_within(cidrs, allowed_in(tx, model_id), e);
}

bool half_set_ingress(struct txn *tx, const struct row *half, struct strings cidrs, struct err *e)
{
	struct strings allowed = { 0 };

	if (cidrs.count > REMOTE_UNITS_MAX)
		return err_set(e, ERR_LIMIT, "a relation has at most %d subnets", REMOTE_UNITS_MAX);
	if (row_int(half, "offered"))
		allowed = allowed_in(tx, row_int(half, "model_id"));
	if (!check_within(cidrs, allowed, e))
		return false;
	strings_sort(cidrs);
	sql_exec(tx, "UPDATE remote_relation SET ingress = ? WHERE id = ?",
		 strings_join(tx->arena, cidrs, ","), row_id(half));
	return true;
}
