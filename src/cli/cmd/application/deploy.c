/* deploy. Whatever the client can check, it checks before the charm is uploaded. */
#include "cli/cmd/application/deploy.h"

#include <ctype.h>

#include "cli/cmd/application/bindings.h"
#include "cli/cmd/application/config_changes.h"
#include "cli/cmd/resource/args.h"
#include "cli/cmd/storage/view.h"
#include "cli/command_list.h"
#include "cli/entity_args.h"
#include "cli/machine_args.h"
#include "cli/render/output.h"
#include "spec/charm/charm.h"
#include "spec/os_base.h"
#include "spec/placement.h"

const struct deploy_options deploy_defaults = { .units = 1, .revision = ANY_REVISION };

struct deployment {
	struct invocation *in;
	const struct deploy_options *options;
	struct session *session;
	struct charm_source source;
	const char *name;
	const char *base;  /* NULL lets the controller choose */
	json_t *resources; /* as the user named them */
	json_t *item;      /* of Application.Deploy */
};

static bool read_machine_flags(struct deployment *d, struct err *e)
{
	const struct deploy_options *o = d->options;
	json_t *placements = placements_from_args(d->in, o->units, o->to, e);

	if (!placements || !base_from_args(d->in, o->base, o->series, &d->base, e))
		return false;

	json_t *constraints = constraints_from_args(d->in->arena, o->constraints, e);

	if (!constraints || !storage_put_options(d->in->arena, d->item, o->storage, o->attached, e))
		return false;
	json_object_set(d->item, "placement", placements);
	json_object_set(d->item, "constraints", constraints);
	json_put_bool(d->item, "Force", o->force);
	json_put_bool(d->item, "expose", o->expose);

	json_t *origin = json_child_object(d->item, "charm-origin");

	json_put_text(origin, "source", "local");
	if (d->base)
		json_put(origin, "base", base_to_json(d->base));
	return true;
}

static bool check_name(const char *name, struct err *e)
{
	const char *stray = name + strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-");
	const char *last = strrchr(name, '-');

	if (entity_check(TAG_APPLICATION, name, e))
		return true;
	if (isupper((unsigned char)*stray))
		return err_set(e, ERR_USAGE, "%s, unexpected uppercase character", e->msg);
	if (isgraph((unsigned char)*stray))
		return err_set(e, ERR_USAGE, "%s, unexpected character %c", e->msg, *stray);
	if (last && last[1] && !last[1 + strspn(last + 1, "0123456789")])
		return err_set(e, ERR_USAGE, "%s, unexpected number(s) found after last hyphen",
			       e->msg);
	return false;
}

static bool choose_name(struct deployment *d, struct err *e)
{
	d->name = d->in->args.count > 1
			  ? d->in->args.items[1]
			  : json_get_or(json_object_get(d->source.charm, "meta"), "name", "");
	json_put_text(d->item, "application", d->name);
	return check_name(d->name, e);
}

static bool count_units(struct deployment *d, struct err *e)
{
	if (!json_get_bool(json_object_get(d->source.charm, "meta"), "subordinate")) {
		json_put_int(d->item, "num-units", d->options->units);
		return true;
	}
	if (json_object_size(json_object_get(d->item, "constraints")) > 0)
		return err_set(e, ERR_NOT_VALID,
			       "cannot use --constraints with subordinate application");
	if (d->options->units != 1 || !str_empty(d->options->to))
		return err_set(e, ERR_NOT_VALID,
			       "cannot use --num-units or --to with subordinate application");
	json_put_int(d->item, "num-units", 0);
	return true;
}

static bool check_charm_can_run(const struct deployment *d, struct err *e)
{
	const char *version = json_get_or(d->session->login, "server-version", "");

	if (charm_is_for_kubernetes(d->source.charm))
		return err_set(e, ERR_NOT_SUPPORTED,
			       "charm \"%s\" is for Kubernetes, and Geas deploys to machines",
			       charm_source_name(&d->source));
	return d->options->force || charm_check_assumes(d->source.charm, version, e);
}

static bool read_resources(struct deployment *d, struct err *e)
{
	struct arena *a = d->in->arena;

	d->resources = resources_from_args(a, d->options->resources, e);
	return d->resources &&
	       json_object_set(d->item, "resources",
			       resources_describe(a, d->resources, d->source.charm, e)) == 0;
}

static bool read_config(struct deployment *d, struct err *e)
{
	struct arena *a = d->in->arena;
	struct config_changes changes = config_changes_from_options(a, d->options->config);

	if (d->in->args.count == 1)
		changes.section = d->source.hub_name;
	if (!config_changes_put(a, &changes, json_object_get(d->source.charm, "config"), d->item,
				e))
		return false;
	if (d->options->trust)
		json_put_text(json_child_object(d->item, "config"), "trust", "true");
	return true;
}

