/* Calls to one LXD or Incus server, in one project. They block, and results belong to the arena. */
#pragma once

#include <pthread.h>

#include "cloud/lxd/lxd.h"
#include "net/http_client.h"

struct lxd {
	struct provider instances, profiles, volumes;
	const struct cloud_spec *cloud;
	const char *label; /* the endpoint, for errors */
	const char *url;
	const char *socket; /* NULL for a remote server */
	struct tls_trust trust;
	json_t *own_devices; /* set for containers on a machine */
};

/* Held while something is read and then changed, which must not undo another thread's change. */
pthread_mutex_t *lxd_editing(const struct lxd *lxd);

MUST_USE bool lxd_address(struct arena *a, struct lxd *lxd, struct err *e);

/*
 * `path` follows /1.0. Takes the reference to `body`, which may be NULL. Gives the reply's
 * metadata, or that of the operation once it has succeeded. NULL on failure: ERR_NOT_FOUND only
 * when LXD itself says that the path names nothing.
 */
json_t *lxd_call(struct arena *a, const struct lxd *lxd, const char *method, const char *path,
		 json_t *body, struct err *e);
/* The same for any request, whose `url` is only the path. `tag` gets the ETag, unless it is NULL.
 */
json_t *lxd_fetch(struct arena *a, const struct lxd *lxd, struct http_fetch fetch, const char **tag,
		  struct err *e);
/* For a reply that is not JSON. */
MUST_USE bool lxd_send(struct arena *a, const struct lxd *lxd, struct http_fetch fetch,
		       struct http_reply *reply, struct err *e);
/* A collection's members, in full. A project that does not exist has none. */
json_t *lxd_list(struct arena *a, const struct lxd *lxd, const char *path, struct err *e);

/* Changes an instance's {config, devices}. It is called again if somebody else got in between. */
typedef void lxd_editor(struct arena *a, json_t *instance, const void *context);
MUST_USE bool lxd_edit(const struct lxd *lxd, const struct owned *proof, lxd_editor *edit,
		       const void *context, struct err *e);

/* /COLLECTION/NAME, escaped. */
char *lxd_path(struct arena *a, const char *collection, const char *name);

/* Instances and profiles carry the same mark, in their own config. */
void lxd_put_mark(json_t *config, const struct mark *mark);
struct mark lxd_read_mark(const json_t *object);

/* profile.c: the model's profile, as a provider whose "instances" are profiles. */
extern const struct provider_ops lxd_profile_ops;
/* volume.c */
extern const struct provider_ops lxd_volume_provider_ops;
extern const struct volume_ops lxd_volume_ops;

/* server.c */
struct lxd_server {
	bool is_incus;
	struct strings zones;  /* a cluster's members, or the one server's name */
	const json_t *members; /* in that order; NULL outside a cluster */
};

MUST_USE bool lxd_describe_server(struct arena *a, const struct lxd *lxd, struct lxd_server *server,
				  struct err *e);
/* Fails, with the remedy, unless the project exists. */
MUST_USE bool lxd_check_project(struct arena *a, const struct lxd *lxd, struct err *e);
/* The member that holds an instance or a volume; NULL outside a cluster, and on shared storage. */
const char *lxd_member_of(const json_t *object);
/* Adds ?target=MEMBER, unless that is NULL. */
const char *lxd_path_on(struct arena *a, const char *path, const char *member);
/*
 * Gives the pool or network that `wanted` names, which is made if it is missing. Others may come to
 * use it, so it is never removed.
 */
const json_t *lxd_ensure(struct arena *a, const struct lxd *lxd, const char *collection,
			 const json_t *wanted, struct err *e);
/* The names of those that serve where no profile has a root disk, or a NIC. NULL on failure. */
const char *lxd_default_pool(struct arena *a, const struct lxd *lxd, struct err *e);
const char *lxd_default_network(struct arena *a, const struct lxd *lxd, struct err *e);

/* network.c */
bool lxd_subnets(struct provider *provider, struct arena *a, const json_t *model_config,
		 struct subnets *found, struct err *e);
/* Adds to a new instance's {config, devices} the NICs that its profiles' devices leave it to need.
 */
MUST_USE bool lxd_add_nics(struct arena *a, const struct lxd *lxd,
			   const struct instance_request *request, const json_t *inherited,
			   json_t *body, struct err *e);

/* guest_network.c. An instance remembers, in its config, the NICs that Geas chose. */
void lxd_put_nics(struct arena *a, json_t *config, struct nics nics);
/* Sets up those that its image will not. */
MUST_USE bool lxd_configure_guest(struct arena *a, struct remote_shell *shell,
				  const json_t *instance, struct err *e);
/* Waits until each has an address. Sets made's `address` and `nics`. */
MUST_USE bool lxd_await_addresses(struct arena *a, const struct lxd *lxd, const json_t *instance,
				  struct instance *made, struct err *e);

/* user_data.c: adds a #cloud-config to a new instance's config, beside any that its profiles have.
 */
void lxd_put_user_data(struct arena *a, json_t *config, const json_t *inherited, const char *ours);

/* placement.c: where to post a new instance, which names its member. NULL on failure. */
const char *lxd_launch_path(struct arena *a, const struct lxd *lxd,
			    const struct instance_request *request, struct err *e);

/* launch.c: "container" or "virtual-machine". */
const char *lxd_instance_type(const struct instance_request *request);
/* The body of POST /instances. It fetches the image if it must. NULL on failure. */
json_t *lxd_launch_body(struct arena *a, const struct lxd *lxd, const char *name,
			const struct instance_request *request, struct err *e);
/* image.c: that body's `source`. */
json_t *lxd_image_source(struct arena *a, const struct lxd *lxd,
			 const struct instance_request *request, struct err *e);

/* charm_profile.c: replaces charms' settings in an instance's {config, devices}, or on the server.
 */
void lxd_put_charm_profile(struct arena *a, json_t *instance, const json_t *profile);
bool lxd_configure(struct provider *provider, const struct owned *proof, const json_t *profile,
		   struct err *e);
