/* Takes the core's storage step on a worker thread. The core asks for one at a time. */
#pragma once

#include <uv.h>

#include "agent/core.h"

struct disk_worker {
	uv_loop_t *loop;
	struct agent *core; /* NULL once it is to hear nothing more */

	uv_work_t work;
	json_t *document;
	bool succeeded;
	struct err failure;
};

/* Ends in agent_storage_step_ended. */
void disk_worker_start(struct disk_worker *worker, const json_t *document);
