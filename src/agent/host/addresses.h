/* The controller's addresses, which change when the members of its cluster do. */
#pragma once

#include <stdatomic.h>

#include "net/http_client.h"
#include "proto/documents.h"
#include "spec/agent_conf.h"

/* On any thread. The list stays valid, even once it has been replaced. */
struct api_endpoint addresses_endpoint(const struct agent_identity *identity);
/* As http_fetch_api, logged in as this machine. `url` is what follows /model/UUID/. */
MUST_USE bool addresses_fetch(struct arena *a, const struct agent_identity *identity,
			      struct http_fetch request, struct http_reply *reply, struct err *e);
/* The same, into an open file. It gives up once *stopping is set. */
MUST_USE bool addresses_download(const struct agent_identity *identity, const char *url, int fd,
				 int64_t size, atomic_bool *stopping, struct err *e);

/* Takes those of a `machine` document, and saves them if they are new. `keeper` owns the list. */
bool addresses_follow(struct arena *keeper, struct agent_identity *identity,
		      const struct machine_doc *machine);
/* Keeps AGENT_SERVERS in step with the document. */
void addresses_note_servers(const struct machine_doc *machine);
