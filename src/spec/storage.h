/* Storage's names and directives. */
#pragma once

#include "base/json.h"

#define STORAGE_FILESYSTEM "filesystem"
#define STORAGE_BLOCK "block"

#define PROVIDER_ROOTFS "rootfs"
#define PROVIDER_TMPFS "tmpfs"
#define PROVIDER_LOOP "loop"

/* As the API numbers them. */
enum {
	STORAGE_KIND_BLOCK = 1,
	STORAGE_KIND_FILESYSTEM = 2,
};

bool storage_name_valid(const char *name); /* data/0 */
bool pool_name_valid(const char *name);

/* ("storage", "data/0") gives storage-data-0. */
char *storage_tag(struct arena *a, const char *kind, const char *name);
/* The reverse, or NULL. A filesystem's or volume's name is N or MACHINE/N. */
const char *storage_untag(struct arena *a, const char *kind, const char *tag);

struct storage_directive {
	const char *pool; /* NULL: the default */
	int64_t size;     /* MiB; 0: the default */
	int64_t count;    /* negative: the default */
};

/* POOL,COUNT,SIZE in any order, each optional; or {pool, size, count} with keys in any case. */
MUST_USE bool storage_directive_from_json(struct arena *a, const json_t *value,
					  struct storage_directive *directive, struct err *e);
json_t *storage_directive_to_json(struct storage_directive directive);
/* Words such as data=lxd,10G or just data, as an object for the API. NULL on failure. */
json_t *storage_directives_parse(struct arena *a, struct strings words, struct err *e);
