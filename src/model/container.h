/* Real containers. The controller decides each step, and their host's agent takes it. */
#pragma once

#include "model/entity.h"

/* By its instance's id; NULL unless a host's agent makes that instance. */
const struct row *container_get(struct txn *tx, int64_t id);
/* Does nothing on the local cloud, whose containers are sandboxes like their hosts. */
void container_add(struct txn *tx, const struct row *model, const struct row *machine,
		   const struct row *host);

/* Replaces any other job. NULL withdraws it. */
void container_assign(struct txn *tx, int64_t id, const char *job);
/* Ignores the result of a job that has been replaced, and one from any other host. */
void container_report(struct txn *tx, int64_t id, int64_t host_id, int64_t serial,
		      const json_t *result);
