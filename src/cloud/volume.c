#include "cloud/volume.h"

#include "cloud/owned.h"

bool volumes_list(struct provider *provider, struct arena *a, struct instances *found,
		  struct err *e)
{
	*found = (struct instances){ 0 };
	return !provider->volumes || provider->volumes->ops->list(provider->volumes, a, found, e);
}

static const struct owned *find_or_create(struct arena *a, struct provider *provider,
					  const struct volume_move *move, struct err *e)
{
	const struct owned *volume = prove_owned(a, provider->volumes, move->id, &move->mark, e);

	if (!volume && e->code == ERR_NOT_FOUND && !move->made &&
	    provider->volume_ops->create(provider->volumes, move, e))
		volume = prove_owned(a, provider->volumes, move->id, &move->mark, e);
	if (!volume && e->code == ERR_NOT_OWNED)
		err_set(e, ERR_NOT_OWNED, "it exists, and lacks this storage's mark");
	return volume;
}

bool volume_move_run(struct provider *provider, const struct volume_move *move, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };

	if (!provider->volumes)
		return err_set(e, ERR_NOT_SUPPORTED, "this cloud has no volumes");

	const struct owned *volume = move->location ? find_or_create(&a, provider, move, e) : NULL;
	if (move->location && !volume)
		return err_wrap(e, "volume %s", move->id);

	const struct owned *instance =
		prove_owned(&a, provider, move->instance_id, &move->instance_mark, e);
	if (!instance)
		return !volume && (e->code == ERR_NOT_FOUND || e->code == ERR_NOT_OWNED);
	return volume ? provider->volume_ops->attach(provider->volumes, volume, instance, move, e)
		      : provider->volume_ops->detach(provider->volumes, move->id, instance, e);
}
