/*
 * The query language of wait-for:
 *
 *   life == "alive" && forEach(units, unit => startsWith(unit.workload-message, "ready"))
 *
 * parse.c makes the tree, and query.c evaluates it over JSON.
 */
#pragma once

#include "base/json.h"

enum query_kind {
	QUERY_LITERAL,
	QUERY_NAME,
	QUERY_MEMBER, /* left.text */
	QUERY_INDEX,  /* left[right] */
	QUERY_CALL,   /* text(left, right) */
	QUERY_LAMBDA, /* text => left */
	QUERY_NOT,
	QUERY_AND,
	QUERY_OR,
	QUERY_COMPARE, /* left text right */
};

struct query {
	enum query_kind kind;
	const char *text;
	json_t *literal;
	const struct query *left, *right; /* NULL where there is none */
};

/* NULL, with ERR_USAGE, for bad syntax. */
const struct query *query_compile(struct arena *a, const char *text, struct err *e);

/*
 * An entity is an object of the values that a query may name. It has these two keys as well, which
 * no name can spell: its collection, such as "units", and its own name there.
 */
#define ENTITY_COLLECTION " collection"
#define ENTITY_NAME " name"

/* In `seen`, the list of what print() was given. */
#define QUERY_PRINTED "printed"

/* Each value that is read goes into `seen`: under "properties", or by collection and name. */
MUST_USE bool query_holds(struct arena *a, const struct query *query, const json_t *entity,
			  json_t *seen, bool *holds, struct err *e);
