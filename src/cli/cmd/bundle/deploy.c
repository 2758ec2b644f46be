#include "cli/cmd/bundle/deploy.h"

#include "base/file.h"
#include "cli/cmd/bundle/saas.h"
#include "cli/cmd/charm/source.h"
#include "cli/cmd/resource/args.h"
#include "cli/preview.h"
#include "cli/prompt.h"
#include "cli/render/output.h"
#include "spec/names.h"

struct job {
	struct invocation *in;
	struct session *session;
	struct bundle bundle;
	json_t *params;    /* of Geas.ApplyBundle */
	json_t *described; /* {PATH and base: its pending charm}, so that each is packed once */
	struct charm_build build; /* what all its projects share */
};

bool bundle_put_machine_map(struct arena *a, const char *text, json_t *params, struct err *e)
{
	STRINGS_EACH (item, strings_split(a, str_or(text, ""), ", ")) {
		const char *label, *name;

		if (str_eq(item, "existing"))
			json_put_bool(params, "map-existing", true);
		else if (str_cut(a, item, '=', &label, &name) && machine_name_valid(name))
			json_put_text(json_child_object(params, "map-machines"), label, name);
		else
			return err_set(
				e, ERR_USAGE,
				"error in --map-machines: expected \"existing\" or \"<bundle-id>=<machine-id>\", got \"%s\"",
				item);
	}
	return true;
}

static const json_t *wanted_of(const struct job *job, const char *application)
{
	return json_object_get(json_object_get(job->bundle.value, "applications"), application);
}

static const char *charm_reference(const struct job *job, const char *application)
{
	const json_t *wanted = wanted_of(job, application);
	const char *charm = json_get_or(wanted, "charm", "");

	if (json_get_bool(wanted, "local") && charm[0] != '/' && charm[0] != '.')
		return arena_printf(job->in->arena, "./%s", charm);
	return charm;
}

/* Whether an application already runs what the bundle asks of the hub, however old that is now. */
static bool is_satisfied(struct arena *a, const json_t *deployed, const char *reference,
			 const json_t *asked)
{
	const json_t *origin = json_object_get(deployed, "charm-origin");
	struct release_channel ours = hub_origin_channel(origin),
			       theirs = hub_origin_channel(asked);
	struct charm_url running, wanted;
	struct err local;

	return charm_url_parse(a, json_get_or(deployed, "url", ""), &running, &local) &&
	       charm_url_parse(a, reference, &wanted, &local) &&
	       str_eq(running.name, wanted.name) &&
	       (!json_object_get(asked, "revision") ||
		json_get_int(asked, "revision") == running.revision) &&
	       (!theirs.track || str_eq(ours.track, theirs.track)) &&
	       str_eq(ours.risk, theirs.risk) && str_eq(ours.branch, theirs.branch);
}

static bool open_from_hub(struct job *job, const char *application, struct charm_source *source,
			  struct err *e)
{
	struct session *s = job->session;
	const json_t *wanted = wanted_of(job, application);
	const char *reference = charm_reference(job, application);
	struct hub_choice choice = {
		.channel = json_get_text(wanted, "channel"),
		.revision = json_object_get(wanted, "revision") ? json_get_int(wanted, "revision")
								: ANY_REVISION,
		.base = json_get_or(wanted, "base",
				    json_get_text(job->bundle.value, "default-base")),
		.architecture = json_get_text(json_object_get(wanted, "constraints"), "arch"),
		.force = json_get_bool(job->params, "force"),
		.unambiguous = true,
	};
	json_t *deployed = session_call(s, "Application.GetCharmURLOrigin",
					json_pack("{s:s}", "application", application), e);
	json_t *origin = json_object_get(deployed, "charm-origin");

	if (!deployed && e->code != ERR_NOT_FOUND)
		return false;
	if (!json_get_bool(deployed, "alive"))
		return charm_source_open(s, reference, &choice, source, e);
	if (!choice.channel)
		choice.channel = release_channel_format(job->in->arena, hub_origin_channel(origin));

