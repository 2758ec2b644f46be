#include "agent/core/wanted.h"

#include "base/digest.h"

#define IMPLICIT_ENDPOINT "juju-info"

struct id_key id_key(int64_t id)
{
	struct id_key key;
	int_format(key.text, id);
	return key;
}

static void digest_revision(struct arena *a, struct wanted *w, const char *id, const json_t *doc)
{
	if (!doc) {
		json_object_del(w->digests, id);
		return;
	}
	const char *text = arena_printf(a, "%d %s", json_get_bool(doc, "trust"),
					json_canonical(a, json_object_get(doc, "config")));
	json_put_text(w->digests, id, sha256_hex(a, text, strlen(text)));
}

static void place(json_t *index, const char *name, json_t *doc)
{
	if (doc)
		json_object_set(index, name, doc);
	else
		json_object_del(index, name);
}

const char *secret_hook_key(struct arena *a, const json_t *hook)
{
	return arena_printf(a, "%s %s %s", json_get_or(hook, "kind", ""),
			    json_get_or(hook, "secret", ""),
			    id_key(json_get_int(hook, "revision")).text);
}

static void replace_due(struct arena *a, struct wanted *w, const char *unit, const json_t *old,
			const json_t *doc)
{
	json_t *due = json_child_object(w->due, unit);

	JSON_EACH (hook, json_object_get(old, "due"))
		json_object_del(due, secret_hook_key(a, hook));
	JSON_EACH (hook, json_object_get(doc, "due")) {
		const char *key = secret_hook_key(a, hook);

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

	if (str_eq(kind, "secret"))
		replace_due(a, w, name, json_object_get(docs, name), doc);
	else
		json_put_bool(w->news.relations, number, true);
	place(docs, name, doc);
	if (json_object_size(docs) == 0)
		json_object_del(index, number);
}

/* What relation_view reads of a unit, an application or a revision. */
static bool bears_on_relations(const json_t *old, const json_t *doc)
{
	static const char *const keys[] = { "life", "revision", "application", "principal",
					    "endpoints" };

	for (size_t i = 0; i < COUNT_OF(keys); i++) {
		const json_t *one = json_object_get(old, keys[i]);
		const json_t *other = json_object_get(doc, keys[i]);

		if (one != other && !json_equal(one, other))
			return true;
	}
	return false;
}

/* A NULL document removes the key. */
static void put_document(struct arena *a, struct wanted *w, const char *key, json_t *doc)
{
	const char *kind, *name, *number;
	if (!str_cut(a, key, '/', &kind, &name)) {
		place(w->tree, key, doc);
		return;
	}

	bool nested = str_eq(kind, "member") || str_eq(kind, "appdata") || str_eq(kind, "secret");
	if (nested && str_cut(a, name, '/', &number, &name)) {
		put_nested(a, w, kind, number, name, doc);
		return;
	}

	json_t *index = json_child_object(w->tree, kind);
	if (str_eq(kind, "relation") || str_eq(kind, "expected"))
		json_put_bool(w->news.relations, name, true);
	else if (str_eq(kind, "secrets"))
		replace_due(a, w, name, json_object_get(index, name), doc);
	else if (str_eq(kind, "unit") || str_eq(kind, "application") || str_eq(kind, "revision"))
		w->news.everything |= bears_on_relations(json_object_get(index, name), doc);
	place(index, name, doc);
	if (str_eq(kind, "revision"))
		digest_revision(a, w, name, doc);
	if (str_eq(kind, "relation") && !doc)
		json_object_del(json_object_get(w->tree, "member"), name);
}

void wanted_apply(struct wanted *w, const json_t *push)
{
	SCOPED(arena_free) struct arena a = { 0 };

	bool full = !w->tree || json_get_bool(push, "full");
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
	JSON_EACH (key, json_object_get(push, "remove"))
		if (json_is_string(key))
			put_document(&a, w, json_string_value(key), NULL);
	JSON_EACH_KEY (key, doc, json_object_get(push, "set"))
		put_document(&a, w, key, doc);
	w->seq = json_get_int(push, "seq");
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

const json_t *wanted_machine(const struct wanted *w)
{
	return json_object_get(w->tree, "machine");
}

const json_t *wanted_model_config(const struct wanted *w)
{
	return json_object_get(wanted_machine(w), "model-config");
}

const json_t *wanted_all(const struct wanted *w, const char *kind)
{
	return json_object_get(w->tree, kind);
}

const json_t *wanted_numbered(const struct wanted *w, const char *kind, int64_t id)
{
	return json_object_get(wanted_all(w, kind), id_key(id).text);
}

const json_t *wanted_members(const struct wanted *w, int64_t relation)
{
	return wanted_numbered(w, "member", relation);
}

const json_t *wanted_appdata(const struct wanted *w, int64_t relation, const char *application)
{
	return json_object_get(wanted_numbered(w, "appdata", relation), application);
}

bool unit_view(const struct wanted *w, const char *name, struct unit_view *view)
{
	const json_t *unit = json_object_get(wanted_all(w, "unit"), name);
	const char *application_name = json_get_or(unit, "application", "");
	const json_t *application = json_object_get(wanted_all(w, "application"), application_name);
	struct id_key revision = id_key(json_get_int(unit, "revision"));

	*view = (struct unit_view){
		.wanted = w,
		.name = name,
		.application_name = application_name,
		.principal = str_or(json_get_text(unit, "principal"), NULL),
		.unit = unit,
		.application = application,
		.revision = json_object_get(wanted_all(w, "revision"), revision.text),
		.config_digest = json_get_or(w->digests, revision.text, ""),
		.dying = !str_eq(json_get_text(unit, "life"), "alive"),
		.leader = str_eq(json_get_text(application, "leader"), name),
	};
	return unit != NULL;
}

static bool has_endpoint(const struct unit_view *unit, const char *name)
{
	JSON_EACH (endpoint, json_object_get(unit->revision, "endpoints"))
		if (str_eq(json_string_value(endpoint), name))
			return true;
	return false;
}

/* Whether the application has the container's principal, or one of its subordinates. */
static bool in_container(const struct wanted *w, const char *container, const char *application)
{
	JSON_EACH_KEY (name, unit, wanted_all(w, "unit"))
		if (str_eq(json_get_text(unit, "application"), application) &&
		    str_eq(str_or(json_get_text(unit, "principal"), name), container))
			return true;
	return false;
}

bool relation_view(const struct unit_view *unit, int64_t id, struct relation_view *view)
{
	const json_t *doc = wanted_numbered(unit->wanted, "relation", id);
	const json_t *near = NULL, *far = NULL;
	JSON_EACH (endpoint, json_object_get(doc, "endpoints")) {
		if (str_eq(json_get_text(endpoint, "application"), unit->application_name))
			near = endpoint;
		else
			far = endpoint;
	}
	*view = (struct relation_view){ .id = id };
	if (!near)
		return false;

	const json_t *own = json_object_get(wanted_members(unit->wanted, id), unit->name);
	view->endpoint = json_get_or(near, "name", "");
	view->remote_application = json_get_or(far, "application", unit->application_name);
	view->alive = str_eq(json_get_text(doc, "life"), "alive");
	view->peer = !far;
	view->implicit = str_eq(view->endpoint, IMPLICIT_ENDPOINT) &&
			 str_eq(json_get_text(near, "role"), "provider");
	view->in_scope = own && !str_eq(json_get_text(own, "state"), "left");
	if (str_eq(json_get_text(doc, "scope"), "container"))
		view->container = str_or(unit->principal, unit->name);

	bool has_partner = !view->container || !unit->principal ||
			   in_container(unit->wanted, view->container, view->remote_application);
	view->eligible = !own && view->alive && !unit->dying && has_partner &&
			 (view->implicit || has_endpoint(unit, view->endpoint));
	return true;
}

bool relation_faces(const struct unit_view *unit, const struct relation_view *relation,
		    const json_t *member)
{
	return member && !str_eq(json_get_text(member, "unit"), unit->name) &&
	       str_eq(json_get_text(member, "application"), relation->remote_application) &&
	       (!relation->container ||
		str_eq(json_get_text(member, "principal"), relation->container));
}

bool relation_keeps(const struct unit_view *unit, const struct relation_view *relation,
		    const char *other)
{
	const json_t *member = json_object_get(wanted_members(unit->wanted, relation->id), other);

	if (!member)
		return json_get_bool(wanted_numbered(unit->wanted, "expected", relation->id),
				     other);
	return str_eq(json_get_text(member, "state"), "joined") &&
	       relation_faces(unit, relation, member);
}
