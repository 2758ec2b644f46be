/* Turns constraints and placement into an allocation. */

#include "cloud/maas/node.h"
#include "cloud/zones.h"
#include "net/http.h"
#include "spec/constraints.h"

#define ALLOCATE "machines/?op=allocate"
#define BYTES_PER_GB 1000000000

static void add(struct arena *a, struct query *form, const char *key, const char *value)
{
	ARENA_PUSH(a, form->items, form->count, (struct query_pair){ key, value });
}

static void add_sizes(struct arena *a, struct query *form, const json_t *constraints)
{
	long long cores = json_get_int(constraints, "cores");
	long long memory = json_get_int(constraints, "mem");
	long long disk = json_get_int(constraints, "root-disk");

	if (cores)
		add(a, form, "cpu_count", arena_printf(a, "%lld", cores));
	if (memory)
		add(a, form, "mem", arena_printf(a, "%lld", memory));
	if (disk) {
		double gigabytes = (double)disk * MIB / BYTES_PER_GB;

		add(a, form, "storage", arena_printf(a, "root:%lld", (long long)gigabytes + 1));
	}
}

/* A leading ^ excludes one. */
static void add_tags(struct arena *a, struct query *form, const json_t *constraints)
{
	STRINGS_EACH (tag, json_to_strings(a, json_object_get(constraints, "tags")))
		add(a, form, *tag == '^' ? "not_tags" : "tags", tag + (*tag == '^'));
}

/* MAAS takes a space's id or its name. Before there is a model, only the constraint names them. */
static void add_spaces(struct arena *a, struct query *form, const struct instance_request *request)
{
	struct strings wanted = { 0 }, excluded = { 0 }, interfaces = { 0 };
	const json_t *named =
		request->is_controller ? json_object_get(request->constraints, "spaces") : NULL;

	STRINGS_EACH (name, json_to_strings(a, named))
		strings_add(a, *name == '^' ? &excluded : &wanted, name + (*name == '^'));
	for (size_t i = 0; i < request->spaces.count; i++)
		strings_add(a, &wanted,
			    request->spaces.items[i].provider_id ?: request->spaces.items[i].name);
	for (size_t i = 0; i < request->excluded_spaces.count; i++)
		strings_add(a, &excluded,
			    request->excluded_spaces.items[i].provider_id
				    ?: request->excluded_spaces.items[i].name);

	STRINGS_EACH (space, excluded)
		add(a, form, "not_subnets", arena_printf(a, "space:%s", space));
	STRINGS_EACH (space, wanted)
		strings_add(a, &interfaces,
			    arena_printf(a, "%zu:space=%s", interfaces.count, space));
	if (interfaces.count)
		add(a, form, "interfaces", strings_join(a, interfaces, ";"));
}

/* For an allocation, and for a listing of what it could take. */
static struct query describe_wanted(struct arena *a, const struct instance_request *request)
{
	struct query form = { 0 };

	add(a, &form, "arch", constraints_architecture(request->constraints));
	add_sizes(a, &form, request->constraints);
	add_tags(a, &form, request->constraints);
	add_spaces(a, &form, request);
	return form;
}

static bool add_placement(struct arena *a, struct query *form, const char *placement,
			  struct strings *zones, struct err *e)
{
	const char *key = "name";
	const char *value = placement;

	if ((str_cut(a, placement, '=', &key, &value) && !str_eq(key, "zone") &&
	     !str_eq(key, "system-id")) ||
	    str_empty(value))
		return err_set(e, ERR_NOT_VALID,
			       "MAAS has no placement \"%s\": give a host name, zone=NAME or"
			       " system-id=ID",
			       placement);
	if (!str_eq(key, "zone")) {
		add(a, form, str_eq(key, "name") ? "name" : "system_id", value);
		return true;
	}
	if (zones->count && !strings_contain(*zones, value))
		return err_set(e, ERR_NOT_VALID,
			       "zone \"%s\" is not one of the constraint zones=%s", value,
			       strings_join(a, *zones, ","));
	*zones = (struct strings){ 0 };
	strings_add(a, zones, value);
	return true;
}

