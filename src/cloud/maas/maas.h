/* MAAS, through its API 2.0. docs/maas.md says how a node is proved to be ours. */
#pragma once

#include "cloud/provider.h"
#include "cloud/type.h"

extern const struct cloud_type maas_cloud_type;

/* As provider_open. */
struct provider *maas_provider(struct arena *a, const struct cloud_spec *cloud, struct err *e);
