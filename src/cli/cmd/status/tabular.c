/* Status as Juju's tables. */

#include <ctype.h>
#include <inttypes.h>

#include "cli/cmd/offer/view.h"
#include "cli/cmd/status/message.h"
#include "cli/cmd/status/view.h"
#include "cli/render/reshape.h"
#include "cli/render/table.h"
#include "cli/render/text.h"
#include "spec/charm/url.h"
#include "spec/constraints.h"
#include "spec/names.h"
#include "spec/offer_url.h"

#define VERSION_COLUMNS 15

static void print_section(const struct table *t)
{
	if (t->row_count == 1)
		return;
	output_printf(t->in, "\n");
	table_print(t);
}

static void status_cell(struct table *t, const json_t *entity, const char *key)
{
	const char *current = status_current(entity, key);

	table_cell_colored(t, status_color(current), current);
}

/* Where a number meets anything else, the number is first: web1 before web-db. */
static int compare_names(const void *left, const void *right)
{
	const char *a = *(const char *const *)left, *b = *(const char *const *)right;
	size_t same = 0;

	while (a[same] && a[same] == b[same])
		same++;

	bool a_number = isdigit((unsigned char)a[same]), b_number = isdigit((unsigned char)b[same]);
	bool within_number = same > 0 && isdigit((unsigned char)a[same - 1]);

	if (a_number != b_number && a[same] && b[same] && !within_number)
		return a_number ? -1 : 1;
	return str_natural_compare(a, b);
}

/* Each application's name, with the suffix, in the order of the tables. */
static struct strings application_order(struct arena *a, const json_t *applications,
					const char *suffix)
{
	struct strings names = { 0 };

	JSON_EACH_KEY (name, application, applications)
		strings_add(a, &names, arena_printf(a, "%s%s", name, suffix));
	if (names.count)
		qsort(names.items, names.count, sizeof *names.items, compare_names);
	return names;
}

static void print_model(struct invocation *in, const json_t *document)
{
	struct arena *a = in->arena;
	const json_t *model = json_object_get(document, "model");
	struct table t = table_new(in, "Model|Controller|Cloud/Region|Version");
	const struct {
		const char *heading, *value;
	} optional[] = {
		{ "SLA", json_get_text(model, "sla") },
		{ "Timestamp",
		  json_get_text(json_object_get(document, "controller"), "timestamp") },
		{ "Notes", message_of_model(a, model) },
	};

	for (size_t i = 0; i < COUNT_OF(optional); i++) {
		if (!str_empty(optional[i].value))
			table_cell_colored(&t, COLOR_BOLD, optional[i].heading);
	}
	table_row(&t);
	table_cells(&t, model, "name controller");
	table_cell(&t, cloud_and_region(a, model));
	table_cell(&t, json_get_text(model, "version"));
	for (size_t i = 0; i < COUNT_OF(optional); i++) {
		if (!str_empty(optional[i].value))
			table_cell(&t, optional[i].value);
	}
	table_print(&t);
}

/* Juju's table has no Message, so that column appears only when a saas waits for something. */
static void print_saas(struct invocation *in, const json_t *all)
{
	struct arena *a = in->arena;
	struct table t = table_new(in, "SAAS|Status|Store|URL");
	json_t *waits = json_keep(a, json_object());

	JSON_EACH_KEY (name, saas, all)
		json_put_nonempty(waits, name, message_of_saas(a, saas));
	if (json_object_size(waits))
		table_cell_colored(&t, COLOR_BOLD, "Message");
	JSON_EACH_KEY (name, saas, all) {
		const char *text = json_get_text(saas, "url");
		struct offer_url url;
		bool valid = offer_url_parse(a, text, &url, &(struct err){ 0 });

		table_row(&t);
		table_cell(&t, name);
		status_cell(&t, saas, "application-status");
		table_cell(&t, valid ? str_or(url.controller, "local") : "unknown");
		table_cell(&t, valid ? offer_url_path(a, url) : text);
		if (json_object_size(waits))
			table_cell(&t, json_get_text(waits, name));
	}
	print_section(&t);
}

