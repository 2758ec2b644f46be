/* One setting of a model or a controller. Tables of them end with a zero row. */
#pragma once

#include "base/json.h"

enum setting_type {
	SETTING_TEXT,
	SETTING_BOOL,
	SETTING_INT,
	SETTING_DURATION, /* these two are kept as they were typed */
	SETTING_SIZE,
	SETTING_LIST,  /* of texts: [a, b] */
	SETTING_PAIRS, /* a=1 b=2 */
};

/* A value of the right type, for a setting's own rule to judge. */
struct proposal {
	struct arena *arena;
	const struct setting *setting;
	const json_t *value;
	const char *text; /* of a value that is a string */
};

struct setting {
	const char *name;
	const char *fallback; /* as a user would type it; NULL if it is absent until set */
	enum setting_type type;

	const char *choices;                             /* the valid values, separated by spaces */
	bool (*check)(struct proposal p, struct err *e); /* any further rule */
	const char *context; /* Juju's words for a bad value, which its cause follows */

	/* Geas behaves as the default says, and as the values in `also` do, but as no other. */
	bool unbuilt;
	const char *also;

	bool lenient;      /* a released Geas took any text, so a bad one only draws a warning */
	bool fixed;        /* once its owner exists */
	bool unlisted;     /* Juju's tables lack it, so ours show it only once it is set */
	bool for_agents;   /* they are sent it */
	bool on_machine;   /* and write it into their machines' own files or services */
	bool needs_system; /* of the machine's own: a view of the host ignores it */
};

const struct setting *setting_find(const struct setting *table, const char *name); /* or NULL */
struct strings setting_names(struct arena *a, const struct setting *table);

/* New references. The first is NULL for a setting with no default, the second on failure. */
json_t *setting_default(const struct setting *setting);
json_t *setting_coerce(struct arena *a, const struct setting *setting, const json_t *value,
		       struct err *e);

/* Whether Geas behaves as a coerced value says. If not, ERR_NOT_SUPPORTED names the setting. */
MUST_USE bool setting_check_built(struct arena *a, const struct setting *setting,
				  const json_t *value, struct err *e);

/* A new text: that error, for a value that is kept all the same. */
json_t *setting_kept_warning(const struct err *e);

/* A value as people would type it; "" for none. */
const char *setting_text(struct arena *a, const json_t *value);
