/* One piece of work for a cloud: a value that the controller hands to a worker and gets back. */
#pragma once

#include "base/cancel.h"
#include "cloud/cloud_spec.h"
#include "cloud/provider.h"

enum cloud_action {
	CLOUD_CREATE,
	CLOUD_INSPECT,
	CLOUD_START,
	CLOUD_DESTROY,
	CLOUD_DISOWN,
	CLOUD_CONFIGURE, /* with the request's charm_profile */
	CLOUD_SWEEP,     /* destroys all that carries the mark, but for the recorded instance */
	CLOUD_MOVE,      /* of a volume, as `move` says */
};

struct cloud_job {
	struct arena arena; /* owns everything below */
	enum cloud_action action;
	enum cloud_kind kind;                    /* none is taken for an instance */
	int64_t resource_id, owner_id, cloud_id; /* as in the controller's record */
	bool for_device;  /* it is about the address that the cloud reserves for a container */
	bool for_subnets; /* it inspects those of the model that is its owner, and no instance */
	const struct volume_move *move;
	int64_t move_serial;
	int64_t serial;    /* of a listing of subnets */
	int64_t requested; /* the controller's uptime */
	struct cloud_spec cloud;
	struct instance_request request; /* only the mark, unless creating */
	const char *instance_id;         /* NULL until a create is recorded */
	/* Optional, and the host's to set: proves that no other member has taken over meanwhile. */
	bool (*confirm)(void *context, struct err *e);
	void *context;
	struct cancel cancel;

	bool ok;
	struct err error;
	struct instance instance; /* what was created or inspected */
	struct subnets subnets;
	bool may_appear; /* a create was cancelled after it had asked the cloud for the instance */
	bool found_earlier; /* a listing had what an earlier create made */
	bool lost_mark;     /* a destroy left the recorded instance: it is no longer ours */
};

/* Blocks. A destroy succeeds once nothing that carries the mark is left. */
void cloud_job_run(struct cloud_job *job, struct provider *provider);
/* Where there is no controller to run it. Gives what it made or saw, which `a` owns; or NULL. */
const struct instance *cloud_job_do(struct arena *a, struct cloud_job job,
				    struct provider *provider, struct err *e);
/* For one that is on the heap. */
void cloud_job_free(struct cloud_job *job);
