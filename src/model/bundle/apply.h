/* Makes a model hold what a bundle describes, in one transaction and by the ordinary rules. */
#pragma once

#include "store/sql.h"

struct bundle_request {
	const json_t *bundle; /* see spec/bundle/bundle.h */
	/* {APPLICATION: {charm, channel?, resources}}, as an edition has them */
	const json_t *software;
	const struct row *user;

	bool map_existing;           /* a label means the machine of that name, if there is one */
	const json_t *machine_names; /* {LABEL: NAME} */
	bool trust, force;
	bool prune; /* also remove what it does not describe */
	json_t *warnings;
};

MUST_USE bool bundle_apply(struct txn *tx, const struct row *model,
			   const struct bundle_request *request, struct err *e);
