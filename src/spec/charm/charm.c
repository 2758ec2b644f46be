/* Finds the files that describe a charm, and puts their parts together. */
#include "spec/charm/charm.h"

#include <errno.h>
#include <sys/stat.h>

#include "base/file.h"
#include "spec/charm/archive.h"
#include "spec/charm/config.h"
#include "spec/charm/parts.h"
#include "spec/charm/project.h"
#include "spec/os_base.h"

#define VERSION_MAX 100

enum part {
	METADATA,
	CONFIG,
	ACTIONS,
	MANIFEST,
	LXD_PROFILE,
	DOCUMENTS, /* those before this are YAML */
	REVISION = DOCUMENTS,
	VERSION,
	PARTS,
};

static const char *const file_names[PARTS] = {
	[METADATA] = "metadata.yaml",
	[CONFIG] = "config.yaml",
	[ACTIONS] = "actions.yaml",
	[MANIFEST] = "manifest.yaml",
	[LXD_PROFILE] = "lxd-profile.yaml",
	[REVISION] = "revision",
	[VERSION] = "version",
};

struct sources {
	struct charm_file files[PARTS];
	const struct yaml_node *documents[DOCUMENTS];
	struct charm_project project;
};

/* Each file's path becomes the one that errors should name. */
static bool load_directory(struct arena *a, const char *directory, struct sources *s, struct err *e)
{
	for (struct charm_file *file = s->files; file < s->files + PARTS; file++) {
		file->path = path_join(a, directory, file->path);
		struct stat info;
		if (stat(file->path, &info) != 0 ? errno == ENOENT : !S_ISREG(info.st_mode))
			continue;
		file->bytes = file_read(a, file->path, CHARM_MAX_FILE_BYTES, &file->length, e);
		if (!file->bytes)
			return false;
	}
	if (!charm_project_read(a, directory, &s->project, e))
		return false;
	return s->files[METADATA].bytes || s->project.root ||
	       err_set(e, ERR_NOT_VALID,
		       "%s is not a charm: it has no metadata.yaml or charmcraft.yaml", directory);
}

static bool load_archive(struct arena *a, const char *path, struct sources *s, struct err *e)
{
	if (!file_exists(path))
		return err_errno(e, "cannot read charm %s", path);
	if (!charm_archive_read(a, path, s->files, PARTS, CHARM_MAX_FILE_BYTES, e))
		return false;
	return s->files[METADATA].bytes ||
	       err_set(e, ERR_NOT_VALID, "the charm archive has no metadata.yaml at its top level");
}

static bool parse_documents(struct arena *a, struct sources *s, struct err *e)
{
	const struct yaml_node *config = yaml_get(s->project.root, "config");
	s->documents[METADATA] = s->project.root;
	s->documents[CONFIG] = yaml_is_null(config) ? NULL : config;
	s->documents[ACTIONS] = yaml_get(s->project.root, "actions");
	for (int part = 0; part < DOCUMENTS; part++) {
		const struct charm_file *file = &s->files[part];
		if (!file->bytes)
			continue;
		struct yaml_input input = { file->path, file->bytes, file->length,
					    .last_key_wins = true };
		s->documents[part] = yaml_read(a, input, e);
		if (!s->documents[part])
			return false;
	}
	return true;
}

static bool add(json_t *charm, const char *key, json_t *part)
{
	return json_put(charm, key, json_incref(part)) != NULL;
}

static bool add_metadata(struct arena *a, const struct sources *s, json_t *charm, struct err *e)
{
	const struct yaml_node *root = s->documents[METADATA];
	if (!add(charm, "meta", charm_read_metadata(a, root, e)))
		return false;
	STRINGS_EACH (key, STRINGS_OF("summary", "description"))
		if (s->files[METADATA].bytes && !yaml_get(root, key))
			return yaml_fail(root, e, "\"%s\" is required", key);
	return true;
}

