/*
 * Storage, and its attachments to units. Commands decide names, attachments and fates from what is
 * alive; controller/reconcile/storage.c then takes one step at a time towards that.
 */
#pragma once

#include "model/removal.h"
#include "spec/storage.h"

#define KIND_STORAGE "storage"

#define STORAGE_DEFAULT_SIZE 1024 /* MiB */
#define STORAGE_SIZE_MAX ((int64_t)1 << 40)
#define STORAGE_PER_STORE_MAX 1000 /* on one unit */

#define STORAGE_ATTACH "attach"
#define STORAGE_DETACH "detach"
#define STORAGE_DESTROY "destroy"

const struct row *storage_get(struct txn *tx, int64_t id);
/* It says why it gives NULL. */
const struct row *storage_find(struct txn *tx, int64_t model_id, const char *name, struct err *e);
/* Oldest first, each with the names of its `unit` and `machine`. */
struct rows storage_attachments(struct txn *tx, int64_t storage_id);
/* The one that is alive, or NULL. */
const struct row *storage_holder(struct txn *tx, const struct row *storage);

/*
 * Fits the application's directives to the charm that it is given, and adds new stores to its
 * units. `given` has directives by store, and may be NULL. It is safe to repeat.
 */
MUST_USE bool storage_follow_charm(struct txn *tx, const struct row *application,
				   const struct row *charm, const json_t *given, struct err *e);
/* {STORE: "POOL,COUNT,SIZE"}, as a bundle has them. A new reference. */
json_t *storage_directives_format(struct txn *tx, int64_t application_id);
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

/* Removal: storage_removal.c. All are safe to repeat. */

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

/* Steps: storage_steps.c */

/* `attachment` is NULL unless the step attaches. */
void storage_begin_step(struct txn *tx, const struct row *storage, const char *step,
			const struct row *attachment);
/* `failure` is NULL on success. An answer to an earlier step changes nothing. */
void storage_end_step(struct txn *tx, const struct row *storage, int64_t serial,
		      const struct err *failure);
void storage_delete(struct txn *tx, const struct row *storage);