static void print_offers(struct invocation *in, const json_t *offers)
{
	struct table t =
		table_new(in, "Offer|Application|Charm|Rev|Connected|Endpoint|Interface|Role");

	JSON_EACH_KEY (name, offer, offers) {
		struct charm_url charm =
			charm_url_split(in->arena, json_get_or(offer, "charm", ""));

		table_row(&t);
		table_cell(&t, name);
		table_cells(&t, offer, "application");
		table_cell(&t, charm.name);
		table_cellf(&t, "%" PRId64, charm.revision);
		table_cellf(&t, "%" PRId64 "/%" PRId64,
			    json_get_int(offer, "active-connected-count"),
			    json_get_int(offer, "total-connected-count"));
		offer_endpoint_rows(&t, json_object_get(offer, "endpoints"));
	}
	print_section(&t);
}

/* {APPLICATION: {units, running}} */
static json_t *count_units(struct arena *a, const struct status_view *view)
{
	json_t *counts = json_keep(a, json_object());

	JSON_EACH_KEY (name, unit, status_view_units(a, view)) {
		const char *agent = status_current(unit, "juju-status");
		bool running = (str_eq(agent, "idle") || str_eq(agent, "executing")) &&
			       !str_eq(status_current(unit, "workload-status"), "terminated");

		if (!unit_name_valid(name))
			continue;

		json_t *count = json_child_object(counts, unit_application(a, name));

		json_put_int(count, "units", json_get_int(count, "units") + 1);
		json_put_int(count, "running", json_get_int(count, "running") + running);
	}
	return counts;
}

static void scale_cell(struct table *t, const json_t *count)
{
	int64_t units = json_get_int(count, "units");
	int64_t running = json_get_int(count, "running");

	if (running == units)
		table_cellf(t, "%" PRId64, units);
	else
		table_cell_colored(
			t, COLOR_YELLOW,
			arena_printf(t->in->arena, "%" PRId64 "/%" PRId64, running, units));
}

static void print_applications(struct invocation *in, const struct status_view *view)
{
	struct table t =
		table_new(in, "App|Version|Status|>Scale|Charm|Channel|>Rev|Exposed|Message");
	const json_t *counts = count_units(in->arena, view);
	const json_t *applications = json_object_get(view->document, "applications");

	STRINGS_EACH (name, application_order(in->arena, applications, "")) {
		const json_t *app = json_object_get(applications, name);
		const char *version = json_get_or(app, "version", "");
		/* Juju counts a subordinate's units only where it shows the relation. */
		bool counted =
			json_object_get(app, "units") || json_object_get(app, "subordinate-to");

		table_row(&t);
		table_cell(&t, name);
		table_cell(&t,
			   text_shorten(in->arena,
					arena_strndup(in->arena, version, strcspn(version, "\n")),
					VERSION_COLUMNS));
		status_cell(&t, app, "application-status");
		scale_cell(&t, counted ? json_object_get(counts, name) : NULL);
		table_cells(&t, app, "charm-name charm-channel");
		table_cellf(&t, "%" PRId64, json_get_int(app, "charm-rev"));
		table_cell(&t, json_get_bool(app, "exposed") ? "yes" : "no");
		table_cell(&t, message_of_application(in->arena, app));
	}
	print_section(&t);
}

static void add_units(struct table *t, const json_t *units, int indent)
{
	struct arena *a = t->in->arena;

	JSON_EACH_KEY (name, unit, units) {
		table_row(t);
		table_cellf(t, "%*s%s%s", indent, "", name,
			    json_get_bool(unit, "leader") ? "*" : "");
		status_cell(t, unit, "workload-status");
		status_cell(t, unit, "juju-status");
		table_cell(t, json_get_text(unit, "machine"));
		table_cell_colored(t, COLOR_CYAN, json_get_text(unit, "public-address"));
		table_cell(t, status_group_ports(a, json_object_get(unit, "open-ports")));
		table_cell(t, message_of_unit(a, unit));
		add_units(t, json_object_get(unit, "subordinates"), indent + 2);
	}
}

