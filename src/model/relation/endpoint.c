#include "model/relation/endpoint.h"

#include "base/suggest.h"
#include "model/app/application.h"
#include "model/offer/remote_application.h"

struct candidates {
	struct pairing *items;
	size_t count;
};

const char *side_name(struct arena *a, const struct side *side)
{
	return arena_printf(a, "%s:%s", row_text(side->application, "name"),
			    row_text(side->endpoint, "name"));
}

const char *pairing_name(struct arena *a, const struct pairing *pairing)
{
	return arena_printf(a, "%s %s", side_name(a, &pairing->sides[0]),
			    side_name(a, &pairing->sides[1]));
}

bool pairing_has_container_scope(const struct pairing *pairing)
{
	return has_container_scope(pairing->sides[0].endpoint) ||
	       has_container_scope(pairing->sides[1].endpoint);
}

static bool fits(const struct pairing *pairing)
{
	const struct side *requirer = &pairing->sides[0];
	const struct side *provider = &pairing->sides[1];

	if (row_id(requirer->application) == row_id(provider->application))
		return false;
	if (pairing_has_container_scope(pairing) &&
	    !row_int(requirer->application, "subordinate") &&
	    !row_int(provider->application, "subordinate"))
		return false;
	return relation_role_of(requirer->endpoint) == ROLE_REQUIRER &&
	       relation_role_of(provider->endpoint) == ROLE_PROVIDER &&
	       row_is(requirer->endpoint, "interface", row_text(provider->endpoint, "interface"));
}

/* The one that was named, or all. */
static bool endpoints_meant(struct txn *tx, const struct row *application, const char *name,
			    struct rows *meant, struct err *e)
{
	struct rows all = application_endpoints(tx, row_id(application));
	struct strings others = { 0 };

	*meant = all;
	if (!name)
		return true;
	for (size_t i = 0; i < all.count; i++) {
		*meant = (struct rows){ &all.items[i], 1 };
		if (row_is(all.items[i], "name", name))
			return true;
		strings_add(tx->arena, &others, row_text(all.items[i], "name"));
	}
	return err_set(e, ERR_NOT_VALID, "application \"%s\" has no \"%s\" relation%s",
		       row_text(application, "name"), name, suggest_hint(tx->arena, name, others));
}

const struct row *endpoint_find(struct txn *tx, const struct row *application, const char *name,
				struct err *e)
{
	struct rows meant;

	return endpoints_meant(tx, application, name, &meant, e) ? meant.items[0] : NULL;
}

bool pairing_of(struct side one, struct side other, struct pairing *pairing, struct err *e)
{
	bool requires = relation_role_of(one.endpoint) == ROLE_REQUIRER;

	*pairing = (struct pairing){ { requires ? one : other, requires ? other : one } };
	return fits(pairing) || err_set(e, ERR_NOT_VALID, "endpoints do not relate");
}

/* One of the model's own, or a saas. */
static const struct row *find_relatable(struct txn *tx, int64_t model_id, const char *name,
					struct err *e)
{
	const struct row *application = any_application_lookup(tx, model_id, name);

	if (row_is(application, "remote", REMOTE_SAAS))
		return entity_if_alive(application, KIND_APPLICATION, e);
	return application_find_alive(tx, model_id, name, e);
}

static void consider(struct arena *a, struct pairing pairing, struct candidates *declared,
		     struct candidates *implicit)
{
	if (!fits(&pairing))
		return;

	struct candidates *list =
		row_is(pairing.sides[1].endpoint, "name", IMPLICIT_ENDPOINT) ? implicit : declared;
	ARENA_PUSH(a, list->items, list->count, pairing);
}

static bool choose(struct arena *a, const struct endpoint_name names[2], struct candidates found,
		   struct pairing *pairing, struct err *e)
{
	if (found.count == 0)
		return err_set(e, ERR_NOT_VALID, "no relations found");
	if (found.count == 1) {
		*pairing = found.items[0];
		return true;
	}

	struct strings keys = { 0 };
	for (size_t i = 0; i < found.count; i++)
		strings_add(a, &keys, pairing_name(a, &found.items[i]));
	strings_sort(keys);
	return err_set(e, ERR_NOT_VALID, "ambiguous relation: \"%s\" could refer to \"%s\"",
		       endpoint_names_format(a, names), strings_join(a, keys, "\"; \""));
}

bool pairing_infer(struct txn *tx, int64_t model_id, const struct endpoint_name names[2],
		   struct pairing *pairing, struct err *e)
{
	const struct row *applications[2];
	struct rows endpoints[2];

	for (size_t i = 0; i < 2; i++) {
		applications[i] = find_relatable(tx, model_id, names[i].application, e);
		if (!applications[i] ||
		    !endpoints_meant(tx, applications[i], names[i].endpoint, &endpoints[i], e))
			return false;
	}

	struct candidates declared = { 0 };
	struct candidates implicit = { 0 };
	ROWS_EACH (first, endpoints[0]) {
		ROWS_EACH (second, endpoints[1]) {
			struct side one = { applications[0], first };
			struct side other = { applications[1], second };

			consider(tx->arena, (struct pairing){ { one, other } }, &declared,
				 &implicit);
			consider(tx->arena, (struct pairing){ { other, one } }, &declared,
				 &implicit);
		}
	}
	return choose(tx->arena, names, declared.count ? declared : implicit, pairing, e);
}
