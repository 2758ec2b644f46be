#include "model/bundle/applier.h"

#include "model/app/application_base.h"
#include "model/core/annotation.h"

const json_t *applier_section(const struct applier *x, const char *name)
{
	return json_object_get(x->request->bundle, name);
}

const char *applier_real_base(const struct applier *x, const char *base)
{
	const char *real = base ? model_real_base(x->tx, x->model, base) : NULL;
	if (str_eq(real, base))
		return base;

	json_push(x->request->warnings,
		  json_sprintf("the bundle asks for %s, but local machines run %s", base, real));
	return real;
}

bool applier_annotate(struct applier *x, enum tag_kind kind, const char *name, const json_t *wanted,
		      struct err *e)
{
	const json_t *annotations = json_object_get(wanted, "annotations");

	return json_object_size(annotations) == 0 ||
	       annotations_set(x->tx, x->model, tag_format(x->tx->arena, kind, name), annotations,
			       e);
}
