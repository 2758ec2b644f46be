/* The relations that a hook sees, and its writes to their data. */
#include <inttypes.h>

#include "agent/core/context_state.h"
#include "proto/messages.h"

static struct seen_relation *add(struct hook_context *c, int64_t id, const char *endpoint,
				 const char *remote_application, bool peer)
{
	struct arena *a = &c->arena;
	struct seen_relation *relation = arena_alloc(a, sizeof *relation);

	*relation = (struct seen_relation){
		.facts = { id, arena_strdup(a, endpoint), arena_strdup(a, remote_application) },
		.peer = peer,
	};
	ARENA_PUSH(a, c->relations, c->relation_count, relation);
	idmap_put(&c->relations_by_id, id + 1, relation);
	return relation;
}

/* NULL if the hook cannot see it. */
static struct seen_relation *take_in(struct hook_context *c, int64_t id)
{
	const struct unit_view *view = &c->unit->view;
	const json_t *recorded = record_relation(c->unit->record, id);
	struct relation_view wanted;

	if (recorded) {
		struct seen_relation *relation =
			add(c, id, json_get_or(recorded, "endpoint", ""),
			    json_get_or(recorded, "remote-application", ""),
			    json_get_bool(recorded, "peer"));
		relation->relation_units = context_hold(c, json_object_get(recorded, "members"));
		return relation;
	}
	/* One whose relation-created is still to come, or juju-info, which has none. */
	if (relation_view(view, id, &wanted) && wanted.in_scope && wanted.alive && !view->dying)
		return add(c, id, wanted.endpoint, wanted.remote_application, wanted.peer);
	return NULL;
}

static struct seen_relation *find(const struct hook_context *c, int64_t id)
{
	if (id < 0 || id == INT64_MAX)
		return NULL;

	struct seen_relation *relation = idmap_get(&c->relations_by_id, id + 1);
	/* Taking it in changes nothing that a caller can see. */
	return relation || c->has_all_relations ? relation : take_in((struct hook_context *)c, id);
}

static struct seen_relation *require(const struct hook_context *c, int64_t id, struct err *e)
{
	return find(c, id) ?: err_null(e, ERR_NOT_FOUND, "relation not found");
}

static void take_in_all(struct hook_context *c)
{
	const json_t *lists[] = { json_object_get(c->unit->record, "relations"),
				  wanted_all(c->unit->view.wanted, DOC_RELATION) };
	int64_t id;

	for (size_t i = 0; !c->has_all_relations && i < COUNT_OF(lists); i++)
		JSON_EACH_KEY (key, relation, lists[i])
			if (str_to_int(key, &id))
				find(c, id);
	c->has_all_relations = true;
}

struct strings context_relation_ids(const struct hook_context *c, struct arena *a,
				    const char *endpoint)
{
	struct strings ids = { 0 };

	take_in_all((struct hook_context *)c);
	for (size_t i = 0; i < c->relation_count; i++) {
		const struct relation_facts *facts = &c->relations[i]->facts;
		if (facts->id != c->breaking && (!endpoint || str_eq(endpoint, facts->endpoint)))
			strings_add(a, &ids,
				    arena_printf(a, "%s:%" PRId64, facts->endpoint, facts->id));
	}
	strings_sort(ids);
	return ids;
}

bool context_relation(const struct hook_context *c, int64_t id, struct relation_facts *facts,
		      struct err *e)
{
	const struct seen_relation *relation = require(c, id, e);
	if (relation)
		*facts = relation->facts;
	return relation != NULL;
}

const char *context_relation_model(const struct hook_context *c, int64_t id)
{
	return DECODE(relation_doc, wanted_numbered(c->unit->view.wanted, DOC_RELATION, id))
		.model_uuid;
}

const char *context_relation_via(const struct hook_context *c, int64_t id)
{
	return DECODE(relation_doc, wanted_numbered(c->unit->view.wanted, DOC_RELATION, id)).via;
}

struct strings context_relation_units(const struct hook_context *c, struct arena *a, int64_t id)
{
	const struct seen_relation *relation = find(c, id);
	struct strings units = { 0 };
	JSON_EACH_KEY (name, version, relation ? relation->relation_units : NULL)
		strings_add(a, &units, arena_strdup(a, name));
	strings_sort(units);
	return units;
}