/* A dying namesake is no obstacle: the controller waits for it to go. */
static bool check_name_free(const struct deployment *d, struct err *e)
{
	json_t *params = params_entity(tag_format(d->in->arena, TAG_APPLICATION, d->name));
	json_t *found = session_call_one(d->session, "Application.ApplicationsInfo", params, e);

	if (!found)
		return e->code == ERR_NOT_FOUND;
	if (!str_eq(json_get_text(json_object_get(found, "result"), "life"), "alive"))
		return true;
	return err_set(
		e, ERR_ALREADY_EXISTS,
		"cannot add application \"%s\": application already exists%s", d->name,
		d->source.origin
			? ""
			: ": \ndeploy application using an alias name:\n"
			  "    geas deploy <application> <alias>\n"
			  "or use remove-application to remove the existing one and try again.");
}

static bool open_source(struct deployment *d, struct err *e)
{
	const struct deploy_options *o = d->options;
	const char *reference = d->in->args.items[0];

	if (!read_machine_flags(d, e) || !bindings_put(d->in->arena, o->bind, d->item, e))
		return false;

	struct hub_choice choice = {
		.channel = o->channel,
		.revision = o->revision,
		.base = d->base,
		.architecture = json_get_text(json_object_get(d->item, "constraints"), "arch"),
		.placements = json_object_get(d->item, "placement"),
		.force = o->force,
		.or_bundle = true,
	};
	d->session = session_open_model(d->in, e);
	return d->session && charm_source_open(d->session, reference, &choice, &d->source, e);
}

static bool prepare(struct deployment *d, struct err *e)
{
	return bindings_check_spaces(d->session, json_object_get(d->item, "endpoint-bindings"),
				     e) &&
	       check_charm_can_run(d, e) && choose_name(d, e) && count_units(d, e) &&
	       read_config(d, e) && read_resources(d, e) && check_name_free(d, e);
}

static void report(const struct deployment *d, const char *base)
{
	struct invocation *in = d->in;
	const char *title = charm_source_title(in->arena, &d->source);
	bool muted = in->muted;

	if (!d->source.origin) {
		output_info(in, "Located %s", title);
		output_info(in, "Deploying \"%s\" from %s on %s/stable", d->name, title, base);
	} else if (!in->dry_run) {
		output_info(in, "Deployed \"%s\" from %s on %s/stable", d->name, title, base);
	} else {
		in->muted = false;
		output_info(in, "\"%s\" from %s on %s/stable would be deployed", d->name, title,
			    base);
		in->muted = muted;
	}
}

static void aim(const struct deployment *d, struct charm_build *build)
{
	struct placement placement;
	struct err refused_later;

	build->parts = d->options->parts;
	build->base = d->base;
	build->architecture = json_get_text(json_object_get(d->item, "constraints"), "arch");
	JSON_EACH (sent, json_object_get(d->item, "placement"))
		if (!build->machine &&
		    placement_from_json(d->in->arena, sent, &placement, &refused_later) &&
		    placement.kind == PLACE_ON_MACHINE)
			build->machine = placement.machine;
}

bool deploy_aim(struct invocation *in, struct charm_build *build, struct err *e)
{
	struct deployment d = { in, in->options, .item = json_keep(in->arena, json_object()) };

	if (!read_machine_flags(&d, e))
		return false;
	aim(&d, build);
	return charm_build_check_parts(build->parts, e);
}

static bool submit(struct deployment *d, struct err *e)
{
	aim(d, &d->source.build);
	if (!charm_source_put(d->session, &d->source, d->item, e) ||
	    !resources_upload(d->session, d->name, d->resources,
			      json_object_get(d->item, "resources"), e))
		return false;

	json_t *params = json_pack("{s:[O]}", "applications", d->item);
	json_t *result = session_call_one(d->session, "Application.Deploy", params, e);

	if (!result)
		return false;
	charm_source_taken(&d->source, result);
	report(d, json_get_or(json_object_get(result, "info"), "base", ""));
	result_warn(d->in, result);
	return true;
}

bool deploy_source(struct session *s, struct charm_source *source, struct err *e)
{
	struct invocation *in = s->in;
	struct deployment d = { in, in->options, s, *source,
				.item = json_keep(in->arena, json_object()) };
	bool deployed = read_machine_flags(&d, e) &&
			bindings_put(in->arena, d.options->bind, d.item, e) && prepare(&d, e) &&
			submit(&d, e);

	*source = d.source;
	return deployed;
}

struct strings deploy_flags_given(struct invocation *in, bool for_bundle)
{
	const struct deploy_options *o = in->options;
	const struct {
		const char *name;
		bool given, for_bundle;
	} flags[] = {
		{ "--attach-storage", o->attached.count },
		{ "--base", o->base },
		{ "--bind", o->bind },
		{ "--config", o->config.count },
		{ "--constraints", o->constraints.count },
		{ "--expose", o->expose },
		{ "--map-machines", o->bundle.map_machines, true },
		{ "-n", o->units != 1 },
		{ "--overlay", o->bundle.overlays.count, true },
		{ "--resource", o->resources.count },
		{ "--series", o->series },
		{ "--storage", o->storage.count },
		{ "--to", o->to },
	};
	struct strings given = { 0 };

