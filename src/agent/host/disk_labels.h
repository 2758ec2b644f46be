/*
 * What the machine knows of its storage without the controller, whose records may be a backup's.
 * A label is {name?, kind, provider, size?, location?}; the location is where it may be attached.
 */
#pragma once

#include "base/json.h"

/* The token names what may be deleted, so even the controller's word is checked. */
bool disk_token_valid(const char *token);

/* NULL if it has none, as when an agent of 3.6.100 made it. */
json_t *disk_label_read(struct arena *a, const char *volumes, const char *token);
/* Takes those keys of a label or of a `storage` document. `location` may be NULL. */
MUST_USE bool disk_label_write(const char *volumes, const char *token, const json_t *source,
			       const char *location, struct err *e);
MUST_USE bool disk_label_remove(const char *volumes, const char *token, struct err *e);

/* {TOKEN: LABEL} for all the data there. What has no label is described by its files. */
json_t *disks_list(struct arena *a, const char *volumes);
