/* What deploying a bundle changes, as the list of steps that Juju prints. */
#include "cli/cmd/bundle/deploy.h"
#include "cli/cmd/charm/source.h"
#include "cli/render/output.h"
#include "spec/constraints.h"
#include "spec/names.h"

struct report {
	struct invocation *in;
	struct arena *arena;
	const struct yaml_node *written; /* the applications, as the user spelt them */
	const json_t *bundle, *charms;
	json_t *changes; /* {KIND: {NAME: CHANGE}} */
	json_t *said;    /* a set of the steps so far */
};

PRINTF(2, 3) static void step(struct report *r, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	const char *text = arena_vprintf(r->arena, fmt, args);
	va_end(args);
	if (!json_object_get(r->said, text))
		output_printf(r->in, "- %s\n", text);
	json_put_bool(r->said, text, true);
}

/* The prefix and the text, or nothing if there is no text. */
static const char *phrase(const struct report *r, const char *prefix, const char *text)
{
	return str_empty(text) ? "" : arena_printf(r->arena, "%s%s", prefix, text);
}

static const json_t *change_of(const struct report *r, const char *kind, const char *name)
{
	return json_object_get(json_object_get(r->changes, kind), name);
}

static bool is_creation(const json_t *change)
{
	return str_eq(json_get_text(change, "action"), "create");
}

/* What follows the prefix in one of a change's details, or NULL. */
static const char *detail(const json_t *change, const char *prefix)
{
	JSON_EACH (line, json_object_get(change, "details"))
		if (str_after(json_string_value(line), prefix))
			return str_after(json_string_value(line), prefix);
	return NULL;
}

static const json_t *wanted_of(const struct report *r, const char *application)
{
	return json_object_get(json_object_get(r->bundle, "applications"), application);
}

static void report_charm(struct report *r, const char *name, const json_t *change)
{
	struct arena *a = r->arena;
	const json_t *wanted = wanted_of(r, name), *named = json_object_get(r->charms, name);
	const json_t *meta = json_object_get(json_object_get(named, "charm"), "meta");
	const char *asked = json_get_or(wanted, "base", json_get_text(r->bundle, "default-base"));
	const char *base = asked ? arena_printf(a, "%s/stable", asked) : NULL;
	const char *channel = json_get_text(wanted, "channel");
	const char *reference = json_get_or(wanted, "charm", "");
	const char *charm = json_get_or(meta, "name", reference), *source = "";
	const char *release = phrase(r, " from channel ", channel);
	struct charm_url url;
	struct err local;

	if (json_object_get(named, "charm-origin") && charm_url_parse(a, reference, &url, &local)) {
		reference = charm = url.name;
		source = " from charm-hub";
	} else if (meta) {
		reference = str_or(arena_defer(a, free, realpath(reference, NULL)), reference);
	}
	if (json_object_get(wanted, "revision"))
		release = arena_printf(a, " with revision %lld",
				       (long long)json_get_int(wanted, "revision"));
	step(r, "upload charm %s%s%s%s with architecture=%s", reference, source,
	     phrase(r, " for base ", base), release,
	     constraints_architecture(json_object_get(wanted, "constraints")));
	if (is_creation(change))
		step(r, "deploy application %s%s%s%s%s", name, source, phrase(r, " on ", base),
		     phrase(r, " with ", channel),
		     phrase(r, " using ", str_eq(charm, name) ? NULL : charm));
	else
		step(r, "upgrade %s%s using charm %s%s%s", name, source, charm,
		     phrase(r, " for base ", base), phrase(r, " from channel ", channel));
}

static const char *counted(const struct report *r, const char *noun, const json_t *list)
{
	struct strings names = json_to_strings(r->arena, list);

	strings_sort(names);
	return phrase(r, arena_printf(r->arena, "%s%s ", noun, names.count > 1 ? "s" : ""),
		      strings_join(r->arena, names, ","));
}

