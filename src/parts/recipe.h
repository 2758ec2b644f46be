/* What a charmcraft project's parts ask for, as far as Geas builds them. */
#pragma once

#include "base/yaml.h"

enum parts_choice {
	PARTS_ALL,    /* what cannot be built is refused */
	PARTS_PYTHON, /* it is skipped */
	PARTS_NONE,
};

/* build.sh gets each as an array. A boolean is one word if it is true. */
enum recipe_list {
	RECIPE_REQUIREMENTS,
	RECIPE_CONSTRAINTS,
	RECIPE_PACKAGES,
	RECIPE_PYDEPS,
	RECIPE_GROUPS,
	RECIPE_EXTRAS,
	RECIPE_EXPORT_ARGS,
	RECIPE_PIP_ARGS,
	RECIPE_BUILD_PACKAGES,
	RECIPE_ENVIRONMENT, /* NAME=VALUE, for the shell to expand */
	RECIPE_STRICT,
	RECIPE_KEEP_BINS,
	RECIPE_LISTS,
};

struct recipe {
	const char *directory;
	const char *installer; /* pip, uv or poetry; NULL if there is nothing to install */
	/* venv/ is the content of site-packages, as from the plugin charm; else a whole virtualenv.
	 */
	bool flat;
	struct strings lists[RECIPE_LISTS];
	const char *entry_point; /* NULL unless the part names one */
	struct strings ignored;  /* lines for .jujuignore */
	struct strings warnings;
};

/* A directory that is no project, or that has been built, gives an empty recipe. */
MUST_USE bool recipe_read(struct arena *a, const char *directory, enum parts_choice choice,
			  struct recipe *recipe, struct err *e);

/* The charm's dispatch, or NULL to leave that to packing. */
const char *recipe_dispatch(struct arena *a, const struct recipe *recipe, bool with_venv);
/* The bash script that builds it. */
const char *recipe_script(struct arena *a, const struct recipe *recipe);
