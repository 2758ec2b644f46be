/* Decodes a JSON object into a struct, by a table that ends with a zero row. */
#pragma once

#include "base/slot.h"

struct field {
	const char *key;
	size_t offset;
	enum slot_kind kind;
	bool required;
	/* Known, but not built: any value other than an empty one is refused by name. */
	bool unbuilt;
};

/*
 * As Go's decoder does, this matches keys in any case, ignores unknown ones, and treats null as
 * absent. Durations are nanoseconds. The struct borrows from `object`.
 */
MUST_USE bool fields_decode(struct arena *a, const json_t *object, const struct field *fields,
			    void *into, struct err *e);

/* The member that fields_decode would match, or NULL. */
json_t *fields_lookup(const json_t *object, const char *key);
