#include "cli/cmd/bundle/diff.h"

#include "base/file.h"
#include "spec/access.h"
#include "spec/charm/charm.h"
#include "spec/charm/url.h"
#include "spec/constraints.h"
#include "spec/offer_url.h"
#include "spec/os_base.h"

struct differ {
	struct arena *arena;
	const json_t *bundle;
	bool with_annotations;
};

/* 64 and 64.0 are one value. */
static bool same(const json_t *a, const json_t *b)
{
	if (json_is_number(a) && json_is_number(b))
		return json_number_value(a) == json_number_value(b);
	return a == b || json_equal(a, b);
}

static void compare(json_t *into, const char *key, const json_t *in_bundle, const json_t *in_model)
{
	if (!same(in_bundle, in_model))
		json_put(into, key,
			 json_pack("{s:O?, s:O?}", "bundle", in_bundle, "model", in_model));
}

static void compare_texts(struct arena *a, json_t *into, const char *key, const char *in_bundle,
			  const char *in_model)
{
	compare(into, key, json_keep(a, json_from_text(in_bundle)),
		json_keep(a, json_from_text(in_model)));
}

static struct strings keys_of_both(struct arena *a, const json_t *one, const json_t *other)
{
	json_t *both = json_keep(a, json_object());

	json_object_update(both, (json_t *)one);
	json_object_update(both, (json_t *)other);
	return json_sorted_keys(a, both);
}

static void compare_maps(struct arena *a, json_t *into, const char *key, const json_t *in_bundle,
			 const json_t *in_model)
{
	const json_t *one = json_object_get(in_bundle, key);
	const json_t *other = json_object_get(in_model, key);
	json_t *differences = json_keep(a, json_object());

	STRINGS_EACH (name, keys_of_both(a, one, other))
		compare(differences, name, json_object_get(one, name),
			json_object_get(other, name));
	json_set_unless_empty(into, key, differences);
}

/* The model has none where the local cloud runs everything on its own. */
static void compare_bases(const struct differ *d, json_t *into, const json_t *in_bundle,
			  const json_t *in_model)
{
	const char *wanted =
		json_get_or(in_bundle, "base", json_get_text(d->bundle, "default-base"));
	const char *present = json_get_text(in_model, "base");

	if (!wanted || !present)
		return;
	compare_texts(d->arena, into, "series", base_to_series(wanted), base_to_series(present));
	compare_texts(d->arena, into, "base", wanted, present);
}

/* An annotation that one side lacks is empty there. */
static void compare_annotations(const struct differ *d, json_t *into, const json_t *in_bundle,
				const json_t *in_model)
{
	if (d->with_annotations)
		compare_maps(d->arena, into, "annotations", in_bundle, in_model);
	JSON_EACH_KEY (name, sides, json_object_get(into, "annotations"))
		JSON_EACH_KEY (side, value, sides)
			if (json_is_null(value))
				json_put_text(sides, side, "");
}

static void compare_machines(const struct differ *d, json_t *into, const json_t *in_bundle,
			     const json_t *in_model)
{
	compare_annotations(d, into, in_bundle, in_model);
	compare_bases(d, into, in_bundle, in_model);
}

/* local:jammy/web-3 and ch:web both give web. */
static const char *charm_name(struct arena *a, const json_t *application)
{
	const char *charm =
		json_get_or(application, "charm-name", json_get_or(application, "charm", ""));

	if (*charm == '.' || *charm == '/')
		return path_base(charm);
	return str_or(charm_url_split(a, charm).name, charm);
}

static json_t *unit_count(struct arena *a, const json_t *application)
{
	return json_keep(a, json_integer((json_int_t)json_array_size(
				    json_object_get(application, "units"))));
}

/* A bundle that names no revision, channel or track is content with any. */
static void compare_releases(struct arena *a, json_t *into, const json_t *in_bundle,
			     const json_t *in_model)
{
	const char *wanted = json_get_text(in_bundle, "channel");
	const char *present = json_get_text(in_model, "channel");
	struct release_channel ours = { 0 }, theirs = { 0 };
	struct err shown_as_it_is;

	if (wanted && present && release_channel_parse(a, wanted, &theirs, &shown_as_it_is) &&
	    release_channel_parse(a, present, &ours, &shown_as_it_is)) {
		theirs.track = str_or(theirs.track, ours.track);
		if (str_eq(release_channel_format(a, theirs), present))
			wanted = present;
	}
	if (wanted && present)
		compare_texts(a, into, "channel", wanted, present);
	if (json_object_get(in_bundle, "revision") && present)
		compare(into, "revision", json_object_get(in_bundle, "revision"),
			json_object_get(in_model, "revision"));
}

