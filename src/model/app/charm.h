/* The charms that a model has. Their archives are files, named by SHA-256. */
#pragma once

#include "spec/charm/url.h"
#include "store/sql.h"

struct charm_upload {
	const json_t *document; /* see spec/charm/charm.h */
	const char *sha256;
	int64_t size;
	const char *series;  /* may be NULL */
	bool keeps_revision; /* if the model has had the content before */
	int64_t original_id; /* if the file is a patch; see spec/charm/patch.h */
};

/* The whole charm with that content, for a patch to refer to; or NULL. */
const struct row *charm_find_original(struct txn *tx, int64_t model_id, const char *sha256,
				      struct err *e);
/* Its URL, or NULL. */
const char *charm_add(struct txn *tx, int64_t model_id, const struct charm_upload *upload,
		      struct err *e);
/*
 * Holds an upload without giving it a revision, so that a command which is then refused has spent
 * none. Gives the URL that names it by content, or NULL.
 */
const char *charm_stage(struct txn *tx, int64_t model_id, const struct charm_upload *upload,
			struct err *e);
bool charm_is_staged(const struct row *charm);
/* The charm for a command to use: as charm_find, but a staged one gets a new revision. */
const struct row *charm_take(struct txn *tx, int64_t model_id, const char *url, struct err *e);
/* The same by content, which takes the last revision that it had, if it has had one. */
const struct row *charm_take_content(struct txn *tx, int64_t model_id, const char *sha256,
				     struct err *e);
/* Whether the model is sure to keep that content, since a living application has had it. */
bool charm_content_is_held(struct txn *tx, int64_t model_id, const char *sha256);
/* Gives the model another model's charm, under the same revision if that is free. */
const struct row *charm_copy(struct txn *tx, int64_t model_id, const struct row *charm,
			     struct err *e);
const struct row *charm_add_from_hub(struct txn *tx, int64_t model_id,
				     const struct charm_upload *upload, struct charm_url url,
				     const char *hub_id);
/* Somebody is about to use it, so the time until it is pruned starts again. Returns it. */
const struct row *charm_keep(struct txn *tx, const struct row *charm);
/* Prunes it. If it was ever deployed, its revision is not given again. */
void charm_forget(struct txn *tx, int64_t id);
void charm_mark_unused(struct txn *tx, int64_t id, int64_t since); /* 0: it is in use */
const struct row *charm_get(struct txn *tx, int64_t id);
const struct row *charm_of(struct txn *tx, const struct row *edition_or_application);
const struct row *charm_find(struct txn *tx, int64_t model_id, const char *url, struct err *e);

/* Its document, which lasts as long as the arena. It may be shared, so it must not be changed. */
json_t *charm_parsed(struct arena *a, const struct row *charm);
/* Its config options, in the arena. */
json_t *charm_options(struct arena *a, const struct row *charm);
