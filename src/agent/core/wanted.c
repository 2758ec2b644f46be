#include "agent/core/wanted.h"

#include "base/digest.h"
#include "proto/messages.h"

struct id_key id_key(int64_t id)
{
	struct id_key key;
	int_format(key.text, id);
	return key;
}

static void digest_edition(struct arena *a, struct wanted *w, const char *id, const json_t *doc)
{
	if (!doc) {
		json_object_del(w->digests, id);
		return;
	}
	struct edition_doc edition = DECODE(edition_doc, doc);
	const char *text =
		arena_printf(a, "%d %s", edition.trust, json_canonical(a, edition.config));
	json_put_text(w->digests, id, sha256_hex(a, text, strlen(text)));
}

static void place(json_t *index, const char *name, json_t *doc)
{
	if (doc)
		json_object_set(index, name, doc);
	else
		json_object_del(index, name);
}

const char *secret_hook_key(struct arena *a, const char *kind, const char *secret, int64_t revision)
{
	return arena_printf(a, "%s %s %s", str_or(kind, ""), str_or(secret, ""),
			    id_key(revision).text);
}

static const char *due_key(struct arena *a, const json_t *due)
{
	struct secret_hook hook = DECODE(secret_hook, due);

	return secret_hook_key(a, secret_event_text(hook.kind), hook.secret, hook.revision);
}

static void replace_due(struct arena *a, struct wanted *w, const char *unit, const json_t *old,
			const json_t *doc)
{
	json_t *due = json_child_object(w->due, unit);

	JSON_EACH (hook, DECODE(secret_doc, old).due.items)
		json_object_del(due, due_key(a, hook));
	JSON_EACH (hook, DECODE(secret_doc, doc).due.items) {
		const char *key = due_key(a, hook);

		json_object_set(due, key, hook);
		json_put_bool(json_child_object(w->news.due, unit), key, true);
	}
	if (json_object_size(due) == 0)
		json_object_del(w->due, unit);
}

/* The key is KIND/NUMBER/NAME. */
static void put_nested(struct arena *a, struct wanted *w, const char *kind, const char *number,
		       const char *name, json_t *doc)
{
	json_t *index = json_child_object(w->tree, kind);
	json_t *docs = json_child_object(index, number);

	if (str_eq(kind, DOC_SECRET))
		replace_due(a, w, name, json_object_get(docs, name), doc);
	else
		json_put_bool(w->news.relations, number, true);
	place(docs, name, doc);
	if (json_object_size(docs) == 0)
		json_object_del(index, number);
}

/* What relation_view reads of a unit, an application or an edition. */
static bool bears_on_relations(const char *kind, const json_t *old, const json_t *doc)
{
	if (str_eq(kind, DOC_APPLICATION))
		return DECODE(application_doc, old).life != DECODE(application_doc, doc).life;
	if (str_eq(kind, DOC_EDITION))
		return !json_equal(DECODE(edition_doc, old).endpoints.items,
				   DECODE(edition_doc, doc).endpoints.items);
	if (!str_eq(kind, DOC_UNIT))
		return false;

	struct unit_doc one = DECODE(unit_doc, old), other = DECODE(unit_doc, doc);
	return one.life != other.life || one.edition != other.edition ||
	       !str_eq(one.application, other.application) ||
	       !str_eq(one.principal, other.principal);
}

/* A NULL document removes the key. */
static void put_document(struct arena *a, struct wanted *w, const char *key, json_t *doc)
{
	const char *kind, *name, *number;
	if (!str_cut(a, key, '/', &kind, &name)) {
		place(w->tree, key, doc);
		return;
	}

	bool nested = str_eq(kind, DOC_RELATION_UNIT) || str_eq(kind, DOC_APPDATA) ||
		      str_eq(kind, DOC_SECRET);
	if (nested && str_cut(a, name, '/', &number, &name)) {
		put_nested(a, w, kind, number, name, doc);
		return;
	}

	json_t *index = json_child_object(w->tree, kind);
	if (str_eq(kind, DOC_RELATION) || str_eq(kind, DOC_EXPECTED))
		json_put_bool(w->news.relations, name, true);
	else if (str_eq(kind, DOC_SECRETS))
		replace_due(a, w, name, json_object_get(index, name), doc);
	else
		w->news.everything |= bears_on_relations(kind, json_object_get(index, name), doc);
	place(index, name, doc);
	if (str_eq(kind, DOC_EDITION))
		digest_edition(a, w, name, doc);
	if (str_eq(kind, DOC_RELATION) && !doc)
		json_object_del(json_object_get(w->tree, DOC_RELATION_UNIT), name);
}

void wanted_apply(struct wanted *w, const struct push *push)
{
	SCOPED(arena_free) struct arena a = { 0 };

	bool full = !w->tree || push->full;
	if (full) {
		wanted_free(w);
		w->tree = json_object();
		w->digests = json_object();
		w->due = json_object();
	}
	w->news.everything = full;
	json_decref(w->news.relations);
	json_decref(w->news.due);
	w->news.relations = json_object();
	w->news.due = json_object();
	JSON_EACH (key, push->remove.items)
		if (json_is_string(key))
			put_document(&a, w, json_string_value(key), NULL);
	JSON_EACH_KEY (key, doc, push->set)
		put_document(&a, w, key, doc);
	w->seq = push->seq;
	w->machine = DECODE(machine_doc, wanted_all(w, DOC_MACHINE));
}

