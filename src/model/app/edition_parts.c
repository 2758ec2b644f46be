#include "model/app/edition_parts.h"

#include "model/app/charm.h"
#include "model/app/charm_fit.h"
#include "model/network/binding.h"
#include "model/network/exposure.h"
#include "model/storage/directive.h"

static bool changes_charm(const struct edition_move *move)
{
	return row_int(move->from, "charm_id") != row_int(move->to, "charm_id");
}

static bool add_endpoints(struct txn *tx, const struct edition_move *move, UNUSED struct err *e)
{
	if (changes_charm(move))
		application_add_endpoints(tx, move->application, charm_of(tx, move->to));
	return true;
}

static void drop_endpoints(struct txn *tx, const struct edition_move *move)
{
	if (changes_charm(move))
		application_drop_other_endpoints(tx, move->application, charm_of(tx, move->to));
}

/* A refresh leaves it, so that a rollback finds it. */
static void drop_exposure(struct txn *tx, const struct edition_move *move)
{
	if (move->back_to && changes_charm(move))
		exposure_drop_lost(tx, move->application, charm_of(tx, move->from),
				   charm_of(tx, move->to));
}

static const struct {
	bool (*add)(struct txn *tx, const struct edition_move *move, struct err *e);
	void (*drop)(struct txn *tx, const struct edition_move *move);
} parts[] = {
	{ storage_follow_edition, storage_drop_surplus },
	{ add_endpoints, drop_endpoints },
	{ bindings_follow_edition, NULL },
	{ NULL, drop_exposure },
};

bool edition_parts_add(struct txn *tx, const struct edition_move *move, struct err *e)
{
	for (size_t i = 0; i < COUNT_OF(parts); i++)
		if (parts[i].add && !parts[i].add(tx, move, e))
			return false;
	return true;
}

void edition_parts_drop(struct txn *tx, const struct edition_move *move)
{
	for (size_t i = 0; i < COUNT_OF(parts); i++)
		if (parts[i].drop)
			parts[i].drop(tx, move);
}
