/* The machine's wanted state: the documents of docs/protocol.md, indexed. Getters lend. */
#pragma once

#include "proto/documents.h"

struct wanted {
	json_t *tree;    /* documents by the parts of their keys: member, 7, web/0 */
	json_t *digests; /* of each edition's config and trust, by id */
	json_t *due;     /* the secret hooks of all its documents: {UNIT: {KEY: hook}} */
	int64_t seq;
	struct machine_doc machine; /* zeroes before the first push */

	/* What the last push may have changed. */
	struct {
		bool everything;
		json_t *relations; /* a set of ids */
		json_t *due;       /* {UNIT: a set of keys} */
	} news;
};

void wanted_apply(struct wanted *w, const struct push *push);
void wanted_free(struct wanted *w);

/* Every document of a kind, such as DOC_UNIT, by the rest of its key. */
const json_t *wanted_all(const struct wanted *w, const char *kind);
const json_t *wanted_named(const struct wanted *w, const char *kind, const char *name);
const json_t *wanted_numbered(const struct wanted *w, const char *kind, int64_t id);
/* These decode, and give an empty document for one that is absent. The first then gives false. */
bool wanted_relation_unit(const struct wanted *w, int64_t relation, const char *unit,
			  struct relation_unit_doc *relation_unit);
struct appdata_doc wanted_appdata(const struct wanted *w, int64_t relation,
				  const char *application);

/* Names a secret hook, in `due` and in a unit's record. */
const char *secret_hook_key(struct arena *a, const char *kind, const char *secret,
			    int64_t revision);

/* A number as an object's key: json_object_get(object, id_key(7).text). */
struct id_key {
	char text[INT_TEXT_SIZE];
};
struct id_key id_key(int64_t id);

/* The wanted state as one unit sees it. Good until the next push. */
struct unit_view {
	const struct wanted *wanted;
	const char *name;
	bool exists;
	struct unit_doc unit;
	struct application_doc application;
	struct edition_doc edition;
	struct network_doc network;
	const char *config_digest;
	bool dying;
	bool leader;
};

/* If the unit has no document, the view is empty but for its name. */
void unit_view(const struct wanted *w, const char *name, struct unit_view *view);

struct relation_view {
	int64_t id;
	const char *endpoint;
	const char *remote_application;
	const char *container; /* the principal's name, if the scope is a container */
	bool alive;
	bool peer;
	bool implicit; /* juju-info, on the side that runs no hooks */
	bool in_scope;
	bool eligible; /* to enter the scope */
};

/* False if the relation has gone, or is not one of the unit's application. */
bool relation_view(const struct unit_view *unit, int64_t id, struct relation_view *view);
/* Whether a relation unit document is of a unit on the far side, whatever its state. */
bool relation_faces(const struct unit_view *unit, const struct relation_view *relation,
		    const struct relation_unit_doc *relation_unit);
/* Whether that unit has joined, or is alive and will join again after a restore. Sets `member`. */
bool relation_keeps(const struct unit_view *unit, const struct relation_view *relation,
		    const char *other, struct relation_unit_doc *relation_unit);
