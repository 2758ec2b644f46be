/* Status as a line for each unit, and as counts. */

#include <arpa/inet.h>
#include <inttypes.h>

#include "cli/cmd/status/view.h"
#include "cli/render/table.h"
#include "spec/cidr.h"

static void print_unit_lines(struct invocation *in, const json_t *units, int indent)
{
	JSON_EACH_KEY (name, unit, units) {
		const char *ports =
			status_group_ports(in->arena, json_object_get(unit, "open-ports"));

		output_printf(in, "%*s- %s: %s (agent:%s, workload:%s)%s%s\n", indent, "", name,
			      json_get_or(unit, "public-address", ""),
			      status_current(unit, "juju-status"),
			      status_current(unit, "workload-status"), *ports ? " " : "", ports);
		print_unit_lines(in, json_object_get(unit, "subordinates"), indent + 2);
	}
}

void status_print_lines(struct invocation *in, const struct status_view *view)
{
	JSON_EACH_KEY (name, application, json_object_get(view->document, "applications"))
		print_unit_lines(in, json_object_get(application, "units"), 0);
}

/* Juju writes the first address that it meets in each classful network, with that network's size.
 */
static void add_subnet(struct arena *a, struct strings *subnets, const char *address)
{
	struct in_addr parsed;

	if (!address || inet_pton(AF_INET, address, &parsed) != 1)
		return;
	for (size_t i = 0; i < subnets->count; i++)
		if (host_in_network(address, subnets->items[i]))
			return;

	in_addr_t number = ntohl(parsed.s_addr);
	int bits = IN_CLASSA(number) ? 8 : IN_CLASSB(number) ? 16 : 24;

	strings_add(a, subnets, arena_printf(a, "%s/%d", address, bits));
}

static void print_networking(struct invocation *in, const json_t *machines, const json_t *units)
{
	struct arena *a = in->arena;
	struct strings subnets = { 0 };
	json_t *ports = json_keep(a, json_object());

	JSON_EACH_KEY (name, machine, machines)
		add_subnet(a, &subnets, json_get_text(machine, "dns-name"));
	JSON_EACH_KEY (name, unit, units) {
		add_subnet(a, &subnets, json_get_text(unit, "public-address"));
		JSON_EACH (port, json_object_get(unit, "open-ports"))
			json_put_bool(ports, str_or(json_string_value(port), ""), true);
	}
	output_printf(in, "Running on subnets:  %s\n", strings_join(a, subnets, ", "));
	output_printf(
		in, " Utilizing ports:    %s\n",
		status_group_ports(a, json_keep(a, json_from_strings(json_sorted_keys(a, ports)))));
}

/* Begins a row, after an empty column that indents it. */
static void add_label(struct table *t, enum color color, const char *label)
{
	table_row(t);
	table_cell(t, "");
	table_cell_colored(t, color, label);
}

static void add_total(struct table *t, const char *title, const json_t *entities)
{
	add_label(t, COLOR_BOLD, title);
	table_cellf(t, "(%zu)", json_object_size(entities));
}

static void add_counts(struct table *t, const char *title, const json_t *entities, const char *key)
{
	struct arena *a = t->in->arena;
	json_t *counts = json_keep(a, json_object());

	JSON_EACH_KEY (name, entity, entities) {
		const char *current = str_or(status_current(entity, key), "unknown");

		json_put_int(counts, current, json_get_int(counts, current) + 1);
	}

	add_total(t, title, entities);
	STRINGS_EACH (word, json_sorted_keys(a, counts)) {
		add_label(t, status_color(word), arena_printf(a, "%s:", word));
		table_cellf(t, "%" PRId64 " ", json_get_int(counts, word));
	}
	table_row(t);
}

void status_print_summary(struct invocation *in, const struct status_view *view)
{
	const json_t *machines = json_object_get(view->document, "machines");
	const json_t *applications = json_object_get(view->document, "applications");
	const json_t *consumed = json_object_get(view->document, "application-endpoints");
	const json_t *units = status_view_units(in->arena, view);
	struct table t = { .in = in, .right_aligned = 1 << 1 | 1 << 2 };

	print_networking(in, machines, units);
	add_counts(&t, "# Machines:", machines, "juju-status");
	add_counts(&t, "# Units:", units, "workload-status");
	add_total(&t, "# Applications:", applications);
	JSON_EACH_KEY (name, application, applications) {
		add_label(&t, COLOR_NONE, name);
		table_cellf(&t, "%d/1", json_get_bool(application, "exposed"));
		table_cell(&t, "exposed");
	}
	table_row(&t);
	add_total(&t, "# Remote:", consumed);
	JSON_EACH_KEY (name, saas, consumed) {
		add_label(&t, COLOR_NONE, name);
		table_cell(&t, "");
		table_cells(&t, saas, "url");
	}
	table_print(&t);
}
