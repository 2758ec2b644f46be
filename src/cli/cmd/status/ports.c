/* Open ports as status writes them on one line. */

#include "cli/cmd/status/view.h"
#include "cli/render/reshape.h"

/* Shorter first, which puts numbers in order and ranges after most of them. */
static int compare_spans(const void *left, const void *right)
{
	const char *a = *(const char *const *)left, *b = *(const char *const *)right;

	return strlen(a) != strlen(b) ? (int)strlen(a) - (int)strlen(b) : strcmp(a, b);
}

static bool follows(const char *span, const char *previous)
{
	int64_t number, before;

	return str_to_int(span, &number) && str_to_int(previous, &before) && number == before + 1;
}

/* "80-81,443" from 443, 80 and 81. */
static const char *join_spans(struct arena *a, struct strings spans)
{
	struct strings runs = { 0 };

	qsort(spans.items, spans.count, sizeof *spans.items, compare_spans);
	for (size_t first = 0, last = 0; first < spans.count; first = ++last) {
		while (last + 1 < spans.count && follows(spans.items[last + 1], spans.items[last]))
			last++;
		strings_add(a, &runs,
			    last == first ? spans.items[first]
					  : arena_printf(a, "%s-%s", spans.items[first],
							 spans.items[last]));
	}
	return strings_join(a, runs, ",");
}

const char *status_group_ports(struct arena *a, const json_t *ports)
{
	if (json_array_size(ports) == 0)
		return "";

	json_t *by_protocol = json_keep(a, json_object());
	struct strings groups = { 0 }, portless = { 0 };

	JSON_EACH (port, ports) {
		const char *protocol = str_or(json_string_value(port), "");
		const char *span;

		if (str_cut(a, protocol, '/', &span, &protocol))
			json_push(json_child_array(by_protocol, protocol), json_from_text(span));
		else
			strings_add(a, &portless, protocol);
	}

	JSON_EACH_KEY (protocol, listed, reshape_alphabetical(a, by_protocol)) {
		struct strings spans = json_to_strings(a, listed);

		strings_add(a, &groups, arena_printf(a, "%s/%s", join_spans(a, spans), protocol));
	}
	STRINGS_EACH (protocol, portless)
		strings_add(a, &groups, protocol);
	return strings_join(a, groups, " ");
}
