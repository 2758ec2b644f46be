/* Status as Juju's tables. */

#include <ctype.h>
#include <inttypes.h>

#include "cli/cmd/offer/view.h"
#include "cli/cmd/status/view.h"
#include "cli/render/reshape.h"
#include "cli/render/table.h"
#include "cli/render/text.h"
#include "spec/charm/url.h"
#include "spec/constraints.h"
#include "spec/names.h"
#include "spec/offer_url.h"

/* `why` and the structured formats have the whole of it. */
#define MESSAGE_COLUMNS 120
#define VERSION_COLUMNS 15
#define ELLIPSIS "..."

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

static const char *shortened(struct arena *a, const char *text, size_t columns)
{
	if (strlen(text) <= columns)
		return text;

	const char *line = text_one_line(a, text);

	if (text_width(line) <= columns)
		return line;
	return arena_printf(a, "%.*s" ELLIPSIS, (int)text_fitting(line, columns - strlen(ELLIPSIS)),
			    line);
}

/* A hook's output ends with its cause. */
static const char *last_line(struct arena *a, const char *text)
{
	struct strings lines = strings_split(a, str_trim(a, text), "\r\n");

	return shortened(a, lines.count ? lines.items[lines.count - 1] : "", MESSAGE_COLUMNS);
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

/* A Message cell: parts that say something new, joined by semicolons. */
struct message {
	struct arena *arena;
	const char *text;
};

static void message_add(struct message *m, const char *label, const char *part)
{
	if (str_empty(part) || strstr(m->text, part))
		return;
	m->text = arena_printf(m->arena, "%s%s%s%s", m->text, *m->text ? "; " : "", label, part);
}

static void message_add_failure(struct message *m, const json_t *status)
{
	const char *error = json_get_text(status, "last-error");

	if (error)
		message_add(m, "last error: ", last_line(m->arena, error));
	message_add(m, "next try: ", json_get_text(status, "next-try"));
}

static void message_add_wait(struct message *m, const json_t *status)
{
	message_add(m, "", json_get_text(status, "waiting-for"));
	message_add_failure(m, status);
}

static struct message message_of(struct arena *a, const json_t *status)
{
	struct message m = { a, shortened(a, json_get_or(status, "message", ""), MESSAGE_COLUMNS) };

	message_add_wait(&m, status);
	return m;
}

static void print_model(struct invocation *in, const json_t *document)
{
	struct arena *a = in->arena;
	const json_t *model = json_object_get(document, "model");
	struct message notes = message_of(a, json_object_get(model, "model-status"));
	struct table t = table_new(in, "Model|Controller|Cloud/Region|Version");

	message_add(&notes, "upgrade available: ", json_get_text(model, "upgrade-available"));

	const struct {
		const char *heading, *value;
	} optional[] = {
		{ "SLA", json_get_text(model, "sla") },
		{ "Timestamp",
		  json_get_text(json_object_get(document, "controller"), "timestamp") },
		{ "Notes", notes.text },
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

	JSON_EACH_KEY (name, saas, all) {
		struct message m = { a, "" };

		message_add_wait(&m, json_object_get(saas, "application-status"));
		message_add(&m, "", json_get_text(saas, "life"));
		json_put_nonempty(waits, name, m.text);
	}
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
		struct message m =
			message_of(in->arena, json_object_get(app, "application-status"));

		message_add(&m, "", json_get_text(app, "life"));
		table_row(&t);
		table_cell(&t, name);
		table_cell(&t, shortened(in->arena,
					 arena_strndup(in->arena, version, strcspn(version, "\n")),
					 VERSION_COLUMNS));
		status_cell(&t, app, "application-status");
		scale_cell(&t, counted ? json_object_get(counts, name) : NULL);
		table_cells(&t, app, "charm-name charm-channel");
		table_cellf(&t, "%" PRId64, json_get_int(app, "charm-rev"));
		table_cell(&t, json_get_bool(app, "exposed") ? "yes" : "no");
		table_cell(&t, m.text);
	}
	print_section(&t);
}

/*
 * The "install" of "running install hook", or the "backup" of "running action backup". Juju names
 * no hook of a relation, a store or a secret.
 */
static const char *activity(struct arena *a, const json_t *agent)
{
	static const char named_hooks[] =
		"config-changed install leader-deposed leader-elected leader-settings-changed "
		"remove start stop update-status upgrade-charm";
	const char *running = str_after(json_get_or(agent, "message", ""), "running ");
	const char *first, *rest;

	if (!running || !str_cut(a, running, ' ', &first, &rest))
		return NULL;
	if (str_eq(first, "action"))
		return rest;
	return str_has_word(named_hooks, first) ? first : NULL;
}

static bool in_error(const json_t *unit)
{
	return str_eq(status_current(unit, "workload-status"), "error");
}

static const char *unit_message(struct arena *a, const json_t *unit)
{
	const json_t *agent = json_object_get(unit, "juju-status");
	const char *text = json_get_or(json_object_get(unit, "workload-status"), "message", "");
	const char *doing = activity(a, agent);
	/* Such a message is the reason for the wait already. */
	bool explained = str_eq(text, "waiting for machine") || in_error(unit);

	if (doing)
		text = arena_printf(a, "(%s) %s", doing, text);
	else if (!*text && str_eq(status_current(unit, "juju-status"), "allocating"))
		text = json_get_or(agent, "message", "");

	struct message m = { a, shortened(a, text, MESSAGE_COLUMNS) };

	if (!explained)
		message_add(&m, "", json_get_text(agent, "waiting-for"));
	if (!in_error(unit))
		message_add_failure(&m, agent);
	message_add(&m, "", json_get_text(agent, "life"));
	return m.text;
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
		table_cell(t, unit_message(a, unit));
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
		const json_t *agent = json_object_get(machine, "juju-status");
		struct message m = message_of(a, json_object_get(machine, "machine-status"));

		if (!str_eq(status_current(machine, "juju-status"), "down"))
			message_add(&m, "", json_get_text(agent, "message"));
		message_add_wait(&m, agent);
		message_add(&m, "", json_get_text(agent, "life"));
		table_row(&t);
		table_cell(&t, name);
		status_cell(&t, machine, "juju-status");
		table_cell_colored(&t, COLOR_CYAN, json_get_text(machine, "dns-name"));
		table_cell(&t, json_get_or(machine, "display-name",
					   json_get_text(machine, "instance-id")));
		table_cellf(&t, "%s%s%s", json_get_or(base, "name", ""), base ? "@" : "",
			    json_get_or(base, "channel", ""));
		table_cell(&t, hardware_zone(a, json_get_text(machine, "hardware")));
		table_cell(&t, m.text);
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

static const char *relation_message(struct arena *a, const json_t *relation)
{
	const json_t *status = json_object_get(relation, "status");
	const char *current = json_get_or(status, "status", "");
	struct message m = { a, str_eq(current, "joined") ? "" : current };
	const char *reason = shortened(a, json_get_or(status, "info", ""), MESSAGE_COLUMNS);

	if (*reason)
		m.text = str_trim(a, arena_printf(a, "%s  %s", m.text, reason));

	json_t *wait = json_keep(a, json_object());

	reshape_copy(wait, json_object_get(status, "data"), "waiting-for last-error");
	message_add_wait(&m, wait);
	return m.text;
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
		table_cell(&t, relation_message(a, relation));
	}
	print_section(&t);
}

/* Scripts match a failed hook's message, so its cause goes below the tables, where it has room. */
static void print_hook_causes(struct invocation *in, const struct status_view *view)
{
	struct arena *a = in->arena;
	const char *gap = "\n";

	JSON_EACH_KEY (name, unit, status_view_units(a, view)) {
		const json_t *agent = json_object_get(unit, "juju-status");
		const char *error = json_get_text(agent, "last-error");

		if (!error || !in_error(unit))
			continue;

		struct message m = { a, text_one_line(a, str_last_line(error)) };
		message_add(&m, "next try: ", json_get_text(agent, "next-try"));
		output_printf(in, "%sLast error of %s: %s\n", gap, name, m.text);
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
