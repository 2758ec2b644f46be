/* pack. It needs no controller. */
#include "base/file.h"
#include "cli/cmd/charm/build.h"
#include "cli/command_list.h"
#include "cli/render/output.h"
#include "cli/saved_file.h"
#include "spec/charm/charm.h"
#include "spec/charm/project.h"
#include "spec/os_base.h"
#include "spec/version.h"

struct pack_options {
	const char *output, *base, *parts;
};

/* Which of the charms that a project describes is made. All are NULL if it describes none. */
struct platform {
	const char *name, *base;
	const json_t *manifest;
};

/* Those of a manifest that this host can build for. */
static void add_own_bases(struct arena *a, const json_t *manifest, struct strings *bases)
{
	JSON_EACH (entry, json_object_get(manifest, "bases")) {
		struct strings architectures =
			json_to_strings(a, json_object_get(entry, "architectures"));
		const char *base;
		struct err checked_already;

		if ((!architectures.count || strings_contain(architectures, "all") ||
		     strings_contain(architectures, version_architecture())) &&
		    base_from_json(a, entry, &base, &checked_already))
			strings_add(a, bases, base);
	}
}

/* For a base that the project does not list, as if it listed BASE:ARCHITECTURE. */
static void invent_platform(struct arena *a, struct platform *platform)
{
	const char *name = "", *channel = "";

	str_cut(a, platform->base, '@', &name, &channel);
	platform->name = arena_printf(a, "%s-%s", platform->base, version_architecture());
	platform->manifest =
		json_keep(a, json_pack("{s:[{s:s, s:s, s:[s]}]}", "bases", "name", name, "channel",
				       channel, "architectures", version_architecture()));
}

static bool choose_platform(struct invocation *in, const char *directory, const json_t *charm,
			    struct platform *platform, struct err *e)
{
	struct arena *a = in->arena;
	const json_t *platforms = NULL;
	struct strings all = { 0 };

	if (file_exists(path_join(a, directory, "charmcraft.yaml"))) {
		const struct yaml_node *root = charm_project_document(a, directory, e);

		platforms = root ? charm_project_platforms(a, root, e) : NULL;
		if (!platforms)
			return false;
	}
	JSON_EACH_KEY (name, manifest, platforms)
		add_own_bases(a, manifest, &all);
	platform->base = platform->base ?: base_preferred(all);
	JSON_EACH_KEY (name, manifest, platforms) {
		struct strings own = { 0 };

		add_own_bases(a, manifest, &own);
		if (!platform->name && strings_contain(own, platform->base))
			*platform = (struct platform){ name, platform->base, manifest };
	}
	if (!platform->base && json_object_size(platforms))
		return err_set(e, ERR_NOT_SUPPORTED, "%s has no platform for %s, only %s",
			       directory, version_architecture(),
			       strings_join(a, json_sorted_keys(a, platforms), ", "));
	if (platform->base && !platform->name) {
		struct strings listed = all.count ? all : charm_bases(a, charm);

		if (listed.count && !strings_contain(listed, platform->base))
			output_warning(in, "%s does not list %s, only %s", directory,
				       platform->base, strings_join(a, listed, ", "));
		invent_platform(a, platform);
	}
	return true;
}

static const char *choose_path(struct arena *a, const char *output, const json_t *charm,
			       const char *platform)
{
	const char *name = arena_printf(a, "%s%s%s.charm",
					json_get_text(json_object_get(charm, "meta"), "name"),
					platform ? "_" : "", str_or(platform, ""));

	name = str_replace(a, name, "/", "-");
	if (str_empty(output))
		return name;
	if (file_exists(output) && !dir_exists(output))
		return output;
	if (str_ends_with(output, ".charm") && !dir_exists(output))
		return output;
	return arena_printf(a, "%s%s%s", output, str_ends_with(output, "/") ? "" : "/", name);
}

static bool save(struct arena *a, const struct charm_listing *listing, const char *path,
		 struct err *e)
{
	SCOPED(saved_file_close) struct saved_file file = { .fd = -1 };

	return dir_make(path_parent(a, path), 0777, e) && saved_file_begin(a, &file, path, e) &&
	       charm_write(listing, arena_printf(a, "/proc/self/fd/%d", file.fd), e) &&
	       saved_file_finish(&file, 0666, e);
}

static bool pack(struct invocation *in, struct err *e)
{
	struct arena *a = in->arena;
	const struct pack_options *o = in->options;
	const char *directory = in->args.count ? in->args.items[0] : ".";
	struct platform platform = { 0 };

	if (!charm_build_check_parts(o->parts, e))
		return false;
	if (o->base && !(platform.base = base_parse(a, o->base, e)))
		return err_set(e, ERR_USAGE, "error in --base: %s", e->msg);
	if (!dir_exists(directory))
		return err_set(e, ERR_NOT_FOUND, "\"%s\" is not a directory", directory);

	const json_t *charm = charm_read(a, directory, e);
	if (!charm || !choose_platform(in, directory, charm, &platform, e))
		return false;

	json_t *files = json_keep(a, json_object());
	struct charm_build build = { o->parts, platform.base };
	struct charm_listing listing = { a };
	struct charm_packing packing = { directory, .ignored = "/*.charm", .files = files,
					 .output =
						 choose_path(a, o->output, charm, platform.name) };

	if (platform.manifest)
		json_put_text(files, "manifest.yaml",
			      yaml_format(a, platform.manifest, YAML_AS_INSERTED));
	if (!charm_build_list(in, NULL, &build, charm, packing, &listing, e) ||
	    !save(a, &listing, packing.output, e))
		return false;
	output_printf(in, "Packed %s\n", packing.output);
	return true;
}

#define OPTION(member) AT(struct pack_options, member)

static const struct flag pack_flags[] = {
	{ "output", 'o', "A directory for the file, or FILE.charm (default .)", OPTION(output) },
	{ "base", 0, "The base to build on and for, such as ubuntu@24.04", OPTION(base) },
	{ "parts", 0, PARTS_FLAG_HELP, OPTION(parts) },
	{ 0 },
};

const struct command cmd_pack = {
	.name = "pack",
	.usage = "[<directory>]",
	.summary = "Write a charm or a charmcraft project as a .charm file.",
	.help = "Python dependencies come from requirements.txt, uv.lock or poetry.lock. They are\n"
		"built once, in a sandbox of the base, and kept until the lock file changes.\n"
		"The same files give the same bytes. `geas deploy ./project` needs no pack.\n"
		"\n"
		"Parts with other plugins, and scripts such as override-build, are refused.\n"
		"With `--parts python` they are skipped, and with `--parts none` nothing is built.\n"
		"\n"
		"Examples:\n"
		"    geas pack\n"
		"    geas pack ./web --base ubuntu@24.04 -o dist\n",
	.max_args = 1,
	OPTIONS(struct pack_options, pack_flags),
	.run = pack,
};
