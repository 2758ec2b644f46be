/*
 * A source of charms and bundles: Charmhub, a mirror of it, or a directory. Every call blocks, and
 * is safe on any thread. Results belong to the arena, and are NULL on failure.
 *
 * A release is {id, name, type, revision, channel, base?, bases: [BASE], download, resources}.
 * Its resources are {NAME: {name, type, filename, description, revision, download}}, and a download
 * is {url, size, hash-sha-256?, hash-sha-384?}.
 */
#pragma once

#include "base/digest.h"
#include "base/json.h"
#include "net/web.h"
#include "spec/charm/url.h"

#define CHARMHUB_DEFAULT_URL "https://api.charmhub.io"
#define CHARMHUB_MAX_FILE_BYTES ((int64_t)4 * 1024 * 1024 * 1024)
/* How two of charmhub_resolve's errors begin. */
#define NO_SUCH_NAME "resolving error: "
#define NO_SUCH_RELEASE "selecting releases: "

struct charmhub {
	const char *url; /* http://, https://, file:// or an absolute path */
	struct proxies proxies;
	http_progress *progress; /* of downloads; may be NULL */
	void *context;
};

struct release_query {
	const char *name;
	const char *channel; /* NULL: stable */
	int64_t revision;    /* outranks the channel, unless ANY_REVISION */
	const char *architecture;
	const char *base; /* NULL: the one that the hub prefers */
	bool other_base;  /* will do, if there is no release for that one */
};

/* amd64/ubuntu/22.04 */
const char *release_query_platform(struct arena *a, struct release_query query);
/* Whether a revision, in Charmhub's form, has the query's architecture and base, or lists none. */
bool release_runs_on(struct arena *a, const json_t *revision, struct release_query query);

json_t *charmhub_resolve(struct arena *a, const struct charmhub *hub, struct release_query query,
			 struct err *e);
/* The resources that go with a revision, when it is the channel's or not. */
json_t *charmhub_resources(struct arena *a, const struct charmhub *hub, struct release_query query,
			   struct err *e);
/* One revision of one resource. */
json_t *charmhub_resource(struct arena *a, const struct charmhub *hub, const char *charm,
			  const char *name, int64_t revision, struct err *e);

/* Streams into an empty file, and checks its size and hashes. */
MUST_USE bool charmhub_download(struct arena *a, const struct charmhub *hub, const json_t *download,
				int fd, struct file_digest *digest, struct err *e);

/* These give Charmhub's own forms. `filters` is an object of texts, such as {type: "bundle"}. A
 * channel, which may be NULL, chooses the default release. */
json_t *charmhub_info(struct arena *a, const struct charmhub *hub, const char *name,
		      const char *channel, struct err *e);
json_t *charmhub_find(struct arena *a, const struct charmhub *hub, const char *text,
		      const json_t *filters, struct err *e);
