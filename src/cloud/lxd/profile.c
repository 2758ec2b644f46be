/* A model's profile is made, found and destroyed as an instance is, and under the same proof. */

#include "cloud/lxd/client.h"
#include "cloud/owned.h"

static const struct lxd *lxd_of(struct provider *provider)
{
	return CONTAINER_OF(provider, struct lxd, profiles);
}

static struct instance describe(const json_t *profile)
{
	return (struct instance){ json_get_or(profile, "name", ""), lxd_read_mark(profile) };
}

static bool inspect(struct provider *provider, struct arena *a, const char *id,
		    struct instance *seen, struct err *e)
{
	const json_t *profile =
		lxd_call(a, lxd_of(provider), "GET", lxd_path(a, "profiles", id), NULL, e);

	*seen = describe(profile);
	return profile != NULL;
}

static bool create(struct provider *provider, struct arena *a,
		   const struct instance_request *request, struct instance *made, struct err *e)
{
	const char *name = request->profile.name;
	struct mark mark = request->mark;

	mark.token = request->profile.token;
	if (inspect_owned(a, provider, name, &mark, made, e))
		return true;
	if (e->code == ERR_NOT_OWNED)
		return err_set(e, e->code, "profile %s exists, and lacks this model's mark", name);
	if (e->code != ERR_NOT_FOUND)
		return false;

	json_t *body = json_pack("{s:s, s:s, s:{s:s, s:s}}", "name", name, "description",
				 "Made by Geas, and removed with its model", "config",
				 "boot.autostart", "true", "security.nesting", "true");
	lxd_put_mark(json_object_get(body, "config"), &mark);

	/* The model's machines may all be making it at once. */
	struct err refusal = { 0 };
	bool added = lxd_call(a, lxd_of(provider), "POST", "/profiles", body, &refusal);
	if (inspect_owned(a, provider, name, &mark, made, e))
		return true;
	if (!added)
		*e = refusal;
	return err_wrap(e, "making profile %s", name);
}

static bool list(struct provider *provider, struct arena *a, struct instances *found, struct err *e)
{
	const json_t *all = lxd_list(a, lxd_of(provider), "/profiles", e);

	*found = (struct instances){ 0 };
	JSON_EACH (profile, all)
		ARENA_PUSH(a, found->items, found->count, describe(profile));
	return all != NULL;
}

/* One that a kept instance or a stranger's still uses is no longer ours alone. */
static bool destroy(struct provider *provider, const struct owned *proof, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *path = lxd_path(&a, "profiles", owned_id(proof));
	const json_t *profile = lxd_call(&a, lxd_of(provider), "GET", path, NULL, e);

	if (json_array_size(json_object_get(profile, "used_by")))
		return err_set(e, ERR_NOT_OWNED, "other instances use the profile");
	return (profile && lxd_call(&a, lxd_of(provider), "DELETE", path, NULL, e)) ||
	       e->code == ERR_NOT_FOUND;
}

const struct provider_ops lxd_profile_ops = {
	.create = create,
	.find = find_in_listing,
	.inspect = inspect,
	.destroy = destroy,
	.list = list,
};
