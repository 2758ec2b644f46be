/* Marks an entity dying, with all that cannot exist without it, and adds them to the plan. */
#pragma once

#include "model/core/removal.h"

/* `reason` says why it goes, if it was not what the user named. All are safe to repeat. */
void condemn_unit(struct txn *tx, const struct row *unit, const struct removal_request *request,
		  const char *reason);
void condemn_relation(struct txn *tx, const struct row *relation,
		      const struct removal_request *request);
void condemn_application(struct txn *tx, const struct row *application,
			 const struct removal_request *request);
void condemn_machine(struct txn *tx, const struct row *machine,
		     const struct removal_request *request, const char *reason);
/* Only the machine itself: what is on it is dying already, at its own pace. */
void condemn_vacated_machine(struct txn *tx, const struct row *machine,
			     const struct removal_request *request, const char *reason);
/* The controller's own model and machine are only emptied. */
void condemn_model(struct txn *tx, const struct row *model, const struct removal_request *request);

/* `list` is "removes" or "keeps". */
void plan_add(const struct removal_request *request, const char *list, const char *kind,
	      const struct row *entity, const char *reason);
