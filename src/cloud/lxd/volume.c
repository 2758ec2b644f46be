/* LXD's custom volumes. An id is POOL:NAME. A pool is made if it is missing, and never removed. */

#include "cloud/volume.h"

#include "base/file.h"
#include "cloud/lxd/client.h"
#include "cloud/owned.h"
#include "net/url.h"

struct volume_name {
	const char *pool, *name;
};

static const struct lxd *lxd_of(struct provider *provider)
{
	return CONTAINER_OF(provider, struct lxd, volumes);
}

static struct volume_name split(struct arena *a, const char *id)
{
	struct volume_name volume = { "", id };

	str_cut(a, id, ':', &volume.pool, &volume.name);
	return volume;
}

static char *pool_volumes(struct arena *a, const char *pool)
{
	return arena_printf(a, "%s/volumes/custom", lxd_path(a, "storage-pools", pool));
}

static char *path_of(struct arena *a, const char *id)
{
	struct volume_name volume = split(a, id);

	return arena_printf(a, "%s/%s", pool_volumes(a, volume.pool), url_escape(a, volume.name));
}

static bool inspect(struct provider *provider, struct arena *a, const char *id,
		    struct instance *seen, struct err *e)
{
	const json_t *volume = lxd_call(a, lxd_of(provider), "GET", path_of(a, id), NULL, e);

	*seen = (struct instance){ id, lxd_read_mark(volume) };
	return volume != NULL;
}

static bool list(struct provider *provider, struct arena *a, struct instances *found, struct err *e)
{
	const json_t *pools = lxd_list(a, lxd_of(provider), "/storage-pools", e);

	*found = (struct instances){ 0 };
	JSON_EACH (pool, pools) {
		const char *name = json_get_or(pool, "name", "");
		if (str_eq(json_get_text(pool, "status"), "Pending"))
			continue;

		const json_t *volumes = lxd_list(a, lxd_of(provider), pool_volumes(a, name), e);

		if (!volumes && e->code != ERR_NOT_FOUND)
			return false;
		JSON_EACH (volume, volumes)
			ARENA_PUSH(a, found->items, found->count,
				   (struct instance){ arena_printf(a, "%s:%s", name,
								   json_get_or(volume, "name", "")),
						      lxd_read_mark(volume) });
	}
	return pools != NULL;
}

static bool destroy(struct provider *provider, const struct owned *proof, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };

	return lxd_call(&a, lxd_of(provider), "DELETE", path_of(&a, owned_id(proof)), NULL, e) ||
	       e->code == ERR_NOT_FOUND;
}

static bool put_mark(struct provider *provider, const char *id, const struct mark *mark,
		     struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	json_t *body = json_object();

	lxd_put_mark(json_child_object(body, "config"), mark);
	return lxd_call(&a, lxd_of(provider), "PATCH", path_of(&a, id), body, e) != NULL;
}

static bool disown(struct provider *provider, const struct owned *proof, struct err *e)
{
	return put_mark(provider, owned_id(proof), &(struct mark){ "", "", "" }, e);
}

const struct provider_ops lxd_volume_provider_ops = {
	.find = find_in_listing,
	.inspect = inspect,
	.destroy = destroy,
	.list = list,
	.disown = disown,
};

/* The pool's driver, or NULL. */
static const char *ensure_pool(struct arena *a, const struct lxd *lxd, const char *name,
			       const json_t *attributes, struct err *e)
{
	const char *driver = json_get_text(attributes, "driver");
	json_t *wanted = json_keep(
		a, json_pack("{s:s, s:s}", "name", name, "driver", str_or(driver, "dir")));

	JSON_EACH_KEY (key, value, attributes)
		if (!str_eq(key, "driver") && !str_eq(key, "lxd-pool"))
			json_object_set(json_child_object(wanted, "config"), key, value);

	const json_t *pool = lxd_ensure(a, lxd, "storage-pools", wanted, e);
	const char *actual = json_get_text(pool, "driver");
	if (!pool || !driver || str_eq(driver, actual))
		return actual;
	return err_null(e, ERR_NOT_SUPPORTED, "it has the driver %s, not %s", str_or(actual, ""),
			driver);
}

static const json_t *instance_named(struct arena *a, struct provider *provider, const char *id,
				    struct err *e)
{
	return lxd_call(a, lxd_of(provider), "GET", lxd_path(a, "instances", id), NULL, e);
}

/* In a cluster, it is made on the member that has the instance. Later calls find it there. */
static bool create(struct provider *provider, const struct volume_move *move, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct volume_name volume = split(&a, move->id);
	const json_t *instance = instance_named(&a, provider, move->instance_id, e);
	if (!instance)
		return false;

	const char *driver = ensure_pool(&a, lxd_of(provider), volume.pool, move->attributes, e);
	if (!driver)
		return err_wrap(e, "LXD pool %s", volume.pool);

	json_t *body = json_pack("{s:s, s:s}", "name", volume.name, "type", "custom");
	json_t *config = json_child_object(body, "config");
	lxd_put_mark(config, &move->mark);
	/* A directory has no size, unless its filesystem has project quotas. */
	if (!str_eq(driver, "dir"))
		json_put(config, "size", json_sprintf("%lldMiB", (long long)move->size));

	const char *path = lxd_path_on(&a, pool_volumes(&a, volume.pool), lxd_member_of(instance));
	return lxd_call(&a, lxd_of(provider), "POST", path, body, e) != NULL;
}