static bool add_documents(struct arena *a, const struct sources *s, json_t *charm, struct err *e)
{
	const struct yaml_node *config = s->documents[CONFIG];
	const struct yaml_node *manifest = s->documents[MANIFEST];
	const struct yaml_node *profile = s->documents[LXD_PROFILE];
	const char *name = json_get_text(json_object_get(charm, "meta"), "name");
	json_child_object(charm, "config");
	if (config && !add(charm, "config", config_read_options(a, config, e)))
		return false;
	if (!add(charm, "actions", charm_read_actions(a, s->documents[ACTIONS], name, e)))
		return false;
	if (!manifest && s->project.root)
		add(charm, "manifest", s->project.manifest);
	else if (!add(charm, "manifest", charm_read_manifest(a, manifest, e)))
		return false;
	return yaml_is_null(profile) ||
	       add(charm, "lxd-profile", charm_read_lxd_profile(a, profile, e));
}

const char *charm_version_parse(struct arena *a, const char *text)
{
	text = str_skip_bom(text);
	text = str_after(text, "revision-id: ") ?: text; /* as bzr writes it */

	size_t length = strcspn(text, "\r\n");
	return arena_strndup(a, text, length < VERSION_MAX ? length : VERSION_MAX);
}

static bool add_revision(struct arena *a, const struct sources *s, json_t *charm, struct err *e)
{
	const char *content = str_skip_bom(str_or(s->files[REVISION].bytes, ""));
	const char *text = str_or(str_trim(a, content), "0");
	int64_t revision;
	if (!str_to_int(text, &revision) || revision < 0 || revision > INT32_MAX)
		return err_set(e, ERR_NOT_VALID, "%s:1: expected a revision number, not \"%.60s\"",
			       s->files[REVISION].path, text);
	json_put_int(charm, "revision", revision);
	json_put_nonempty(charm, "version",
			  charm_version_parse(a, str_or(s->files[VERSION].bytes, "")));
	return true;
}

json_t *charm_read(struct arena *a, const char *path, struct err *e)
{
	SCOPED(arena_free) struct arena scratch = { 0 };
	struct sources s = { 0 };
	for (int part = 0; part < PARTS; part++)
		s.files[part].path = file_names[part];

	json_t *charm = json_keep(a, json_object());
	bool valid = (dir_exists(path) ? load_directory : load_archive)(&scratch, path, &s, e) &&
		     parse_documents(&scratch, &s, e) && add_metadata(&scratch, &s, charm, e) &&
		     add_documents(&scratch, &s, charm, e) && add_revision(&scratch, &s, charm, e);
	return valid && charm_check_size(charm, e) ? charm : NULL;
}

bool charm_is_described_by(const char *path)
{
	return str_index(file_names, PARTS, path) >= 0;
}

bool charm_check_size(const json_t *charm, struct err *e)
{
	SCOPED(buf_free) struct buf text = { 0 };

	json_write(&text, charm);
	return text.len <= CHARM_DESCRIPTION_MAX ||
	       err_set(e, ERR_LIMIT,
		       "a charm's metadata, options and actions are limited to %zu MiB in all",
		       CHARM_DESCRIPTION_MAX / MIB);
}

static struct strings series_of(struct arena *a, const json_t *charm)
{
	return json_to_strings(a, json_object_get(json_object_get(charm, "meta"), "series"));
}

struct strings charm_bases(struct arena *a, const json_t *charm)
{
	struct strings bases = { 0 };
	JSON_EACH (json, json_object_get(json_object_get(charm, "manifest"), "bases")) {
		const char *base;
		struct err ignored;
		if (base_from_json(a, json, &base, &ignored) && base)
			strings_add(a, &bases, base);
	}
	struct strings series = bases.count ? (struct strings){ 0 } : series_of(a, charm);
	STRINGS_EACH (name, series) {
		const char *base = base_from_series(name);
		if (base)
			strings_add_once(a, &bases, base);
	}
	return bases;
}

struct strings charm_bindable_endpoints(struct arena *a, const json_t *charm)
{
	json_t *all = json_keep(a, json_object());

	STRINGS_EACH (section, STRINGS_OF("provides", "requires", "peers", "extra-bindings"))
		json_object_update(all, json_object_get(json_object_get(charm, "meta"), section));
	return json_sorted_keys(a, all);
}

bool charm_is_for_kubernetes(const json_t *charm)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const json_t *meta = json_object_get(charm, "meta");
	return json_object_get(meta, "containers") || json_object_get(meta, "deployment") ||
	       strings_contain(series_of(&a, charm), "kubernetes");
}
