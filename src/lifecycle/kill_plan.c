#include "lifecycle/kill_plan.h"

#include "cloud/job.h"
#include "cloud/owned.h"
#include "controller/directory/controller.h"
#include "lifecycle/machine.h"

static bool is_local(const struct known_controller *controller)
{
	return controller->cloud->is_local;
}

static bool carries_uuid(const struct instance *instance, const struct known_controller *controller)
{
	return str_eq(instance->mark.controller_uuid, controller->uuid);
}

static const json_t *read_records(struct lifecycle *lc, const struct known_controller *controller,
				  struct err *e)
{
	if (is_local(controller))
		return controller_inventory(lc->arena, controller->directory, e);
	return lc->call(lc, controller->name, "Geas.Holdings", e);
}

/* A cloud that no model uses is not asked. */
static json_t *clouds_in_use(struct arena *a, const json_t *records)
{
	json_t *chosen = json_keep(a, json_deep_copy(records));
	json_t *clouds = json_array();

	JSON_EACH (cloud, json_object_get(chosen, "clouds"))
		if (json_get_bool(cloud, "in-use"))
			json_array_append(clouds, cloud);
	json_put(chosen, "clouds", clouds);
	return chosen;
}

/* Without records, only the controller's UUID on a thing says whose it is. */
static bool list_marked(struct arena *a, struct kill_plan *plan, struct err *e)
{
	struct provider *provider = provider_open(a, &plan->controller->spec, NULL, e);

	if (!provider)
		return e->code == ERR_NOT_SUPPORTED;
	CLOUD_KIND_EACH (kind) {
		struct instances all = { 0 }, *marked = &plan->marked[kind];

		if (kind != CLOUD_INSTANCE && !inventory_list(provider, kind, a, &all, e))
			return err_wrap(e, "listing %s", cloud_kinds[kind].plural);
		for (size_t i = 0; i < all.count; i++)
			if (carries_uuid(&all.items[i], plan->controller))
				ARENA_PUSH(a, marked->items, marked->count, all.items[i]);
	}
	return true;
}

bool kill_plan_make(struct lifecycle *lc, const struct known_controller *controller,
		    struct kill_plan *plan, struct err *e)
{
	struct arena *a = lc->arena;
	const json_t *records = read_records(lc, controller, e);

	*plan = (struct kill_plan){ controller, .has_records = records != NULL };
	if (records)
		plan->inventory = inventory_make(
			a, &(struct inventory_subject){
				   .controller_uuid = controller->uuid,
				   .local_directory =
					   is_local(controller) ? controller->directory : NULL,
				   .own_cloud = &controller->spec,
				   .records = clouds_in_use(a, records),
			   });
	else
		say_warning(lc,
			    "cannot read the controller's records, so any machines that it has on"
			    " other clouds or in other projects will be left: %s",
			    e->msg);
	return controller_list_instances(a, controller, &plan->listed, e) &&
	       (records || is_local(controller) || list_marked(a, plan, e));
}

static const struct cloud_type *type_of(const struct inventory_item *item)
{
	return cloud_type_get(item->cloud->spec.type);
}

/* A local controller's sandboxes go with its directory, and what is shared goes last. */
static bool goes_by_record(const struct inventory_item *item)
{
	return item->is_recorded && !item->kept && !cloud_kinds[item->kind].shared &&
	       !type_of(item)->is_local && !type_of(item)->uses_existing_hosts;
}

static bool is_kept(const struct kill_plan *plan, const struct instance *instance)
{
	for (size_t i = 0; i < plan->inventory.count; i++)
		if (plan->inventory.items[i].kept &&
		    mark_matches(&plan->inventory.items[i].mark, &instance->mark))
			return true;
	return false;
}

static bool goes_by_listing(const struct kill_plan *plan, const struct instance *instance)
{
	if (!carries_uuid(instance, plan->controller) || is_kept(plan, instance))
		return false;
	return is_local(plan->controller) || !plan->has_records ||
	       mark_matches(&plan->controller->mark, &instance->mark);
}