/* Relation data */

/* The hook's own copy of a document's relation data, which may be NULL. */
static json_t *freeze(struct hook_context *c, struct seen_relation *relation, const char *owner,
		      json_t *data)
{
	if (!relation->data_by_owner)
		relation->data_by_owner = json_keep(&c->arena, json_object());
	json_t *relation_data = json_object_get(relation->data_by_owner, owner);
	if (relation_data)
		return relation_data;
	return json_put(relation->data_by_owner, owner, data ? json_copy(data) : json_object());
}

static json_t *stored_unit_data(const struct hook_context *c, int64_t id, const char *unit)
{
	struct relation_unit_doc relation_unit;

	wanted_relation_unit(c->unit->view.wanted, id, unit, &relation_unit);
	return relation_unit.data.object;
}

static json_t *application_data(struct hook_context *c, struct seen_relation *relation,
				const char *application)
{
	return freeze(
		c, relation, application,
		wanted_appdata(c->unit->view.wanted, relation->facts.id, application).data.object);
}

static bool is_unit_of(const char *unit, const char *application)
{
	const char *rest = str_after(unit, application);
	return rest && rest[0] == '/';
}

/* "b:backend a:db" */
static const char *relation_key(struct arena *a, const struct hook_context *c, int64_t id)
{
	const json_t *doc = wanted_numbered(c->unit->view.wanted, DOC_RELATION, id);
	struct strings ends = { 0 };
	JSON_EACH (end, DECODE(relation_doc, doc).endpoints.items) {
		struct relation_side side = DECODE(relation_side, end);

		strings_add(a, &ends, arena_printf(a, "%s:%s", side.application, side.name));
	}
	return strings_join(a, ends, " ");
}

static bool may_read_unit(const struct hook_context *c, const struct seen_relation *relation,
			  const char *unit, struct err *e)
{
	/* What the hooks were told of stays readable, if empty, after a forced removal. */
	if (str_eq(unit, c->facts.unit) || json_object_get(relation->data_by_owner, unit) ||
	    json_object_get(relation->relation_units, unit) ||
	    (relation->facts.id == c->facts.relation && str_eq(unit, c->facts.remote_unit)))
		return true;
	if (!is_unit_of(unit, relation->facts.remote_application))
		return err_set(e, ERR_UNAUTHORIZED, "permission denied");

	struct relation_view wanted;
	struct relation_unit_doc relation_unit;
	if (!relation_view(&c->unit->view, relation->facts.id, &wanted) ||
	    (wanted_relation_unit(c->unit->view.wanted, wanted.id, unit, &relation_unit) &&
	     relation_faces(&c->unit->view, &wanted, &relation_unit)))
		return true;

	SCOPED(arena_free) struct arena a = { 0 };
	return err_set(e, ERR_NOT_FOUND, SETTINGS_NOT_FOUND, unit, relation_key(&a, c, wanted.id),
		       unit);
}

bool context_must_fetch_unit_data(const struct hook_context *c, int64_t id, const char *unit)
{
	const struct seen_relation *relation = find(c, id);
	return relation && !relation->peer && is_unit_of(unit, c->facts.application) &&
	       !str_eq(unit, c->facts.unit) && !json_object_get(relation->data_by_owner, unit);
}

struct data_fetch {
	struct hook_context *context;
	int64_t relation;
	const char *unit;
	struct context_waiter waiter;
};

static void on_fetched(void *context, const json_t *response, const struct err *failure)
{
	struct data_fetch *fetch = context;
	if (response)
		freeze(fetch->context, find(fetch->context, fetch->relation), fetch->unit,
		       DECODE(data_doc, response).data.object);
	fetch->waiter.done(fetch->waiter.context, response, failure);
}

void context_fetch_unit_data(struct hook_context *c, int64_t id, const char *unit,
			     struct context_waiter waiter)
{
	struct data_fetch *fetch = arena_alloc(&c->arena, sizeof *fetch);
	*fetch = (struct data_fetch){ c, id, arena_strdup(&c->arena, unit), waiter };