	json_t *asked = hub_choice_origin(job->in->arena, reference, &choice, e);
	if (asked && is_satisfied(job->in->arena, deployed, reference, asked))
		return charm_source_fetch(s, json_get_text(deployed, "url"), origin, source, e);
	return asked && charm_source_open(s, reference, &choice, source, e);
}

/* What decides the base that an application's project is built on. */
static bool aim(const struct job *job, const char *application, struct charm_build *build,
		struct err *e)
{
	struct arena *a = job->in->arena;
	const json_t *bundle = job->bundle.value, *wanted = wanted_of(job, application);
	const json_t *place = json_array_get(json_object_get(wanted, "units"), 0);
	const char *label =
		json_get_text(place, "container") ? "" : json_get_or(place, "machine", "");

	*build = job->build;
	if (!file_exists(path_join(a, charm_reference(job, application), "charmcraft.yaml")))
		return true;

	json_t *deployed = session_call(job->session, "Application.GetCharmURLOrigin",
					json_pack("{s:s}", "application", application), e);
	if (json_get_bool(deployed, "alive"))
		return charm_build_follow(a, build, deployed, e);
	build->base = json_get_or(wanted, "base", json_get_text(bundle, "default-base"));
	build->architecture = json_get_text(json_object_get(wanted, "constraints"), "arch");
	build->machine = json_get_or(json_object_get(job->params, "map-machines"), label,
				     json_get_bool(job->params, "map-existing") ? label : NULL);
	build->machine_base =
		json_get_text(json_object_get(json_object_get(bundle, "machines"), label), "base");
	return deployed || e->code == ERR_NOT_FOUND;
}

/*
 * Each commit gives a charm's directory a new version, even one that touches other files. So if
 * only that differs from what the application runs, it is the same charm. NULL on failure.
 */
static json_t *describe_local(struct job *job, const char *application, struct charm_source *source,
			      struct err *e)
{
	struct charm_source earlier = *source;
	json_t *deployed = source->version
				   ? session_call(job->session, "Application.GetCharmURLOrigin",
						  json_pack("{s:s}", "application", application), e)
				   : NULL;

	earlier.version = str_or(json_get_text(deployed, "version"), NULL);
	if (json_get_bool(deployed, "alive") && !str_eq(earlier.version, source->version)) {
		json_t *described = charm_source_describe(job->session, &earlier, e);

		if (str_eq(json_get_text(described, "sha256"), json_get_text(deployed, "sha256")))
			return described;
	}
	return charm_source_describe(job->session, source, e);
}

/* How Geas.ApplyBundle is told of the application's charm. NULL on failure. */
static json_t *describe_charm(struct job *job, const char *application, struct err *e)
{
	struct arena *a = job->in->arena;
	const char *reference = charm_reference(job, application);
	struct charm_source source;
	struct charm_build build;

	/* The controller may find this one in another model, and checks it there. */
	if (charm_url_is_local(reference))
		return json_keep(a, json_pack("{s:s}", "charm-url", reference));
	if (!charm_reference_is_local(reference)) {
		if (!open_from_hub(job, application, &source, e)) {
			err_wrap(e, "cannot resolve charm or bundle \"%s\"", reference);
			return NULL;
		}
		if (!bundle_apply_charm(a, &job->bundle, application, source.charm, e))
			return NULL;
		return json_keep(a, json_pack("{s:s, s:O}", "charm-url", source.url, "charm-origin",
					      source.origin));
	}
	if (!aim(job, application, &build, e))
		return NULL;

	const char *key = arena_printf(a, "%s %s %s %s", reference, str_or(build.base, ""),
				       str_or(build.machine, ""), str_or(build.machine_base, ""));
	json_t *described = json_object_get(job->described, key);
	if (!described) {
		if (!charm_source_open(job->session, reference, NULL, &source, e))
			return NULL;
		source.build = build;
		described = describe_local(job, application, &source, e);
		json_object_set(job->described, key, described);
	}
	if (!described || !bundle_apply_charm(a, &job->bundle, application,
					      json_object_get(described, "charm"), e))
		return NULL;
	return described;
}