void wanted_free(struct wanted *w)
{
	json_decref(w->tree);
	json_decref(w->digests);
	json_decref(w->due);
	json_decref(w->news.relations);
	json_decref(w->news.due);
	*w = (struct wanted){ 0 };
}

const json_t *wanted_all(const struct wanted *w, const char *kind)
{
	return json_object_get(w->tree, kind);
}

const json_t *wanted_named(const struct wanted *w, const char *kind, const char *name)
{
	return json_object_get(wanted_all(w, kind), name);
}

const json_t *wanted_numbered(const struct wanted *w, const char *kind, int64_t id)
{
	return wanted_named(w, kind, id_key(id).text);
}

bool wanted_relation_unit(const struct wanted *w, int64_t relation, const char *unit,
			  struct relation_unit_doc *relation_unit)
{
	const json_t *doc = json_object_get(wanted_numbered(w, DOC_RELATION_UNIT, relation), unit);

	*relation_unit = DECODE(relation_unit_doc, doc);
	return doc != NULL;
}

struct appdata_doc wanted_appdata(const struct wanted *w, int64_t relation, const char *application)
{
	return DECODE(appdata_doc,
		      json_object_get(wanted_numbered(w, DOC_APPDATA, relation), application));
}

void unit_view(const struct wanted *w, const char *name, struct unit_view *view)
{
	const json_t *doc = wanted_named(w, DOC_UNIT, name);
	struct unit_doc unit = DECODE(unit_doc, doc);

	*view = (struct unit_view){
		.wanted = w,
		.name = name,
		.exists = doc != NULL,
		.unit = unit,
		.application =
			DECODE(application_doc, wanted_named(w, DOC_APPLICATION, unit.application)),
		.edition = DECODE(edition_doc, wanted_numbered(w, DOC_EDITION, unit.edition)),
		.network = DECODE(network_doc, wanted_named(w, DOC_NETWORK, name)),
		.config_digest = json_get_or(w->digests, id_key(unit.edition).text, ""),
		.dying = unit.life != LIFE_ALIVE,
	};
	view->leader = str_eq(view->application.leader, name);
}

static bool has_endpoint(const struct unit_view *unit, const char *name)
{
	JSON_EACH (endpoint, unit->edition.endpoints.items)
		if (str_eq(json_string_value(endpoint), name))
			return true;
	return false;
}

/* Whether the application has the container's principal, or one of its subordinates. */
static bool in_container(const struct wanted *w, const char *container, const char *application)
{
	JSON_EACH_KEY (name, doc, wanted_all(w, DOC_UNIT)) {
		struct unit_doc unit = DECODE(unit_doc, doc);

		if (str_eq(unit.application, application) &&
		    str_eq(str_or(unit.principal, name), container))
			return true;
	}
	return false;
}

bool relation_view(const struct unit_view *unit, int64_t id, struct relation_view *view)
{
	struct relation_doc doc =
		DECODE(relation_doc, wanted_numbered(unit->wanted, DOC_RELATION, id));
	struct relation_side near = { 0 }, far = { 0 };
	JSON_EACH (endpoint, doc.endpoints.items) {
		struct relation_side side = DECODE(relation_side, endpoint);

		if (str_eq(side.application, unit->unit.application))
			near = side;
		else
			far = side;
	}
	*view = (struct relation_view){ .id = id };
	if (!near.application)
		return false;

	struct relation_unit_doc own;
	bool entered = wanted_relation_unit(unit->wanted, id, unit->name, &own);
	view->endpoint = near.name;
	view->remote_application = str_or(far.application, near.application);
	view->alive = doc.life == LIFE_ALIVE;
	view->peer = !far.application;
	view->implicit = str_eq(near.name, IMPLICIT_ENDPOINT) && near.role == ROLE_PROVIDER;
	view->in_scope = entered && own.state != RELATION_UNIT_LEFT;
	if (doc.scope == SCOPE_CONTAINER)
		view->container = str_or(unit->unit.principal, unit->name);

	bool has_partner = !view->container || !unit->unit.principal ||
			   in_container(unit->wanted, view->container, view->remote_application);
	view->eligible = !entered && view->alive && !unit->dying && has_partner &&
			 (view->implicit || has_endpoint(unit, view->endpoint));
	return true;
}

bool relation_faces(const struct unit_view *unit, const struct relation_view *relation,
		    const struct relation_unit_doc *relation_unit)
{
	return !str_eq(relation_unit->unit, unit->name) &&
	       str_eq(relation_unit->application, relation->remote_application) &&
	       (!relation->container || str_eq(relation_unit->principal, relation->container));
}

bool relation_keeps(const struct unit_view *unit, const struct relation_view *relation,
		    const char *other, struct relation_unit_doc *relation_unit)
{
	if (!wanted_relation_unit(unit->wanted, relation->id, other, relation_unit))
		return json_get_bool(wanted_numbered(unit->wanted, DOC_EXPECTED, relation->id),
				     other);
	return relation_unit->state == RELATION_UNIT_JOINED &&
	       relation_faces(unit, relation, relation_unit);
}
