/* The scripts that a recipe gives: one builds the charm's venv/, and one runs the charm with it. */
#include "base/embedded.h"
#include "base/file.h"
#include "cloud/install.h"
#include "parts/recipe.h"
#include "spec/charm/project.h"

/* build.sh, then get_pip.py. */
extern const struct embedded_file parts_files[];

static const char *const list_names[RECIPE_LISTS] = {
	[RECIPE_REQUIREMENTS] = "requirements",
	[RECIPE_CONSTRAINTS] = "constraints",
	[RECIPE_PACKAGES] = "packages",
	[RECIPE_PYDEPS] = "pydeps",
	[RECIPE_GROUPS] = "groups",
	[RECIPE_EXTRAS] = "extras",
	[RECIPE_EXPORT_ARGS] = "export_args",
	[RECIPE_PIP_ARGS] = "pip_args",
	[RECIPE_BUILD_PACKAGES] = "build_packages",
	[RECIPE_ENVIRONMENT] = "environment",
	[RECIPE_STRICT] = "strict",
	[RECIPE_KEEP_BINS] = "keep_bins",
};

/* A charm may hold no link that leads outside it, so the first hook makes the virtualenv's. */
static const char virtualenv_dispatch[] =
	"#!/bin/sh\n"
	"export JUJU_DISPATCH_PATH=\"${JUJU_DISPATCH_PATH:-$0}\"\n"
	"charm=$(readlink -f \"$0\")\n"
	"charm=${charm%/*}\n"
	"python=$charm/venv/bin/python\n"
	"[ -e \"$python\" ] || ln -sf \"$(command -v python3)\" \"$python\"\n"
	"export PYTHONPATH=\"$charm/lib:$charm/src${PYTHONPATH:+:$PYTHONPATH}\"\n"
	"exec \"$python\" \"$charm/" CHARM_ENTRY_POINT "\"\n";

const char *recipe_dispatch(struct arena *a, const struct recipe *recipe, bool with_venv)
{
	const char *entry_point = str_or(recipe->entry_point, CHARM_ENTRY_POINT);

	if (file_exists(path_join(a, recipe->directory, "dispatch")) ||
	    !file_exists(path_join(a, recipe->directory, entry_point)))
		return NULL;
	if (with_venv && !recipe->flat)
		return dir_exists(path_join(a, recipe->directory, "hooks")) ? NULL
									    : virtualenv_dispatch;
	if (recipe->entry_point)
		return charm_project_dispatch(a, install_quote(a, entry_point));
	return with_venv ? charm_project_dispatch(a, entry_point) : NULL;
}

const char *recipe_script(struct arena *a, const struct recipe *recipe)
{
	SCOPED(buf_free) struct buf script = { 0 };

	buf_printf(&script, "installer=%s\nflat=%s\nget_pip=%s\n", recipe->installer,
		   recipe->flat ? "true" : "", install_quote(a, parts_files[1].bytes));
	for (int list = 0; list < RECIPE_LISTS; list++) {
		buf_printf(&script, "%s=(", list_names[list]);
		STRINGS_EACH (word, recipe->lists[list])
			buf_printf(&script, " %s", install_quote(a, word));
		buf_puts(&script, " )\n");
	}
	buf_puts(&script, parts_files[0].bytes);
	return buf_finish(&script, a);
}
