/* The proof that lets Geas destroy an instance. */
#pragma once

#include "cloud/provider.h"

/* All three parts are present, and equal. */
bool mark_matches(const struct mark *ours, const struct mark *seen);

/* A provider's `find`, made from its `list`. */
MUST_USE bool find_in_listing(struct provider *provider, struct arena *a, const struct mark *mark,
			      struct instances *found, struct err *e);

/* Reads the instance afresh. ERR_NOT_OWNED if it does not carry the mark. */
MUST_USE bool inspect_owned(struct arena *a, struct provider *provider, const char *id,
			    const struct mark *mark, struct instance *seen, struct err *e);

/*
 * NULL unless the cloud's live mark agrees with ours: ERR_NOT_OWNED, or ERR_NOT_FOUND if the
 * instance has gone. Prove just before destroying, and never keep a proof.
 */
MUST_USE const struct owned *prove_owned(struct arena *a, struct provider *provider, const char *id,
					 const struct mark *mark, struct err *e);

/* Proves, then destroys. One that has gone is no error; a stranger's is ERR_NOT_OWNED. */
MUST_USE bool destroy_if_owned(struct provider *provider, const char *id, const struct mark *mark,
			       struct err *e);
/* Proves, then takes the mark off. It succeeds once the instance does not carry it. */
MUST_USE bool disown_if_owned(struct provider *provider, const char *id, const struct mark *mark,
			      struct err *e);