static void report_exposure(struct report *r, const char *name)
{
	static const char everyone[] = "CIDRs 0.0.0.0/0 and ::/0";
	const json_t *endpoints = json_object_get(wanted_of(r, name), "exposed-endpoints");

	if (json_object_size(endpoints) == 0)
		step(r, "expose all endpoints of %s and allow access from %s", name, everyone);
	JSON_EACH_KEY (endpoint, reach, endpoints) {
		const char *spaces =
			counted(r, "space", json_object_get(reach, "expose-to-spaces"));
		const char *cidrs = counted(r, "CIDR", json_object_get(reach, "expose-to-cidrs"));

		step(r, "%s of %s and allow access from %s%s",
		     str_or(phrase(r, "override expose settings for endpoint ", endpoint),
			    "expose all endpoints"),
		     name, spaces, *spaces ? phrase(r, " and ", cidrs) : str_or(cidrs, everyone));
	}
}

static bool changes_an_option(const struct report *r, const char *name, const json_t *change)
{
	JSON_EACH_KEY (option, value, json_object_get(wanted_of(r, name), "options"))
		if (detail(change, arena_printf(r->arena, "%s: ", option)))
			return true;
	return detail(change, "trust: ");
}

static void report_resources(struct report *r, const json_t *change)
{
	JSON_EACH (line, is_creation(change) && !r->in->dry_run ? json_object_get(change, "details")
								: NULL) {
		const char *name = str_after(json_string_value(line), "resource ");

		if (name)
			output_info(r->in, "  added resource %.*s", (int)strcspn(name, ":"), name);
	}
}

static void report_application(struct report *r, const char *name)
{
	const json_t *change = change_of(r, "application", name);
	const struct yaml_node *constraints = yaml_get(yaml_get(r->written, name), "constraints");

	if (detail(change, "charm: ") || detail(change, "channel: ") || detail(change, "resource "))
		report_charm(r, name, change);
	report_resources(r, change);
	if (!is_creation(change) && changes_an_option(r, name, change))
		step(r, "set application options for %s", name);
	if (!is_creation(change) && detail(change, "constraints: "))
		step(r, "set constraints for %s to \"%s\"", name,
		     constraints ? str_or(constraints->text, "") : "");
	if (detail(change, "exposed: "))
		report_exposure(r, name);
	if (change_of(r, "annotation", tag_format(r->arena, TAG_APPLICATION, name)))
		step(r, "set annotations for %s", name);
}

static bool changes_endpoints(const struct report *r, const char *offer)
{
	JSON_EACH_KEY (name, change, json_object_get(r->changes, "offer_endpoint"))
		if (str_after(str_after(name, offer) ?: "", ":"))
			return true;
	return false;
}

static void report_offers(struct report *r, const char *application)
{
	struct arena *a = r->arena;

	JSON_EACH_KEY (name, offer, json_object_get(wanted_of(r, application), "offers")) {
		const json_t *change = change_of(r, "offer", name);
		struct strings endpoints = json_to_strings(a, json_object_get(offer, "endpoints"));

		if (change || changes_endpoints(r, name))
			step(r, "%s offer %s using %s:%s",
			     is_creation(change) ? "create" : "update", name, application,
			     strings_join(a, endpoints, ","));
		JSON_EACH_KEY (user, level, json_object_get(offer, "acl"))
			if (change_of(r, "offer_access", arena_printf(a, "%s to %s", user, name)))
				step(r, "grant user %s %s access to offer %s", user,
				     json_string_value(level), name);
	}
}

static const char *machine_title(const struct report *r, const char *name)
{
	return arena_printf(r->arena, "%s machine %s",
			    change_of(r, "machine", name) ? "new" : "existing", name);
}

static const char *side_text(const struct report *r, const json_t *side)
{
	return arena_printf(r->arena, "%s%s", json_get_or(side, "application", ""),
			    phrase(r, ":", json_get_text(side, "endpoint")));
}

