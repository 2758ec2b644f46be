/* Macaroons in their second JSON form, as Juju's clients hold them. */
#pragma once

#include "base/json.h"
#include "base/random.h"

struct macaroon_key {
	unsigned char bytes[32];
};

/* HMAC-SHA-256. Keys for different purposes say nothing of each other. */
struct macaroon_key macaroon_key_derive(const void *secret, size_t length, const char *purpose);

/* One that is being made. It belongs to the arena. */
struct macaroon {
	struct arena *arena;
	json_t *json;
	struct macaroon_key signature;
};

struct macaroon macaroon_new(struct arena *a, struct macaroon_key key, const char *id);
void macaroon_add_condition(struct macaroon *m, const char *condition);

/* Demands a discharge: a macaroon with this key and id, which the client gets at the location. */
struct macaroon_demand {
	struct macaroon_key key;
	const char *id, *location;
};

void macaroon_add_demand(struct macaroon *m, struct macaroon_demand demand, struct random *random);
/* A new reference, in the wrapping of the bakery's third version. */
json_t *macaroon_for_bakery(const struct macaroon *m);

/*
 * `slice` is a list: a macaroon, then the discharges that are bound to it. True if it was made
 * with the key and has every discharge. The caller must still judge the conditions.
 */
MUST_USE bool macaroon_verify(struct arena *a, const json_t *slice, struct macaroon_key key,
			      struct strings *conditions);

/* What a server asks of us when ours has expired. It borrows from `info`. */
struct macaroon_challenge {
	json_t *macaroon;     /* which needs one discharge */
	const char *location; /* that gives it */
	const char *form;     /* to post there */
};

/* `info` is that of the error "macaroon discharge required". */
MUST_USE bool macaroon_read_challenge(struct arena *a, const json_t *info,
				      struct macaroon_challenge *challenge);
/* The slice of a macaroon and its discharge, as the bakery gave that. NULL unless both are signed.
 */
json_t *macaroon_bind(struct arena *a, json_t *macaroon, const json_t *discharge);

/*
 * The first JSON form, which python-libjuju needs, of one that has no caveats. Both results belong
 * to the arena. Anything that is not such a macaroon comes back from the second as it was.
 */
json_t *macaroon_to_first_form(struct arena *a, const json_t *macaroon);
const json_t *macaroon_from_first_form(struct arena *a, const json_t *macaroon);

#define MACAROON_COOKIE_PREFIX "macaroon-"
/* These add slices to a list, and pass over what holds none. `text` is base64 of one's JSON. */
void macaroons_add_encoded(struct arena *a, json_t *slices, const char *text);
void macaroons_add_cookies(struct arena *a, json_t *slices, const char *cookie_header);
