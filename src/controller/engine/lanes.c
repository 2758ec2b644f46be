#include "controller/engine/lanes.h"

#include "controller/push/draft.h"

/* Milliseconds of work, since the engine last had nothing left to do. */
#define FAIR_SHARE 5

struct lane {
	int64_t spent;
	TAILQ_HEAD(, peer) peers; /* those with requests in it */
	TAILQ_ENTRY(lane) turns;
};

/* 0 before a login, which allows one small call at a time. */
static int64_t lane_key(const struct caller *caller)
{
	if (caller->sponsor_id)
		return caller->sponsor_id;
	if (caller->user_id || !caller->machine_id)
		return caller->user_id;
	return stamp_of(str_or(caller->model_uuid, "")) | INT64_MIN;
}

void lanes_charge(struct lanes *lanes, const struct caller *caller, int64_t time)
{
	int64_t key = lane_key(caller);
	if (!key || !time)
		return;

	struct lane *lane = idmap_get(&lanes->by_key, key);
	if (!lane) {
		lane = xalloc(sizeof *lane);
		TAILQ_INIT(&lane->peers);
		idmap_put(&lanes->by_key, key, lane);
	}
	lane->spent += time;
}

/* Such a one came before any of its connection that has yet to run. */
static bool is_resumed(const struct request *request)
{
	return request->was_parked || request->held;
}

bool lanes_defer(struct lanes *lanes, struct request *request)
{
	struct peer *peer = request->peer;

	if (TAILQ_EMPTY(&peer->deferred)) {
		int64_t key = lane_key(&peer->caller);
		struct lane *lane = key ? idmap_get(&lanes->by_key, key) : NULL;

		if (!lane || lane->spent < FAIR_SHARE)
			return false;
		if (TAILQ_EMPTY(&lane->peers))
			TAILQ_INSERT_TAIL(&lanes->waiting, lane, turns);
		TAILQ_INSERT_TAIL(&lane->peers, peer, in_lane);
	}

	struct request *later = is_resumed(request) ? TAILQ_FIRST(&peer->deferred) : NULL;
	while (later && is_resumed(later))
		later = TAILQ_NEXT(later, queue);
	if (later)
		TAILQ_INSERT_BEFORE(later, request, queue);
	else
		TAILQ_INSERT_TAIL(&peer->deferred, request, queue);
	return true;
}

struct request *lanes_take(struct lanes *lanes)
{
	struct lane *lane = TAILQ_FIRST(&lanes->waiting);
	if (!lane)
		return NULL;

	struct peer *peer = TAILQ_FIRST(&lane->peers);
	struct request *request = TAILQ_FIRST(&peer->deferred);

	TAILQ_REMOVE(&peer->deferred, request, queue);
	TAILQ_REMOVE(&lane->peers, peer, in_lane);
	TAILQ_REMOVE(&lanes->waiting, lane, turns);
	if (!TAILQ_EMPTY(&peer->deferred))
		TAILQ_INSERT_TAIL(&lane->peers, peer, in_lane);
	if (!TAILQ_EMPTY(&lane->peers))
		TAILQ_INSERT_TAIL(&lanes->waiting, lane, turns);
	return request;
}

void lanes_forgive(struct lanes *lanes)
{
	if (TAILQ_EMPTY(&lanes->waiting))
		idmap_free_with(&lanes->by_key, free);
}
