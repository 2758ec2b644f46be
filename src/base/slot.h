/* Where a table row stores its value. The kind comes from the member, so they cannot disagree. */
#pragma once

#include "base/json.h"

enum slot_kind {
	SLOT_BOOL,
	SLOT_INT,
	SLOT_TEXT,
	SLOT_STRINGS,
	SLOT_DURATION,
	SLOT_OBJECT,
	SLOT_ARRAY,
};

struct duration {
	int64_t ms;
	bool given;
};

/* A JSON array, as distinct from a json_t *, which is an object. */
struct json_list {
	json_t *items;
};

/* clang-format off */
#define AT(T, member)                                 \
	.offset = offsetof(T, member),                \
	.kind = _Generic(((T *)0)->member,            \
			 bool: SLOT_BOOL,             \
			 int64_t: SLOT_INT,           \
			 const char *: SLOT_TEXT,     \
			 struct strings: SLOT_STRINGS, \
			 struct duration: SLOT_DURATION, \
			 json_t *: SLOT_OBJECT,       \
			 struct json_list: SLOT_ARRAY)
/* clang-format on */
