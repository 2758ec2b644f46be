#include "cloud/owned.h"

struct owned {
	const char *id;
	struct mark mark;
};

const char *owned_id(const struct owned *proof)
{
	return proof->id;
}

const struct mark *owned_mark(const struct owned *proof)
{
	return &proof->mark;
}

static bool part_matches(const char *ours, const char *seen)
{
	return !str_empty(ours) && str_eq(ours, seen);
}

bool mark_matches(const struct mark *ours, const struct mark *seen)
{
	return part_matches(ours->controller_uuid, seen->controller_uuid) &&
	       part_matches(ours->model_uuid, seen->model_uuid) &&
	       part_matches(ours->token, seen->token);
}

bool find_in_listing(struct provider *provider, struct arena *a, const struct mark *mark,
		     struct instances *found, struct err *e)
{
	struct instances all = { 0 };

	*found = (struct instances){ 0 };
	if (!provider->ops->list(provider, a, &all, e))
		return false;
	for (size_t i = 0; i < all.count; i++)
		if (mark_matches(mark, &all.items[i].mark))
			ARENA_PUSH(a, found->items, found->count, all.items[i]);
	return true;
}

bool inspect_owned(struct arena *a, struct provider *provider, const char *id,
		   const struct mark *mark, struct instance *seen, struct err *e)
{
	struct instance live = { 0 };
	if (!provider->ops->inspect(provider, a, id, &live, e))
		return false;
	if (!str_eq(live.id, id) || !mark_matches(mark, &live.mark))
		return err_set(e, ERR_NOT_OWNED, "instance %s does not carry this machine's mark",
			       id);
	*seen = live;
	return true;
}

const struct owned *prove_owned(struct arena *a, struct provider *provider, const char *id,
				const struct mark *mark, struct err *e)
{
	struct instance seen;
	if (!inspect_owned(a, provider, id, mark, &seen, e))
		return NULL;
	struct owned *proof = arena_alloc(a, sizeof *proof);
	proof->id = arena_strdup(a, id);
	proof->mark = seen.mark;
	return proof;
}

bool destroy_if_owned(struct provider *provider, const char *id, const struct mark *mark,
		      struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const struct owned *proof = prove_owned(&a, provider, id, mark, e);
	if (!proof)
		return e->code == ERR_NOT_FOUND;
	return provider->ops->destroy(provider, proof, e) || err_wrap(e, "destroying %s", id);
}

bool disown_if_owned(struct provider *provider, const char *id, const struct mark *mark,
		     struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	if (!provider->ops->disown)
		return true;

	const struct owned *proof = prove_owned(&a, provider, id, mark, e);
	return (proof && provider->ops->disown(provider, proof, e)) || e->code == ERR_NOT_FOUND ||
	       e->code == ERR_NOT_OWNED || err_wrap(e, "taking our mark off %s", id);
}