static bool has_unsettled_fellows(struct zone_turns turns)
{
	for (size_t i = 0; i + 1 < turns.count; i++)
		if (!turns.items[i].zone)
			return true;
	return false;
}

/* As struct zone counts it. A node that lacks its mark may be any turn's. */
static bool is_room(const struct maas *m, const json_t *node, struct zone_turns turns)
{
	const char *token = node_describe(m, node).mark.token;

	for (size_t i = 0; token && i < turns.count; i++)
		if (!turns.items[i].zone && str_eq(turns.items[i].token, token))
			return true;
	return node_is(node, NODE_READY) ||
	       (str_eq(json_get_text(node, "owner"), m->user) && node_awaits_mark(node));
}

/* By a listing, since even a dry run of an allocation may compose a virtual machine. */
static bool count_room(struct maas *m, const struct instance_request *request, struct zones zones,
		       struct err *e)
{
	struct query filter = describe_wanted(m->arena, request);

	STRINGS_EACH (status, STRINGS_OF("ready", "allocated", "deploying"))
		add(m->arena, &filter, "status", status);

	const json_t *nodes = maas_list(m, "machines/", filter, e);
	for (struct zone *zone = zones.items; zone < zones.items + zones.count; zone++) {
		zone->room = 0;
		JSON_EACH (node, nodes)
			zone->room += str_eq(node_zone(node), zone->name) &&
				      is_room(m, node, request->zone_turns);
	}
	return nodes != NULL;
}

/* Replaces the constraint's zones with those to try, best first; with none if any will do. */
static bool rank_zones(struct maas *m, const struct instance_request *request,
		       struct strings *names, struct err *e)
{
	struct arena *a = m->arena;
	const json_t *listed = maas_catalogue(m, "zones/", e);
	struct zones zones = { 0 };

	JSON_EACH (zone, listed)
		ARENA_PUSH(a, zones.items, zones.count,
			   (struct zone){ json_get_or(zone, "name", ""), ZONE_UNLIMITED });
	if (!listed || (names->count ?: zones.count) < 2)
		return listed != NULL;
	if (has_unsettled_fellows(request->zone_turns) && !count_room(m, request, zones, e))
		return false;

	/* If MAAS has none of the constraint's, it is left to say so. */
	struct strings ranked = zones_rank(a, request, zones);
	if (ranked.count)
		*names = ranked;
	return true;
}

static const json_t *allocate(struct maas *m, const struct instance_request *request, bool *asked,
			      struct err *e)
{
	struct arena *a = m->arena;
	struct strings zones = json_to_strings(a, json_object_get(request->constraints, "zones"));
	struct query form = describe_wanted(a, request);

	add(a, &form, "agent_name", node_agent_name(a, &request->mark));
	if (str_empty(request->placement) ? !rank_zones(m, request, &zones, e)
					  : !add_placement(a, &form, request->placement, &zones, e))
		return NULL;
	*asked = true;
	if (!zones.count)
		return maas_change(m, "POST", ALLOCATE, form, e);

	/* A request names one zone at most. */
	add(a, &form, "zone", NULL);
	STRINGS_EACH (zone, zones) {
		form.items[form.count - 1].value = zone;

		const json_t *node = maas_change(m, "POST", ALLOCATE, form, e);
		if (m->status != HTTP_CONFLICT || m->retry_after >= 0)
			return node;
	}
	if (zones.count > 1)
		err_wrap(e, "no node fits in the zones %s", strings_join(a, zones, ", "));
	return NULL;
}

const json_t *maas_allocate(struct maas *m, const struct instance_request *request, bool *asked,
			    struct err *e)
{
	const json_t *node = allocate(m, request, asked, e);
	struct strings names = { 0 };

	/* MAAS's refusal has only their ids. */
	for (size_t i = 0; i < request->spaces.count; i++)
		strings_add(m->arena, &names, request->spaces.items[i].name);
	if (!node && names.count && m->status == HTTP_CONFLICT)
		err_wrap(e, "asking for a node in space \"%s\"",
			 strings_join(m->arena, names, "\" and \""));
	return node;
}
