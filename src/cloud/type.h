/*
 * What a type of cloud declares. Code outside cloud/ asks these fields, and never compares a type's
 * name. To add a cloud, make a folder whose type.c fills one in, and list it in providers.c.
 */
#pragma once

#include "cloud/cloud_spec.h"

struct remote_shell;
struct sandbox_driver;
struct ssh_host;

/* A storage pool that every model on the cloud has. */
struct cloud_pool {
	const char *name;
	const char *attributes; /* KEY=VALUE, separated by spaces */
};

struct cloud_type {
	const char *name;
	const char *alias; /* another name for it in a definition, or NULL */
	const char *title; /* Juju's name for it in full, or NULL */

	/* Definitions and credentials. */
	const char *auth_type;
	const char *attributes;  /* that a credential must have, separated by spaces */
	bool attributes_are_pem; /* so a client's file may give the path of each instead */
	const char *region;      /* if the definition names none */
	bool needs_endpoint;
	/* Its endpoint on this host, for a definition that has none. May be NULL. */
	const char *(*own_endpoint)(struct arena *);
	/* The cloud of this type that every client knows, if there is one. */
	struct {
		const char *name, *description;
	} built_in;

	/* Those that the cloud's own client knows: {NAME: {definition, credential}}. May be NULL.
	 */
	json_t *(*detect)(struct arena *);
	/* Attributes that are shown to the cloud once, for `enrol` to give a credential instead. */
	const char *one_time_attributes;
	json_t *(*enrol)(struct arena *, const struct cloud_spec *, struct err *);

	/* A type has one of these, which do no I/O. */
	struct provider *(*open)(struct arena *, const struct cloud_spec *, struct err *);
	struct provider *(*open_local)(struct arena *, const char *controller_dir);
	struct provider *(*open_host)(struct ssh_host *);
	const struct sandbox_driver *sandbox_driver; /* of a type that has open_local */

	/* Machines. */
	bool is_local;             /* they are sandboxes beside a controller on the client's host */
	bool shares_host;          /* those have the host's system, base and network, and no init */
	bool has_one_architecture; /* usually: so another is taken only once its binary is stored */
	bool uses_existing_hosts;  /* it makes none, and its endpoint is one host's [USER@]HOST */
	bool takes_placement; /* directives such as zone=a; and it spreads the rest over zones */
	const char *ignored_constraints; /* keys that get a warning, separated by spaces; or NULL */
	const char *virt_type;           /* those that it makes, separated by spaces; NULL: any */
	const char *image_setting; /* a model's key for one image that stands for every base */
	/* How long after its caller has gone a create may still make an instance; 0 if it cannot.
	 */
	int64_t create_lifetime;
	/* A repeated create takes the name that the first asked for, which then has nothing to
	 * make. */
	bool has_unique_names;
	bool has_projects; /* the setting `project` says in which a model's things are */
	bool has_model_profiles;
	bool takes_charm_profiles;
	bool reserves_container_addresses;
	/* If they lack systemd and ports below 1024: the cloud to advise for such charms. */
	const char *systemd_cloud;

	/* Networks. Unless it lists or makes subnets, a model has those that its agents report. */
	bool lists_subnets;  /* through the provider's `subnets` */
	bool has_own_spaces; /* that listing names them, and users cannot change them */
	bool meets_spaces;   /* it gives a new instance the request's `spaces` */
	/*
	 * Set if add-space may name a subnet that does not exist yet, which the provider makes when
	 * a request first has it. The CIDR is well formed, and overlaps no other of the model's.
	 */
	bool (*check_new_subnet)(const char *cidr, struct err *);

	/* Volumes, if it has any. Their storage provider has the type's name. */
	const struct cloud_pool *pools; /* ends with a zero row */
	bool (*check_pool)(const json_t *attributes, struct err *);
	/* The id of a new volume of that name, in a pool with those attributes. */
	const char *(*volume_id)(struct arena *, const json_t *attributes, const char *name);
	bool (*check_volume_id)(const char *id, struct err *); /* of one that is to be imported */

	/* Controllers. */
	const char *first_model; /* that bootstrap makes unasked, or NULL */
	/* Where a controller's machine finds the socket by which the client reached the cloud. */
	const char *lent_endpoint;
	/* Before bootstrap creates anything; NULL: a listing. `base` is NULL unless it was asked
	 * for. */
	bool (*check_request)(struct provider *, const char *base, struct err *);
	/* The way into an instance. NULL: SSH, once its user data has given it our host key. */
	struct remote_shell *(*enter)(struct arena *, struct provider *, const char *id);
	/* Whether a controller could work on a host that the cloud did not prepare. May be NULL. */
	bool (*check_host)(struct arena *, const struct cloud_spec *, struct remote_shell *,
			   struct err *);

	/* For doctor. Without `check`, the cloud's API is tried. */
	struct {
		const char *success;
		const char *remedy; /* NULL where the error names it */
		bool (*check)(struct err *);
		/* What will not work although the check passes, with remedies. May be NULL. */
		struct strings (*caveats)(struct arena *);
	} doctor;
};

/* Ends with NULL. */
extern const struct cloud_type *const cloud_types[];

/* The types that have a role: for `bootstrap` alone, for lxd:N, and for ssh:HOST. */
extern const struct cloud_type *const cloud_type_by_default;
extern const struct cloud_type *const cloud_type_of_containers;
extern const struct cloud_type *const cloud_type_of_hosts;

/* Never NULL. A type that is not built has no `name`, and can do nothing. */
const struct cloud_type *cloud_type_get(const char *name);
/* A cloud of any type can be stored. This refuses one that cannot be used. */
MUST_USE bool cloud_type_check(const char *name, struct err *e);
/* The name that an alias stands for; any other name as it is. */
const char *cloud_type_resolve_alias(const char *name);
/* A new definition of its built-in cloud. */
json_t *cloud_type_built_in(struct arena *a, const struct cloud_type *type);
/* "a, b and c" */
const char *cloud_type_names(struct arena *a);

/*
 * Opens the provider that the cloud's type declares, with no I/O. It belongs to the arena, and
 * borrows `cloud`. `controller_dir` is NULL outside a controller. NULL on failure.
 */
struct provider *provider_open(struct arena *a, const struct cloud_spec *cloud,
			       const char *controller_dir, struct err *e);

/* A local cloud's machines have the controller's architecture. */
MUST_USE bool cloud_check_architecture(const struct cloud_type *type, const char *wanted,
				       bool has_binary, struct err *e);
/* Whatever else the type can never meet, so that it is refused before any wait. */
MUST_USE bool cloud_check_constraints(const struct cloud_type *type, const json_t *constraints,
				      struct err *e);
