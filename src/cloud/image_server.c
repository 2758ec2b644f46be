#include "cloud/image_server.h"

#include "base/str.h"

static const struct {
	const char *prefix, *released, *daily;
} servers[] = {
	{ "ubuntu@", "https://cloud-images.ubuntu.com/releases",
	  "https://cloud-images.ubuntu.com/daily" },
	{ "debian@", "https://images.lxd.canonical.com", "https://images.lxd.canonical.com" },
};

const char *image_server_default(const char *base, const char *stream)
{
	for (size_t i = 0; i < COUNT_OF(servers); i++)
		if (str_after(base, servers[i].prefix))
			return str_eq(stream, "daily") ? servers[i].daily : servers[i].released;
	return NULL;
}

const char *image_server_alias(struct arena *a, const char *base)
{
	return str_after(base, "ubuntu@") ?: str_replace(a, base, "@", "/");
}
