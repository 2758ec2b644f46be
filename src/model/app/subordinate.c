#include "model/app/subordinate.h"

#include "model/app/application.h"
#include "model/app/charm.h"
#include "model/app/charm_fit.h"
#include "model/app/unit.h"
#include "model/core/model.h"
#include "model/machine/machine.h"
#include "model/network/binding.h"
#include "model/network/machine_spaces.h"
#include "model/storage/storage.h"

struct attachment {
	const struct row *principal, *subordinate; /* applications */
};

/* False unless exactly one of the two is a subordinate. */
static bool attach(const struct row *one, const struct row *other, struct attachment *attachment)
{
	bool first = row_int(one, "subordinate");

	*attachment = (struct attachment){ first ? other : one, first ? one : other };
	return first != row_int(other, "subordinate");
}

static bool attachment_of(const struct pairing *pairing, struct attachment *attachment)
{
	return attach(pairing->sides[0].application, pairing->sides[1].application, attachment) &&
	       pairing_has_container_scope(pairing);
}

struct rows applications_attached_to(struct txn *tx, int64_t application_id)
{
	return sql_rows(tx,
			"SELECT other.application_id AS id FROM relation_end AS own"
			" JOIN relation_end AS other USING (relation_id)"
			" JOIN relation ON relation.id = relation_id"
			" WHERE own.application_id = ?1 AND other.application_id != ?1"
			" AND scope = 'container' AND life = 'alive' ORDER BY relation.id",
			application_id);
}

static void ensure(struct txn *tx, const struct row *principal, const struct row *application)
{
	if (!sql_int(tx,
		     "SELECT 1 FROM unit INDEXED BY unit_by_principal"
		     " WHERE principal_id = ? AND application_id = ? AND life = 'alive'",
		     row_id(principal), row_id(application)))
		storage_equip_subordinate(tx, unit_add(tx, application,
						       row_int(principal, "machine_id"),
						       row_id(principal)));
}

void subordinates_add_to(struct txn *tx, const struct row *principal)
{
	ROWS_EACH (attached, applications_attached_to(tx, row_int(principal, "application_id")))
		ensure(tx, principal, application_get(tx, row_id(attached)));
}

void subordinates_add_for(struct txn *tx, const struct pairing *pairing)
{
	struct attachment attachment;

	if (!attachment_of(pairing, &attachment))
		return;
	ROWS_EACH (principal, units_of_application(tx, row_id(attachment.principal)))
		if (is_alive(principal))
			ensure(tx, principal, attachment.subordinate);
}

/* Those of the subordinates on alive principals that are alive themselves, or that are not. */
static struct rows attached_units(struct txn *tx, struct attachment attachment, bool alive)
{
	return sql_rows(tx,
			"SELECT unit.* FROM unit JOIN unit AS principal"
			" ON principal.id = unit.principal_id"
			" WHERE unit.application_id = ? AND principal.application_id = ?"
			" AND principal.life = 'alive' AND (unit.life = 'alive') = ?"
			" ORDER BY unit.id",
			row_id(attachment.subordinate), row_id(attachment.principal), alive);
}

struct rows subordinates_orphaned_by(struct txn *tx, const struct row *relation)
{
	struct rows ends = relation_ends(tx, row_id(relation));
	struct attachment attachment;

	if (!has_container_scope(relation) || ends.count != 2 ||
	    !attach(application_get(tx, row_int(ends.items[0], "application_id")),
		    application_get(tx, row_int(ends.items[1], "application_id")), &attachment))
		return (struct rows){ 0 };

	ROWS_EACH (attached, applications_attached_to(tx, row_id(attachment.principal)))
		if (row_id(attached) == row_id(attachment.subordinate))
			return (struct rows){ 0 };
	return attached_units(tx, attachment, true);
}

bool subordinate_check_base(struct txn *tx, const struct row *model, const struct pairing *pairing,
			    struct err *e)
{
	struct attachment attachment;

	if (!attachment_of(pairing, &attachment) || model_shares_host(model))
		return true;

	const char *base = row_text(attachment.principal, "base");
	const struct row *charm = charm_of(tx, attachment.subordinate);
	if (charm_lists_base(tx->arena, charm, base) ||
	    row_is(attachment.subordinate, "base", base))
		return true;
	return err_set(e, ERR_INCOMPATIBLE_BASE,
		       "subordinate \"%s\" does not run on %s, as \"%s\" does",
		       row_text(attachment.subordinate, "name"), base,
		       row_text(attachment.principal, "name"));
}

bool subordinate_require_spaces(struct txn *tx, const struct pairing *pairing, struct err *e)
{
	struct attachment attachment;

	if (!attachment_of(pairing, &attachment))
		return true;
	/* Alpha matters only to a container that this command adds. */
	if (!tx->first_new_machine_id &&
	    bindings_that_demand(tx, row_id(attachment.subordinate)).count == 0)
		return true;
	ROWS_EACH (principal, units_of_application(tx, row_id(attachment.principal)))
		if (is_alive(principal) &&
		    !machine_require_bindings(tx, machine_get(tx, row_int(principal, "machine_id")),
					      attachment.subordinate, e))
			return false;
	return true;
}

bool subordinates_await_earlier(struct txn *tx, const struct pairing *pairing, struct err *e)
{
	struct attachment attachment;

	if (!attachment_of(pairing, &attachment))
		return true;

	struct rows dying = attached_units(tx, attachment, false);
	return dying.count == 0 ||
	       err_set(e, ERR_WAIT, "waiting for the earlier subordinate %s to be removed",
		       row_text(dying.items[0], "name"));
}
