/* Subnets and spaces, as a cloud reports them and as it is asked for them. */
#pragma once

#include "base/json.h"

#define SPACE_TAG_PREFIX "space-"
#define SUBNET_TAG_PREFIX "subnet-"

/* A cloud gives at least its CIDR and its provider id. */
struct subnet {
	const char *cidr;
	const char *provider_id, *provider_network_id; /* shown to users, as Juju forms them */
	const char *network; /* what the provider attaches a NIC to, such as a bridge's name */
	int64_t vlan_tag;
	struct strings zones;
	/* Reported by a cloud that has spaces of its own: its name for this one, and its id. */
	const char *space, *provider_space_id;
};

struct subnets {
	struct subnet *items;
	size_t count;
};

struct space {
	const char *name;
	const char *provider_id; /* NULL unless it is the cloud's own */
	struct subnets subnets;  /* in the order that the model learned of them */
};

struct spaces {
	struct space *items;
	size_t count;
};

struct strings spaces_names(struct arena *a, struct spaces spaces);

bool space_name_valid(const char *name);
/* The valid name for what a cloud calls a space: "Public API" gives public-api. */
const char *space_name_from_cloud(struct arena *a, const char *name);
/* Their `spaces`. One that is excluded keeps its ^. */
struct strings constraints_spaces(struct arena *a, const json_t *constraints);
/* Whether their `spaces` have the name with a ^. */
bool constraints_exclude_space(const json_t *constraints, const char *name);
