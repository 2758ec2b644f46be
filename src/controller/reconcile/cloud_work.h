/* Cloud jobs: made from the model, started once that is durable, and recorded when they end. */
#pragma once

#include "controller/reconcile/cloud_kind.h"
#include "controller/reconcile/cloud_queue.h"

struct job_list {
	struct cloud_job **items;
	size_t count;
};

struct cloud_work {
	struct cloud_queues queues;
	struct idmap busy; /* each resource's job, from its request until it is recorded */
	struct job_list requested, unwanted; /* in this turn */
	struct job_list ended;
};

const struct cloud_kind_ops *cloud_kind_ops_of(enum cloud_kind kind);

/*
 * The reconciler is run again once the resource's present job has ended, which a destroy may
 * cancel; or once its cloud has room, which `wait` then says. The caller stores `wait` afterwards.
 */
void cloud_work_request(struct pass *pass, const struct row *resource, enum cloud_action action,
			struct wait *wait);
/* The same for a model's subnets. `serial` comes back in the job. */
void cloud_work_list_subnets(struct pass *pass, const struct row *model, int64_t serial,
			     struct wait *wait);
/* After a commit: starts and cancels the turn's jobs or, if it failed, drops them. */
void cloud_work_release(struct cloud_work *work, bool committed,
			void (*start)(void *context, struct cloud_job *job), void *context);

void cloud_work_ended(struct cloud_work *work, struct cloud_job *job);
/* Records one job that has ended, and wakes what waited for it. False if there is none. */
bool cloud_work_record(struct pass *pass, struct key_queue *keys);

void cloud_work_free(struct cloud_work *work);
