#include "agent/host/disk_worker.h"

#include "agent/host/inventory.h"

static void on_worker(uv_work_t *work)
{
	struct disk_worker *worker = CONTAINER_OF(work, struct disk_worker, work);

	worker->succeeded =
		disk_take_step(inventory_disk_places(), worker->document, &worker->failure);
}

static void on_done(uv_work_t *work, UNUSED int status)
{
	struct disk_worker *worker = CONTAINER_OF(work, struct disk_worker, work);
	struct err failure = worker->failure;

	json_decref(worker->document);
	if (worker->core)
		agent_storage_step_ended(worker->core, worker->succeeded ? NULL : &failure);
}

void disk_worker_start(struct disk_worker *worker, const json_t *document)
{
	worker->document = json_deep_copy(document);
	uv_queue_work(worker->loop, &worker->work, on_worker, on_done);
}
