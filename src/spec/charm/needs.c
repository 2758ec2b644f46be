/* What metadata.yaml asks to be given: storage, resources, devices and containers. */
#include "spec/charm/parts.h"
#include "spec/names.h"
#include "spec/size.h"

#define UNBOUNDED (-1)

struct count_range {
	int64_t least, most;
};

/* N, N-M, N- or N+ */
static bool parse_range(const char *text, struct count_range *range)
{
	SCOPED(arena_free) struct arena a = { 0 };
	size_t digits = strspn(text, "0123456789");
	const char *rest = text + digits;
	if (!str_to_int(arena_strndup(&a, text, digits), &range->least))
		return false;
	if (str_eq(rest, "-") || str_eq(rest, "+")) {
		range->most = UNBOUNDED;
		return true;
	}
	range->most = range->least;
	return (!*rest || str_to_int(str_after(rest, "-"), &range->most)) &&
	       range->most >= max_i64(range->least, 1);
}

static bool add_count(const struct yaml_node *multiple, json_t *store, struct err *e)
{
	const char *text = "1";
	if (!yaml_is_null(multiple) && !yaml_require_text(multiple, "range", &text, e))
		return false;
	struct count_range range;
	if (!parse_range(text, &range))
		return yaml_fail(yaml_get(multiple, "range"), e,
				 "invalid range \"%s\"; write it like 2, 1-4 or 0+", text);
	json_put_int(store, "count-min", range.least);
	json_put_int(store, "count-max", range.most);
	return true;
}

static bool add_minimum_size(const struct yaml_node *node, json_t *store, struct err *e)
{
	const char *text = "0";
	int64_t size;
	if (!yaml_to_text(node, &text, e))
		return false;
	if (!size_parse(text, &size, e))
		return yaml_locate(node, e);
	json_put_int(store, "minimum-size", size);
	return true;
}

static bool add_properties(const struct yaml_node *properties, json_t *store, struct err *e)
{
	if (!yaml_expect_sequence(properties, e))
		return false;
	YAML_EACH (node, properties) {
		const char *property = NULL;
		if (!yaml_to_choice(node, "transient", &property, e))
			return false;
		if (property)
			json_push(json_child_array(store, "properties"), json_from_text(property));
	}
	return true;
}

static bool read_storage(const struct yaml_node *node, json_t *store, struct err *e)
{
	const char *type;
	const char *description = "";
	const char *location = "";
	bool shared = false;
	bool read_only = false;
	if (!endpoint_name_valid(node->key))
		return yaml_fail(node, e, "invalid storage name \"%s\"", node->key);
	if (!yaml_require_text(node, "type", &type, e) ||
	    !yaml_to_choice(yaml_get(node, "type"), "block filesystem", &type, e) ||
	    !yaml_to_text(yaml_get(node, "description"), &description, e) ||
	    !yaml_to_text(yaml_get(node, "location"), &location, e) ||
	    !yaml_to_bool(yaml_get(node, "shared"), &shared, e) ||
	    !yaml_to_bool(yaml_get(node, "read-only"), &read_only, e))
		return false;
	if (*location && str_eq(type, "block"))
		return yaml_fail(yaml_get(node, "location"), e,
				 "block storage \"%s\" cannot have a location", node->key);

	json_put_text(store, "name", node->key);
	json_put_text(store, "description", description);
	json_put_text(store, "type", type);
	json_put_bool(store, "shared", shared);
	json_put_bool(store, "read-only", read_only);
	json_put_nonempty(store, "location", location);
	return add_count(yaml_get(node, "multiple"), store, e) &&
	       add_minimum_size(yaml_get(node, "minimum-size"), store, e) &&
	       add_properties(yaml_get(node, "properties"), store, e);
}

static bool is_file_name(const char *name)
{
	return *name && !strchr(name, '/') && !str_eq(name, ".") && !str_eq(name, "..");
}

static bool read_resource(const struct yaml_node *node, json_t *resource, struct err *e)
{
	const char *type = "file";
	const char *description = "";
	const char *filename = "";
	if (!is_file_name(node->key))
		return yaml_fail(node, e, "invalid resource name \"%s\"", node->key);
	if (!yaml_to_choice(yaml_get(node, "type"), "file oci-image", &type, e) ||
	    !yaml_to_text(yaml_get(node, "description"), &description, e))
		return false;
	if (str_eq(type, "file") && !yaml_require_text(node, "filename", &filename, e))
		return false;
	if (*filename && !is_file_name(filename))
		return yaml_fail(yaml_get(node, "filename"), e,
				 "\"filename\" must be a name with no directory, not \"%s\"",
				 filename);

	json_put_text(resource, "name", node->key);
	json_put_text(resource, "type", type);
	json_put_text(resource, "path", filename);
	json_put_text(resource, "description", description);
	return true;
}

static bool read_device(const struct yaml_node *node, json_t *device, struct err *e)
{
	const char *type;
	const char *description = "";
	struct count_range range = { 1, 1 };
	if (!yaml_require_text(node, "type", &type, e) ||
	    !yaml_to_text(yaml_get(node, "description"), &description, e) ||
	    !yaml_to_int(yaml_get(node, "countmin"), &range.least, e) ||
	    !yaml_to_int(yaml_get(node, "countmax"), &range.most, e))
		return false;
	if (range.least < 0 || range.most < range.least)
		return yaml_fail(node, e, "device \"%s\" needs 0 <= countmin <= countmax",
				 node->key);

	json_put_text(device, "Name", node->key);
	json_put_text(device, "Description", description);
	json_put_text(device, "Type", type);
	json_put_int(device, "CountMin", range.least);
	json_put_int(device, "CountMax", range.most);
	return true;
}

/* Containers never run here, so what they refer to is not checked. */
static bool read_container(const struct yaml_node *node, json_t *container, struct err *e)
{
	const char *resource = "";
	if (!yaml_to_text(yaml_get(node, "resource"), &resource, e))
		return false;
	json_put_nonempty(container, "resource", resource);
	return true;
}

static bool read_payload_class(const struct yaml_node *node, json_t *class, struct err *e)
{
	const char *type;
	if (!yaml_require_text(node, "type", &type, e))
		return false;
	json_put_text(class, "name", node->key);
	json_put_text(class, "type", type);
	return true;
}

static const struct need {
	const char *key;
	bool (*read)(const struct yaml_node *node, json_t *into, struct err *e);
	const char *section; /* of the description, if it is not the key */
} needs[] = {
	{ "storage", read_storage },
	{ "resources", read_resource },
	{ "devices", read_device },
	{ "containers", read_container },
	{ "payloads", read_payload_class, "payload-classes" },
};

bool charm_add_needs(const struct yaml_node *root, json_t *meta, struct err *e)
{
	for (const struct need *need = needs; need < needs + COUNT_OF(needs); need++) {
		const struct yaml_node *declared = yaml_get(root, need->key);
		if (!yaml_expect_mapping(declared, e))
			return false;
		YAML_EACH (node, declared) {
			json_t *section = json_child_object(meta, str_or(need->section, need->key));
			if (!yaml_expect_mapping(node, e) ||
			    !need->read(node, json_child_object(section, node->key), e))
				return false;
		}
	}
	return true;
}