static const json_t *resources_of(const struct job *job, const char *application)
{
	return json_object_get(wanted_of(job, application), "resources");
}

static bool describe_charms(struct job *job, struct err *e)
{
	JSON_EACH (item, json_object_get(job->bundle.value, "order")) {
		const char *name = json_string_value(item);
		json_t *described = describe_charm(job, name, e);
		json_t *choices = described ? resources_describe(job->in->arena,
								 resources_of(job, name), NULL, e)
					    : NULL;

		if (!choices)
			return str_after(e->msg, "cannot resolve")
				       ? err_wrap(e, "cannot deploy bundle")
				       : err_wrap(e, "cannot deploy bundle: application \"%s\"",
						  name);
		json_object_set(json_put(json_child_object(job->params, "charms"), name,
					 json_copy(described)),
				"resources", choices);
	}
	return true;
}

/* A charm's description is large, and many applications may share it. A new reference. */
static json_t *without_repeats(const json_t *charms)
{
	SCOPED(json_release) json_t *described = json_object();
	json_t *shorter = json_object();

	JSON_EACH_KEY (application, named, charms) {
		const char *sha256 = json_get_or(named, "sha256", "");
		json_t *copy = json_put(shorter, application, json_copy(named));

		if (json_object_get(described, sha256))
			json_object_del(copy, "charm");
		json_put_bool(described, sha256, true);
	}
	return shorter;
}

static json_t *submit(const struct job *job, bool dry_run, struct err *e)
{
	json_t *params = json_copy(job->params);

	json_put_bool(params, "dry-run", dry_run);
	json_put(params, "charms", without_repeats(json_object_get(params, "charms")));
	return session_call(job->session, "Geas.ApplyBundle", params, e);
}

static bool upload_charms(const struct job *job, const json_t *applications, struct err *e)
{
	JSON_EACH (name, applications) {
		struct charm_source source;

		if (!charm_source_open(job->session, charm_reference(job, json_string_value(name)),
				       NULL, &source, e) ||
		    !aim(job, json_string_value(name), &source.build, e) ||
		    !charm_source_upload(job->session, &source, e))
			return false;
	}
	return true;
}

/* `missing` is a set of the hashes that the model lacks. */
static bool upload_resources(const struct job *job, const json_t *missing, struct err *e)
{
	JSON_EACH_KEY (application, named, json_object_get(job->params, "charms")) {
		const json_t *choices = json_object_get(named, "resources");
		json_t *paths = json_keep(job->in->arena, json_object());

		JSON_EACH_KEY (name, path, resources_of(job, application))
			if (json_object_get(missing, json_get_or(json_object_get(choices, name),
								 "sha256", "")))
				json_object_set(paths, name, path);
		if (!resources_upload(job->session, application, paths, choices, e))
			return false;
	}
	return true;
}

static json_t *destructions(struct arena *a, const json_t *response)
{
	json_t *names = json_keep(a, json_object());

	JSON_EACH (change, json_object_get(response, "preview"))
		if (str_eq(json_get_text(change, "action"), "destroy"))
			json_put_bool(names,
				      arena_printf(a, "%s %s", json_get_or(change, "kind", ""),
						   json_get_or(change, "name", "")),
				      true);
	return names;
}

/* A question may stand open for hours, while others go on changing the model. */
static bool confirm(const struct job *job, const json_t *plan, struct err *e)
{
	struct arena *a = job->in->arena;

	preview_print(job->in, json_object_get(plan, "preview"));
	if (job->in->no_prompt)
		return true;
	if (!output_flush(job->in, e) || !prompt_confirm(job->in, e))
		return false;

	json_t *agreed = destructions(a, plan);
	json_t *now = submit(job, true, e);
	JSON_EACH_KEY (name, unused, destructions(a, now))
		if (!json_object_get(agreed, name))
			return err_set(
				e, ERR_TRY_AGAIN,
				"the model has changed, and %s would go too; nothing was changed",
				name);
	return now != NULL;
}

