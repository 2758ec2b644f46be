/* Real containers. The controller decides each step, and their host's agent takes it. */
#pragma once

#include "model/core/entity.h"

/* By its machine's id; NULL unless a host's agent makes that instance. */
const struct row *container_get(struct txn *tx, int64_t id);
/* Does nothing on the local cloud, whose containers are sandboxes like their hosts. */
void container_add(struct txn *tx, const struct row *model, const struct row *machine,
		   const struct row *host);

/* Whether new ones go behind a bridge of their host's, where only that reaches them. */
bool containers_are_private(struct txn *tx, int64_t model_id);

/* Replaces any other job. NULL withdraws it. */
void container_assign(struct txn *tx, int64_t id, const char *job);
/* Ignores the result of a job that has been replaced, and one from any other host. */
void container_report(struct txn *tx, int64_t id, int64_t host_id, int64_t serial,
		      const json_t *result);

/*
 * On MAAS a container has a device, which reserves its address. The cloud makes that before the
 * container, and destroys it afterwards. The column `device` is NULL on other clouds.
 */
#define DEVICE_STATE_VALUES(X)     \
	X(DEVICE_WANTED, "wanted") \
	X(DEVICE_MADE, "made")     \
	X(DEVICE_LEAVING, "leaving")
ENUM_WITH_TEXTS(device_state, DEVICE_NONE, DEVICE_STATE_VALUES);
ENUM_COLUMN(device_state, "device");

void container_device_made(struct txn *tx, const struct row *instance);
/* Any instance that was seen gone. Its record goes too, unless it has a device to wait for. */
void container_or_instance_gone(struct txn *tx, const struct row *instance);
