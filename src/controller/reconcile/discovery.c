#include "controller/reconcile/discovery.h"

#include "controller/reconcile/cloud_work.h"
#include "model/core/model.h"
#include "model/network/discovery.h"

static void run(struct pass *pass, int64_t model_id)
{
	const struct row *model = model_get(pass->tx, model_id);
	const struct row *owed = discovery_owed(pass->tx, model);
	struct entity entity = { KIND_SUBNETS, model_id };

	if (!owed) {
		wait_clear(pass->tx, entity);
		return;
	}

	struct wait wait = cloud_attempt(owed, row_text(owed, "last_error") ? "could not be listed"
									    : "are being listed");
	if (wait.next_try <= pass->tx->uptime)
		cloud_work_list_subnets(pass, model, row_int(owed, "wanted"), &wait);
	pass_wake_by(pass, wait.next_try);
	wait_set(pass->tx, model_id, entity, row_text(model, "name"), &wait);
}

void discovery_job_record(const struct pass *pass, const struct cloud_job *job)
{
	const struct row *model = model_get(pass->tx, job->owner_id);

	if (!is_alive(model))
		return;
	if (job->ok)
		discovery_record(pass->tx, model, job->serial, job->subnets);
	else
		discovery_failed(pass->tx, model, job->serial, job->error.msg);
}

static const struct trigger triggers[] = {
	{ "model", "id", "life" },
	{ "subnet_discovery", "model_id" },
	{ 0 },
};

const struct reconciler discovery_reconciler = {
	.kind = KIND_SUBNETS,
	.run = run,
	.at_start = "SELECT id FROM model",
	.triggers = triggers,
};
