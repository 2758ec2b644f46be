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

/* A NULL document removes the key. */
static void put_document(struct arena *a, struct wanted *w, const char *key, json_t *doc)
{
	const char *kind, *name, *relation;
	if (!str_cut(a, key, '/', &kind, &name)) {
		place(w->tree, key, doc);
		return;
	}

	json_t *index = json_child_object(w->tree, kind);
	bool by_relation = str_eq(kind, "member") || str_eq(kind, "appdata");
	if (by_relation && str_cut(a, name, '/', &relation, &name)) {
		json_t *docs = json_child_object(index, relation);
		place(docs, name, doc);
		if (json_object_size(docs) == 0)
			json_object_del(index, relation);
		return;
	}
	place(index, name, doc);
	if (str_eq(kind, "revision"))
		digest_revision(a, w, name, doc);
}

bool wanted_apply(struct wanted *w, const json_t *push)
{
	SCOPED(arena_free) struct arena a = { 0 };
	bool full = !w->tree || json_get_bool(push, "full");
	bool members = full || json_array_size(json_object_get(push, "remove"));
	if (full) {
		wanted_free(w);
		w->tree = json_object();
		w->digests = json_object();
	}
	JSON_EACH (key, json_object_get(push, "remove"))
		if (json_is_string(key))
			put_document(&a, w, json_string_value(key), NULL);
	JSON_EACH_KEY (key, doc, json_object_get(push, "set")) {
		put_document(&a, w, key, doc);
		members |= str_after(key, "member/") || str_after(key, "expected/");
	}
	w->seq = json_get_int(push, "seq");
	return members;
}

void wanted_free(struct wanted *w)
{
	json_decref(w->tree);
	json_decref(w->digests);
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
