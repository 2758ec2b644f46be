/* Status as a graph of applications and relations, for Graphviz and for Mermaid. */

#include "cli/cmd/status/view.h"
#include "cli/render/reshape.h"

/* Every text here is a name or a status word, but a controller is not trusted with that. */
static const char *plain(struct arena *a, const char *text)
{
	return str_translate(arena_strdup(a, str_or(text, "")), "\"\\<>#`\n", "_______");
}

static const char *fill_of(const char *status)
{
	switch (status_color(status)) {
	case COLOR_GREEN:
		return "#c8ecd0";
	case COLOR_YELLOW:
		return "#fbe9b7";
	case COLOR_RED:
		return "#f8c9c4";
	default:
		return "#e4e6ea";
	}
}

/* Formats for printf, with numbered arguments. */
struct notation {
	const char *head, *tail;
	const char *node; /* number, name, status, its units or its URL, fill */
	const char *edge; /* the provider's number, the requirer's, interface */
};

static const struct notation dot = {
	"digraph model {\n  rankdir=LR;\n  node [shape=box, style=\"rounded,filled\"];\n",
	"}\n",
	"  a%1$d [label=\"%2$s\\n%3$s, %4$s\", fillcolor=\"%5$s\"];\n",
	"  a%1$d -> a%2$d [label=\"%3$s\"];\n",
};

static const struct notation mermaid = {
	"flowchart LR\n",
	"",
	"  a%1$d(\"%2$s<br>%3$s, %4$s\")\n  style a%1$d fill:%5$s,color:#111\n",
	"  a%1$d -->|\"%3$s\"| a%2$d\n",
};

static const char *count_units(struct arena *a, const json_t *units, const char *application)
{
	const char *prefix = arena_printf(a, "%s/", application);
	int count = 0;

	JSON_EACH_KEY (name, unit, units)
		count += str_after(name, prefix) != NULL;
	return arena_printf(a, "%d unit%s", count, count == 1 ? "" : "s");
}

/* Its position among the names; -1 if that side is not shown. */
static int side_number(struct strings names, const json_t *relation, const char *role)
{
	const json_t *side = reshape_find(json_object_get(relation, "endpoints"), "role", role);

	return str_index(names.items, names.count, json_get_text(side, "application"));
}

void status_print_graph(struct invocation *in, const struct status_view *view)
{
	struct arena *a = in->arena;
	const struct notation *notation = str_eq(in->format, "dot") ? &dot : &mermaid;
	json_t *applications = json_keep(a, json_object());
	const json_t *units = status_view_units(a, view);

	STRINGS_EACH (key, STRINGS_OF("applications", "application-endpoints"))
		json_object_update(applications, json_object_get(view->document, key));

	struct strings names = json_sorted_keys(a, applications);

	output_printf(in, "%s", notation->head);
	for (size_t i = 0; i < names.count; i++) {
		const json_t *application = json_object_get(applications, names.items[i]);
		const char *status = status_current(application, "application-status");
		const char *detail =
			json_get_text(application, "url") ?: count_units(a, units, names.items[i]);

		output_printf(in, notation->node, (int)i, plain(a, names.items[i]),
			      plain(a, status), plain(a, detail), fill_of(status));
	}
	JSON_EACH (relation, view->relations) {
		int provider = side_number(names, relation, "provider");
		int requirer = side_number(names, relation, "requirer");

		if (provider >= 0 && requirer >= 0)
			output_printf(in, notation->edge, provider, requirer,
				      plain(a, json_get_text(relation, "interface")));
	}
	output_printf(in, "%s", notation->tail);
}
