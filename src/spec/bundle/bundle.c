/* Reads a bundle's documents, merges them, and checks the whole. */
#include "base/file.h"
#include "base/suggest.h"
#include "spec/bundle/parts.h"
#include "spec/names.h"
#include "spec/offer_url.h"

/* "variables" means nothing, but by custom it holds anchors. */
#define BUNDLE_KEYS                                                                              \
	"applications machines relations saas default-base series description tags bundle name " \
	"type docs issues source website variables"
#define APPLICATION_KEYS                                                                     \
	"charm channel revision base series num_units scale to options constraints storage " \
	"devices bindings resources expose trust annotations offers exposed-endpoints"
#define MACHINE_KEYS "base series constraints annotations"

static void warn(struct bundle_reader *r, const struct yaml_node *node, const char *message)
{
	strings_add(r->arena, &r->bundle->warnings,
		    arena_printf(r->arena, "%s:%d: %s", node->source, node->line, message));
}

static void warn_of_unknown_keys(struct bundle_reader *r, const struct yaml_node *node,
				 const char *keys)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct strings known = strings_split(&a, keys, " ");
	YAML_EACH (member, node)
		if (member->key && !strings_contain(known, member->key))
			warn(r, member,
			     arena_printf(&a, "ignoring unknown key \"%s\"%s", member->key,
					  suggest_hint(&a, member->key, known)));
}

/* Before merging, which would drop a misspelt key whose value is null. */
static void warn_of_misspellings(struct bundle_reader *r, const struct yaml_node *document)
{
	warn_of_unknown_keys(r, document, BUNDLE_KEYS);
	YAML_EACH (application, yaml_get(document, "applications")) {
		warn_of_unknown_keys(r, application, APPLICATION_KEYS);
		YAML_EACH (offer, yaml_get(application, "offers"))
			warn_of_unknown_keys(r, offer, "endpoints acl");
		YAML_EACH (endpoint, yaml_get(application, "exposed-endpoints"))
			warn_of_unknown_keys(r, endpoint, "expose-to-spaces expose-to-cidrs");
	}
	YAML_EACH (machine, yaml_get(document, "machines"))
		warn_of_unknown_keys(r, machine, MACHINE_KEYS);
	YAML_EACH (saas, yaml_get(document, "saas"))
		warn_of_unknown_keys(r, saas, "url");
}

static bool check_sections(const struct yaml_node *document, struct err *e)
{
	const struct yaml_node *applications = yaml_get(document, "applications");
	if (applications && applications->count > BUNDLE_MAX_APPLICATIONS) {
		err_set(e, ERR_LIMIT, "more than the limit of %d applications",
			BUNDLE_MAX_APPLICATIONS);
		return yaml_locate(applications, e);
	}
	return yaml_expect_mapping(document, e) && yaml_expect_mapping(applications, e) &&
	       yaml_expect_mapping(yaml_get(document, "machines"), e) &&
	       yaml_expect_mapping(yaml_get(document, "saas"), e) &&
	       yaml_expect_sequence(yaml_get(document, "relations"), e);
}

/* What belongs to one site stays out of the bundle itself, so that the bundle can be shared. */
static bool refuse_site_settings(const struct yaml_node *entities, struct err *e)
{
	YAML_EACH (entity, entities) {
		YAML_EACH (member, entity) {
			if (str_eq(member->key, "offers") ||
			    str_eq(member->key, "exposed-endpoints"))
				return yaml_fail(member, e, "\"%s\" can only be in an overlay",
						 member->key);
			if (str_eq(member->key, "constraints") &&
			    strstr(str_or(member->text, ""), "image-id="))
				return yaml_fail(member, e,
						 "\"image-id\" can only be in an overlay");
		}
	}
	return true;
}

static bool add_document(struct bundle_reader *r, const struct yaml_node *document)
{
	struct bundle *bundle = r->bundle;
	if (!check_sections(document, r->error))
		return false;
	if (yaml_get(document, "services") && !yaml_get(document, "applications"))
		return yaml_fail(yaml_get(document, "services"), r->error,
				 "\"services\" is the old name of \"applications\"; rename it");
	warn_of_misspellings(r, document);
	if (bundle->root) {
		bundle->root = bundle_overlay(r->arena, bundle->root, document);
		return check_sections(bundle->root, r->error);
	}
	bundle->root = document;
	return refuse_site_settings(yaml_get(document, "applications"), r->error) &&
	       refuse_site_settings(yaml_get(document, "machines"), r->error);
}

