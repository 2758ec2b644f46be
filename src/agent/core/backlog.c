#include "agent/core/backlog.h"

struct backlog {
	bool ending;                             /* as the tie was when they were compared */
	struct strings names[MEMBER_NEWS_KINDS]; /* sorted; some may have been heard of since */
};

/* MEMBER_NEWS_KINDS if there is none. */
static enum member_news news_of(const struct unit_view *view, const struct tie *tie,
				const char *name)
{
	const json_t *member = json_object_get(wanted_members(view->wanted, tie->wanted.id), name);
	const json_t *seen = json_object_get(json_object_get(tie->recorded, "members"), name);

	if (tie->ending || !relation_keeps(view, &tie->wanted, name))
		return seen ? MEMBER_DEPARTED : MEMBER_NEWS_KINDS;
	if (!member)
		return MEMBER_NEWS_KINDS;
	if (!seen)
		return MEMBER_JOINED;
	return json_integer_value(seen) != json_get_int(member, "version") ? MEMBER_CHANGED
									   : MEMBER_NEWS_KINDS;
}

static void note(struct arena *a, struct backlog *backlog, enum member_news news, const char *name)
{
	if (news != MEMBER_NEWS_KINDS)
		strings_add(a, &backlog->names[news], arena_strdup(a, name));
}

static struct backlog *compare(struct arena *a, const struct unit_view *view, const struct tie *tie)
{
	const json_t *members = wanted_members(view->wanted, tie->wanted.id);
	struct backlog *backlog = arena_alloc(a, sizeof *backlog);

	backlog->ending = tie->ending;
	JSON_EACH_KEY (name, member, members)
		note(a, backlog, news_of(view, tie, name), name);
	JSON_EACH_KEY (name, version, json_object_get(tie->recorded, "members"))
		if (!json_object_get(members, name))
			note(a, backlog, news_of(view, tie, name), name);
	for (size_t i = 0; i < MEMBER_NEWS_KINDS; i++)
		strings_sort(backlog->names[i]);
	return backlog;
}

const char *backlog_first(struct backlogs *backlogs, const struct unit_view *view,
			  const struct tie *tie, enum member_news news)
{
	int64_t key = tie->wanted.id + 1; /* relations count from 0, which is no key */
	struct backlog *backlog = idmap_get(&backlogs->by_relation, key);

	if (!tie->recorded)
		return NULL;
	if (!backlog || backlog->ending != tie->ending) {
		backlog = compare(&backlogs->arena, view, tie);
		idmap_put(&backlogs->by_relation, key, backlog);
	}

	/* Hooks only take news away: a joiner's first relation-changed is owed, not looked up. */
	struct strings *names = &backlog->names[news];
	while (names->count && news_of(view, tie, names->items[0]) != news) {
		names->items++;
		names->count--;
	}
	return names->count ? names->items[0] : NULL;
}

void backlogs_forget(struct backlogs *backlogs)
{
	idmap_free(&backlogs->by_relation);
	arena_free(&backlogs->arena);
}
