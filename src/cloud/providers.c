/* The types of cloud that are built. */
#include "cloud/local/local.h"
#include "cloud/lxd/lxd.h"
#include "cloud/maas/maas.h"
#include "cloud/manual/manual.h"
#include "cloud/system/system.h"

/* clang-format off */
const struct cloud_type *const cloud_types[] = {
	&local_cloud_type,
	&lxd_cloud_type,
	&maas_cloud_type,
	&manual_cloud_type,
	&system_cloud_type,
	NULL,
};
/* clang-format on */

const struct cloud_type *const cloud_type_by_default = &local_cloud_type;
const struct cloud_type *const cloud_type_of_containers = &lxd_cloud_type;
const struct cloud_type *const cloud_type_of_hosts = &manual_cloud_type;

const struct cloud_type *cloud_type_get(const char *name)
{
	static const struct cloud_type unbuilt;

	for (size_t i = 0; cloud_types[i]; i++)
		if (str_eq(cloud_types[i]->name, name))
			return cloud_types[i];
	return &unbuilt;
}

bool cloud_type_check(const char *name, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };

	return cloud_type_get(name)->name ||
	       err_set(e, ERR_NOT_SUPPORTED, "clouds of type \"%s\" are not built yet; Geas has %s",
		       name, cloud_type_names(&a));
}

const char *cloud_type_resolve_alias(const char *name)
{
	for (size_t i = 0; name && cloud_types[i]; i++)
		if (str_eq(cloud_types[i]->alias, name))
			return cloud_types[i]->name;
	return name;
}

json_t *cloud_type_built_in(struct arena *a, const struct cloud_type *type)
{
	return json_pack("{s:s, s:s, s:[s], s:[{s:s}], s:s*}", "type", type->name, "description",
			 type->built_in.description, "auth-types", type->auth_type, "regions",
			 "name", "localhost", "endpoint",
			 type->own_endpoint ? type->own_endpoint(a) : NULL);
}

const char *cloud_type_names(struct arena *a)
{
	const char *names = cloud_types[0]->name;

	for (size_t i = 1; cloud_types[i]; i++)
		names = arena_printf(a, "%s%s%s", names, cloud_types[i + 1] ? ", " : " and ",
				     cloud_types[i]->name);
	return names;
}

struct provider *provider_open(struct arena *a, const struct cloud_spec *cloud,
			       const char *controller_dir, struct err *e)
{
	const struct cloud_type *type = cloud_type_get(cloud->type);

	if (type->open_local && controller_dir)
		return type->open_local(a, controller_dir);
	if (type->open)
		return cloud_spec_check_credential(cloud, e) ? type->open(a, cloud, e) : NULL;
	return err_null(e, ERR_NOT_SUPPORTED, "clouds of type \"%s\" make no machines",
			cloud->type);
}
