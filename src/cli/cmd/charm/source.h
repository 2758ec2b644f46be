/* A charm that the user named, and its way to the controller. */
#pragma once

#include "cli/client/session.h"
#include "cli/cmd/charm/build.h"
#include "spec/charm/url.h"

struct charm_source {
	json_t *charm;    /* as spec/charm/charm.h describes it */
	const char *path; /* of a directory or an archive; NULL if the controller has the charm */
	const char *version; /* of a directory under version control, else NULL */
	const char *url;     /* NULL until the controller has it */
	/* For a directory. Both may be NULL. */
	const char *ignored;                 /* more lines for .jujuignore */
	const struct charm_listing *listing; /* what to upload, if the caller has listed it */
	bool is_patch;                       /* the listing is that of spec/charm/patch.h */
	const char *sha256;                  /* once uploaded; NULL on 3.6.100 */
	struct charm_build build; /* for the caller to fill in, once the source is open */
	/* These are NULL for a local charm. */
	const char *hub_name;
	json_t *origin; /* a charm-origin, without a base */
};

/* Which of the hub's releases a name means. */
struct hub_choice {
	const char *channel;             /* NULL: stable */
	int64_t revision;                /* or ANY_REVISION */
	const char *base, *architecture; /* NULL: the model's */
	const json_t *placements;        /* may be NULL; with no base, a machine here decides it */
	bool force;                      /* one for another base will do */
	bool or_bundle;   /* a bundle will do, and leaves the source without a `charm` */
	bool unambiguous; /* the name is the hub's, even if a file has it too */
};

/* As a charm-origin. NULL on failure. */
json_t *hub_choice_origin(struct arena *a, const char *reference, const struct hub_choice *choice,
			  struct err *e);
struct release_channel hub_origin_channel(const json_t *origin);
bool charm_reference_is_local(const char *reference);

/*
 * Reads and checks a path, the local: URL of an earlier upload, or a name on the hub. It changes
 * nothing, except that the controller keeps a hub's charm for a while.
 */
MUST_USE bool charm_source_open(struct session *s, const char *reference,
				const struct hub_choice *choice, struct charm_source *source,
				struct err *e);
/* The same for a release that has been resolved. */
MUST_USE bool charm_source_fetch(struct session *s, const char *url, json_t *origin,
				 struct charm_source *source, struct err *e);
/* What a directory's archive would hold, once its parts are built. `dev` calls it at each save. */
MUST_USE bool charm_source_list(struct session *s, struct charm_source *source,
				struct charm_listing *listing, struct err *e);
/* Packs and uploads the charm, unless it has a URL already. It gets no revision until it is used.
 */
MUST_USE bool charm_source_upload(struct session *s, struct charm_source *source, struct err *e);
/* {sha256, size, charm} of one that has a path, without uploading it. NULL on failure. */
json_t *charm_source_describe(struct session *s, struct charm_source *source, struct err *e);
/* Names the charm in a call's params: uploaded or, for a dry run, only described. */
MUST_USE bool charm_source_put(struct session *s, struct charm_source *source, json_t *params,
			       struct err *e);
/* Notes the URL that the call's result gave it. 3.6.100 gives that with the upload. */
void charm_source_taken(struct charm_source *source, const json_t *result);

/* The hub's name for it, which its metadata may not share. */
const char *charm_source_name(const struct charm_source *source);
/* Such as: local charm "web", revision 3 */
const char *charm_source_title(struct arena *a, const struct charm_source *source);

/* As its version control names it. NULL if it is under none, or the tool cannot say. */
const char *charm_directory_version(struct arena *a, const char *directory);
