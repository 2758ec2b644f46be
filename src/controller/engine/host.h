/* What the engine asks of whoever hosts it. */
#pragma once

#include "api/rpc/call.h"
#include "base/cancel.h"
#include "base/encrypt.h"
#include "base/log.h"
#include "base/random.h"
#include "cloud/job.h"
#include "controller/link/dial.h"
#include "store/store.h"

/* The binary that the controller is running. */
struct own_binary {
	const char *version;
	const char *sha256; /* NULL if the host has not stored it */
	int64_t size;
	int64_t failed_attempt; /* the last upgrade that it came back from, or 0 */
	const char *failure;
};

struct binary_plan {
	struct strings stored; /* by SHA-256; the host deletes any others */
	/* The binary that the host must restart into, if there is an attempt. */
	int64_t attempt;
	const char *version, *sha256;
	int64_t patience;
};

/* A question for a hub (see charmhub/question.h), or the order for a backup. */
struct hub_job {
	struct arena arena; /* freed once the call that asked has been answered */
	const json_t *question;
	computation *compute; /* if set, this answers it */
	json_t *answer;       /* NULL, with the error, on failure */
	struct err error;
	struct cancel cancel; /* requested once nobody is waiting any more */

	/* The engine's own. */
	struct request *request;
	struct hub_job *earlier;
};

struct engine_host {
	void *context;
	struct random *random;
	const char *ca_cert;
	struct strings api_addresses;     /* host:port */
	struct encryption_key secret_key; /* encrypts secrets, and is kept outside the store */
	struct strings ssh_host_keys;     /* of the controller's own machine */
	struct own_binary binary;
	size_t push_window; /* in bytes; 0 for the usual one */

	int64_t (*wall_clock)(void *context);
	int64_t (*steady_clock)(void *context);
	/* Call engine_turn after this delay. It replaces any earlier request. */
	void (*schedule_turn)(void *context, int64_t delay);
	/* Optional: ends a part of a turn as if its time were up. The simulator's clock stands
	 * still. */
	bool (*cuts_short)(void *context);
	/* Optional: whether a turn that changed nothing must commit, to prove the store current. */
	bool (*must_confirm_store)(void *context);
	/* Call store_commit (on any thread) or store_abandon, then engine_committed. */
	void (*commit)(void *context);
	/* At once call cloud_job_run (any thread, under its `cancel`), then engine_cloud_done. */
	void (*start_cloud_job)(void *context, struct cloud_job *job);
	/* Find the answer (on any thread), then call engine_hub_done. */
	void (*start_hub_job)(void *context, struct hub_job *job);
	/* Optional: carry out the order, which is borrowed. News goes to engine_dial_report. */
	void (*dial)(void *context, const struct dial_order *order);
	/* A stored file may have lost its last use: ask engine_needs_file. May be NULL. */
	void (*file_released)(void *context, const char *sha256);
	/* Call password_hash_chosen (on any thread), then engine_password_hashed. Borrowed. */
	void (*hash_password)(void *context, const char *setting, const char *password);
	/* Optional: end what a route has left open for this user, in one model or with 0 in all. */
	void (*access_lost)(void *context, int64_t user_id, int64_t model_id);
	/* A record for a model's log: {tag, ts, sev, mod, loc, msg}. Borrowed. */
	void (*log)(void *context, const char *model_uuid, const json_t *record);
	/* The model has gone, so its log can. */
	void (*model_removed)(void *context, const char *model_uuid);
	/* After the first commit, before anything has left, and after any that changes the plan. */
	void (*binaries_changed)(void *context, const struct binary_plan *plan);
	/* Optional, and likewise, once there are members. Borrowed; nodes.c gives its form. */
	void (*nodes_changed)(void *context, json_t *plan);
	struct disk_room (*disk_room)(void *context);
	bool (*can_found_cluster)(struct err *e); /* optional */
};

struct peer_link {
	void *context;
	/* One whole frame. Borrowed. */
	void (*send)(void *context, const json_t *frame);
	/* Close the connection once what was sent has left, then call engine_disconnect. */
	void (*close)(void *context);
	const char *source; /* the other end's address, or NULL. Borrowed. */
	const char *host;   /* ours, as the other end dialled it. Likewise. */
	bool reports_drain; /* the host calls engine_drained */
};
