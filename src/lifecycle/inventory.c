#include "lifecycle/inventory.h"

#include "cloud/owned.h"

bool inventory_list(struct provider *provider, enum cloud_kind kind, struct arena *a,
		    struct instances *found, struct err *e)
{
	provider = provider_for(provider, kind);
	*found = (struct instances){ 0 };
	return !provider || provider->ops->list(provider, a, found, e);
}

static bool is_on_this_host(const struct cloud_spec *spec)
{
	return cloud_type_get(spec->type)->is_local || str_empty(spec->endpoint) ||
	       str_after(spec->endpoint, UNIX_ENDPOINT);
}

/* Manual hosts belong to no cloud that could be asked, so theirs is no failure. */
static void list_cloud(struct arena *a, const struct inventory_subject *subject,
		       const json_t *entry, struct inventory_cloud *cloud)
{
	struct err e = { 0 };

	cloud->spec = cloud_spec_from_json(a, entry);
	if (cloud_type_get(cloud->spec.type)->uses_existing_hosts)
		return;

	/* A controller on this host's LXD has an address and a certificate for it; we have the
	 * socket. */
	const struct cloud_spec *own = subject->own_cloud;
	if (own && str_eq(own->name, cloud->spec.name) && is_on_this_host(own)) {
		struct cloud_spec *near = arena_alloc(a, sizeof *near);

		*near = *own;
		near->project = cloud->spec.project;
		cloud->provider = provider_open(a, near, subject->local_directory, &e);
	} else if (!subject->local_directory && is_on_this_host(&cloud->spec)) {
		err_set(&e, ERR_UNREACHABLE, "only the controller's own host can reach it");
	} else {
		cloud->provider = provider_open(a, &cloud->spec, subject->local_directory, &e);
	}

	CLOUD_KIND_EACH (kind) {
		if (!cloud->provider ||
		    !inventory_list(cloud->provider, kind, a, &cloud->listed[kind], &e)) {
			err_wrap(&e, "cannot list the %s of cloud \"%s\"", cloud_kinds[kind].plural,
				 cloud->spec.name);
			cloud->failure = e;
			cloud->is_listed = cloud_kinds[kind].shared;
			cloud->listed[kind].count = 0;
			return;
		}
	}
	cloud->is_listed = true;
}

static struct inventory_item from_record(const struct inventory_subject *subject,
					 const struct inventory_cloud *cloud, enum cloud_kind kind,
					 const json_t *record)
{
	struct inventory_item item = {
		.standing = STANDING_PENDING,
		.cloud = cloud,
		.kind = kind,
		.id = json_get_text(record, "id"),
		.mark = { subject->controller_uuid, json_get_text(record, "model-uuid"),
			  json_get_text(record, "token") },
		.model = json_get_text(record, "model"),
		.machine = json_get_text(record, "machine"),
		.storage = json_get_text(record, "storage"),
		.is_recorded = true,
		.kept = json_get_bool(record, "kept"),
	};

	if (!cloud->is_listed)
		item.standing = STANDING_UNCHECKED;
	else if (item.id && json_get_bool(record, "wanted"))
		item.standing = STANDING_MISSING;
	return item;
}

static bool is_own_machine(const struct inventory_subject *subject, const struct instance *seen)
{
	return str_eq(seen->id, json_get_text(subject->records, "own-instance")) &&
	       str_eq(seen->mark.controller_uuid, subject->controller_uuid) &&
	       str_eq(seen->mark.model_uuid, json_get_text(subject->records, "own-model-uuid"));
}

static struct inventory_item from_listing(const struct inventory_subject *subject,
					  const struct inventory_cloud *cloud, enum cloud_kind kind,
					  const struct instance *seen)
{
	struct inventory_item item = { STANDING_OTHERS, cloud,          kind,
				       seen->id,        seen->hostname, seen->mark };

	if (is_own_machine(subject, seen)) {
		item.standing = STANDING_OURS;
		item.model = "controller";
		item.machine = "0";
	} else if (str_eq(seen->mark.controller_uuid, subject->controller_uuid)) {
		item.standing = STANDING_UNRECORDED;
	}
	return item;
}

struct taker {
	struct arena *arena;
	const struct inventory_subject *subject;
	struct inventory inventory;
	json_t *by_token; /* each token's place among the items */
	json_t *reported; /* several credentials may see one instance */
};

