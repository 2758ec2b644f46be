/* How charms are named: URLs and channels. */
#pragma once

#include "base/err.h"
#include "base/str.h"

/* With its SHA-256, this names an upload that has no revision yet. */
#define STAGED_PREFIX "local:sha256:"

#define ANY_REVISION ((int64_t)-1)

struct charm_url {
	const char *name;
	const char *architecture, *series; /* may be NULL */
	int64_t revision;                  /* or ANY_REVISION */
	bool local;
};

/*
 * [ch:|local:][ARCHITECTURE/][SERIES/]NAME[-REVISION], or the old
 * cs:[~OWNER/][SERIES/]NAME[-REVISION], whose charm is now called OWNER-NAME. The name is NULL if
 * the text has another form.
 */
struct charm_url charm_url_split(struct arena *a, const char *text);
/* The same for what a user gives as a hub's charm, which is checked. */
MUST_USE bool charm_url_parse(struct arena *a, const char *text, struct charm_url *url,
			      struct err *e);
/* ch:amd64/redis-12. It has no series, since one revision may serve several. */
char *charm_url_format(struct arena *a, struct charm_url url);
bool charm_url_is_local(const char *text);

struct release_channel {
	const char *track; /* NULL: the charm's default */
	const char *risk;
	const char *branch; /* may be NULL */
};

/* TRACK, RISK or [TRACK/]RISK[/BRANCH]. The risk defaults to stable, also for NULL. */
MUST_USE bool release_channel_parse(struct arena *a, const char *text,
				    struct release_channel *channel, struct err *e);
char *release_channel_format(struct arena *a, struct release_channel channel);
