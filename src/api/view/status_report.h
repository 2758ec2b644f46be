/* A FullStatus while it is being built. */
#pragma once

#include "api/view/selection.h"

/* It lasts from the first slice to the last. */
struct report {
	struct selection selection;
	bool filtered, omit_empty, selected;
	size_t stage, done;
	bool sliced;
	json_t *status;
	json_t *empty_text; /* shared by the many keys that have nothing to say */
	struct idmap applications, relations;

	/* Of this slice. */
	const struct call *call;
	struct txn *tx;
	struct arena *arena;
	int64_t budget;
	struct nesting nesting;
};

/* Takes the reference. Encoding and freeing a large tree would hold up the loop in its turn. */
json_t *report_finished(const struct report *r, json_t *view);

/* These leave out an empty value if the client allows that. */
void report_put_empty(const struct report *r, json_t *view, const char *key);
void report_put_text(const struct report *r, json_t *view, const char *key, const char *text);
void report_put_null(const struct report *r, json_t *view, const char *key);
/* Takes the reference. Juju sends every key of a status, however empty. */
void report_put_status(const struct report *r, json_t *view, const char *key, json_t *status);

json_t *child_in_place_of_null(json_t *view, const char *key, json_t *(*make)(void));

/* status_relations.c */
void report_describe_relation(struct report *r, const struct row *relation, struct rows ends);
/* Names in its view what the application is related to, and describes those relations once. */
void report_describe_related(struct report *r, const struct row *application, json_t *view);