static bool carry_out(const struct job *job, const json_t *plan, bool ask, struct err *e)
{
	if (json_array_size(json_object_get(plan, "preview")) == 0) {
		output_info(job->in, "No changes to apply.");
		return true;
	}
	if ((ask && !confirm(job, plan, e)) ||
	    !upload_charms(job, json_object_get(plan, "uploads"), e) ||
	    !upload_resources(job, json_object_get(plan, "missing-resources"), e))
		return false;

	json_t *done = submit(job, false, e);
	if (!done)
		return false;
	if (!ask)
		bundle_report(job->in, "Executing changes:", &job->bundle, job->params,
			      json_object_get(done, "preview"));
	output_info(job->in, "Deploy of bundle completed.");
	return true;
}

static bool fetch_bundle(struct job *job, const char *name, const struct bundle_options *options,
			 struct err *e)
{
	output_info(job->in, "Located bundle \"%s\" in charm-hub, revision %lld", name,
		    (long long)json_get_int(options->hub_origin, "revision"));
	return bundle_fetch(job->session, name, options->hub_origin, options->overlays,
			    &job->bundle, e);
}

/* Many applications may earn the same one. */
static void warn_once_each(struct invocation *in, const json_t *plan)
{
	struct strings all = json_to_strings(in->arena, json_object_get(plan, "warnings"));

	for (size_t i = 0; i < all.count; i++)
		if (!strings_contain((struct strings){ all.items, i }, all.items[i]))
			output_warning(in, "%s", all.items[i]);
}

static bool check_trust(const struct job *job, const struct bundle_options *options, struct err *e)
{
	struct arena *a = job->in->arena;
	struct strings asking = { 0 };

	JSON_EACH_KEY (name, wanted, json_object_get(job->bundle.value, "applications"))
		if (json_get_bool(wanted, "trust"))
			strings_add(a, &asking, name);
	strings_sort(asking);
	return asking.count == 0 || options->trust || options->force ||
	       err_set(e, ERR_NOT_VALID,
		       "Bundle cannot be deployed without trusting applications with your cloud credentials.\n"
		       "Please repeat the deploy command with the --trust argument if you consent to trust"
		       " the following application(s):\n  - %s",
		       strings_join(a, asking, "\n  - "));
}

bool bundle_deploy(struct invocation *in, const char *path, const struct bundle_options *options,
		   struct err *e)
{
	struct job job = {
		.in = in,
		.params = json_keep(in->arena, json_pack("{s:b, s:b, s:b, s:b}", "preview", true,
							 "trust", options->trust, "force",
							 options->force, "prune", options->prune)),
		.described = json_keep(in->arena, json_object()),
		.build = { options->parts, .memory = json_keep(in->arena, json_object()) },
	};

	/* The dry run of deploy lists Juju's steps, and not the usual preview. */
	if (!options->ask && !in->format)
		in->muted = false;
	if (!bundle_put_machine_map(in->arena, options->map_machines, job.params, e) ||
	    (!options->hub_origin && !bundle_open(in, path, options->overlays, &job.bundle, e)))
		return false;
	job.session = session_open_model(in, e);
	if (!job.session || (options->hub_origin && !fetch_bundle(&job, path, options, e)))
		return false;
	json_object_set(job.params, "bundle", job.bundle.value);
	if (!check_trust(&job, options, e) ||
	    !bundle_resolve_saas(job.session, job.bundle.value,
				 json_child_array(job.params, "consume"), e) ||
	    !describe_charms(&job, e))
		return false;

	json_t *plan = submit(&job, true, e);
	if (!plan)
		return false;
	warn_once_each(in, plan);
	if (!in->dry_run)
		return carry_out(&job, plan, options->ask, e);
	if (in->muted)
		return true;
	if (json_array_size(json_object_get(plan, "preview")))
		bundle_report(in, "Changes to deploy bundle:", &job.bundle, job.params,
			      json_object_get(plan, "preview"));
	else
		output_info(in, "No changes to apply.");
	return true;
}
