/* models and show-model. */

#include "cli/cmd/model/models.h"

#include <inttypes.h>

#include "cli/client/target.h"
#include "cli/cmd/status/view.h"
#include "cli/command_list.h"
#include "cli/render/reshape.h"
#include "cli/render/table.h"
#include "cli/render/times.h"
#include "spec/names.h"

bool model_credential_of(struct arena *a, const json_t *wire, struct credential_id *id)
{
	struct err none;

	return credential_tag_parse(a, json_get_text(wire, "cloud-credential-tag"), id, &none) &&
	       !str_eq(id->name, NO_CREDENTIAL);
}

static const char *full_name(struct arena *a, const json_t *wire)
{
	return model_full_name(a, json_get_or(wire, "name", ""), reshape_untag(wire, "owner-tag"));
}

static const char *last_connection(struct arena *a, const json_t *wire, bool exact)
{
	const char *time = json_get_text(wire, "last-connection");

	return str_or(exact ? time_display_status(a, time, true) : time_display_age(a, time),
		      "never connected");
}

static void put_credential(struct arena *a, json_t *model, const json_t *wire)
{
	struct credential_id id;

	if (model_credential_of(a, wire, &id))
		json_put(model, "credential",
			 json_pack("{s:s, s:s, s:s}", "name", id.name, "owner", id.owner, "cloud",
				   id.cloud));
}

/* What a ModelInfo and a ModelSummary have in common. The result belongs to the arena. */
static json_t *shape_model(struct session *s, const json_t *wire, bool is_summary)
{
	struct arena *a = s->in->arena;
	const json_t *wire_status = json_object_get(wire, "status");
	json_t *model = json_keep(a, json_object());
	json_t *status = json_object();

	json_put_text(model, "name", full_name(a, wire));
	reshape_texts(model, wire, "short-name=name model-uuid=uuid");
	json_put_text(model, "model-type", json_get_or(wire, "type", "iaas"));
	reshape_texts(model, wire, "controller-uuid");
	json_put_text(model, "controller-name", s->target.controller);
	json_put_bool(model, "is-controller", json_get_bool(wire, "is-controller"));
	json_put_text(model, "owner", reshape_untag(wire, "owner-tag"));
	json_put_text(model, "cloud", reshape_untag(wire, "cloud-tag"));
	reshape_copy(model, wire, "region=cloud-region");
	if (is_summary)
		put_credential(a, model, wire);
	reshape_copy(model, wire, "type=provider-type");
	reshape_texts(model, wire, "life");
	reshape_copy(status, wire_status, "current=status message=info");
	json_put_nonempty(status, "since",
			  time_display_age(a, json_get_text(wire_status, "since")));
	reshape_put(model, "status", status);
	return model;
}

static void put_level_and_version(json_t *model, const json_t *wire)
{
	const json_t *sla = json_object_get(wire, "sla");

	reshape_copy(model, sla, "sla=level sla-owner=owner");
	reshape_copy(model, wire, "agent-version");
}

json_t *model_summaries(struct session *controller, const char *user, bool all, struct err *e)
{
	struct arena *a = controller->in->arena;
	json_t *params = json_pack("{s:o, s:b}", "user-tag",
				   json_from_text(tag_format(a, TAG_USER, user)), "all", all);
	const json_t *response =
		session_call(controller, "ModelManager.ListModelSummaries", params, e);
	json_t *unordered = json_keep(a, json_object());

	if (!response || !results_check(json_object_get(response, "results"), e))
		return NULL;
	JSON_EACH (item, json_object_get(response, "results")) {
		json_t *summary = json_object_get(item, "result");

		json_object_set(unordered, full_name(a, summary), summary);
	}

	return reshape_sorted(a, unordered);
}

int64_t model_summary_count(const json_t *summary, const char *entity)
{
	return json_get_int(reshape_find(json_object_get(summary, "counts"), "entity", entity),
			    "count");
}