/* As Juju's diff spells them, where a plain `expose` is all endpoints, to everyone. */
static json_t *exposure_of(struct arena *a, const json_t *application)
{
	json_t *endpoints = json_keep(a, json_object());

	if (json_get_bool(application, "expose"))
		json_put(endpoints, "",
			 json_pack("{s:[s, s]}", "expose_to_cidrs", "0.0.0.0/0", "::/0"));
	JSON_EACH_KEY (name, reach, json_object_get(application, "exposed-endpoints")) {
		json_t *entry = json_child_object(endpoints, name);

		json_set_unless_empty(entry, "expose_to_spaces",
				      json_object_get(reach, "expose-to-spaces"));
		json_set_unless_empty(entry, "expose_to_cidrs",
				      json_object_get(reach, "expose-to-cidrs"));
	}
	return json_keep(a, json_pack("{s:b, s:O}", "expose", json_object_size(endpoints) > 0,
				      "exposed_endpoints", endpoints));
}

/* An application is given its architecture, so a bundle need not name it. */
static void compare_constraints(struct arena *a, json_t *into, const json_t *in_bundle,
				const json_t *in_model)
{
	json_t *wanted = json_object_get(in_bundle, "constraints");
	json_t *present = json_object_get(in_model, "constraints");
	json_t *implied =
		json_keep(a, json_pack("{s:O*}", "arch", json_object_get(present, "arch")));

	json_object_update(implied, wanted);
	if (!json_equal(implied, present))
		compare_texts(a, into, "constraints", constraints_format(a, wanted),
			      constraints_format(a, present));
}

/* A bundle that has no bindings is content with any, and one with no default with the model's. */
static void compare_bindings(struct arena *a, json_t *into, const json_t *in_bundle,
			     const json_t *in_model)
{
	const json_t *wanted = json_object_get(in_bundle, "bindings");
	const json_t *present = json_object_get(in_model, "bindings");
	const char *usual = json_get_or(present, "", DEFAULT_SPACE);
	json_t *differences = json_keep(a, json_object());

	if (json_object_size(wanted) == 0)
		return;
	STRINGS_EACH (name, keys_of_both(a, wanted, present))
		compare_texts(a, differences, name,
			      str_or(json_get_text(wanted, name),
				     str_or(json_get_text(wanted, ""), usual)),
			      json_get_or(present, name, usual));
	json_set_unless_empty(into, "bindings", differences);
}

typedef void comparison(const struct differ *, json_t *into, const json_t *in_bundle,
			const json_t *in_model);

static json_t *compare_section(const struct differ *d, const json_t *bundle, const json_t *model,
			       const char *section, comparison *compare_entry)
{
	const json_t *in_bundle = json_object_get(bundle, section);
	const json_t *in_model = json_object_get(model, section);
	json_t *differences = json_keep(d->arena, json_object());

	STRINGS_EACH (name, keys_of_both(d->arena, in_bundle, in_model)) {
		const json_t *one = json_object_get(in_bundle, name);
		const json_t *other = json_object_get(in_model, name);
		json_t *entry = json_keep(d->arena, json_object());

		if (one && other)
			compare_entry(d, entry, one, other);
		else
			json_put_text(entry, "missing", one ? "model" : "bundle");
		json_set_unless_empty(differences, name, entry);
	}
	return differences;
}

static json_t *sorted_endpoints(struct arena *a, const json_t *offer)
{
	struct strings endpoints = json_to_strings(a, json_object_get(offer, "endpoints"));

	strings_sort(endpoints);
	return json_keep(a, json_from_strings(endpoints));
}

/* Whoever made an offer is its admin, so a bundle need not list admins. */
static void compare_offers(const struct differ *d, json_t *into, const json_t *in_bundle,
			   const json_t *in_model)
{
	struct arena *a = d->arena;
	const json_t *wanted = json_object_get(in_bundle, "acl");
	const json_t *present = json_object_get(in_model, "acl");
	json_t *differences = json_keep(a, json_object());

	compare(into, "endpoints", sorted_endpoints(a, in_bundle), sorted_endpoints(a, in_model));
	STRINGS_EACH (user, keys_of_both(a, wanted, present))
		if (!str_eq(user, EVERYONE) && (json_object_get(wanted, user) ||
						!str_eq(json_get_text(present, user), "admin")))
			compare(differences, user, json_object_get(wanted, user),
				json_object_get(present, user));
	json_set_unless_empty(into, "acl", differences);
}

static void compare_saas(const struct differ *d, json_t *into, const json_t *in_bundle,
			 const json_t *in_model)
{
	const char *wanted = json_get_text(in_bundle, "url");
	const char *present = json_get_text(in_model, "url");
	struct offer_url url;

	if (!offer_url_parse(d->arena, wanted, &url, &(struct err){ 0 }) ||
	    !offer_url_covers(url, present))
		compare_texts(d->arena, into, "url", wanted, present);
}

