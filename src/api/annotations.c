/* The Annotations facade. */

#include "api/facades.h"
#include "model/annotation.h"

/* Juju nests this method's errors one level deeper than any other's. */
static bool get(struct call *c, struct err *e)
{
	const struct entity_params *p = c->params;
	json_t *annotations = annotations_get(c->tx, c->model, p->tag, e);

	json_put_text(c->result, "entity", p->tag);
	json_object_update(json_child_object(c->result, "annotations"), annotations);
	if (!annotations)
		json_put(json_child_object(c->result, "error"), "error", error_to_json(e));
	return true;
}

struct set_params {
	const char *tag;
	json_t *annotations;
};

static const struct field set_fields[] = {
	{ "entity", AT(struct set_params, tag), .required = true },
	{ "annotations", AT(struct set_params, annotations) },
	{ 0 },
};

static bool set(struct call *c, struct err *e)
{
	const struct set_params *p = c->params;
	return annotations_set(c->tx, c->model, p->tag, p->annotations, e);
}

const struct method annotation_methods[] = {
	{ "Annotations", "Get", ACCESS_READ, get, ENTITIES },
	{ "Annotations", "Set", ACCESS_WRITE, set, PARAMS(struct set_params, set_fields),
	  .items = "annotations" },
	{ 0 },
};