/* In the bundle's own order and spelling, which may leave an endpoint out. */
static void report_relations(struct report *r)
{
	json_t *added = json_keep(r->arena, json_object());

	JSON_EACH_KEY (name, change, json_object_get(r->changes, "relation")) {
		const char *ends[2], *applications[2], *unused;

		if (!str_cut(r->arena, name, ' ', &ends[0], &ends[1]) ||
		    !str_cut(r->arena, ends[0], ':', &applications[0], &unused) ||
		    !str_cut(r->arena, ends[1], ':', &applications[1], &unused))
			continue;
		for (size_t i = 0; i < 4; i++)
			json_put_bool(added,
				      arena_printf(r->arena, "%s - %s",
						   (i & 1 ? ends : applications)[0],
						   (i & 2 ? ends : applications)[1]),
				      true);
	}
	JSON_EACH (relation, json_object_get(r->bundle, "relations")) {
		const char *one = side_text(r, json_array_get(relation, 0));
		const char *other = side_text(r, json_array_get(relation, 1));

		if (json_object_get(added, arena_printf(r->arena, "%s - %s", one, other)) ||
		    json_object_get(added, arena_printf(r->arena, "%s - %s", other, one)))
			step(r, "add relation %s - %s", one, other);
	}
}

static void report_unit(struct report *r, const char *name, const char *machine)
{
	const char *host, *rest;

	if (!str_cut(r->arena, machine, '/', &host, &rest)) {
		step(r, "add unit %s to %s", name, machine_title(r, machine));
		return;
	}
	if (change_of(r, "machine", machine))
		step(r, "add lxd container %s on %s", machine, machine_title(r, host));
	step(r, "add unit %s to %s", name, machine);
}

static void report_located(struct report *r, const char *name)
{
	const json_t *named = json_object_get(r->charms, name);
	const json_t *origin = json_object_get(named, "charm-origin");
	struct charm_url url;
	struct err local;

	if (origin && detail(change_of(r, "application", name), "charm: ") &&
	    charm_url_parse(r->arena, json_get_or(named, "charm-url", ""), &url, &local))
		output_info(r->in, "Located charm \"%s\" in charm-hub, channel %s", url.name,
			    release_channel_format(r->arena, hub_origin_channel(origin)));
}

void bundle_report(struct invocation *in, const char *heading, const struct bundle *bundle,
		   const json_t *request, const json_t *preview)
{
	struct arena *a = in->arena;
	struct report r = { in,
			    a,
			    yaml_get(bundle->root, "applications"),
			    bundle->value,
			    json_object_get(request, "charms"),
			    json_keep(a, json_object()),
			    json_keep(a, json_object()) };
	struct strings names = json_sorted_keys(a, r.charms);

	JSON_EACH (change, preview)
		json_object_set(json_child_object(r.changes, json_get_or(change, "kind", "")),
				json_get_or(change, "name", ""), change);
	STRINGS_EACH (located, names)
		report_located(&r, located);
	output_printf(in, "%s\n", heading);
	STRINGS_EACH (name, names)
		report_application(&r, name);
	JSON_EACH_KEY (name, saas, json_object_get(r.bundle, "saas"))
		if (change_of(&r, "saas", name))
			step(&r, "consume offer %s at %s", name, json_get_text(saas, "url"));
	STRINGS_EACH (name, names)
		report_offers(&r, name);
	JSON_EACH_KEY (name, change, json_object_get(r.changes, "machine"))
		if (is_creation(change) && !strchr(name, '/'))
			step(&r, "add new machine %s", name);
	report_relations(&r);
	/* Those of an application that lists none are subordinates, which come by themselves. */
	JSON_EACH_KEY (name, change, json_object_get(r.changes, "unit"))
		if (is_creation(change) &&
		    json_array_size(
			    json_object_get(wanted_of(&r, unit_application(a, name)), "units")))
			report_unit(&r, name, str_or(detail(change, "on machine "), ""));
	JSON_EACH_KEY (name, change, json_object_get(r.changes, "storage_directive"))
		if (!is_creation(change))
			step(&r, "set storage for %s", name);
}
