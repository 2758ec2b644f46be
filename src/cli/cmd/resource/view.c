#include "cli/cmd/resource/view.h"

#include "base/base64.h"
#include "cli/render/reshape.h"
#include "cli/render/table.h"
#include "spec/names.h"

#define NEVER "0001-01-01T00:00:00Z"
#define NOT_DOWNLOADING (-1)

static bool is_supplied(const json_t *wire)
{
	return !str_empty(json_get_text(wire, "username"));
}

static bool is_from_hub(const json_t *wire)
{
	return str_eq(json_get_text(wire, "origin"), "store");
}

static const char *number_text(struct arena *a, const json_t *wire)
{
	return arena_printf(a, "%lld", (long long)json_get_int(wire, "revision"));
}

/* The hub's number, or the minute of the upload. */
static const char *revision_text(struct arena *a, const json_t *wire)
{
	if (is_from_hub(wire))
		return number_text(a, wire);
	if (!is_supplied(wire))
		return "-";
	return arena_printf(a, "%.*s", (int)strlen("2006-01-02T15:04"),
			    json_get_or(wire, "timestamp", ""));
}

static const char *supplier(const json_t *wire)
{
	return json_get_text(wire, is_supplied(wire) && !is_from_hub(wire) ? "username" : "origin");
}

json_t *resource_view_of_charm(struct arena *a, const json_t *wire)
{
	size_t length = 0;
	const char *fingerprint = base64_decode(a, json_get_or(wire, "fingerprint", ""), &length);
	json_t *shown = json_object();

	reshape_texts(shown, wire, "name type path");
	json_put_nonempty(shown, "description", json_get_text(wire, "description"));
	json_put_int(shown, "revision", json_get_int(wire, "revision"));
	json_put_text(shown, "fingerprint", fingerprint ? str_hex(a, fingerprint, length) : "");
	json_put_int(shown, "size", json_get_int(wire, "size"));
	reshape_texts(shown, wire, "origin");
	return shown;
}

/* A fraction of a second has no zeros at its end. */
static const char *timestamp_of(struct arena *a, const json_t *wire)
{
	const char *time = json_get_or(wire, "timestamp", NEVER);
	size_t length = strcspn(time, "Z");

	if (!strchr(time, '.'))
		return time;
	while (time[length - 1] == '0')
		length--;
	return arena_printf(a, "%.*sZ", (int)(length - (time[length - 1] == '.')), time);
}

/* Juju's YAML has the table's cells too. */
static bool wants_cells(const struct invocation *in)
{
	return str_eq(in->format, "yaml");
}

/* A new reference. A NULL `wire` gives empty values, but for the names, which `named` has. */
static json_t *describe(const struct invocation *in, const json_t *wire, const json_t *named)
{
	struct arena *a = in->arena;
	json_t *shown = json_object();

	reshape_texts(shown, named, "resourceid=id applicationId=application");
	json_object_update_new(shown, resource_view_of_charm(a, wire));
	json_put_text(shown, "revision", number_text(a, wire));
	json_put_bool(shown, "used", is_supplied(wire));
	json_put_text(shown, "timestamp", timestamp_of(a, wire));
	json_put_nonempty(shown, "username", json_get_text(wire, "username"));
	if (wants_cells(in)) {
		json_put_text(shown, "combinedrevision", revision_text(a, wire));
		json_put_text(shown, "usedyesno", is_supplied(wire) ? "yes" : "no");
		json_put_text(shown, "combinedorigin", supplier(wire));
	}
	return shown;
}

static const json_t *find(const json_t *holder, const char *name)
{
	return reshape_find(json_object_get(holder, "resources"), "name", name);
}

static struct strings names_of(struct arena *a, const json_t *listed)
{
	struct strings names = { 0 };

	JSON_EACH (wire, json_object_get(listed, "resources"))
		strings_add(a, &names, json_get_or(wire, "name", ""));
	strings_sort(names);
	return names;
}

static void print(struct invocation *in, const struct table *t, json_t *list, bool of_unit)
{
	bool is_empty = json_array_size(list) == 0 && !of_unit;

	if (is_empty)
		output_info(in, "No resources to display.");
	if (output_is_structured(in))
		output_value(in,
			     of_unit ? list
				     : json_keep(in->arena, json_pack("{s:O}", "resources", list)));
	else if (!is_empty)
		table_print(t);
}

void resource_view_print(struct invocation *in, const json_t *listed, const json_t *unit)
{
	struct arena *a = in->arena;
	struct table t =
		table_new(in, unit ? "Resource|Revision" : "Resource|Supplied by|Revision");
	json_t *list = json_keep(a, json_array());

	STRINGS_EACH (name, names_of(a, listed)) {
		const json_t *own = find(unit ?: listed, name);
		const json_t *wire = own ?: find(listed, name);
		json_t *shown = json_push(list, describe(in, wire, wire));

		if (!own)
			json_put_text(shown, "revision", "-");
		table_row(&t);
		table_cell(&t, name);
		if (!unit)
			table_cell(&t, supplier(wire));
		table_cell(&t, revision_text(a, own));
	}
	print(in, &t, list, unit != NULL);
}

static json_t *describe_pair(const struct invocation *in, const char *unit, const json_t *own,
			     const json_t *expected)
{
	json_t *pair = json_pack("{s:s, s:o, s:o, s:i}", "unitID", unit, "unit",
				 describe(in, own, expected), "expected",
				 describe(in, expected, expected), "progress", NOT_DOWNLOADING);

	if (wants_cells(in)) {
		json_put_int(pair, "unitnumber", strtoll(strchr(unit, '/') + 1, NULL, 10));
		json_put_text(pair, "revprogress", revision_text(in->arena, expected));
	}
	return pair;
}

void resource_view_print_details(struct invocation *in, const json_t *listed, const json_t *unit)
{
	struct arena *a = in->arena;
	struct table t = table_new(in, unit ? "Resource|Revision|Expected"
					    : "Unit|Resource|Revision|Expected");
	struct strings names = names_of(a, listed);
	json_t *list = json_keep(a, json_array());

	JSON_EACH (holder, json_object_get(listed, "unit-resources")) {
		const char *name;
		struct err ignored;

		if ((unit && holder != unit) ||
		    !tag_parse(a, json_get_text(holder, "tag"), TAG_UNIT, &name, &ignored))
			continue;
		STRINGS_EACH (resource, names) {
			const json_t *own = find(holder, resource);
			const json_t *expected = find(listed, resource);

			json_push(list, describe_pair(in, name, own, expected));
			table_row(&t);
			if (!unit)
				table_cell(&t, name);
			table_cell(&t, resource);
			table_cell(&t, revision_text(a, own));
			table_cell(&t, revision_text(a, expected));
		}
	}
	print(in, &t, list, unit != NULL);
}
