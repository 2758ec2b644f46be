#include "cli/survey.h"

#include "cloud/owned.h"
#include "cloud/providers.h"

static bool is_on_this_host(const struct cloud_spec *spec)
{
	return str_eq(spec->type, CLOUD_LOCAL) || str_empty(spec->endpoint) ||
	       str_after(spec->endpoint, UNIX_ENDPOINT);
}

/* Manual hosts belong to no cloud that could be asked, so theirs is no failure. */
static struct instances list_cloud(struct arena *a, const struct survey_subject *subject,
				   const json_t *entry, struct survey_cloud *cloud)
{
	struct instances listed = { 0 };
	struct err e = { 0 };

	cloud->profiles = json_object_get(entry, "profiles");
	cloud->spec = cloud_spec_make(
		a, json_get_or(entry, "name", ""), json_object_get(entry, "definition"),
		json_get_text(entry, "region"), json_get_text(entry, "credential-name"),
		json_object_get(entry, "credential"));
	if (str_eq(cloud->spec.type, CLOUD_MANUAL))
		return listed;

	/* A controller on this host's LXD has an address and a certificate for it; we have the
	 * socket. */
	const struct cloud_spec *own = subject->own_cloud;
	if (own && str_eq(own->name, cloud->spec.name) && is_on_this_host(own))
		cloud->provider = provider_open(a, own, subject->local_directory, &e);
	else if (!subject->local_directory && is_on_this_host(&cloud->spec))
		err_set(&e, ERR_UNREACHABLE, "only the controller's own host can reach it");
	else
		cloud->provider = provider_open(a, &cloud->spec, subject->local_directory, &e);
	if (cloud->provider && cloud->provider->ops->list(cloud->provider, a, &listed, &e))
		return listed;
	err_wrap(&e, "cannot list the instances of cloud \"%s\"", cloud->spec.name);
	cloud->failure = e;
	return (struct instances){ 0 };
}

static struct finding from_record(const struct survey_subject *subject,
				  const struct survey_cloud *cloud, const json_t *record)
{
	struct finding finding = {
		.standing = STANDING_PENDING,
		.cloud = cloud,
		.id = json_get_text(record, "id"),
		.mark = { subject->controller_uuid, json_get_text(record, "model-uuid"),
			  json_get_text(record, "token") },
		.model = json_get_text(record, "model"),
		.machine = json_get_text(record, "machine"),
		.kept = json_get_bool(record, "kept"),
	};

	if (!cloud->provider || cloud->failure.code)
		finding.standing = STANDING_UNCHECKED;
	else if (finding.id && json_get_bool(record, "wanted"))
		finding.standing = STANDING_MISSING;
	return finding;
}

static bool is_own_machine(const struct survey_subject *subject, const struct instance *seen)
{
	return str_eq(seen->id, json_get_text(subject->holdings, "own-instance")) &&
	       str_eq(seen->mark.controller_uuid, subject->controller_uuid) &&
	       str_eq(seen->mark.model_uuid, json_get_text(subject->holdings, "own-model-uuid"));
}

/* `records` gives each token's place among the findings. */
static bool match_record(struct survey *survey, const json_t *records, const struct instance *seen)
{
	const json_t *place = json_object_get(records, str_or(seen->mark.token, ""));
	struct finding *record = place ? &survey->findings[json_integer_value(place)] : NULL;

	if (!record || !mark_matches(&record->mark, &seen->mark) ||
	    (record->id && !str_eq(record->id, seen->id)))
		return false;
	record->standing = STANDING_OURS;
	record->id = seen->id;
	record->hostname = seen->hostname;
	return true;
}

static struct finding from_listing(const struct survey_subject *subject,
				   const struct survey_cloud *cloud, const struct instance *seen)
{
	struct finding finding = { STANDING_OTHERS, cloud, seen->id, seen->hostname, seen->mark };

	if (is_own_machine(subject, seen)) {
		finding.standing = STANDING_OURS;
		finding.model = "controller";
		finding.machine = "0";
		finding.is_controller = true;
	} else if (str_eq(seen->mark.controller_uuid, subject->controller_uuid)) {
		finding.standing = STANDING_UNRECORDED;
	}
	return finding;
}

struct survey survey_take(struct arena *a, const struct survey_subject *subject)
{
	const json_t *clouds = json_object_get(subject->holdings, "clouds");
	struct survey survey = { .cloud_count = json_array_size(clouds) };
	struct instances *listings = arena_array(a, survey.cloud_count, sizeof *listings);
	json_t *records = json_keep(a, json_object());
	json_t *reported = json_keep(a, json_object());

	survey.clouds = arena_array(a, survey.cloud_count, sizeof *survey.clouds);
	JSON_EACH (entry, clouds) {
		struct survey_cloud *cloud = &survey.clouds[entry_index];

		listings[entry_index] = list_cloud(a, subject, entry, cloud);
		JSON_EACH (record, json_object_get(entry, "instances")) {
			json_put_int(records, json_get_or(record, "token", ""),
				     (int64_t)survey.count);
			ARENA_PUSH(a, survey.findings, survey.count,
				   from_record(subject, cloud, record));
		}
	}
	for (size_t i = 0; i < survey.cloud_count; i++) {
		for (size_t j = 0; j < listings[i].count; j++) {
			const struct survey_cloud *cloud = &survey.clouds[i];
			const struct instance *seen = &listings[i].items[j];
			const char *key = arena_printf(a, "%s %s", cloud->spec.name, seen->id);

			/* Several credentials may see one instance. */
			if (!match_record(&survey, records, seen) &&
			    !json_object_get(reported, key))
				ARENA_PUSH(a, survey.findings, survey.count,
					   from_listing(subject, cloud, seen));
			json_put_bool(reported, key, true);
		}
	}
	return survey;
}

const char *finding_label(struct arena *a, const struct finding *finding)
{
	const char *cloud = finding->cloud->spec.name;
	const char *model = str_or(finding->model, finding->mark.model_uuid);

	if (!finding->machine)
		return arena_printf(a, "instance %s on %s", finding->id, cloud);
	if (!finding->id)
		return arena_printf(a, "whatever %s has made for machine %s of model %s", cloud,
				    finding->machine, model);
	return arena_printf(a, "instance %s on %s (machine %s of model %s)", finding->id, cloud,
			    finding->machine, model);
}
