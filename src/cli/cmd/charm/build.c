#include "cli/cmd/charm/build.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/render/output.h"
#include "cloud/type.h"
#include "parts/cache.h"
#include "spec/charm/charm.h"
#include "spec/os_base.h"
#include "spec/version.h"

#define LOG_TAIL ((off_t)(6 * KIB))

static const char *const choices[] = {
	[PARTS_ALL] = "all",
	[PARTS_PYTHON] = "python",
	[PARTS_NONE] = "none",
};

struct job {
	struct arena *arena;   /* the listing's */
	struct arena *lasting; /* for what `build` keeps */
	struct invocation *in;
	struct session *session;
	struct charm_build *build;
	const json_t *charm;
	const json_t *model_config;
	const char *place; /* of the build, for people */
	struct image image;
	struct dependencies dependencies;
};

bool charm_build_check_parts(const char *parts, struct err *e)
{
	return !parts || str_index(choices, COUNT_OF(choices), parts) >= 0 ||
	       err_set(e, ERR_USAGE, "--parts must be all, python or none, not \"%s\"", parts);
}

bool charm_build_follow(struct arena *a, struct charm_build *build, const json_t *deployed,
			struct err *e)
{
	const json_t *origin = json_object_get(deployed, "charm-origin");

	build->architecture = arena_strdup(a, json_get_text(origin, "architecture"));
	return base_from_json(a, json_object_get(origin, "base"), &build->base, e);
}

/* True the first time. */
static bool is_news(const struct job *j, const char *text)
{
	json_t *known = json_child_object(j->build->memory, "known");
	bool is_new = !json_object_get(known, text);

	json_put_bool(known, text, true);
	return is_new;
}

static void warn_once(const struct job *j, const char *text)
{
	if (is_news(j, text))
		output_warning(j->in, "%s", text);
}

static bool read_model_config(struct job *j, struct err *e)
{
	j->model_config = json_object_get(j->build->memory, "config");
	if (j->model_config || !j->session)
		return true;

	const json_t *response = session_call(j->session, "ModelConfig.ModelGet", NULL, e);
	if (!response)
		return false;

	json_t *config = json_child_object(j->build->memory, "config");
	JSON_EACH_KEY (key, setting, json_object_get(response, "config"))
		json_object_set(config, key, json_object_get(setting, "value"));
	j->model_config = config;
	return true;
}

static const json_t *find_machine(const json_t *machines, const char *name)
{
	const json_t *found = json_object_get(machines, name);

	JSON_EACH_KEY (id, machine, machines)
		found = found ?: find_machine(json_object_get(machine, "containers"), name);
	return found;
}

/* The rule is application_default_base's, which runs only once the charm has been uploaded. */
static bool choose_base(struct job *j, struct err *e)
{
	struct charm_build *build = j->build;
	struct strings listed = charm_bases(j->arena, j->charm);
	const char *placed = NULL;

	if (build->base)
		return true;
	if (!str_empty(build->machine)) {
		const json_t *status =
			session_call(j->session, "Client.FullStatus",
				     json_pack("{s:[s]}", "patterns", build->machine), e);
		const json_t *machine =
			find_machine(json_object_get(status, "machines"), build->machine);

		if (!status ||
		    !base_from_json(j->arena, json_object_get(machine, "base"), &placed, e))
			return false;
	}
	placed = placed ?: build->machine_base;

	const char *base = placed && (!listed.count || strings_contain(listed, placed))
				   ? placed
				   : str_or(json_get_text(j->model_config, "default-base"),
					    base_preferred(listed));
	build->base = base_parse(j->lasting, str_or(base, base_of_host(j->arena)), e);
	return build->base != NULL;
}

static bool obtain_image(struct job *j, const char *store, struct err *e)
{
	const char *base = j->build->base;

	output_progress(j->in, "Fetching an image of %s", base);
	bool found = image_obtain(j->arena, store, base, j->model_config, &j->image, e);
	output_progress_end(j->in);
	return found ||
	       err_set(e, e->code,
		       "the charm's dependencies are built on %s, which has no image here: "
		       "%.600s\nAdd one with `geas add-image %s FILE`, or leave them out "
		       "with `--parts none`.",
		       base, e->msg, base);
}

/* `*known` is false if a dry run would have had to fetch the image. */
static bool choose_place(struct job *j, bool *known, struct err *e)
{
	const struct cloud_type *cloud = cloud_type_get(json_get_or(j->model_config, "type", ""));
	const char *store = path_join(j->arena, j->dependencies.juju_data, IMAGE_STORE);

	*known = true;
	j->place = "this host";
	if (cloud->shares_host)
		return true;
	if (!choose_base(j, e))
		return false;
	if (!image_find(j->arena, store, j->build->base, &j->image, e)) {
		if (e->code != ERR_NOT_FOUND)
			return false;
		if (!cloud->is_local && str_eq(j->build->base, base_of_host(j->arena)))
			return true;
		*known = !j->in->dry_run;
		if (*known && !obtain_image(j, store, e))
			return false;
	}
	j->place = j->build->base;
	j->dependencies.image = &j->image;
	return true;
}