/* Juju takes the last of repeated keys, so that is only worth a warning. */
static const struct yaml_node *read_documents(struct bundle_reader *r, struct yaml_input input)
{
	struct err strict;
	const struct yaml_node *documents = yaml_read_all(r->arena, input, &strict);
	if (documents)
		return documents;
	input.last_key_wins = true;
	documents = yaml_read_all(r->arena, input, r->error);
	if (documents)
		strings_add(r->arena, &r->bundle->warnings, arena_strdup(r->arena, strict.msg));
	return documents;
}

static bool add_text(struct bundle_reader *r, struct yaml_input input)
{
	const struct yaml_node *documents = read_documents(r, input);
	YAML_EACH (document, documents)
		if (!yaml_is_null(document) && !add_document(r, document))
			return false;
	return documents &&
	       (r->bundle->root || yaml_fail(documents, r->error, "the bundle is empty"));
}

static bool add_file(struct bundle_reader *r, const char *path)
{
	struct yaml_input input = { .source = path };
	input.bytes = file_read(r->arena, path, YAML_MAX_BYTES, &input.length, r->error);
	return input.bytes && add_text(r, input);
}

static bool add_overlays(struct bundle_reader *r, struct strings paths)
{
	STRINGS_EACH (path, paths)
		if (!add_file(r, path))
			return false;
	return true;
}

static bool add_header(struct bundle_reader *r)
{
	const struct yaml_node *root = r->bundle->root;
	const struct yaml_node *applications = yaml_get(root, "applications");
	const struct yaml_node *kind = yaml_get(root, "bundle");
	const char *description = NULL;
	if (!yaml_is_null(kind)) {
		err_set(r->error, ERR_NOT_SUPPORTED,
			"\"bundle\" marks a bundle for Kubernetes; only machines are supported");
		return yaml_locate(kind, r->error);
	}
	if ((!applications || applications->count == 0) && !r->describes_model)
		return yaml_fail(root, r->error, "at least one application must be specified");
	if (!yaml_to_text(yaml_get(root, "description"), &description, r->error))
		return false;
	json_put_nonempty(r->bundle->value, "description", description);
	return bundle_add_base(r, root, "default-base", r->bundle->value);
}

static bool add_saas(struct bundle_reader *r, const struct yaml_node *node, json_t *into)
{
	const char *url;
	struct offer_url parts;
	if (!application_name_valid(node->key))
		return yaml_fail(node, r->error, "invalid saas name \"%s\"", node->key);
	if (json_object_get(json_object_get(r->bundle->value, "applications"), node->key))
		return yaml_fail(node, r->error, "\"%s\" is also an application", node->key);
	if (!yaml_require_text(node, "url", &url, r->error))
		return false;
	if (!offer_url_parse(r->arena, url, &parts, r->error) || parts.endpoint)
		return yaml_fail(
			yaml_get(node, "url"), r->error,
			"invalid offer \"%s\"; write it like [CONTROLLER:][USER/]MODEL.OFFER", url);
	json_put_text(into, "url", url);
	return true;
}

static bool add_entities(struct bundle_reader *r, const char *key,
			 bool (*add)(struct bundle_reader *, const struct yaml_node *, json_t *))
{
	json_t *section = json_child_object(r->bundle->value, key);
	YAML_EACH (node, yaml_get(r->bundle->root, key))
		if (!add(r, node, json_child_object(section, node->key)))
			return false;
	return true;
}

const char *bundle_end_application(struct arena *a, const struct yaml_node *end)
{
	return end->text ? arena_strndup(a, end->text, strcspn(end->text, ":")) : NULL;
}

static bool add_end(struct bundle_reader *r, const struct yaml_node *end, json_t *relation)
{
	const json_t *applications = json_object_get(r->bundle->value, "applications");
	const char *name = bundle_end_application(r->arena, end);
	const char *endpoint = name ? str_after(end->text + strlen(name), ":") : NULL;
	if (!application_name_valid(name) || (endpoint && !endpoint_name_valid(endpoint)))
		return yaml_fail(end, r->error,
				 "expected APPLICATION or APPLICATION:ENDPOINT, not %.80s",
				 json_text(r->arena, end->value));
	if (!json_object_get(applications, name) &&
	    !json_object_get(json_object_get(r->bundle->value, "saas"), name))
		return yaml_fail(
			end, r->error, "application \"%s\" is not in the bundle%s", name,
			suggest_hint(r->arena, name, json_sorted_keys(r->arena, applications)));
	if (str_eq(name, json_get_text(json_array_get(relation, 0), "application")))
		return yaml_fail(end, r->error, "\"%s\" cannot be related to itself", name);
	json_t *json = json_push(relation, json_object());
	json_put_text(json, "application", name);
	json_put_nonempty(json, "endpoint", endpoint);
	return true;
}

