/*
 * Storage, and its attachments to units. Commands decide names, attachments and fates from what is
 * alive; controller/reconcile/storage.c then takes one step at a time towards that.
 */
#pragma once

#include "model/core/removal.h"
#include "spec/agent_conf.h"
#include "spec/storage.h"

#define KIND_STORAGE "storage"

#define STORAGE_DEFAULT_PARENT JUJU_LIB_DIR "/storage"
#define STORAGE_DEFAULT_SIZE 1024 /* MiB */
#define STORAGE_SIZE_MAX ((int64_t)1 << 40)
#define STORAGE_PER_STORE_MAX 1000 /* on one unit */

ENUM_COLUMN(storage_step, "step");

const struct row *storage_get(struct txn *tx, int64_t id);
/* It says why it gives NULL. */
const struct row *storage_find(struct txn *tx, int64_t model_id, const char *name, struct err *e);
/* Oldest first, each with the names of its `unit` and `machine`, and the unit's `edition_id`. */
struct rows storage_attachments(struct txn *tx, int64_t storage_id);
/* The one that is alive, or NULL. */
const struct row *storage_holder(struct txn *tx, const struct row *storage);

/* The application's, by store. See model/storage/directive.h for where they come from. */
struct rows storage_directives(struct txn *tx, int64_t application_id);
const struct row *storage_directive_lookup(struct txn *tx, int64_t application_id,
					   const char *store);
/* Says which store the error is about. */
bool storage_blame(const char *charm, const char *store, struct err *e);

/* Adds to the directive's store until the unit has that many. */
MUST_USE bool storage_fill(struct txn *tx, const struct row *unit, const struct row *directive,
			   int64_t count, struct err *e);
/* Attaches the named storage to a new unit, and adds what its directives still ask for. */
MUST_USE bool storage_equip(struct txn *tx, const struct row *unit, struct strings existing,
			    struct err *e);
/* It cannot be refused, so a location that is taken shows as the storage's wait. */
void storage_equip_subordinate(struct txn *tx, const struct row *unit);

/* What the directive leaves out comes from the application's. `names` gets the new ones. */
MUST_USE bool storage_add(struct txn *tx, const struct row *unit, const char *store,
			  struct storage_directive directive, struct strings *names, struct err *e);
MUST_USE bool storage_attach(struct txn *tx, const struct row *unit, const char *name,
			     struct err *e);

/* Removal: removal.c. All are safe to repeat. */

/* `unit` may be NULL. Unless forced, a live unit must keep as many as its charm needs. */
MUST_USE bool storage_detach(struct txn *tx, int64_t model_id, const char *name, const char *unit,
			     const struct removal_request *request, struct err *e);
MUST_USE bool storage_remove(struct txn *tx, int64_t model_id, const char *name, bool even_attached,
			     const struct removal_request *request, struct err *e);
void condemn_storage_of_unit(struct txn *tx, const struct row *unit,
			     const struct removal_request *request);
void condemn_storage_on_machine(struct txn *tx, const struct row *machine,
				const struct removal_request *request);
void condemn_storage_in_model(struct txn *tx, const struct row *model,
			      const struct removal_request *request);
/* Refuses to leave persistent storage without a fate. */
MUST_USE bool storage_check_fate(struct txn *tx, const struct row *model,
				 const struct removal_request *request, struct err *e);

/* Steps: steps.c */

/* `attachment` is NULL unless the step attaches. */
void storage_begin_step(struct txn *tx, const struct row *storage, enum storage_step step,
			const struct row *attachment);
/* `failure` is NULL on success. An answer to an earlier step changes nothing. */
void storage_end_step(struct txn *tx, const struct row *storage, int64_t serial,
		      const struct err *failure);
/* Lets the unit run storage-attached. */
void storage_offer(struct txn *tx, const struct row *attachment);
void storage_leave_machine(struct txn *tx, int64_t id);
/* The unit has run storage-detaching. */
void storage_release_attachment(struct txn *tx, const struct row *unit, int64_t attachment_id);
/* The dying ones with no hook to wait for: never offered to their unit, or forced. */
void storage_drop_attachments(struct txn *tx, int64_t id);
void storage_delete(struct txn *tx, const struct row *storage);

/* Whether the unit has yet to get storage of its present edition. */
bool storage_is_owed(struct txn *tx, const struct row *unit);
