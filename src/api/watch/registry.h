/* What watchers.c and deltas.c share. */
#pragma once

#include "api/watch/watchers.h"

LIST_HEAD(watcher_list, watcher);

struct watchers {
	const struct api_host *host;
	int64_t last_id;
	struct idmap by_id;
	struct idmap followers; /* a watcher_list for each model that has any, by model_id + 1 */
	struct subjects *subjects;
	struct buf woken; /* their ids */

	struct arena arena; /* owns `changed`, until it is published */
	struct changed **changed;
	size_t changed_count, published;
	struct idmap changed_by_key;
};

/* Made if there is none. */
struct watcher_list *watcher_list_in(struct idmap *lists, int64_t key);
void watcher_stop(struct watchers *watchers, struct watcher *watcher);

/* deltas.c */
void deltas_note_change(struct watchers *watchers, struct txn *tx, const struct change *change);
void deltas_forget(struct watchers *watchers);
