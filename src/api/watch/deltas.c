/* Describes what has changed, for the watchers that follow whole models. */

#include "api/rpc/slices.h"
#include "api/watch/entities.h"
#include "api/watch/registry.h"
#include "model/core/model.h"

#define PUBLISHED_AT_ONCE 16

struct changed {
	const struct watched_kind *kind;
	int64_t id, model_id;
	bool published;
	json_t *removal; /* its delta, if it has gone */
};

void deltas_forget(struct watchers *watchers)
{
	arena_free(&watchers->arena);
	idmap_free(&watchers->changed_by_key);
	watchers->changed = NULL;
	watchers->changed_count = watchers->published = 0;
}

static struct watcher_list *followers_of(const struct watchers *watchers, int64_t model_id)
{
	return idmap_get(&watchers->followers, model_id + 1);
}

/* What the views need, for one model. */
static struct call view_of(const struct watchers *watchers, struct txn *tx, const struct row *model)
{
	return (struct call){
		.tx = tx, .arena = tx->arena, .host = watchers->host, .model = model
	};
}

static bool is_shown(const struct watched_kind *kind, const struct row *row)
{
	return row && !(kind->hides && kind->hides(row));
}

/* The entities that a watcher's first reply is to have. */
struct census {
	struct changed *items;
	size_t count;
};

static void count_in(struct call *c, struct census *census, int64_t model_id)
{
	for (const struct watched_kind *kind = watched_kinds; kind->name; kind++)
		SQL_EACH (row, c->tx, kind->select_of_model, model_id)
			ARENA_PUSH(&c->progress->arena, census->items, census->count,
				   (struct changed){ kind, row_id(row), model_id });
}

static struct census *take_census(struct call *c, const struct watcher *watcher)
{
	struct census *census = arena_alloc(&c->progress->arena, sizeof *census);

	if (watcher->model_id != EVERY_MODEL)
		count_in(c, census, watcher->model_id);
	else
		ROWS_EACH (model, model_list(c->tx))
			count_in(c, census, row_id(model));
	return census;
}

/* What changes meanwhile is in the backlog too, for the next reply. */
static bool describe_everything(struct call *c, struct slices *slices, struct err *e)
{
	const struct census *census = slices->plan;
	const struct row *model = NULL;

	for (; slices->done < census->count; slices->done++) {
		const struct changed *entity = &census->items[slices->done];

		if (!slices_go_on(c, slices, e))
			return false;
		if (row_id(model) != entity->model_id)
			model = model_get(c->tx, entity->model_id);

		const struct row *row = sql_row(c->tx, entity->kind->select_one, entity->id);
		struct call view = view_of(c->host->watchers, c->tx, model);
		if (row && is_shown(entity->kind, row))
			json_push(slices->results, watched_delta(&view, entity->kind, row, false));
	}
	return true;
}

static void follow(struct watchers *watchers, struct watcher *watcher)
{
	struct watcher_list *list = watcher_list_in(&watchers->followers, watcher->model_id + 1);

	LIST_INSERT_HEAD(list, watcher, by_model);
	watcher->backlog = json_object();
}

bool watcher_take_deltas(struct call *c, struct watcher *watcher, json_t *deltas, struct err *e)
{
	struct slices *slices = slices_resume(c);

	if (!watcher->backlog) {
		follow(c->host->watchers, watcher);
		slices->plan = take_census(c, watcher);
		watcher->describing = true;
	}
	if (slices->plan) {
		if (!describe_everything(c, slices, e))
			return false;
		json_array_extend(deltas, slices->results);
		slices->plan = NULL;
		watcher->describing = false;
		if (json_object_size(watcher->backlog))
			presence_touch(c->host->presence, watcher->model_id);
	} else if (!watcher->describing) {
		JSON_EACH_KEY (key, delta, watcher->backlog)
			json_array_append(deltas, delta);
		json_object_clear(watcher->backlog);
	}
	return true;
}

struct noting {
	struct watchers *watchers;
	const struct watched_kind *kind;
	int64_t model_id;
};

static struct changed *entry_for(const struct noting *noting, int64_t id)
{
	enum {
		KINDS_MAX = 16
	};
	struct watchers *watchers = noting->watchers;
	int64_t key = id * KINDS_MAX + (noting->kind - watched_kinds);
	struct changed *changed = idmap_get(&watchers->changed_by_key, key);

	if (changed && !changed->published)
		return changed;
	changed = arena_alloc(&watchers->arena, sizeof *changed);
	*changed = (struct changed){ noting->kind, id, noting->model_id };
	idmap_put(&watchers->changed_by_key, key, changed);
	ARENA_PUSH(&watchers->arena, watchers->changed, watchers->changed_count, changed);
	return changed;
}

