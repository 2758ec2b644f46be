/* Status as a line for each unit, and as counts. */

#include <inttypes.h>

#include "cli/status_view.h"

static void print_unit_lines(struct invocation *in, const json_t *units, int indent)
{
	struct arena *a = in->arena;

	JSON_EACH_KEY (name, unit, units) {
		struct strings ports = json_to_strings(a, json_object_get(unit, "open-ports"));

		output_printf(in, "%*s- %s: %s (agent:%s, workload:%s)%s%s\n", indent, "", name,
			      json_get_or(unit, "public-address", ""),
			      status_current(unit, "juju-status"),
			      status_current(unit, "workload-status"), ports.count ? " " : "",
			      strings_join(a, ports, ", "));
		print_unit_lines(in, json_object_get(unit, "subordinates"), indent + 2);
	}
}

void status_print_lines(struct invocation *in, const struct status_view *view)
{
	JSON_EACH_KEY (name, application, json_object_get(view->document, "applications"))
		print_unit_lines(in, json_object_get(application, "units"), 0);
}

static void print_counts(struct invocation *in, const char *title, const json_t *entities,
			 const char *key)
{
	json_t *counts = json_keep(in->arena, json_object());

	JSON_EACH_KEY (name, entity, entities) {
		const char *current = str_or(status_current(entity, key), "unknown");

		json_put_int(counts, current, json_get_int(counts, current) + 1);
	}

	struct strings words = json_sorted_keys(in->arena, counts);

	output_colored(in, COLOR_BOLD, "# %s: (%zu)", title, json_object_size(entities));
	output_printf(in, "\n");
	for (size_t i = 0; i < words.count; i++) {
		output_colored(in, status_color(words.items[i]), "%14s:", words.items[i]);
		output_printf(in, " %" PRId64 "\n", json_get_int(counts, words.items[i]));
	}
}

void status_print_summary(struct invocation *in, const struct status_view *view)
{
	print_counts(in, "Machines", status_view_machines(in->arena, view), "juju-status");
	print_counts(in, "Units", status_view_units(in->arena, view), "workload-status");
	print_counts(in, "Applications", json_object_get(view->document, "applications"),
		     "application-status");
}
