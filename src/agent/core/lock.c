#include "agent/core/lock.h"

#include "base/str.h"

bool lock_acquire(struct locks *locks, struct claim *claim, const char *lock, int64_t now)
{
	if (!claim->lock) {
		struct claim **end = &locks->queue;
		while (*end)
			end = &(*end)->next;
		*end = claim;
		claim->lock = lock;
		claim->since = now;
	}
	return !lock_blocker(locks, claim);
}

bool lock_release(struct locks *locks, struct claim *claim)
{
	if (!claim->lock)
		return false;
	struct claim **at = &locks->queue;
	while (*at != claim)
		at = &(*at)->next;
	*at = claim->next;
	*claim = (struct claim){ .owner = claim->owner };
	return true;
}

const struct claim *lock_blocker(const struct locks *locks, const struct claim *claim)
{
	if (!claim->lock)
		return NULL;
	for (const struct claim *other = locks->queue; other != claim; other = other->next)
		if (str_eq(other->lock, claim->lock))
			return other;
	return NULL;
}