/* LXD writes 10GB for powers of 1000, 10GiB for those of 1024, and plain bytes. */
static int64_t size_of(const char *text)
{
	static const char prefixes[] = "kMGTP";
	char *unit;
	double bytes = strtod(text, &unit);
	const char *prefix = *unit ? strchr(prefixes, *unit) : NULL;

	for (const char *at = prefixes; prefix && at <= prefix; at++)
		bytes *= unit[1] == 'i' ? 1024 : 1000;
	if (str_eq(unit, "KiB"))
		bytes *= 1024;
	return bytes > 0 && bytes < (double)INT64_MAX / 2 ? (int64_t)bytes / (int64_t)MIB : 0;
}

static bool describe(struct provider *provider, struct arena *a, const char *id,
		     struct volume_facts *facts, struct err *e)
{
	const json_t *volume = lxd_call(a, lxd_of(provider), "GET", path_of(a, id), NULL, e);

	*facts = (struct volume_facts){
		.mark = lxd_read_mark(volume),
		.size = size_of(json_get_or(json_object_get(volume, "config"), "size", "")),
	};
	JSON_EACH (user, json_object_get(volume, "used_by")) {
		const char *name = path_base(str_or(json_string_value(user), ""));

		strings_add(a, &facts->used_by, arena_strndup(a, name, strcspn(name, "?")));
	}
	return volume != NULL;
}

static bool find_at(struct provider *provider, struct arena *a, const char *instance_id,
		    const char *location, const char **id, struct err *e)
{
	const json_t *instance = instance_named(a, provider, instance_id, e);

	*id = NULL;
	JSON_EACH_KEY (name, device, json_object_get(instance, "devices"))
		if (str_eq(json_get_text(device, "path"), location) &&
		    str_eq(json_get_text(device, "source"), name) && json_get_text(device, "pool"))
			*id = arena_printf(a, "%s:%s", json_get_text(device, "pool"), name);
	return instance != NULL;
}

struct device_change {
	const char *name;
	json_t *device; /* NULL takes it off */
};

static void put_device(UNUSED struct arena *a, json_t *instance, const void *context)
{
	const struct device_change *change = context;
	json_t *devices = json_child_object(instance, "devices");

	if (change->device)
		json_object_set(devices, change->name, change->device);
	else
		json_object_del(devices, change->name);
}

/* LXD itself would say only that there is no such volume. */
static bool check_same_member(struct arena *a, struct provider *provider, const char *id,
			      const char *instance_id, struct err *e)
{
	const json_t *volume = lxd_call(a, lxd_of(provider), "GET", path_of(a, id), NULL, e);
	const char *member = lxd_member_of(volume);
	if (!member)
		return volume != NULL;

	const json_t *instance = instance_named(a, provider, instance_id, e);
	return instance &&
	       (str_eq(member, lxd_member_of(instance)) ||
		err_set(e, ERR_TRY_AGAIN,
			"volume %s is on cluster member %s, and instance %s is on %s; move the"
			" volume, or give it to a unit placed with --to zone=%s",
			id, member, instance_id, str_or(lxd_member_of(instance), "none"), member));
}

static bool attach(struct provider *provider, const struct owned *proof,
		   const struct owned *instance, const struct volume_move *move, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct volume_name name = split(&a, owned_id(proof));
	struct volume_facts facts;

	if (!describe(provider, &a, owned_id(proof), &facts, e) ||
	    !check_same_member(&a, provider, owned_id(proof), owned_id(instance), e))
		return false;
	/* LXD would let two instances write to it at once. */
	for (size_t i = 0; i < facts.used_by.count; i++)
		if (!str_eq(facts.used_by.items[i], owned_id(instance)))
			return err_set(e, ERR_TRY_AGAIN, "volume %s is still attached to %s",
				       move->id, facts.used_by.items[i]);

	json_t *device =
		json_keep(&a, json_pack("{s:s, s:s, s:s, s:s}", "type", "disk", "pool", name.pool,
					"source", name.name, "path", move->location));
	if (move->read_only)
		json_put_text(device, "readonly", "true");
	return lxd_edit(lxd_of(provider), instance, put_device,
			&(struct device_change){ name.name, device }, e);
}

static bool detach(struct provider *provider, const char *id, const struct owned *instance,
		   struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };

	return lxd_edit(lxd_of(provider), instance, put_device,
			&(struct device_change){ split(&a, id).name }, e);
}

const struct volume_ops lxd_volume_ops = { create, describe, put_mark, find_at, attach, detach };
