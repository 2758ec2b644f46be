/* Random values, from a source that the simulator can replace with a seeded one. */
#pragma once

#include "base/arena.h"

struct random {
	void (*fill)(struct random *source, void *bytes, size_t length);
};

/* The kernel's generator. */
struct random *random_system(void);

uint64_t random_below(struct random *source, uint64_t limit);
char *random_uuid(struct random *source, struct arena *a);
/* 128 bits as hex: long enough that a fast hash protects it. */
char *random_secret(struct random *source, struct arena *a);
