/* Storage in Juju's wire forms. JSON is a new reference. */
#pragma once

#include "api/view/selection.h"

/* The name in a storage tag. It says why it gives NULL. */
const char *call_storage_name(const struct call *c, const char *tag, struct err *e);

json_t *view_storage(const struct call *c, const struct row *storage);
/* The filesystem or, for block storage, the volume that stands for it. */
json_t *view_storage_backing(const struct call *c, const struct row *storage);

/* Adds `storage`, `filesystems` and `volumes`: all, or only those of the selected units. */
void status_put_storage(const struct call *c, const struct selection *only, json_t *status);
