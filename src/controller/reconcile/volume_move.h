/* A persistent storage's step, as a job for its cloud. */
#pragma once

#include "cloud/job.h"
#include "controller/reconcile/reconciler.h"

/* The job must have the volume's id and mark already. */
void volume_move_describe(const struct pass *pass, const struct row *volume,
			  const struct row *storage, struct cloud_job *job);