static bool match_record(struct taker *s, enum cloud_kind kind, const struct instance *seen)
{
	const json_t *place = json_object_get(s->by_token, str_or(seen->mark.token, ""));
	struct inventory_item *record =
		place ? &s->inventory.items[json_integer_value(place)] : NULL;

	if (!record || record->kind != kind || !mark_matches(&record->mark, &seen->mark) ||
	    (record->id && !str_eq(record->id, seen->id)))
		return false;
	record->standing = STANDING_OURS;
	record->id = seen->id;
	record->hostname = seen->hostname;
	return true;
}

static void add_records(struct taker *s, const struct inventory_cloud *cloud, enum cloud_kind kind,
			const json_t *entry)
{
	JSON_EACH (record, json_object_get(entry, cloud_kinds[kind].plural)) {
		struct inventory_item item = from_record(s->subject, cloud, kind, record);

		json_put_int(s->by_token, str_or(item.mark.token, ""), (int64_t)s->inventory.count);
		ARENA_PUSH(s->arena, s->inventory.items, s->inventory.count, item);
	}
}

static void add_listed(struct taker *s, const struct inventory_cloud *cloud, enum cloud_kind kind)
{
	for (size_t i = 0; cloud->is_listed && i < cloud->listed[kind].count; i++) {
		const struct instance *seen = &cloud->listed[kind].items[i];
		const char *key = arena_printf(s->arena, "%s %s %d %s", cloud->spec.name,
					       str_or(cloud->spec.project, ""), kind, seen->id);

		if (!match_record(s, kind, seen) && !json_object_get(s->reported, key))
			ARENA_PUSH(s->arena, s->inventory.items, s->inventory.count,
				   from_listing(s->subject, cloud, kind, seen));
		json_put_bool(s->reported, key, true);
	}
}

struct inventory inventory_make(struct arena *a, const struct inventory_subject *subject)
{
	const json_t *clouds = json_object_get(subject->records, "clouds");
	size_t count = json_array_size(clouds);
	struct inventory_cloud *places = arena_array(a, count, sizeof *places);
	struct taker s = {
		.arena = a,
		.subject = subject,
		.inventory = { subject->records, places, count },
		.by_token = json_keep(a, json_object()),
		.reported = json_keep(a, json_object()),
	};

	JSON_EACH (entry, clouds) {
		list_cloud(a, subject, entry, &places[entry_index]);
		CLOUD_KIND_EACH (kind)
			add_records(&s, &places[entry_index], kind, entry);
	}
	for (size_t i = 0; i < count; i++)
		CLOUD_KIND_EACH (kind)
			add_listed(&s, &places[i], kind);
	return s.inventory;
}

const char *inventory_label(struct arena *a, const struct inventory_item *item)
{
	const struct cloud_spec *spec = &item->cloud->spec;
	const char *cloud = spec->project
				    ? arena_printf(a, "%s, project %s", spec->name, spec->project)
				    : spec->name;
	const char *model = str_or(item->model, item->mark.model_uuid);

	if (item->storage)
		return arena_printf(a, "volume %s on %s (storage %s of model %s)", item->id, cloud,
				    item->storage, model);
	if (!item->machine)
		return arena_printf(a, "%s %s on %s", cloud_kind_text(item->kind), item->id, cloud);
	if (!item->id)
		return arena_printf(a, "whatever %s has made for machine %s of model %s", cloud,
				    item->machine, model);
	return arena_printf(a, "instance %s on %s (machine %s of model %s)", item->id, cloud,
			    item->machine, model);
}

json_t *inventory_item_describe(const struct inventory_item *item)
{
	/* Scripts know these two kinds by their keys. */
	const char *key = item->kind == CLOUD_INSTANCE ? "instance-id"
			  : item->kind == CLOUD_VOLUME ? "volume-id"
						       : NULL;
	json_t *entry = json_object();

	if (!key)
		json_put_text(entry, "kind", cloud_kind_text(item->kind));
	json_put_text(entry, "cloud", item->cloud->spec.name);
	json_put_nonempty(entry, "project", item->cloud->spec.project);
	json_put_nonempty(entry, str_or(key, "name"), item->id);
	json_put_nonempty(entry, "hostname", item->hostname);
	json_put_nonempty(entry, "model", item->model);
	json_put_nonempty(entry, "model-uuid", item->mark.model_uuid);
	json_put_nonempty(entry, "machine", item->machine);
	json_put_nonempty(entry, "storage", item->storage);
	return entry;
}
