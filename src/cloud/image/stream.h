/* Finds and downloads an image from a simplestreams server, as Ubuntu's and LXD's are laid out. */
#pragma once

#include "base/json.h"
#include "net/web.h"

struct image_stream {
	const char *server; /* the URL above streams/v1 */
	const char *name;   /* released or daily: preferred, where a server has both */
	struct proxies proxies;
};

struct image_download {
	const char *url, *sha256;
	int64_t size;
};

/* The newest root file system for the base and this host. ERR_NOT_FOUND if there is none. */
MUST_USE bool image_stream_find(struct arena *a, const struct image_stream *stream,
				const char *base, struct image_download *download, struct err *e);
/* Checks the size and the SHA-256. */
MUST_USE bool image_stream_download(const struct image_stream *stream,
				    const struct image_download *download, int fd, struct err *e);
