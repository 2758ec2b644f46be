/* Every setting that a model has, as docs/settings.md lists them. */
#pragma once

#include "spec/settings/setting.h"

#define DEFAULT_BASE_KEY "default-base"
/* Another way to write the default base. It is never stored. */
#define DEFAULT_SERIES_KEY "default-series"
#define EGRESS_SUBNETS_KEY "egress-subnets"
#define SYSTEM_SUBNET_KEY "system-subnet"

extern const struct setting model_keys[];

/* The proxies and the mirror that a model's config names for its machines. */
struct strings model_servers(struct arena *a, const json_t *config);
