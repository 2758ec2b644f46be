/* Simplestreams metadata for agent binaries: an index, and a list of products for each stream. */
#pragma once

#include "base/json.h"

#define STREAM_INDEX "streams/v1/index2.json"
#define STREAM_OLD_INDEX "streams/v1/index.json"
#define STREAM_DEFAULT "released"
/* Juju's streams have tar.gz. */
#define STREAM_FILE_TYPE "executable"

struct stream_item {
	const char *version, *architecture, *file_type;
	const char *path; /* below the source */
	const char *sha256;
	int64_t size;
};

struct stream_items {
	struct stream_item *items;
	size_t count;
};

/* The streams that a search of this one covers, itself first. */
MUST_USE bool stream_search_order(struct arena *a, const char *stream, struct strings *order,
				  struct err *e);
/* Where the index says that a stream's products are, or NULL. */
const char *stream_products_path(struct arena *a, const json_t *index, const char *stream);
/* Adds the items whose version and architecture are not there yet. They borrow from `products`. */
void stream_products_read(struct arena *a, const json_t *products, struct stream_items *found);

/* Gives the products, in the arena, and lists them in the index. */
json_t *stream_publish(struct arena *a, json_t *index, const char *stream,
		       struct stream_items items, int64_t now);
