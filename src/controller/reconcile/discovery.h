/* The cloud job that lists a model's subnets. */
#pragma once

#include "cloud/job.h"
#include "controller/reconcile/reconciler.h"

extern const struct reconciler discovery_reconciler;

void discovery_job_record(const struct pass *pass, const struct cloud_job *job);
