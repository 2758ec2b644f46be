/* The facades of the API, and the versions of each that this binary speaks. */
#pragma once

enum facade_place {
	ON_CONTROLLER = 1, /* /api */
	ON_MODEL = 2,      /* /model/UUID/api */
	OVER_HTTP = 4,     /* only the daemon calls it, for a route */
	/* The same two for another controller, which is served no others. */
	ANONYMOUS_ON_CONTROLLER = 8,
	ANONYMOUS_ON_MODEL = 16,
	ON_ANY = ON_CONTROLLER | ON_MODEL | ANONYMOUS_ON_CONTROLLER | ANONYMOUS_ON_MODEL,
};

struct facade {
	const char *name;
	int oldest_version, newest_version;
	unsigned places;
};

/* It ends with a zero row. */
extern const struct facade facades[];