	for (size_t i = 0; i < COUNT_OF(flags); i++)
		if (flags[i].given && flags[i].for_bundle == for_bundle)
			strings_add(in->arena, &given, flags[i].name);
	return given;
}

static bool refuse_flags(struct invocation *in, bool for_bundle, struct err *e)
{
	struct strings refused = deploy_flags_given(in, !for_bundle);

	return refused.count == 0 ||
	       err_set(e, ERR_NOT_VALID,
		       "options provided but not supported when deploying a %s: %s",
		       for_bundle ? "bundle" : "charm", strings_join(in->arena, refused, ", "));
}

/* `source` is NULL for a local one. */
static bool deploy_bundle(struct invocation *in, const struct charm_source *source, struct err *e)
{
	const struct deploy_options *o = in->options;
	struct bundle_options options = o->bundle;

	if (in->args.count > 1)
		return err_set(e, ERR_USAGE, "a bundle takes no application name; use --overlay");
	if (!refuse_flags(in, true, e))
		return false;
	options.trust = o->trust;
	options.force = o->force;
	options.parts = o->parts;
	options.hub_origin = source ? source->origin : NULL;
	return bundle_deploy(in, in->args.items[0], &options, e);
}

static bool deploy(struct invocation *in, struct err *e)
{
	struct deployment d = { in, in->options, .item = json_keep(in->arena, json_object()) };
	struct release_channel channel;

	if (in->args.count == 0)
		return err_set(e, ERR_USAGE, "no charm or bundle specified");
	if (!charm_build_check_parts(d.options->parts, e))
		return false;
	if (!release_channel_parse(in->arena, d.options->channel, &channel, e))
		return err_set(e, ERR_USAGE, "error in --channel: %s", e->msg);
	if (in->args.count > 1 && !check_name(in->args.items[1], e))
		return false;
	if (is_bundle_path(in->arena, in->args.items[0]))
		return deploy_bundle(in, NULL, e);
	if (!open_source(&d, e))
		return false;
	if (!d.source.charm)
		return deploy_bundle(in, &d.source, e);
	if (!refuse_flags(in, false, e))
		return false;
	if (d.source.origin && d.options->revision >= 0 && !d.options->channel)
		return err_set(
			e, ERR_NOT_VALID,
			"specifying a revision requires a channel for future upgrades. Please use --channel");
	if (!d.source.origin && d.options->revision >= 0)
		output_warning(in, "--revision means nothing for a local charm");
	if (prepare(&d, e) && submit(&d, e))
		return true;
	if (!d.source.origin || e->code == ERR_USAGE)
		return false;
	output_error(in, "%s", e->msg);
	return err_set(e, e->code, "failed to deploy charm \"%s\"", d.source.hub_name);
}

static const struct flag deploy_flags[] = {
	DEPLOY_FLAGS,
	{ "channel", 0, "Charmhub channel (default stable)", DEPLOY_OPTION(channel) },
	{ "revision", 0, "Charmhub revision; needs --channel", DEPLOY_OPTION(revision) },
	{ "overlay", 0, "A bundle to lay over the bundle", DEPLOY_OPTION(bundle.overlays) },
	{ "map-machines", 0, "Machines for a bundle's labels: existing,3=4",
	  DEPLOY_OPTION(bundle.map_machines) },
	{ 0 },
};

const struct command cmd_deploy = {
	.name = "deploy",
	.usage = "<charm> [<application>] | <bundle>",
	.summary = "Deploy a charm as a new application, or a bundle.",
	.help = "The charm is a name on Charmhub; a directory or a .charm file, given as a path\n"
		"that starts with ./ or /; or the local: URL of one that the model has. The\n"
		"application takes the charm's name unless you give another. A charmcraft\n"
		"project's Python dependencies are built first, as by `geas pack`.\n"
		"\n"
		"Units that --to does not place take a machine that has never had a unit, or\n"
		"a new one. The command returns once the request is stored; `geas wait`\n"
		"returns once it has been carried out.\n"
		"\n"
		"A bundle is a YAML file, or a directory with bundle.yaml. All of it is checked\n"
		"before anything changes, and deploying it again adds only what is missing.\n"
		"\n"
		"Examples:\n"
		"    geas deploy ./site.yaml --overlay production.yaml\n"
		"    geas deploy postgresql --channel 14/stable\n"
		"    geas deploy ./web -n 3 --config port=8080\n"
		"    geas deploy ./db.charm replica --to lxd:0 --constraints mem=4G\n",
	.max_args = 2,
	.shared = WITH_MODEL | WITH_PREVIEW,
	OPTIONS(struct deploy_options, deploy_flags),
	.defaults = &deploy_defaults,
	.run = deploy,
};