struct list_options {
	const char *user;
	bool all, uuid, exact_time;
};

static void print_models_structured(struct session *s, const json_t *summaries, const char *current)
{
	struct arena *a = s->in->arena;
	const struct list_options *options = s->in->options;
	json_t *listing = json_keep(a, json_object());
	json_t *list = json_child_array(listing, "models");

	JSON_EACH_KEY (name, summary, summaries) {
		json_t *model = shape_model(s, summary, true);

		reshape_texts(model, summary, "access=user-access");
		json_put_text(model, "last-connection",
			      last_connection(a, summary, options->exact_time));
		put_level_and_version(model, summary);
		json_array_append(list, model);
	}
	if (current)
		json_put_text(listing, "current-model",
			      model_short_name(a, current, str_or(options->user, s->target.user)));
	output_value(s->in, listing);
}

/* As in Juju, each has a column only if some model has any. */
static const struct {
	const char *entity, *heading, *none;
} counted[] = {
	{ "machines", "Machines", "0" },
	{ "cores", "Cores", "-" },
	{ "units", "Units", "-" },
};

static bool any_has(const json_t *summaries, const char *entity)
{
	JSON_EACH_KEY (name, summary, summaries)
		if (model_summary_count(summary, entity))
			return true;
	return false;
}

static void print_models_table(struct session *s, const json_t *summaries, const char *current)
{
	struct arena *a = s->in->arena;
	const struct list_options *options = s->in->options;
	const char *user = str_or(options->user, s->target.user);
	const char *headings = options->uuid ? "Model|UUID|Cloud/Region|Type|Status"
					     : "Model|Cloud/Region|Type|Status";
	bool shows[COUNT_OF(counted)];
	int column = 0;

	/* Juju aligns the first two of these to the right, and the third to the left. */
	for (size_t i = 0; i < COUNT_OF(counted); i++)
		if ((shows[i] = any_has(summaries, counted[i].entity)))
			headings = arena_printf(a, "%s|%s%s", headings, column++ < 2 ? ">" : "",
						counted[i].heading);

	struct table t = table_new(s->in, arena_printf(a, "%s|Access|Last connection", headings));

	JSON_EACH_KEY (name, summary, summaries) {
		const json_t *model = shape_model(s, summary, true);
		const char *status = status_current(model, "status");
		const char *shown = model_short_name(a, name, user);

		table_row(&t);
		if (str_eq(name, current))
			table_cell_colored(&t, COLOR_GREEN, arena_printf(a, "%s*", shown));
		else
			table_cell(&t, shown);
		if (options->uuid)
			table_cell(&t, json_get_text(model, "model-uuid"));
		table_cell(&t, cloud_and_region(a, model));
		table_cell(&t, json_get_text(model, "type"));
		table_cell_colored(&t, status_color(status), status);
		for (size_t i = 0; i < COUNT_OF(counted); i++) {
			int64_t count = model_summary_count(summary, counted[i].entity);

			if (shows[i])
				table_cell(&t, count ? arena_printf(a, "%" PRId64, count)
						     : counted[i].none);
		}
		table_cell(&t, str_or(json_get_text(summary, "user-access"), "-"));
		table_cell(&t, last_connection(a, summary, options->exact_time));
	}
	output_printf(s->in, "Controller: %s\n\n", s->target.controller);
	table_print(&t);
}

static bool list_models(struct invocation *in, struct err *e)
{
	const struct list_options *options = in->options;
	struct session *s = session_open_controller(in, NULL, e);
	struct client_files files;

	if (!s || !target_refresh_models(s, e) || !client_files_read(in->arena, &files, e))
		return false;

	const char *current = client_current_model(&files, s->target.controller);
	const json_t *summaries =
		model_summaries(s, str_or(options->user, s->target.user), options->all, e);

	if (!summaries)
		return false;
	if (output_is_structured(in))
		print_models_structured(s, summaries, current);
	else
		print_models_table(s, summaries, current);
	if (json_object_size(summaries) == 0 && !output_is_structured(in))
		output_info(in,
			    "There are no models available. Add one with \"geas add-model\", or ask"
			    " for access with \"geas grant\".");
	return true;
}