static const char *reason_to_keep(const struct inventory_item *item)
{
	if (cloud_kinds[item->kind].shared)
		return NULL;
	if (item->kept)
		return item->kind == CLOUD_INSTANCE ? "it was given up with --keep-instance"
						    : "it was released";
	if (type_of(item)->uses_existing_hosts)
		return "it is a manual host; if Geas stays on it, run /sbin/remove-juju-services there";
	if (item->standing == STANDING_UNRECORDED && !type_of(item)->is_local)
		return "it has the controller's UUID, but is not in its records";
	return NULL;
}

void kill_plan_print(struct lifecycle *lc, const struct kill_plan *plan)
{
	const struct inventory *inventory = &plan->inventory;
	const struct instances *listed = &plan->listed;

	say_result(lc, "will remove controller %s, with all its models\n", plan->controller->name);
	for (size_t i = 0; i < listed->count; i++)
		if (goes_by_listing(plan, &listed->items[i]))
			say_result(lc, "- will remove instance %s\n", listed->items[i].id);
	CLOUD_KIND_EACH (kind)
		for (size_t i = 0; !cloud_kinds[kind].shared && i < plan->marked[kind].count; i++)
			say_result(lc, "- will remove %s %s\n", cloud_kind_text(kind),
				   plan->marked[kind].items[i].id);
	for (size_t i = 0; i < inventory->count; i++)
		if (goes_by_record(&inventory->items[i]))
			say_result(lc, "- will remove %s%s\n",
				   inventory_label(lc->arena, &inventory->items[i]),
				   inventory->items[i].standing == STANDING_OURS
					   ? ""
					   : ", if it carries its mark");
	for (size_t i = 0; i < inventory->count; i++)
		if (reason_to_keep(&inventory->items[i]))
			say_result(lc, "will keep %s: %s\n",
				   inventory_label(lc->arena, &inventory->items[i]),
				   reason_to_keep(&inventory->items[i]));
	for (size_t i = 0; i < listed->count; i++)
		if (!carries_uuid(&listed->items[i], plan->controller))
			say_result(lc, "will keep instance %s: it lacks the controller's mark\n",
				   listed->items[i].id);
	for (size_t i = 0; i < inventory->cloud_count; i++)
		if (inventory->clouds[i].failure.code)
			say_warning(lc, "%s", inventory->clouds[i].failure.msg);
}

/* The job that the controller would have run. */
static bool finish_record(const struct inventory_item *item, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct cloud_job job = {
		.action = item->kept ? CLOUD_DISOWN : CLOUD_DESTROY,
		.kind = item->kind,
		.request.mark = item->mark,
		.instance_id = item->id,
	};

	if (item->cloud->provider)
		return cloud_job_do(&a, job, item->cloud->provider, e);
	*e = item->cloud->failure;
	return false;
}

static bool finish_records(struct lifecycle *lc, const struct inventory *inventory, bool force,
			   struct err *e)
{
	for (size_t i = 0; i < inventory->count; i++) {
		const struct inventory_item *item = &inventory->items[i];
		const char *label = inventory_label(lc->arena, item);

		if (!goes_by_record(item) && !(item->kept && item->cloud->provider))
			continue;
		if (finish_record(item, e))
			continue;
		if (!force)
			return err_set(e, e->code,
				       "%s: %s\nRun the command again, or add --force to leave that"
				       " behind.",
				       label, e->msg);
		say_warning(lc, "%s may be left behind: %s", label, e->msg);
	}
	return true;
}

static bool was_listed(const struct kill_plan *plan, const char *id)
{
	for (size_t i = 0; i < plan->listed.count; i++)
		if (str_eq(plan->listed.items[i].id, id))
			return true;
	return false;
}

