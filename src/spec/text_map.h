/* Maps from text to text, which hooks and users write, and their limits. */
#pragma once

#include "base/yaml.h"

/* As JSON. */
#define RELATION_DATA_MAX (8 * MIB)
#define LEADER_SETTINGS_MAX (4 * MIB)
#define ANNOTATIONS_MAX MIB
#define TEXT_MAP_KEYS_MAX 20000

struct text_map_limit {
	const char *what; /* plural */
	size_t bytes;
};

#define RELATION_DATA_LIMIT \
	((struct text_map_limit){ "the settings of one side of a relation", RELATION_DATA_MAX })
#define LEADER_SETTINGS_LIMIT ((struct text_map_limit){ "leader settings", LEADER_SETTINGS_MAX })
#define ANNOTATIONS_LIMIT \
	((struct text_map_limit){ "the annotations of one entity", ANNOTATIONS_MAX })

/* From JSON or YAML, in which null is "". NULL on failure. */
json_t *text_map_read(struct arena *a, struct yaml_input input, struct err *e);

/* What one key and its value take as JSON, with their punctuation. */
size_t text_map_entry_size(const char *key, const json_t *value);
size_t text_map_size(const json_t *map);
/*
 * Whether the map may take the changes, in which "" or null deletes. One that an earlier release
 * let grow past a limit may change in any way that makes it no larger.
 */
MUST_USE bool text_map_admits(const json_t *map, const json_t *changes, struct text_map_limit limit,
			      struct err *e);
