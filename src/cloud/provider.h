/*
 * What every cloud offers. Calls block, and run on worker threads, several at once; the same
 * instance is never in two calls. They wait only through base/cancel.h. Results belong to the
 * caller's arena.
 */
#pragma once

#include "base/json.h"
#include "cloud/kind.h"
#include "cloud/nic.h"
#include "spec/agent_conf.h"
#include "spec/network.h"
#include "spec/ssh_key.h"

/* Written on an instance by the call that creates it. */
struct mark {
	const char *controller_uuid;
	const char *model_uuid;
	const char *token; /* random, and stored before that one create */
};

/* A machine among those that are spread over zones together. See cloud/zones.h. */
struct zone_turn {
	int64_t id;
	int64_t left_before; /* the first turn that it does not count for, or 0 */
	int64_t number;      /* the machine's */
	const char *zone;    /* NULL until its instance is recorded */
	const char *token;   /* NULL once that has gone */
};

struct zone_turns {
	struct zone_turn *items;
	size_t count;
};

struct instance_request {
	struct mark mark;
	struct agent_identity agent;
	const char *base;      /* ubuntu@24.04 */
	json_t *constraints;   /* in the API's form */
	const char *placement; /* a directive for the cloud, or NULL */
	const char *address;   /* that it should have, in the place of a lost machine; or NULL */
	json_t *model_config;
	json_t *charm_profile;     /* see spec/charm/lxd_profile.h; may be NULL */
	const char *binary;        /* the path of the agent that it should run */
	const char *binary_sha256; /* NULL: it is worked out from that file */
	/* The cloud puts that file and agent.conf there, and runs the script as the machine boots.
	 */
	bool is_prepared;
	/* It gets no agent, but only what install_script prepares. `agent` has just its `machine`.
	 */
	bool is_controller;
	bool may_download;  /* its image: see `create` */
	bool joins_cluster; /* its agent will start a controller beside itself */
	struct {
		const char *name; /* NULL unless the model has one */
		const char *token;
	} profile;
	struct ssh_key_pair host_key; /* for install_user_data; NULLs leave it to the machine */
	const char *host_instance;    /* of a device: the instance that its container is on */
	/* It needs an address in each, beside what it would have anyway. Alpha is never listed. */
	struct spaces spaces;
	struct spaces excluded_spaces; /* it must have no address in these */
	/* Of a container on a machine, or its device. None leaves the choice to the host. */
	struct nics nics;
	struct zone_turns zone_turns; /* in order, ending with its own; none if it is placed */
};

enum instance_power {
	INSTANCE_RUNNING,
	INSTANCE_STOPPED,
	INSTANCE_STARTING, /* the cloud is still installing it */
	INSTANCE_FAILED,   /* and has given up */
};

/* What the cloud says now. */
struct instance {
	const char *id;
	struct mark mark; /* fields are NULL where the instance has none */
	enum instance_power power;
	const char *message; /* the cloud's own words for that, or NULL */
	const char *hostname;
	const char *address;
	struct strings addresses; /* if the cloud knows of several: all, that one first */
	const char *hardware;     /* "arch=amd64 cores=2 mem=2048M" */
	const char *base;         /* if the cloud knows it */
	struct nics nics;         /* after a create: the request's, with their addresses */
};

struct instances {
	struct instance *items;
	size_t count;
};

/* Proof that an instance is ours. Only prove_owned, in cloud/owned.h, makes one. */
struct owned;
const char *owned_id(const struct owned *proof);
const struct mark *owned_mark(const struct owned *proof);

struct provider {
	const struct provider_ops *ops;
	/* Each makes and destroys another kind as if that were instances. Use provider_for. */
	struct provider *kinds[COUNT_OF(cloud_kinds)];
	/* Likewise for the addresses that it reserves for containers on its machines. */
	struct provider *devices;
	/* Set if it has volumes, which cloud/volume.h makes and moves. */
	const struct volume_ops *volume_ops;
	/* A create sets this before it sends the request that makes the instance. */
	bool asked_for_instance;
};

/* Given the provider of instances. NULL if the cloud has nothing of that kind. */
static inline struct provider *provider_for(struct provider *provider, enum cloud_kind kind)
{
	return kind > CLOUD_INSTANCE ? provider->kinds[kind] : provider;
}

struct provider_ops {
	/*
	 * Makes a marked instance and starts its agent. Repeated with the same mark, after a crash
	 * or a lost reply, it finishes that instance and makes no other. ERR_NOT_VALID and
	 * ERR_NOT_SUPPORTED mean that trying again cannot help. ERR_WAIT says that an image must
	 * be downloaded, so that the user is told before the call is repeated with `may_download`.
	 */
	bool (*create)(struct provider *, struct arena *, const struct instance_request *,
		       struct instance *made, struct err *);
	/*
	 * Instances that may carry the mark, half-made ones too. Callers check each. Where marking
	 * takes two steps, it finishes a mark that a create began.
	 */
	bool (*find)(struct provider *, struct arena *, const struct mark *,
		     struct instances *found, struct err *);
	/* Reads one instance afresh. ERR_NOT_FOUND only when it is certainly gone. */
	bool (*inspect)(struct provider *, struct arena *, const char *id, struct instance *seen,
			struct err *);
	bool (*destroy)(struct provider *, const struct owned *, struct err *)
		__attribute__((nonnull));

	/* Every instance in sight, whatever its mark. Bootstrapped clouds need it. */
	bool (*list)(struct provider *, struct arena *, struct instances *found, struct err *);
	/* Every subnet that a machine could be on. A type with `lists_subnets` needs it. */
	bool (*subnets)(struct provider *, struct arena *, const json_t *model_config,
			struct subnets *found, struct err *);
	/* Switches on one that is stopped, and keeps all that it holds. May be NULL. */
	bool (*start)(struct provider *, const struct owned *, struct err *);
	/* Replaces what charms have asked of an instance. Only LXD has it. */
	bool (*configure)(struct provider *, const struct owned *, const json_t *charm_profile,
			  struct err *);
	/* Takes our mark off an instance that the user keeps. May be NULL. */
	bool (*disown)(struct provider *, const struct owned *, struct err *)
		__attribute__((nonnull));
};
