#include "api/watch/watchers.h"

#include "api/watch/registry.h"

/* The watchers of one kind. */
struct subjects {
	const struct watcher_kind *kind;
	struct idmap lists; /* a watcher_list for each subject that has any */
	struct watchers *all;
	struct subjects *next;
};

struct watchers *watchers_new(const struct api_host *host)
{
	struct watchers *watchers = xalloc(sizeof *watchers);

	watchers->host = host;
	return watchers;
}

void watchers_free(struct watchers *watchers)
{
	watchers_stop_all(watchers);
	idmap_free(&watchers->by_id);
	idmap_free(&watchers->followers);
	buf_free(&watchers->woken);
	for (struct subjects *subjects; (subjects = watchers->subjects); free(subjects)) {
		watchers->subjects = subjects->next;
		idmap_free(&subjects->lists);
	}
	free(watchers);
}

struct watcher *watcher_start(struct call *c, const char *facade, struct err *e)
{
	struct watchers *watchers = c->host->watchers;
	struct watcher *watcher;
	int most = c->caller->anonymous ? WATCHERS_PER_CONSUMER_MAX : WATCHERS_PER_CONNECTION_MAX;
	int count = 0;

	LIST_FOREACH(watcher, &c->caller->watchers, by_caller)
	count++;
	if (count >= most)
		return err_null(e, ERR_LIMIT, "one connection has at most %d watchers", most);

	watcher = xalloc(sizeof *watcher);
	*watcher = (struct watcher){
		.id = ++watchers->last_id,
		.facade = facade,
		.caller = c->caller,
		.model_id = call_model_id(c),
		.state = json_object(),
	};
	idmap_put(&watchers->by_id, watcher->id, watcher);
	LIST_INSERT_HEAD(&c->caller->watchers, watcher, by_caller);
	json_put(c->result, "watcher-id", json_sprintf("%lld", (long long)watcher->id));
	return watcher;
}

static struct idmap *lists_of(struct watchers *watchers, const struct watcher_kind *kind)
{
	struct subjects **place = &watchers->subjects;

	while (*place && (*place)->kind != kind)
		place = &(*place)->next;
	if (!*place) {
		*place = xalloc(sizeof **place);
		**place = (struct subjects){ kind, .all = watchers };
	}
	return &(*place)->lists;
}

struct watcher_list *watcher_list_in(struct idmap *lists, int64_t key)
{
	struct watcher_list *list = idmap_get(lists, key);

	if (!list) {
		list = xalloc(sizeof *list);
		idmap_put(lists, key, list);
	}
	return list;
}

static void drop_if_empty(struct idmap *lists, int64_t key)
{
	if (LIST_EMPTY(watcher_list_in(lists, key)))
		free(idmap_take(lists, key));
}

struct watcher *watcher_start_on(struct call *c, const struct watcher_kind *kind, int64_t subject,
				 struct err *e)
{
	struct watcher *watcher = watcher_start(c, kind->facade, e);

	if (!watcher)
		return NULL;
	watcher->kind = kind;
	watcher->subject = subject;
	if (subject) {
		struct watcher_list *list =
			watcher_list_in(lists_of(c->host->watchers, kind), subject);

		LIST_INSERT_HEAD(list, watcher, by_subject);
	}
	return watcher;
}

struct watcher *watchers_of(const struct call *c, const struct watcher_kind *kind, int64_t subject)
{
	const struct watcher_list *list =
		subject ? idmap_get(lists_of(c->host->watchers, kind), subject) : NULL;

	return list ? LIST_FIRST(list) : NULL;
}

struct watcher *watcher_find(const struct call *c, struct err *e)
{
	int64_t id = 0;
	struct watcher *watcher = str_to_int(str_or(c->request->id, ""), &id)
					  ? idmap_get(&c->host->watchers->by_id, id)
					  : NULL;

	if (watcher && watcher->caller == c->caller && str_eq(watcher->facade, c->request->facade))
		return watcher;
	if (id <= 0 || id > c->host->watchers->last_id)
		return err_null(e, ERR_NOT_FOUND, "unknown watcher id");
	return err_null(e, ERR_STOPPED, "watcher was stopped");
}

bool watcher_next_method(struct call *c, struct err *e)
{
	struct watcher *watcher = watcher_find(c, e);

	if (!watcher)
		return false;
	if (watcher->kind->take(c, watcher))
		return true;
	if (watcher->kind->triggers) {
		c->watcher_id = watcher->id;
		watcher->awaited = true;
	}
	return err_set(e, ERR_WAIT, "waiting for a change");
}

void watcher_wake(struct watchers *watchers, struct watcher *watcher)
{
	if (watcher->awaited)
		buf_append(&watchers->woken, &watcher->id, sizeof watcher->id);
	watcher->awaited = false;
}

int64_t watchers_take_woken(struct watchers *watchers)
{
	struct buf *woken = &watchers->woken;
	int64_t id = 0;

	if (woken->len) {
		woken->len -= sizeof id;
		memcpy(&id, woken->data + woken->len, sizeof id);
	}
	return id;
}

void watcher_stop(struct watchers *watchers, struct watcher *watcher)
{
	if (watcher->backlog) {
		LIST_REMOVE(watcher, by_model);
		drop_if_empty(&watchers->followers, watcher->model_id + 1);
	}
	watcher_wake(watchers, watcher);
	if (watcher->subject) {
		LIST_REMOVE(watcher, by_subject);
		drop_if_empty(lists_of(watchers, watcher->kind), watcher->subject);
	}
	LIST_REMOVE(watcher, by_caller);
	idmap_take(&watchers->by_id, watcher->id);
	json_decref(watcher->backlog);
	json_decref(watcher->state);
	free(watcher);
}

bool watcher_stop_method(struct call *c, struct err *e)
{
	struct watcher *watcher = watcher_find(c, e);

	if (!watcher)
		return false;
	/* A parked Next must hear of it. */
	if (!watcher->kind || !watcher->kind->triggers)
		presence_touch(c->host->presence, watcher->model_id);
	watcher_stop(c->host->watchers, watcher);
	return true;
}

void watchers_stop_all_of(struct watchers *watchers, struct caller *caller)
{
	while (!LIST_EMPTY(&caller->watchers))
		watcher_stop(watchers, LIST_FIRST(&caller->watchers));
}

void watchers_stop_all(struct watchers *watchers)
{
	/* Taking an entry can move a later one into its slot. */
	for (size_t i = 0; i < watchers->by_id.capacity; i++)
		while (watchers->by_id.slots[i].key)
			watcher_stop(watchers, watchers->by_id.slots[i].value);
	deltas_forget(watchers);
}

static void wake_subject(void *context, int64_t subject)
{
	struct subjects *subjects = context;
	const struct watcher_list *list = idmap_get(&subjects->lists, subject);

	for (struct watcher *watcher = list ? LIST_FIRST(list) : NULL; watcher;
	     watcher = LIST_NEXT(watcher, by_subject))
		watcher_wake(subjects->all, watcher);
}

void watchers_note_change(struct watchers *watchers, struct txn *tx, const struct change *change)
{
	deltas_note_change(watchers, tx, change);
	for (struct subjects *subjects = watchers->subjects; subjects; subjects = subjects->next)
		if (subjects->lists.count)
			triggers_fire(tx, subjects->kind->triggers, change, wake_subject, subjects);
}
