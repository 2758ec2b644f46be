#include "model/network/exposure.h"

#include "model/app/charm.h"
#include "model/network/space.h"
#include "model/relation/relation.h"
#include "proto/document.h"
#include "spec/charm/charm.h"
#include "spec/cidr.h"

#define SPACES_KEY "expose-to-spaces"
#define CIDRS_KEY "expose-to-cidrs"

STATIC_DOCUMENT(audience, (SPACES_KEY, STRINGS, spaces), (CIDRS_KEY, STRINGS, cidrs));

static bool check_audience(struct txn *tx, const struct row *application,
			   const struct audience *audience, struct err *e)
{
	STRINGS_EACH (space, audience->spaces)
		if (!space_find(tx, row_int(application, "model_id"), space, e))
			return false;
	STRINGS_EACH (cidr, audience->cidrs)
		if (!cidr_valid(cidr))
			return err_set(e, ERR_NOT_VALID,
				       "unable to parse \"%s\" as a CIDR: invalid CIDR address: %s",
				       cidr, cidr);
	return true;
}

static void put_set(json_t *object, const char *key, struct strings members)
{
	strings_sort(members);
	for (size_t i = 0; i < members.count; i++)
		if (i == 0 || !str_eq(members.items[i], members.items[i - 1]))
			json_push(json_child_array(object, key), json_from_text(members.items[i]));
}

static struct strings endpoints_of(struct arena *a, const struct row *charm)
{
	return charm_bindable_endpoints(a, charm_parsed(a, charm));
}

static bool check_endpoint(struct txn *tx, const struct row *application, const char *name,
			   struct err *e)
{
	if (str_empty(name) || str_eq(name, IMPLICIT_ENDPOINT))
		return true;

	struct strings known = endpoints_of(tx->arena, charm_of(tx, application));

	return strings_contain(known, name) || entity_not_found(tx, "endpoint", name, known, e);
}

static void save(struct txn *tx, const struct row *application, const json_t *exposed)
{
	sql_exec(tx, "UPDATE application SET exposed = ? WHERE id = ?", exposed,
		 row_id(application));
}

bool exposure_merge(struct txn *tx, const struct row *application, const json_t *endpoints,
		    struct err *e)
{
	struct arena *a = tx->arena;
	json_t *exposed = row_json(a, application, "exposed");

	if (json_object_size(endpoints) == 0)
		endpoints = json_keep(a, json_pack("{s:{}}", ""));
	JSON_EACH_KEY (name, given, endpoints) {
		struct audience audience = { 0 };

		if (!check_endpoint(tx, application, name, e) ||
		    !fields_decode(a, given, audience_fields, &audience, e) ||
		    !check_audience(tx, application, &audience, e))
			return false;
		if (audience.spaces.count == 0 && audience.cidrs.count == 0)
			audience.cidrs = strings_split(a, "0.0.0.0/0 ::/0", " ");

		json_t *settings = json_put(exposed, name, json_object());
		put_set(settings, SPACES_KEY, audience.spaces);
		put_set(settings, CIDRS_KEY, audience.cidrs);
	}
	save(tx, application, exposed);
	return true;
}

void exposure_drop_lost(struct txn *tx, const struct row *application, const struct row *from,
			const struct row *to)
{
	json_t *exposed = row_json(tx->arena, application, "exposed");
	struct strings has = endpoints_of(tx->arena, to);

	STRINGS_EACH (name, endpoints_of(tx->arena, from))
		if (!strings_contain(has, name))
			json_object_del(exposed, name);
	save(tx, application, exposed);
}

json_t *exposure_renamed(struct arena *a, const struct row *application, const char *from,
			 const char *to)
{
	json_t *exposed = row_json(a, application, "exposed");
	bool found = false;

	STRINGS_EACH (endpoint, json_sorted_keys(a, exposed)) {
		json_t *settings = json_object_get(exposed, endpoint);
		json_t *before = json_keep(a, json_incref(json_object_get(settings, SPACES_KEY)));
		struct strings spaces = { 0 };

		STRINGS_EACH (space, json_to_strings(a, before)) {
			found |= str_eq(space, from);
			if (to || !str_eq(space, from))
				strings_add(a, &spaces, str_eq(space, from) ? to : space);
		}
		json_object_del(settings, SPACES_KEY);
		put_set(settings, SPACES_KEY, spaces);
		if (json_object_size(settings) == 0) /* which would mean everyone */
			json_object_del(exposed, endpoint);
	}
	return found ? exposed : NULL;
}

bool exposure_remove(struct txn *tx, const struct row *application, struct strings endpoints,
		     struct err *e)
{
	json_t *exposed = row_json(tx->arena, application, "exposed");

	if (endpoints.count == 0)
		json_object_clear(exposed);
	STRINGS_EACH (name, endpoints) {
		if (json_object_del(exposed, name) == 0)
			continue;
		return check_endpoint(tx, application, name, e) &&
		       err_set(e, ERR_BAD_REQUEST, "endpoint \"%s\" is not exposed", name);
	}
	save(tx, application, exposed);
	return true;
}
