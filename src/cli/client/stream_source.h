/* Reads a stream of agent binaries, from a directory or over HTTP. */
#pragma once

#include "cli/client/agent_files.h"
#include "net/web.h"
#include "spec/agent_stream.h"

#define SIGNATURE_SUFFIX ".sig"

struct stream_source {
	const char *location; /* a URL or a directory; empty if there is none */
	const char *stream;
	const char *key;        /* if set, it must have signed the metadata */
	struct proxies proxies; /* the model's, for a client whose environment has none */
	struct stream_items items;
};

/* Fills in what is still empty from the model's agent-metadata-url, -stream and -metadata-key. */
MUST_USE bool stream_source_configure(struct session *s, struct stream_source *source,
				      struct err *e);
/* Reads the metadata into `items`. */
MUST_USE bool stream_source_list(struct arena *a, struct stream_source *source, struct err *e);
/* `wanted` if the stream has it, or for NULL its newest; otherwise NULL. */
const char *stream_source_choose(const struct stream_source *source, const char *wanted);
/* Downloads and checks that version, for every architecture. */
MUST_USE bool stream_source_fetch(struct arena *a, const struct stream_source *source,
				  const char *version, struct agent_files *files, struct err *e);
