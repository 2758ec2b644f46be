/* why: what keeps the model from settling. */

#include <inttypes.h>

#include "cli/client/session.h"
#include "cli/cmd/status/view.h"
#include "cli/command_list.h"
#include "cli/render/output.h"
#include "cli/render/times.h"

static void describe_error(struct buf *out, struct arena *a, const json_t *link, int indent)
{
	struct strings lines = strings_split(a, json_get_or(link, "last-error", ""), "\r\n");
	int64_t attempts = json_get_int(link, "attempts");

	if (lines.count == 0)
		return;
	buf_printf(out, "%*slast error", indent, "");
	if (attempts > 1)
		buf_printf(out, ", after %" PRId64 " attempts", attempts);
	if (lines.count == 1) {
		buf_printf(out, ": %s\n", lines.items[0]);
		return;
	}
	buf_puts(out, ":\n");
	STRINGS_EACH (line, lines)
		buf_printf(out, "%*s| %s\n", indent, "", line);
}

/* Typed as it stands, the advice must reach the model that was asked about, and not the current. */
static const char *aim_remedy(struct arena *a, const char *target, const char *remedy)
{
	const char *login = str_after(remedy, "geas ssh "), *controller, *model;

	if (!target || str_after(remedy, "geas start-controller "))
		return remedy;
	if (str_eq(remedy, "geas upgrade-controller") || str_after(remedy, "geas add-model "))
		return str_cut(a, target, ':', &controller, &model)
			       ? arena_printf(a, "%s -c %s", remedy, controller)
			       : remedy;
	/* What follows the target of ssh is the machine's command. */
	if (login)
		return arena_printf(a, "geas ssh -m %s %s", target,
				    str_or(str_after(login, "-m controller "), login));
	return arena_printf(a, "%s -m %s", remedy, target);
}

/* As -m takes it, or NULL for the current one. A link of another model is on the same controller.
 */
static const char *model_of(const struct invocation *in, const json_t *link)
{
	const char *other = json_get_text(link, "model"), *controller, *model;

	if (other && in->model && str_cut(in->arena, in->model, ':', &controller, &model))
		return arena_printf(in->arena, "%s:%s", controller, other);
	return other ?: in->model;
}

static void describe_link(struct buf *out, const struct invocation *in, const json_t *link,
			  int depth)
{
	struct arena *a = in->arena;
	const char *note = json_get_text(link, "remedy-note");
	const char *elapsed = time_display_elapsed(a, json_get_text(link, "since"));
	const char *next_try = time_display_remaining(a, json_get_text(link, "next-try"));
	const char *remedy = json_get_text(link, "remedy");
	int indent = 2 * depth + 4;

	buf_printf(out, "%*s%s%s %s", 2 * depth, "", depth ? "because " : "",
		   json_get_or(link, "kind", ""), json_get_or(link, "name", ""));
	if (json_get_text(link, "model"))
		buf_printf(out, " of %s", json_get_text(link, "model"));
	buf_printf(out, " %s", json_get_or(link, "reason", ""));
	if (elapsed)
		buf_printf(out, " (for %s)", elapsed);
	buf_putc(out, '\n');
	describe_error(out, a, link, indent);
	if (next_try)
		buf_printf(out, "%*s%s: in %s\n", indent, "",
			   json_get_text(link, "deadline") ? "times out" : "next try", next_try);
	if (!str_empty(remedy))
		buf_printf(out, "%*sto unblock it: %s\n", indent, "",
			   aim_remedy(a, model_of(in, link), remedy));
	if (note)
		buf_printf(out, "%*s(%s)\n", indent + 2, "", note);
}

const char *describe_chains(const struct invocation *in, const json_t *chains)
{
	SCOPED(buf_free) struct buf out = { 0 };

	JSON_EACH (chain, chains) {
		if (chain_index > 0)
			buf_putc(&out, '\n');
		JSON_EACH (link, chain)
			describe_link(&out, in, link, (int)link_index);
	}
	return str_trim(in->arena, buf_text(&out));
}

static bool why(struct invocation *in, struct err *e)
{
	struct session *s = session_open_model(in, e);
	const char *entity = in->args.count ? in->args.items[0] : NULL;
	json_t *params = json_object();

	json_put_nonempty(params, "entity", entity);

	json_t *response = session_call(s, "Geas.Why", params, e);

	if (!response)
		return false;

	const json_t *chains = json_child_array(response, "chains");

	if (output_is_structured(in))
		output_value(in, response);
	else if (json_array_size(chains) > 0)
		output_printf(in, "%s\n", describe_chains(in, chains));
	else if (entity)
		output_printf(in, "Nothing is pending for %s.\n", entity);
	else
		output_printf(in, "Nothing is pending: the model has settled.\n");
	return true;
}

const struct command cmd_why = {
	.name = "why",
	.usage = "[<application> | <unit> | <machine> | relation:<id> | model]",
	.summary = "Explain what has not settled, down to the root cause.",
	.help = "Each chain starts from what was asked for. It says since when each step has\n"
		"waited, its last error, its next try, and the command that would unblock it.\n"
		"With no argument it explains all that is pending.\n"
		"\n"
		"Examples:\n"
		"    geas why\n"
		"    geas why db --format json\n",
	.max_args = 1,
	.shared = WITH_MODEL,
	.formats = "text json yaml",
	.run = why,
};