/* Others may have come to use what is shared, so failing to destroy that stops nothing. */
static bool destroy_one(struct lifecycle *lc, struct provider *provider, enum cloud_kind kind,
			const struct instance *seen, struct err *e)
{
	if (destroy_if_owned(provider_for(provider, kind), seen->id, &seen->mark, e))
		return true;
	if (cloud_kinds[kind].shared)
		say_warning(lc, "%s %s is left: %s", cloud_kind_text(kind), seen->id, e->msg);
	else if (e->code == ERR_NOT_OWNED)
		say_warning(lc, "%s no longer carries its mark, so it is left alone", seen->id);
	return cloud_kinds[kind].shared || e->code == ERR_NOT_OWNED;
}

static bool destroy_listed(struct lifecycle *lc, const struct kill_plan *plan, struct err *e)
{
	const struct known_controller *controller = plan->controller;
	struct provider *provider = provider_open(lc->arena, &controller->spec, NULL, e);
	struct instances now;

	if (!provider) /* a manual cloud holds nothing but the controller's host */
		return e->code == ERR_NOT_SUPPORTED;
	for (size_t i = 0; i < plan->listed.count; i++) {
		const struct instance *instance = &plan->listed.items[i];

		if (!carries_uuid(instance, controller) ||
		    mark_matches(&controller->mark, &instance->mark))
			continue;
		if (!destroy_one(lc, provider, CLOUD_INSTANCE, instance, e))
			return false;
	}
	if (!controller_list_instances(lc->arena, controller, &now, e))
		return false;
	for (size_t i = 0; i < now.count; i++)
		if (carries_uuid(&now.items[i], controller) && !was_listed(plan, now.items[i].id))
			return err_set(
				e, ERR_TRY_AGAIN,
				"instance %s has the controller's mark too, but was not in the"
				" list above; run the command again",
				now.items[i].id);
	CLOUD_KIND_EACH (kind)
		for (size_t i = 0; i < plan->marked[kind].count; i++)
			if (!destroy_one(lc, provider, kind, &plan->marked[kind].items[i], e))
				return false;
	return true;
}

bool kill_plan_run(struct lifecycle *lc, const struct kill_plan *plan, bool force, struct err *e)
{
	const struct known_controller *controller = plan->controller;

	if (!finish_records(lc, &plan->inventory, force, e) ||
	    !controller_remove(lc, controller, e))
		return false;
	if (!plan->has_records)
		return is_local(controller) || destroy_listed(lc, plan, e);

	/* Until it went, the controller may have gone on creating what it had recorded. */
	for (size_t i = 0; i < plan->inventory.count; i++) {
		const struct inventory_item *item = &plan->inventory.items[i];

		if (goes_by_record(item) && item->standing != STANDING_UNCHECKED &&
		    !finish_record(item, e))
			say_warning(lc, "%s may be left behind: %s",
				    inventory_label(lc->arena, item), e->msg);
	}
	for (size_t i = 0; i < plan->inventory.count; i++) {
		const struct inventory_item *item = &plan->inventory.items[i];

		if (item->is_recorded && cloud_kinds[item->kind].shared && item->id &&
		    item->cloud->provider)
			destroy_one(lc, item->cloud->provider, item->kind,
				    &(struct instance){ item->id, item->mark }, e);
	}
	report_leftovers(lc, controller);
	return true;
}

void report_leftovers(struct lifecycle *lc, const struct known_controller *controller)
{
	struct instances left = { 0 };
	struct err e = { 0 };

	if (is_local(controller))
		return;
	if (!controller_list_instances(lc->arena, controller, &left, &e))
		say_warning(lc, "cannot check that nothing is left: %s", e.msg);
	for (size_t i = 0; i < left.count; i++)
		if (carries_uuid(&left.items[i], controller) &&
		    !mark_matches(&controller->mark, &left.items[i].mark))
			say_warning(lc,
				    "instance %s has the controller's UUID, but was not in its"
				    " records, so it is left alone",
				    left.items[i].id);
}
