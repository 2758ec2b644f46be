#include "spec/charm/project.h"

#include "base/file.h"
#include "spec/charm/archive.h"
#include "spec/charm/config.h"
#include "spec/charm/parts.h"

#define ENTRY_POINT "src/charm.py"

/* Nothing installs the charm's requirements: they come from the machine, lib/ or venv/. */
static const char dispatch[] = "#!/bin/sh\n"
			       "export JUJU_DISPATCH_PATH=\"${JUJU_DISPATCH_PATH:-$0}\"\n"
			       "export PYTHONPATH=\"lib:venv${PYTHONPATH:+:$PYTHONPATH}\"\n"
			       "exec python3 " ENTRY_POINT "\n";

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

/* bases: [BASE or {build-on: [BASE], run-on: [BASE]}] */
static bool add_listed_bases(struct arena *a, const struct yaml_node *bases, json_t *manifest,
			     struct err *e)
{
	if (!yaml_expect_sequence(bases, e))
		return false;
	YAML_EACH (item, bases) {
		const struct yaml_node *list =
			yaml_get(item, "run-on") ?: yaml_get(item, "build-on");
		if (!list && !charm_manifest_add_node(a, manifest, item, e))
			return false;
		if (!yaml_expect_sequence(list, e))
			return false;
		YAML_EACH (base, list)
			if (!charm_manifest_add_node(a, manifest, base, e))
				return false;
	}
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
	if (!add_listed_bases(a, yaml_get(root, "bases"), manifest, e) ||
	    !yaml_to_text(yaml_get(root, "base"), &base, e) || !yaml_expect_mapping(platforms, e))
		return false;
	if (base && !charm_manifest_add(a, manifest, base, (struct strings){ 0 }, e))
		return yaml_locate(yaml_get(root, "base"), e);
	YAML_EACH (platform, platforms)
		if (!add_platform(a, platform, base, manifest, e))
			return false;
	return true;
}

bool charm_project_read(struct arena *a, const char *directory, struct charm_project *project,
			struct err *e)
{
	*project = (struct charm_project){ directory };
	const char *path = path_join(a, directory, "charmcraft.yaml");
	if (!file_exists(path) || (has(directory, "metadata.yaml") && has_hooks(directory)))
		return true;

	struct yaml_input input = { .source = path, .last_key_wins = true };
	input.bytes = file_read(a, path, CHARM_MAX_FILE_BYTES, &input.length, e);
	project->root = input.bytes ? yaml_read(a, input, e) : NULL;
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
	if (project->root && !has_hooks(directory) && has(directory, ENTRY_POINT))
		json_put_text(files, "dispatch", dispatch);
	return files;
}
