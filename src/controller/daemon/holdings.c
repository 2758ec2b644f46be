#include "model/holdings.h"

#include "base/file.h"
#include "controller/daemon/directory.h"

json_t *controller_holdings(struct arena *a, const char *dir, struct err *e)
{
	struct txn tx = { store_peek(path_join(a, dir, STORE_FILE), e), a };
	json_t *holdings = json_keep(a, json_object());
	bool ok = tx.store && store_begin(tx.store, e);

	if (ok) {
		holdings_describe(&tx, holdings);
		ok = txn_ok(&tx, e);
		store_abandon(tx.store);
	}
	store_close(tx.store);
	return ok ? holdings : NULL;
}
