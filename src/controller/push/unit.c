/* The `unit`, `application` and `edition` documents. */

#include "model/app/unit.h"

#include "controller/push/draft.h"
#include "model/app/application.h"
#include "model/app/charm.h"
#include "model/app/resource.h"
#include "model/network/open_ports.h"
#include "proto/messages.h"
#include "spec/charm/config.h"
#include "spec/names.h"

/* A dead unit looks dying to its agent until its record goes. */
static enum life shown_life(const struct row *entity)
{
	return is_alive(entity) ? LIFE_ALIVE : LIFE_DYING;
}

static void describe_unit(struct draft *draft, const struct row *unit)
{
	struct txn *tx = draft->tx;
	const char *name = row_text(unit, "name");
	const struct row *status = status_get(tx, row_id(unit), STATUS_OF_WORKLOAD);
	struct unit_doc doc = {
		.id = row_id(unit),
		.name = name,
		.application = unit_application(tx->arena, name),
		.life = shown_life(unit),
		.edition = row_int(unit, "edition_id"),
		.force_charm = force_charm_parse(row_text(unit, "force_charm")),
		.has_resolved = row_text(unit, "resolved") != NULL,
		.resolved.serial = row_int(unit, "resolved_serial"),
		.resolved.retry = row_is(unit, "resolved", "retry"),
		.resolved.kill = row_text(unit, "resolved_kill"),
		.workload = { row_text(status, "status"), row_text(status, "message") },
		.ports = { open_ports_of(tx, unit) },
	};

	if (row_int(unit, "principal_id"))
		doc.principal = row_text(unit_get(tx, row_int(unit, "principal_id")), "name");
	draft_offer(draft, draft_key(draft, DOC_UNIT "/%s", name), FREEZE_STRUCT(unit_doc, &doc));
}

/* NULL unless it is on this machine. */
static const char *local_leader(const struct draft *draft, const struct row *application)
{
	ROWS_EACH (unit, draft->units)
		if (row_id(unit) == row_int(application, "leader_id"))
			return row_text(unit, "name");
	return NULL;
}

static void describe_application(struct draft *draft, const struct row *application)
{
	struct application_doc doc = {
		.name = row_text(application, "name"),
		.life = shown_life(application),
		.leader = local_leader(draft, application),
		.term = row_int(application, "term"),
		.leader_settings_version = row_int(application, "leader_settings_version"),
	};
	const char *key = draft_key(draft, DOC_APPLICATION "/%s", doc.name);
	const char *summary =
		draft_key(draft, "%lld %s %s %lld %lld", (long long)row_id(application),
			  life_text(doc.life), str_or(doc.leader, ""), (long long)doc.term,
			  (long long)doc.leader_settings_version);

	if (!draft_needs(draft, key, stamp_of(summary)))
		return;

	doc.leader_settings.text =
		sql_text(draft->tx, "SELECT leader_settings FROM application WHERE id = ?",
			 row_id(application));
	draft_put(draft, key, FREEZE_STRUCT(application_doc, &doc));
}

static json_t *binding_names(struct arena *a, const json_t *meta)
{
	struct strings names = { 0 };

	STRINGS_EACH (section, STRINGS_OF("provides", "requires", "peers", "extra-bindings"))
		JSON_EACH_KEY (name, endpoint, json_object_get(meta, section))
			strings_add(a, &names, name);
	strings_add_once(a, &names, IMPLICIT_ENDPOINT);
	return json_keep(a, json_from_strings(names));
}

/* Those that have content. */
static void describe_resources(struct txn *tx, const json_t *meta, struct edition_doc *doc)
{
	SCOPED(buf_free) struct buf contents = { 0 };

	JSON_EACH_KEY (name, id, edition_resources(tx, doc->id)) {
		const struct row *resource = resource_get(tx, json_integer_value(id));
		const json_t *declared = json_object_get(json_object_get(meta, "resources"), name);
		struct resource_file file = {
			.sha256 = row_text(resource, "sha256"),
			.size = row_int(resource, "size"),
			.filename = str_or(json_get_text(declared, "path"), "content.yaml"),
		};

		doc->resources = doc->resources ?: json_keep(tx->arena, json_object());
		json_put(doc->resources, name, FREEZE_STRUCT(resource_file, &file));
		buf_printf(&contents, "%s %s\n", name, file.sha256);
	}
	if (contents.len)
		doc->resources_digest = sha256_hex(tx->arena, contents.data, contents.len);
}

static void describe_edition(struct draft *draft, int64_t id)
{
	struct arena *a = draft->tx->arena;
	const char *key = draft_key(draft, DOC_EDITION "/%lld", (long long)id);

	if (!draft_needs(draft, key, id))
		return;

	const struct row *edition = edition_get(draft->tx, id);
	const struct row *charm = charm_get(draft->tx, row_int(edition, "charm_id"));
	const struct row *original = charm_get(draft->tx, row_int(charm, "original_id"));
	json_t *described = charm_parsed(a, charm);
	const json_t *meta = json_object_get(described, "meta");
	struct edition_doc doc = {
		.id = id,
		.charm_url = row_text(charm, "url"),
		.charm_sha256 = row_text(charm, "sha256"),
		.charm_size = row_int(charm, "size"),
		.original_sha256 = row_text(original, "sha256"),
		.original_size = row_int(original, "size"),
		.config =
			config_effective(a, json_object_get(described, "config"),
					 row_json(a, edition_get_config(draft->tx, id), "config")),
		.trust = row_int(edition, "trust"),
		.endpoints = { binding_names(a, meta) },
	};

	describe_resources(draft->tx, meta, &doc);
	draft_put(draft, key, FREEZE_STRUCT(edition_doc, &doc));
}

static void describe(struct draft *draft)
{
	ROWS_EACH (unit, draft->units) {
		describe_unit(draft, unit);
		describe_application(draft,
				     application_get(draft->tx, row_int(unit, "application_id")));
		describe_edition(draft, row_int(unit, "edition_id"));
	}
}

static const struct trigger triggers[] = {
	{ "unit", "machine_id", "life edition_id force_charm resolved resolved_serial" },
	{ "open_port", "unit_id", .fan_out = MACHINE_OF_UNIT },
	{ "application", "id", "life leader_id term leader_settings_version",
	  .fan_out = MACHINES_OF_APPLICATION },
	{ 0 },
};

static const struct trigger edits[] = {
	{ "status", "entity_id", "status message", STATUS_OF_WORKLOAD, MACHINE_OF_UNIT },
	{ 0 },
};

const struct source unit_source = { describe, triggers, edits };
