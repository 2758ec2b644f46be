#include "spec/charm/project.h"

#include "base/file.h"
#include "spec/charm/archive.h"
#include "spec/charm/config.h"
#include "spec/charm/parts.h"
#include "spec/version.h"

static const char metadata_keys[] = "subordinate provides requires peers extra-bindings storage "
				    "resources devices containers assumes charm-user terms series";

static bool has(const char *directory, const char *name)
{
	SCOPED(arena_free) struct arena a = { 0 };
	return file_exists(path_join(&a, directory, name));
}

static bool has_hooks(const char *directory)
{
	return has(directory, "dispatch") || has(directory, "hooks");
}

/* BASE or {build-on: [BASE], run-on: [BASE]} */
static bool add_listed_base(struct arena *a, const struct yaml_node *item, json_t *manifest,
			    struct err *e)
{
	const struct yaml_node *list = yaml_get(item, "run-on") ?: yaml_get(item, "build-on");
	if (!list)
		return charm_manifest_add_node(a, manifest, item, e);
	if (!yaml_expect_sequence(list, e))
		return false;
	YAML_EACH (base, list)
		if (!charm_manifest_add_node(a, manifest, base, e))
			return false;
	return true;
}

/* A platform builds for its own name, unless it says otherwise. Both are [BASE:]ARCHITECTURE. */
static bool add_platform(struct arena *a, const struct yaml_node *platform, const char *base,
			 json_t *manifest, struct err *e)
{
	const struct yaml_node *build_for = yaml_get(platform, "build-for");
	struct strings targets = { 0 };
	strings_add(a, &targets, build_for && build_for->text ? build_for->text : platform->key);
	if (build_for && !build_for->text && !yaml_to_strings(a, build_for, &targets, e))
		return false;

	for (size_t i = 0; i < targets.count; i++) {
		const char *own_base = base;
		const char *architecture = targets.items[i];
		str_cut(a, architecture, ':', &own_base, &architecture);
		if (!own_base)
			return yaml_fail(platform, e, "platform \"%s\" needs a \"base\"",
					 platform->key);
		struct strings architectures = { &architecture, !str_eq(architecture, "all") };
		if (!charm_manifest_add(a, manifest, own_base, architectures, e))
			return yaml_locate(platform, e);
	}
	return true;
}

static bool add_bases(struct arena *a, const struct yaml_node *root, json_t *manifest,
		      struct err *e)
{
	const struct yaml_node *platforms = yaml_get(root, "platforms");
	const char *base = NULL;
	if (!yaml_expect_sequence(yaml_get(root, "bases"), e) ||
	    !yaml_to_text(yaml_get(root, "base"), &base, e) || !yaml_expect_mapping(platforms, e))
		return false;
	YAML_EACH (item, yaml_get(root, "bases"))
		if (!add_listed_base(a, item, manifest, e))
			return false;
	if (base && !charm_manifest_add(a, manifest, base, (struct strings){ 0 }, e))
		return yaml_locate(yaml_get(root, "base"), e);
	YAML_EACH (platform, platforms)
		if (!add_platform(a, platform, base, manifest, e))
			return false;
	return true;
}

const struct yaml_node *charm_project_document(struct arena *a, const char *directory,
					       struct err *e)
{
	struct yaml_input input = { path_join(a, directory, "charmcraft.yaml"),
				    .last_key_wins = true };
	input.bytes = file_read(a, input.source, CHARM_MAX_FILE_BYTES, &input.length, e);
	return input.bytes ? yaml_read(a, input, e) : NULL;
}

bool charm_project_read(struct arena *a, const char *directory, struct charm_project *project,
			struct err *e)
{
	*project = (struct charm_project){ directory };
	if (!has(directory, "charmcraft.yaml") ||
	    (has(directory, "metadata.yaml") && has_hooks(directory)))
		return true;

	project->root = charm_project_document(a, directory, e);
	project->manifest = json_keep(a, json_pack("{s[]}", "bases"));
	const char *type;
	return project->root && yaml_expect_mapping(project->root, e) &&
	       yaml_to_choice(yaml_get(project->root, "type"), "charm", &type, e) &&
	       add_bases(a, project->root, project->manifest, e);
}

static json_t *metadata_of(struct arena *a, const struct yaml_node *root, struct err *e)
{
	const json_t *meta = charm_read_metadata(a, root, e);
	if (!meta)
		return NULL;
	json_t *metadata = json_keep(a, json_object());
	STRINGS_EACH (key, STRINGS_OF("name", "summary", "description"))
		json_put_text(metadata, key, json_get_text(meta, key));
	YAML_EACH (member, root) {
		if (str_eq(member->key, "title"))
			json_put_text(metadata, "display-name", member->text);
		if (str_has_word(metadata_keys, member->key))
			json_object_set(metadata, member->key, member->value);
	}
	return metadata;
}