static const json_t *fetch_info(struct session *s, const char *uuid, struct err *e)
{
	json_t *params = params_entity(tag_format(s->in->arena, TAG_MODEL, uuid));

	return json_object_get(session_call_one(s, "ModelManager.ModelInfo", params, e), "result");
}

static void add_particulars(struct arena *a, json_t *model, const json_t *info)
{
	const json_t *valid = json_object_get(info, "cloud-credential-validity");

	JSON_EACH (backend, json_object_get(info, "secret-backends"))
		reshape_copy(json_child_object(
				     json_child_object(model, "secret-backends"),
				     json_get_or(json_object_get(backend, "result"), "name", "")),
			     backend, "num-secrets status message");
	put_level_and_version(model, info);
	put_credential(a, model, info);
	if (valid)
		json_put_text(json_object_get(model, "credential"), "validity-check",
			      json_is_true(valid) ? "valid" : "invalid");
	json_object_set(model, "supported-features", json_object_get(info, "supported-features"));
}

static bool show_model(struct invocation *in, struct err *e)
{
	struct arena *a = in->arena;
	struct target target;

	if (in->args.count && in->model)
		return err_set(e, ERR_USAGE, "name the model once: as an argument, or with -m");
	if (!target_model(in, in->args.count ? in->args.items[0] : NULL, &target, e))
		return false;

	struct target controller = target;

	controller.model = controller.model_uuid = NULL;

	struct session *s = session_open(in, &controller, e);

	if (!s)
		return false;

	const json_t *info = fetch_info(s, target.model_uuid, e);

	/* The remembered UUID may be that of an earlier model of the same name. */
	if (!info && target_model_refresh(in, &target, e))
		info = fetch_info(s, target.model_uuid, e);
	if (!info)
		return false;

	json_t *model = shape_model(s, info, false);

	JSON_EACH (user, json_object_get(info, "users")) {
		json_t *entry = json_child_object(json_child_object(model, "users"),
						  json_get_or(user, "user", ""));

		reshape_copy(entry, user, "display-name");
		reshape_texts(entry, user, "access");
		json_put_text(entry, "last-connection", last_connection(a, user, false));
	}
	JSON_EACH (machine, json_object_get(info, "machines")) {
		json_t *entry = json_child_object(json_child_object(model, "machines"),
						  json_get_or(machine, "id", ""));

		json_put_int(entry, "cores",
			     json_get_int(json_object_get(machine, "hardware"), "cores"));
	}
	add_particulars(a, model, info);
	output_value(in, json_keep(a, json_pack("{s:O}", json_get_or(info, "name", ""), model)));
	return true;
}

static const struct flag list_flags[] = {
	{ "all", 0, "List every user's models", AT(struct list_options, all) },
	{ "user", 0, "List this user's models", AT(struct list_options, user) },
	{ "uuid", 0, "Show UUIDs", AT(struct list_options, uuid) },
	{ "exact-time", 0, "Show times in full", AT(struct list_options, exact_time) },
	{ 0 },
};

const struct command cmd_models = {
	.name = "models",
	.aliases = "list-models",
	.summary = "List a controller's models.",
	.help = "A star marks the current model.",
	.shared = WITH_CONTROLLER,
	.formats = "tabular json yaml",
	OPTIONS(struct list_options, list_flags),
	.run = list_models,
};

const struct command cmd_show_model = {
	.name = "show-model",
	.usage = "[<model>]",
	.summary = "Show a model in detail.",
	.max_args = 1,
	.shared = WITH_MODEL,
	.formats = "yaml json",
	.run = show_model,
};