	json_t *params = ENCODE(relation_call, .unit = c->unit->name, .relation = id, .of = unit);
	context_call(c, "UnitRelationData", params, (struct context_waiter){ fetch, on_fetched });
}

const json_t *context_unit_data(struct hook_context *c, int64_t id, const char *unit, struct err *e)
{
	struct seen_relation *relation = require(c, id, e);
	if (!relation || !may_read_unit(c, relation, unit, e))
		return NULL;
	return freeze(c, relation, unit, stored_unit_data(c, id, unit));
}

const json_t *context_application_data(struct hook_context *c, int64_t id, const char *application,
				       struct err *e)
{
	struct seen_relation *relation = require(c, id, e);
	if (!relation)
		return NULL;
	if (!str_eq(application, relation->facts.remote_application) &&
	    !(str_eq(application, c->facts.application) && context_is_leader(c)))
		return err_null(e, ERR_UNAUTHORIZED, "permission denied");
	return application_data(c, relation, application);
}

/* What the pending writes would come to, with these changes over them. */
static size_t size_after(const struct hook_context *c, const json_t *pending, const json_t *changes)
{
	size_t bytes = c->pending_bytes + text_map_size(changes);
	JSON_EACH_KEY (key, value, changes) {
		const json_t *replaced = json_object_get(pending, key);
		if (replaced)
			bytes -= text_map_entry_size(key, replaced);
	}
	return bytes;
}

bool context_relation_set(struct hook_context *c, int64_t id, bool application,
			  const json_t *changes, struct err *e)
{
	struct seen_relation *relation = require(c, id, e);
	if (!relation)
		return false;
	if (application && !context_is_leader(c))
		return err_set(e, ERR_UNAUTHORIZED, "cannot write relation settings");

	json_t **pending = application ? &relation->application_changes : &relation->unit_changes;
	size_t bytes = size_after(c, *pending, changes);
	if (bytes > CALL_MAX_BYTES)
		return err_set(e, ERR_LIMIT,
			       "one hook cannot write more than %zu MiB of relation data",
			       CALL_MAX_BYTES / MIB);

	json_t *relation_data = application ? application_data(c, relation, c->facts.application)
					    : freeze(c, relation, c->facts.unit,
						     stored_unit_data(c, id, c->facts.unit));
	if (!text_map_admits(relation_data, changes, RELATION_DATA_LIMIT, e))
		return false;
	c->pending_bytes = bytes;
	if (application && !c->wrote_as_leader) {
		c->wrote_as_leader = true;
		c->term = c->unit->view.application.term;
	}

	if (!*pending)
		*pending = json_keep(&c->arena, json_object());
	JSON_EACH_KEY (key, value, changes) {
		const char *text = json_string_value(value);
		json_t *copy = json_put(*pending, key, json_from_text(text));
		if (str_empty(text))
			json_object_del(relation_data, key);
		else
			json_object_set(relation_data, key, copy);
	}
	return true;
}

/* Charms rewrite their data in hook after hook. What is there already needs no call. */
static json_t *if_news(json_t *changes, const json_t *stored)
{
	JSON_EACH_KEY (name, value, changes)
		if (!stored || !str_eq(json_string_value(value), json_get_or(stored, name, "")))
			return changes;
	return NULL;
}

json_t *context_relation_writes(struct hook_context *c)
{
	json_t *items = json_keep(&c->arena, json_array());
	for (size_t i = 0; i < c->relation_count; i++) {
		const struct seen_relation *relation = c->relations[i];
		int64_t id = relation->facts.id;
		if (!relation->unit_changes && !relation->application_changes)
			continue;

		struct appdata_doc shared =
			wanted_appdata(c->unit->view.wanted, id, c->facts.application);
		struct relation_writes writes = {
			.id = id,
			.unit_data = if_news(relation->unit_changes,
					     stored_unit_data(c, id, c->facts.unit)),
			.application_data =
				if_news(relation->application_changes, shared.data.object),
		};
		if (writes.unit_data || writes.application_data)
			json_push(items, ENCODE_STRUCT(relation_writes, &writes));
	}
	return json_array_size(items) > 0 ? items : NULL;
}