/* Through the options' types, so that a default of 20.10 for a string keeps its last digit. */
static json_t *config_of(struct arena *a, const struct yaml_node *config, struct err *e)
{
	json_t *options = config_read_options(a, config, e);
	return options ? json_keep(a, json_pack("{sO}", "options", options)) : NULL;
}

static json_t *actions_of(struct arena *a, const struct yaml_node *actions, struct err *e)
{
	json_t *copy = json_keep(a, json_deep_copy(actions->value));
	YAML_EACH (action, actions) {
		struct strings required = { 0 };
		if (!yaml_to_strings(a, yaml_get(action, "required"), &required, e))
			return NULL;
		if (required.count)
			json_put(json_object_get(copy, action->key), "required",
				 json_from_strings(required));
	}
	return copy;
}

/* A manifest's channel is written without its risk. */
static json_t *manifest_of(struct arena *a, const json_t *manifest)
{
	json_t *copy = json_keep(a, json_deep_copy(manifest));
	JSON_EACH (base, json_object_get(copy, "bases")) {
		const char *channel = json_get_text(base, "channel");
		json_put_text(base, "channel", arena_strndup(a, channel, strcspn(channel, "/")));
	}
	return copy;
}

/* ubuntu-22.04-amd64-arm64, and so on for each base. */
static const char *name_by_bases(struct arena *a, const json_t *manifest)
{
	struct strings names = { 0 };
	JSON_EACH (base, json_object_get(manifest, "bases")) {
		struct strings architectures =
			json_to_strings(a, json_object_get(base, "architectures"));
		strings_add(a, &names,
			    arena_printf(a, "%s-%s-%s", json_get_text(base, "name"),
					 json_get_text(base, "channel"),
					 str_or(strings_join(a, architectures, "-"),
						version_architecture())));
	}
	return strings_join(a, names, "_");
}

json_t *charm_project_platforms(struct arena *a, const struct yaml_node *root, struct err *e)
{
	const struct yaml_node *base = yaml_get(root, "base");
	json_t *platforms = json_keep(a, json_object());
	if (!add_bases(a, root, json_keep(a, json_object()), e))
		return NULL;
	YAML_EACH (item, yaml_get(root, "bases")) {
		json_t *manifest = json_keep(a, json_object());
		if (!add_listed_base(a, item, manifest, e))
			return NULL;
		manifest = manifest_of(a, manifest);
		json_object_set(platforms, name_by_bases(a, manifest), manifest);
	}
	YAML_EACH (platform, yaml_get(root, "platforms")) {
		json_t *manifest = json_keep(a, json_object());
		if (!add_platform(a, platform, base ? base->text : NULL, manifest, e))
			return NULL;
		json_object_set(platforms, str_replace(a, platform->key, ":", "-"),
				manifest_of(a, manifest));
	}
	return platforms;
}

const char *charm_project_dispatch(struct arena *a, const char *entry_point)
{
	return arena_printf(a,
			    "#!/bin/sh\n"
			    "export JUJU_DISPATCH_PATH=\"${JUJU_DISPATCH_PATH:-$0}\"\n"
			    "export PYTHONPATH=\"lib:venv${PYTHONPATH:+:$PYTHONPATH}\"\n"
			    "exec python3 %s\n",
			    entry_point);
}

json_t *charm_project_files(struct arena *a, const struct charm_project *project, struct err *e)
{
	const char *directory = project->directory;
	const struct {
		const char *path;
		const struct yaml_node *node;
		json_t *(*convert)(struct arena *a, const struct yaml_node *node, struct err *e);
	} documents[] = {
		{ "metadata.yaml", project->root, metadata_of },
		{ "config.yaml", yaml_get(project->root, "config"), config_of },
		{ "actions.yaml", yaml_get(project->root, "actions"), actions_of },
	};
	json_t *files = json_keep(a, json_object());
	for (size_t i = 0; i < COUNT_OF(documents); i++) {
		if (yaml_is_null(documents[i].node) || has(directory, documents[i].path))
			continue;
		const json_t *value = documents[i].convert(a, documents[i].node, e);
		if (!value)
			return NULL;
		json_put_text(files, documents[i].path, yaml_format(a, value, YAML_AS_INSERTED));
	}
	if (project->root && !has(directory, "manifest.yaml"))
		json_put_text(files, "manifest.yaml",
			      yaml_format(a, manifest_of(a, project->manifest), YAML_AS_INSERTED));
	if (project->root && !has_hooks(directory) && has(directory, CHARM_ENTRY_POINT))
		json_put_text(files, "dispatch", charm_project_dispatch(a, CHARM_ENTRY_POINT));
	return files;
}
