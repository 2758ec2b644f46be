/*
 * A machine's wanted state, as it is being worked out. Sources name every document that the
 * machine should have; only those that differ from what its agent was sent are kept.
 */
#pragma once

#include "proto/documents.h"
#include "store/feed.h"

struct draft {
	struct txn *tx;
	const struct row *machine;
	struct rows units;   /* on it */
	const json_t *known; /* {key: stamp} of what was sent */
	json_t *stamps;      /* the same, for what is wanted now */
	json_t *set;         /* {key: frozen document} */
	json_t *withdrawn;   /* a set of keys, from draft_withdraw */
	bool itemised;       /* the agent takes what only the items of a source need */
	size_t size, room;   /* in bytes. The document that fills the room is the last. */
	bool unfinished;     /* something was left for the next part */
};

/*
 * Names a document by a stamp that changes whenever it does. If that gives true, put the document
 * in with draft_put. This spares building large ones.
 */
bool draft_needs(struct draft *draft, const char *key, int64_t stamp);
/* Takes the reference to a frozen document. */
void draft_put(struct draft *draft, const char *key, json_t *document);
/* For something that must be sent. If it gives false, the draft is unfinished. */
bool draft_has_room(struct draft *draft);
/* Names a small document by its content, frozen or not. Takes the reference. */
void draft_offer(struct draft *draft, const char *key, json_t *document);
/* For describe_item: the machine is no longer to have it, if it ever had. */
void draft_withdraw(struct draft *draft, const char *key);

PRINTF(2, 3) const char *draft_key(const struct draft *draft, const char *fmt, ...);
/* A stamp for a text. */
int64_t stamp_of(const char *text);

struct dirty_set;

/* The triggers give the machines that the change concerns. The item is {id}. */
void mark_item_dirty(struct dirty_set *set, const struct trigger *triggers, int64_t id);
/* The same for one machine, and an item that has more keys. Borrowed. */
void mark_item_dirty_on(struct dirty_set *set, int64_t machine_id, json_t *item);

struct source {
	void (*describe)(struct draft *draft);
	/* Give the machines whose documents a change may alter. NULL if note_change finds them. */
	const struct trigger *triggers;
	/* Optional: the same, for changes that add or remove no document. Other sources rest. */
	const struct trigger *edits;

	/*
	 * Optional, for things of which a machine may have thousands. The first calls
	 * mark_item_dirty, and the second then names or withdraws the documents of that item alone.
	 */
	void (*note_change)(struct txn *tx, const struct change *change, struct dirty_set *set);
	void (*describe_item)(struct draft *draft, const json_t *item);
};

extern const struct source container_source;
extern const struct source machine_source;
extern const struct source network_source;
extern const struct source relation_source;
extern const struct source restore_source;
extern const struct source secret_source;
extern const struct source storage_source;
extern const struct source task_source;
extern const struct source unit_source;
extern const struct source unit_state_source;
extern const struct source upgrade_source;

#define MACHINE_OF_UNIT "SELECT machine_id AS id FROM unit WHERE id = ?"
#define MACHINES_OF_RELATION                                                         \
	"SELECT machine_id AS id FROM relation_end JOIN unit USING (application_id)" \
	" WHERE relation_id = ?"
#define MACHINES_OF_APPLICATION \
	"SELECT DISTINCT machine_id AS id FROM unit WHERE application_id = ?"