static void note_id(void *noting, int64_t id)
{
	entry_for(noting, id);
}

static bool is_followed(const struct watchers *watchers, int64_t model_id)
{
	return model_id &&
	       (followers_of(watchers, model_id) || followers_of(watchers, EVERY_MODEL));
}

/* Only now is there a row to describe. What goes with its model needs no delta of its own. */
static void note_removal(const struct noting *noting, struct txn *tx, const struct row *row)
{
	bool is_model = noting->kind == watched_kinds;
	const struct row *model = is_model ? row : model_get(tx, noting->model_id);
	struct call view = view_of(noting->watchers, tx, model);

	if (model && is_shown(noting->kind, row))
		entry_for(noting, row_id(row))->removal = json_keep(
			&noting->watchers->arena, watched_delta(&view, noting->kind, row, true));
}

static void note_elsewhere(struct watchers *watchers, struct txn *tx, const struct change *change)
{
	for (const struct watched_kind *kind = watched_kinds; kind->name; kind++)
		ROWS_EACH (row, kind->elsewhere ? kind->elsewhere(tx, change) : (struct rows){ 0 })
			if (is_followed(watchers, row_int(row, "model_id")))
				entry_for(&(struct noting){ watchers, kind,
							    row_int(row, "model_id") },
					  row_id(row));
}

void deltas_note_change(struct watchers *watchers, struct txn *tx, const struct change *change)
{
	struct noting noting = { watchers, watched_kinds, change_model_id(change) };

	if (watchers->followers.count)
		note_elsewhere(watchers, tx, change);
	if (!is_followed(watchers, noting.model_id))
		return;
	for (; noting.kind->name; noting.kind++) {
		triggers_fire(tx, noting.kind->triggers, change, note_id, &noting);
		if (!change->after && str_eq(change->table, noting.kind->table))
			note_removal(&noting, tx, change->before);
	}
}

void watchers_note_presence(struct watchers *watchers, struct txn *tx, int64_t machine_id)
{
	if (watchers->followers.count == 0)
		return;

	int64_t model_id = sql_int(tx, "SELECT model_id FROM machine WHERE id = ?", machine_id);
	struct noting noting = { watchers, watched_kinds, model_id };
	for (; is_followed(watchers, model_id) && noting.kind->name; noting.kind++)
		if (noting.kind->select_on_machine)
			SQL_EACH (row, tx, noting.kind->select_on_machine, machine_id)
				entry_for(&noting, row_id(row));
}

static void hand_out(struct watchers *watchers, int64_t model_id, const char *key, json_t *delta)
{
	const struct watcher_list *list = followers_of(watchers, model_id);
	struct watcher *next = list ? LIST_FIRST(list) : NULL;

	for (struct watcher *watcher = next; watcher; watcher = next) {
		next = LIST_NEXT(watcher, by_model);
		json_object_set(watcher->backlog, key, delta);
		if (json_object_size(watcher->backlog) > WATCHER_BACKLOG_MAX)
			watcher_stop(watchers, watcher);
	}
}

static void publish(struct watchers *watchers, struct txn *outer, const struct changed *changed)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct txn tx = { outer->store, &a, outer->now, .uptime = outer->uptime };
	const struct row *row = sql_row(&tx, changed->kind->select_one, changed->id);
	json_t *delta = changed->removal;

	if (is_shown(changed->kind, row)) {
		struct call view = view_of(watchers, &tx, model_get(&tx, changed->model_id));
		delta = json_keep(&a, watched_delta(&view, changed->kind, row, false));
	}
	if (!txn_ok(&tx, &outer->failure) || !delta)
		return;

	const char *key = arena_printf(&a, "%s %lld", changed->kind->name, (long long)changed->id);
	hand_out(watchers, changed->model_id, key, delta);
	hand_out(watchers, EVERY_MODEL, key, delta);
	presence_touch(watchers->host->presence, changed->model_id);
}

bool watchers_have_news(const struct watchers *watchers)
{
	return watchers->changed_count > 0;
}

void watchers_publish(struct watchers *watchers, struct txn *tx)
{
	for (size_t i = 0; i < PUBLISHED_AT_ONCE && watchers->published < watchers->changed_count;
	     i++) {
		struct changed *changed = watchers->changed[watchers->published++];

		publish(watchers, tx, changed);
		changed->published = true;
	}
	if (watchers->published == watchers->changed_count)
		deltas_forget(watchers);
}