static void show_end_of_log(const struct job *j, int log)
{
	bool is_cut = lseek(log, -LOG_TAIL, SEEK_END) > 0;
	struct err unread;

	if (!is_cut)
		lseek(log, 0, SEEK_SET);

	const char *text = str_or(fd_read_all(j->arena, log, 2 * LOG_TAIL, NULL, &unread), "");
	if (is_cut)
		text = arena_printf(j->arena, "...%s", strchrnul(text, '\n'));
	if (*text)
		output_warning(j->in, "the build said:\n%s", str_trim(j->arena, text));
}

static bool run_build(struct job *j, struct err *e)
{
	struct dependencies *d = &j->dependencies;
	bool is_shown = j->in->verbose || j->in->debug;
	SCOPED(fd_close) int log = is_shown ? dup(STDERR_FILENO) : memfd_create("log", MFD_CLOEXEC);

	if (log < 0)
		return err_errno(e, "cannot start the build");
	output_info(j->in, "Building the dependencies of %s with %s, on %s", d->recipe->directory,
		    d->recipe->installer, j->place);
	d->built = dependencies_build(d, log, e);
	if (d->built)
		return true;
	/* A file of its own must be whole, but a machine of this base can do without. */
	if (e->code == ERR_ALREADY_EXISTS && j->session) {
		json_put_bool(json_child_object(j->build->memory, "needless"), d->path, true);
		output_warning(j->in,
			       "the dependencies of %s could not be fetched, so it will use those "
			       "that %s has; --debug shows why",
			       d->recipe->directory, j->place);
		return true;
	}
	if (!is_shown)
		show_end_of_log(j, log);
	return err_set(e, ERR_REFUSED,
		       "cannot build the dependencies of %s on %s: %.700s\n"
		       "If its machines have them already, add `--parts none`.",
		       d->recipe->directory, j->place,
		       e->code == ERR_ALREADY_EXISTS ? "they could not be fetched" : e->msg);
}

static bool provide_dependencies(struct job *j, struct err *e)
{
	struct dependencies *d = &j->dependencies;
	bool known;

	d->juju_data = client_directory(j->arena, e);
	if (!d->juju_data || !read_model_config(j, e) || !choose_place(j, &known, e) ||
	    (known && !dependencies_locate(j->arena, d, e)))
		return false;
	if (d->built)
		return true;
	if (!j->in->dry_run)
		return json_get_bool(json_object_get(j->build->memory, "needless"), d->path) ||
		       run_build(j, e);
	warn_once(j, arena_printf(j->arena,
				  "the dependencies of %s would be built with %s, on %s; this "
				  "preview is of the charm without them",
				  d->recipe->directory, d->recipe->installer, j->place));
	return true;
}

/* Plain Python runs anywhere. */
static bool check_architecture(const struct job *j, const struct charm_listing *listing,
			       struct err *e)
{
	const char *wanted = str_or(j->build->architecture, version_architecture());

	for (size_t i = 0; !str_eq(wanted, version_architecture()) && i < listing->count; i++) {
		const char *path = listing->entries[i]->path;

		if (str_after(path, "venv/") && str_ends_with(path, ".so"))
			return err_set(
				e, ERR_NOT_SUPPORTED,
				"%s is built for %s, and the application is for %s; pack the "
				"charm on such a host",
				path, version_architecture(), wanted);
	}
	return true;
}

bool charm_build_list(struct invocation *in, struct session *s, struct charm_build *build,
		      const json_t *charm, struct charm_packing packing,
		      struct charm_listing *listing, struct err *e)
{
	struct arena *a = listing->arena;
	struct recipe recipe;
	struct job j = { a,     s ? s->arena : in->arena,   in, s, build,
			 charm, .dependencies = { &recipe } };
	int choice = str_index(choices, COUNT_OF(choices), build->parts ?: choices[PARTS_ALL]);

	build->memory = build->memory ?: json_keep(j.lasting, json_object());
	if (!charm_build_check_parts(build->parts, e) ||
	    !recipe_read(a, packing.directory, (enum parts_choice)choice, &recipe, e))
		return false;
	STRINGS_EACH (warning, recipe.warnings)
		warn_once(&j, warning);
	if (recipe.installer && !provide_dependencies(&j, e))
		return false;

	json_t *files = json_keep(a, json_deep_copy(packing.files) ?: json_object());
	json_put_nonempty(files, "dispatch", recipe_dispatch(a, &recipe, j.dependencies.built));
	packing.files = files;
	packing.dependencies = j.dependencies.built ? j.dependencies.path : NULL;
	packing.ignored = arena_printf(a, "%s\n%s", strings_join(a, recipe.ignored, "\n"),
				       str_or(packing.ignored, ""));
	if (!charm_list_directory(packing, listing, e))
		return err_wrap(e, "packing %s", packing.directory);
	return !packing.dependencies || check_architecture(&j, listing, e);
}