static void compare_applications(const struct differ *d, json_t *into, const json_t *in_bundle,
				 const json_t *in_model)
{
	struct arena *a = d->arena;
	const json_t *wanted = exposure_of(a, in_bundle), *present = exposure_of(a, in_model);

	compare_texts(a, into, "charm", charm_name(a, in_bundle), charm_name(a, in_model));
	compare_bases(d, into, in_bundle, in_model);
	compare_releases(a, into, in_bundle, in_model);
	compare(into, "num_units", unit_count(a, in_bundle), unit_count(a, in_model));
	compare(into, "expose", json_object_get(wanted, "expose"),
		json_object_get(present, "expose"));
	compare_maps(a, into, "exposed_endpoints", wanted, present);
	compare_maps(a, into, "exposed-endpoints", in_bundle, in_model);
	compare_maps(a, into, "options", in_bundle, in_model);
	json_set_unless_empty(into, "offers",
			      compare_section(d, in_bundle, in_model, "offers", compare_offers));
	compare_annotations(d, into, in_bundle, in_model);
	compare_constraints(a, into, in_bundle, in_model);
	compare_bindings(a, into, in_bundle, in_model);
}

/* An endpoint that is left out matches any. */
static bool sides_match(const json_t *one, const json_t *other)
{
	const json_t *endpoint = json_object_get(one, "endpoint");
	const json_t *other_endpoint = json_object_get(other, "endpoint");

	return same(json_object_get(one, "application"), json_object_get(other, "application")) &&
	       (!endpoint || !other_endpoint || same(endpoint, other_endpoint));
}

static const char *pair_key(struct arena *a, const json_t *relation, size_t first)
{
	return arena_printf(a, "%s %s",
			    json_get_or(json_array_get(relation, first), "application", ""),
			    json_get_or(json_array_get(relation, 1 - first), "application", ""));
}

/* {"APPLICATION OTHER": [RELATION]}, in both orders. */
static json_t *by_pair(struct arena *a, const json_t *relations)
{
	json_t *index = json_keep(a, json_object());

	JSON_EACH (relation, relations)
		for (size_t first = 0; first < 2; first++)
			json_array_append(json_child_array(index, pair_key(a, relation, first)),
					  relation);
	return index;
}

static bool is_listed(const json_t *relation, const json_t *relations)
{
	JSON_EACH (listed, relations)
		for (size_t first = 0; first < 2; first++)
			if (sides_match(json_array_get(relation, 0),
					json_array_get(listed, first)) &&
			    sides_match(json_array_get(relation, 1),
					json_array_get(listed, 1 - first)))
				return true;
	return false;
}

/* Sorted, and so is each pair. */
static json_t *additions(struct arena *a, const json_t *one, const json_t *other)
{
	json_t *added = json_keep(a, json_array());
	const json_t *others = by_pair(a, json_object_get(other, "relations"));
	struct strings pairs = { 0 };

	JSON_EACH (relation, json_object_get(one, "relations")) {
		struct strings sides = { 0 };

		if (is_listed(relation, json_object_get(others, pair_key(a, relation, 0))))
			continue;
		JSON_EACH (side, relation) {
			const char *endpoint = json_get_or(side, "endpoint", "");

			strings_add(a, &sides,
				    arena_printf(a, "%s%s%s", json_get_or(side, "application", ""),
						 *endpoint ? ":" : "", endpoint));
		}
		strings_sort(sides);
		strings_add(a, &pairs, strings_join(a, sides, " "));
	}
	strings_sort(pairs);
	STRINGS_EACH (pair, pairs)
		json_push(added, json_from_strings(strings_split(a, pair, " ")));
	return added;
}

json_t *bundle_diff(struct arena *a, const json_t *bundle, const json_t *model,
		    bool with_annotations)
{
	struct differ d = { a, bundle, with_annotations };
	json_t *diff = json_keep(a, json_object());
	json_t *relations = json_keep(a, json_object());

	json_set_unless_empty(
		diff, "applications",
		compare_section(&d, bundle, model, "applications", compare_applications));
	json_set_unless_empty(diff, "machines",
			      compare_section(&d, bundle, model, "machines", compare_machines));
	json_set_unless_empty(diff, "saas",
			      compare_section(&d, bundle, model, "saas", compare_saas));
	json_set_unless_empty(relations, "bundle-additions", additions(a, bundle, model));
	json_set_unless_empty(relations, "model-additions", additions(a, model, bundle));
	json_set_unless_empty(diff, "relations", relations);
	return diff;
}
