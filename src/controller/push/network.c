/* The `network` documents. */

#include "controller/push/draft.h"
#include "model/network/unit_network.h"

static void describe(struct draft *draft)
{
	struct txn *tx = draft->tx;

	if (draft->units.count == 0)
		return;

	struct addresses all = addresses_of(tx, draft->machine);
	ROWS_EACH (unit, draft->units)
		draft_offer(draft, draft_key(draft, DOC_NETWORK "/%s", row_text(unit, "name")),
			    unit_network_describe(tx, draft->machine, all,
						  row_int(unit, "application_id")));
}

/* A unit that comes or goes has every source describe its machine. */
const struct source network_source = { describe, .edits = unit_network_triggers };
