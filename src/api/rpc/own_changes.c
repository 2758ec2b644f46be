#include "api/rpc/own_changes.h"

#include "base/idmap.h"

static const char tables_of_a_half[] =
	"application endpoint relation relation_end relation_record relation_unit remote_relation"
	" secret_grant secret_reader sequence wait";
/* A call on /api is for the models in which it changes one of these. */
static const char tables_of_a_subject[] = "model model_access offer offer_access";

struct changes own_changes(const struct call *c, struct changes all)
{
	SCOPED(idmap_free) struct idmap subjects = { 0 };
	struct changes own = { arena_array(c->arena, all.count, sizeof *all.items) };

	if (c->model)
		idmap_add(&subjects, call_model_id(c));
	for (size_t i = 0; !c->model && i < all.count; i++)
		if (str_has_word(tables_of_a_subject, all.items[i].table))
			idmap_add(&subjects, change_model_id(&all.items[i]));
	for (size_t i = 0; i < all.count; i++) {
		int64_t model_id = change_model_id(&all.items[i]);

		if (!model_id || idmap_get(&subjects, model_id) ||
		    !str_has_word(tables_of_a_half, all.items[i].table))
			own.items[own.count++] = all.items[i];
	}
	return own;
}
