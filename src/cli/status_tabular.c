/* Status as Juju's tables. */

#include <inttypes.h>

#include "cli/reshape.h"
#include "cli/status_view.h"
#include "cli/table.h"
#include "cli/text.h"
#include "spec/names.h"

/* `why` and the structured formats have the whole of it. */
#define ERROR_COLUMNS 120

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

/* A hook's output ends with its cause. */
static const char *last_line(struct arena *a, const char *text)
{
	struct strings lines = strings_split(a, str_trim(a, text), "\r\n");
	const char *line = text_one_line(a, lines.count ? lines.items[lines.count - 1] : "");
	size_t fitting = text_fitting(line, ERROR_COLUMNS);

	return line[fitting] ? arena_printf(a, "%.*s...", (int)fitting, line) : line;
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

static void message_add_wait(struct message *m, const json_t *status)
{
	const char *error = json_get_text(status, "last-error");

	message_add(m, "", json_get_text(status, "waiting-for"));
	if (error)
		message_add(m, "last error: ", last_line(m->arena, error));
	message_add(m, "next try: ", json_get_text(status, "next-try"));
}

static struct message message_of(struct arena *a, const json_t *status)
{
	struct message m = { a, json_get_or(status, "message", "") };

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
	table_cell(&t, json_get_text(model, "name"));
	table_cell(&t, json_get_text(model, "controller"));
	table_cell(&t, cloud_and_region(a, model));
	table_cell(&t, json_get_text(model, "version"));
	for (size_t i = 0; i < COUNT_OF(optional); i++) {
		if (!str_empty(optional[i].value))
			table_cell(&t, optional[i].value);
	}
	table_print(&t);
}

/* {APPLICATION: {units, running}} */
static json_t *count_units(struct arena *a, const struct status_view *view)
{
	json_t *counts = json_keep(a, json_object());

	JSON_EACH_KEY (name, unit, status_view_units(a, view)) {
		const char *agent = status_current(unit, "juju-status");
		bool running = str_eq(agent, "idle") || str_eq(agent, "executing");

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

	JSON_EACH_KEY (name, app, json_object_get(view->document, "applications")) {
		struct message m =
			message_of(in->arena, json_object_get(app, "application-status"));

		message_add(&m, "", json_get_text(app, "life"));
		table_row(&t);
		table_cell(&t, name);
		table_cell(&t, json_get_text(app, "version"));
		status_cell(&t, app, "application-status");
		scale_cell(&t, json_object_get(counts, name));
		table_cell(&t, json_get_text(app, "charm-name"));
		table_cell(&t, json_get_text(app, "charm-channel"));
		table_cellf(&t, "%" PRId64, json_get_int(app, "charm-rev"));
		table_cell(&t, json_get_bool(app, "exposed") ? "yes" : "no");
		table_cell(&t, m.text);
	}
	print_section(&t);
}

/* "80,443/tcp 53/udp icmp" */
static const char *group_ports(struct arena *a, const json_t *ports)
{
	json_t *by_protocol = json_keep(a, json_object());
	struct strings groups = { 0 };

	JSON_EACH (port, ports) {
		const char *protocol = str_or(json_string_value(port), "");
		const char *range = NULL;

		str_cut(a, protocol, '/', &range, &protocol);

		json_t *ranges = json_child_array(by_protocol, protocol);

		if (range)
			json_push(ranges, json_from_text(range));
	}
	JSON_EACH_KEY (protocol, ranges, by_protocol) {
		const char *list = strings_join(a, json_to_strings(a, ranges), ",");

		strings_add(a, &groups,
			    *list ? arena_printf(a, "%s/%s", list, protocol) : protocol);
	}
	return strings_join(a, groups, " ");
}

/* The "install" of "running install hook", or the "backup" of "running action backup". */
static const char *activity(struct arena *a, const json_t *agent)
{
	struct strings words = strings_split(a, json_get_or(agent, "message", ""), " ");

	if (words.count < 3 || !str_eq(words.items[0], "running"))
		return NULL;
	if (str_eq(words.items[1], "action"))
		return words.items[2];
	return str_eq(words.items[2], "hook") ? words.items[1] : NULL;
}

static const char *unit_message(struct arena *a, const json_t *unit)
{
	const json_t *agent = json_object_get(unit, "juju-status");
	const char *doing = activity(a, agent);
	struct message m = message_of(a, json_object_get(unit, "workload-status"));

	if (doing)
		m.text = str_trim(a, arena_printf(a, "(%s) %s", doing, m.text));
	else if (!*m.text)
		m.text = json_get_or(agent, "message", "");
	message_add_wait(&m, agent);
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
		table_cell(t, group_ports(a, json_object_get(unit, "open-ports")));
		table_cell(t, unit_message(a, unit));
		add_units(t, json_object_get(unit, "subordinates"), indent + 2);
	}
}

static void print_units(struct invocation *in, const struct status_view *view)
{
	struct table t = table_new(in, "Unit|Workload|Agent|Machine|Public address|Ports|Message");

	JSON_EACH_KEY (name, application, json_object_get(view->document, "applications"))
		add_units(&t, json_object_get(application, "units"), 0);
	print_section(&t);
}

static const char *availability_zone(struct arena *a, const json_t *machine)
{
	struct strings facts = strings_split(a, json_get_or(machine, "hardware", ""), " ");
	const char *zone = NULL;

	for (size_t i = 0; i < facts.count && !zone; i++)
		zone = str_after(facts.items[i], "availability-zone=");
	return zone;
}

static struct table machine_table(struct invocation *in, const struct status_view *view)
{
	struct arena *a = in->arena;
	struct table t = table_new(in, "Machine|State|Address|Inst id|Base|AZ|Message");

	JSON_EACH_KEY (name, machine, status_view_machines(a, view)) {
		const json_t *base = json_object_get(machine, "base");
		const json_t *agent = json_object_get(machine, "juju-status");
		struct message m = message_of(a, json_object_get(machine, "machine-status"));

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
		table_cell(&t, availability_zone(a, machine));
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

	message_add(&m, "", json_get_text(status, "info"));
	message_add(&m, "", json_get_text(json_object_get(status, "data"), "waiting-for"));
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

	struct strings order = reshape_ordered_keys(a, by_ends);

	for (size_t i = 0; i < order.count; i++) {
		const json_t *relation = json_object_get(by_ends, order.items[i]);

		table_row(&t);
		table_cell(&t, relation_end(a, relation, "provider"));
		table_cell(&t, relation_end(a, relation, "requirer"));
		table_cell(&t, json_get_text(relation, "interface"));
		table_cell(&t, relation_type(relation));
		table_cell(&t, relation_message(a, relation));
	}
	print_section(&t);
}

void status_print_tabular(struct invocation *in, const struct status_view *view, bool relations)
{
	struct table machines = machine_table(in, view);

	print_model(in, view->document);
	print_applications(in, view);
	print_units(in, view);
	print_section(&machines);
	if (relations)
		print_relations(in, view->relations);
}
