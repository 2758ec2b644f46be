/* Keeps an offer's status, and each twin of a relation across models, up to date. */

#include "model/offer/offer.h"

#include "api/view/entities.h"
#include "controller/reconcile/reconciler.h"
#include "model/app/application.h"
#include "model/core/status.h"
#include "model/offer/exchange.h"
#include "model/offer/remote_relation.h"

static void follow_status(struct pass *pass, int64_t id)
{
	struct txn *tx = pass->tx;
	const struct row *offer = offer_get(tx, id);

	if (!offer)
		return;

	const struct row *shown =
		application_shown_status(tx, application_get(tx, row_int(offer, "application_id")));
	/* A unit that is going says this, but to a consumer it would mean that the offer has gone.
	 */
	offer_set_status(tx, offer, status_word_of(shown) == STATUS_TERMINATED ? NULL : shown);
}

#define OFFERS_OF_UNIT \
	"SELECT offer.id FROM unit JOIN offer USING (application_id) WHERE unit.id = ?1"

static const struct trigger of_offer[] = {
	{ "offer", "id", "application_id" },
	{ "unit", "application_id", "life", .fan_out = OFFERS_OF_APPLICATION },
	{ "status", "entity_id", "status message", STATUS_OF_APPLICATION, OFFERS_OF_APPLICATION },
	{ "status", "entity_id", "status message", STATUS_OF_WORKLOAD, OFFERS_OF_UNIT },
	/* Every hook changes an agent's status, but only an error shows. */
	{ "status", "entity_id", "status", STATUS_OF_UNIT_AGENT,
	  OFFERS_OF_UNIT " AND (offer.status = 'error' OR EXISTS (SELECT 1 FROM status"
			 "  WHERE entity_id = ?1 AND kind = '" STATUS_OF_UNIT_AGENT
			 "' AND status.status = 'error'))" },
	{ 0 },
};

const struct reconciler offer_reconciler = {
	.kind = KIND_OFFER,
	.run = follow_status,
	.at_start = "SELECT id FROM offer",
	.triggers = of_offer,
};

static void tell_twin(struct pass *pass, int64_t id)
{
	const struct row *half = remote_relation_get(pass->tx, id);

	if (half)
		exchange_with_twin(pass->tx, half);
}

#define IF_IT_HAS_A_TWIN "SELECT id FROM remote_relation WHERE id = ? AND twin_id"

static const struct trigger of_half[] = {
	{ "relation_unit", "relation_id", "version state", .fan_out = IF_IT_HAS_A_TWIN },
	{ "relation_end", "relation_id", "version", .fan_out = IF_IT_HAS_A_TWIN },
	{ "relation", "id", "halted", .fan_out = IF_IT_HAS_A_TWIN },
	{ 0 },
};

const struct reconciler twin_reconciler = {
	.kind = KIND_RELATION,
	.run = tell_twin,
	.at_start = "SELECT id FROM remote_relation WHERE twin_id",
	.triggers = of_half,
};