static bool add_relations(struct bundle_reader *r)
{
	json_t *relations = json_child_array(r->bundle->value, "relations");
	json_t *seen = json_keep(r->arena, json_object());
	json_int_t index = 0;

	r->bundle->related = json_keep(r->arena, json_object());
	YAML_EACH (node, yaml_get(r->bundle->root, "relations")) {
		if (json_array_size(node->value) != 2)
			return yaml_fail(node, r->error,
					 "a relation is a list of two, like [web, db:admin]");
		json_t *relation = json_keep(r->arena, json_array());
		if (!add_end(r, node->children[0], relation) ||
		    !add_end(r, node->children[1], relation))
			return false;
		JSON_EACH (end, relation)
			json_push(json_child_array(r->bundle->related,
						   json_get_text(end, "application")),
				  json_integer(index));
		index++;

		struct strings sorted =
			STRINGS_OF(node->children[0]->text, node->children[1]->text);
		strings_sort(sorted);
		const char *key = strings_join(r->arena, sorted, " ");
		if (json_object_get(seen, key))
			warn(r, node,
			     arena_printf(r->arena, "relation \"%s\" is listed twice", key));
		else
			json_array_append(relations, relation);
		json_put_bool(seen, key, true);
	}
	return true;
}

static bool finish(struct bundle_reader *r)
{
	return add_header(r) && add_entities(r, "applications", bundle_add_application) &&
	       add_entities(r, "machines", bundle_add_machine) &&
	       add_entities(r, "saas", add_saas) && bundle_place_units(r) && add_relations(r);
}

bool bundle_read(struct arena *a, const char *path, struct strings overlay_paths,
		 struct bundle *bundle, struct err *e)
{
	*bundle = (struct bundle){ .value = json_keep(a, json_object()) };
	struct bundle_reader r = { a, e, bundle };
	return add_file(&r, dir_exists(path) ? path_join(a, path, "bundle.yaml") : path) &&
	       add_overlays(&r, overlay_paths) && finish(&r);
}

static bool refuse_file(const struct yaml_node *node, struct err *e)
{
	return yaml_fail(node, e, "a downloaded bundle cannot use the local file \"%s\"",
			 str_or(node->text, ""));
}

static bool refuse_files(const struct yaml_node *entities, struct err *e)
{
	YAML_EACH (entity, entities) {
		const struct yaml_node *charm = yaml_get(entity, "charm");

		if (charm && charm->text && (*charm->text == '.' || *charm->text == '/'))
			return refuse_file(charm, e);
		YAML_EACH (resource, yaml_get(entity, "resources"))
			if (!json_is_integer(resource->value) && !yaml_is_null(resource))
				return refuse_file(resource, e);
		YAML_EACH (section, entity)
			YAML_EACH (member, section)
				if (member->text && bundle_is_include(member->text))
					return refuse_file(member, e);
	}
	return true;
}

bool bundle_read_foreign(struct arena *a, struct yaml_input input, struct strings overlay_paths,
			 struct bundle *bundle, struct err *e)
{
	*bundle = (struct bundle){ .value = json_keep(a, json_object()) };
	struct bundle_reader r = { a, e, bundle };
	return add_text(&r, input) && refuse_files(yaml_get(bundle->root, "applications"), e) &&
	       refuse_files(yaml_get(bundle->root, "machines"), e) &&
	       add_overlays(&r, overlay_paths) && finish(&r);
}

static bool parse(struct bundle_reader r, const char *text)
{
	*r.bundle = (struct bundle){ .value = json_keep(r.arena, json_object()) };
	r.without_files = true;

	struct yaml_input input = { "bundle", text, strlen(text) };
	/* An export has no aliases, and is as large as its model. */
	if (r.describes_model)
		input.most_bytes = input.most_values = SIZE_MAX;
	return add_text(&r, input) && finish(&r);
}

bool bundle_parse(struct arena *a, const char *text, struct bundle *bundle, struct err *e)
{
	return parse((struct bundle_reader){ a, e, bundle }, text);
}

bool bundle_parse_model(struct arena *a, const char *text, struct bundle *bundle, struct err *e)
{
	return parse((struct bundle_reader){ a, e, bundle, .describes_model = true }, text);
}