static void print_units(struct invocation *in, const struct status_view *view)
{
	struct table t = table_new(in, "Unit|Workload|Agent|Machine|Public address|Ports|Message");
	const json_t *applications = json_object_get(view->document, "applications");

	STRINGS_EACH (prefix, application_order(in->arena, applications, "/")) {
		const json_t *application =
			json_object_getn(applications, prefix, strlen(prefix) - 1);

		add_units(&t, json_object_get(application, "units"), 0);
	}
	print_section(&t);
}

static struct table machine_table(struct invocation *in, const struct status_view *view)
{
	struct arena *a = in->arena;
	struct table t = table_new(in, "Machine|State|Address|Inst id|Base|AZ|Message");

	JSON_EACH_KEY (name, machine, status_view_machines(a, view)) {
		const json_t *base = json_object_get(machine, "base");

		table_row(&t);
		table_cell(&t, name);
		status_cell(&t, machine, "juju-status");
		table_cell_colored(&t, COLOR_CYAN, json_get_text(machine, "dns-name"));
		table_cell(&t, json_get_or(machine, "display-name",
					   json_get_text(machine, "instance-id")));
		table_cellf(&t, "%s%s%s", json_get_or(base, "name", ""), base ? "@" : "",
			    json_get_or(base, "channel", ""));
		table_cell(&t, hardware_zone(a, json_get_text(machine, "hardware")));
		table_cell(&t, message_of_machine(a, machine));
	}
	return t;
}

void status_print_machines(struct invocation *in, const struct status_view *view)
{
	struct table t = machine_table(in, view);

	table_print(&t);
}

static const char *relation_end(struct arena *a, const json_t *relation, const char *role)
{
	const json_t *ends = json_object_get(relation, "endpoints");
	const json_t *end = json_array_get(ends, 0);

	if (str_eq(json_get_text(json_array_get(ends, 1), "role"), role))
		end = json_array_get(ends, 1);
	return arena_printf(a, "%s:%s", json_get_or(end, "application", ""),
			    json_get_or(end, "name", ""));
}

static const char *relation_type(const json_t *relation)
{
	if (json_array_size(json_object_get(relation, "endpoints")) == 1)
		return "peer";
	return str_eq(json_get_text(relation, "scope"), "container") ? "subordinate" : "regular";
}

static void print_relations(struct invocation *in, const json_t *relations)
{
	struct arena *a = in->arena;
	struct table t = table_new(in, "Integration provider|Requirer|Interface|Type|Message");
	json_t *by_ends = json_keep(a, json_object());

	JSON_EACH (relation, relations) {
		const char *ends =
			arena_printf(a, "%s %s %zu", relation_end(a, relation, "provider"),
				     relation_end(a, relation, "requirer"), relation_index);

		json_object_set(by_ends, ends, relation);
	}

	JSON_EACH_KEY (ends, relation, reshape_alphabetical(a, by_ends)) {
		table_row(&t);
		table_cell(&t, relation_end(a, relation, "provider"));
		table_cell(&t, relation_end(a, relation, "requirer"));
		table_cell(&t, json_get_text(relation, "interface"));
		table_cell(&t, relation_type(relation));
		table_cell(&t, message_of_relation(a, relation));
	}
	print_section(&t);
}

/* Scripts match a failed hook's message, so its cause goes below the tables, where it has room. */
static void print_hook_causes(struct invocation *in, const struct status_view *view)
{
	struct arena *a = in->arena;
	const char *gap = "\n";

	JSON_EACH_KEY (name, unit, status_view_units(a, view)) {
		const char *cause = message_of_failed_hook(a, unit);

		if (!cause)
			continue;
		output_printf(in, "%sLast error of %s: %s\n", gap, name, cause);
		gap = "";
	}
}

void status_print_tabular(struct invocation *in, const struct status_view *view, bool relations)
{
	struct table machines = machine_table(in, view);

	print_model(in, view->document);
	print_saas(in, json_object_get(view->document, "application-endpoints"));
	print_applications(in, view);
	print_units(in, view);
	print_section(&machines);
	print_offers(in, json_object_get(view->document, "offers"));
	if (relations)
		print_relations(in, view->relations);
	print_hook_causes(in, view);
}
