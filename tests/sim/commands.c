#include "commands.h"

#include <inttypes.h>

#include "spec/names.h"
#include "spec/os_base.h"
#include "spec/placement.h"
#include "spec/storage.h"

/* One name in so many is picked blind: it may have gone, or never have been. */
#define BLIND_ODDS 8

struct author {
	struct sim *sim;
	struct arena *a;
	struct dice *dice;
	int64_t model;
	struct sim_command command;
};

static const struct application {
	const char *name, *charm;
} applications[] = {
	{ "web", "web" },     { "db", "db" },         { "cache", "db" },
	{ "proxy", "proxy" }, { "logger", "logger" }, { "snmp", "monitor" },
};

static const char *const pairs[][2] = {
	{ "web", "db" },          { "web", "cache" },           { "proxy", "web" },
	{ "logger:host", "web" }, { "logger:host", "db" },      { "logger:logs", "db" },
	{ "snmp:host", "web" },   { "snmp:host", "proxy" },     { "logger:logs", "cache" },
	{ "snmp:store", "db" },   { "snmp:metrics", "logger" },
};

/* Picking */

static bool blind(struct author *u)
{
	return dice_one_in(u->dice, BLIND_ODDS);
}

/* A query for names takes the model's id. NULL if it finds none. */
static const char *pick(struct author *u, const char *query)
{
	struct rows rows = QUERY(u->sim, u->a, query, u->model);
	return rows.count ? row_text(rows.items[dice_below(u->dice, rows.count)], "name") : NULL;
}

static bool is_deployed(struct author *u, const char *endpoint)
{
	const char *name = endpoint;
	str_cut(u->a, endpoint, ':', &name, &endpoint);
	return QUERY(u->sim, u->a, "SELECT 1 FROM application WHERE model_id = ? AND name = ?",
		     u->model, name)
		       .count > 0;
}

static const char *pick_application(struct author *u)
{
	if (blind(u))
		return DICE_PICK(u->dice, applications).name;
	return pick(u, "SELECT name FROM application WHERE model_id = ? ORDER BY name");
}

static const char *pick_principal(struct author *u)
{
	if (blind(u))
		return DICE_PICK(u->dice, applications).name;
	return pick(u, "SELECT name FROM application WHERE model_id = ? AND NOT subordinate"
		       " ORDER BY name");
}

static const char *pick_unit(struct author *u)
{
	if (!blind(u))
		return pick(u, "SELECT name FROM unit WHERE model_id = ? AND principal_id IS NULL"
			       " ORDER BY name");
	const char *application = DICE_PICK(u->dice, applications).name;
	return arena_printf(u->a, "%s/%" PRId64, application, dice_below(u->dice, 3));
}

static const char *pick_machine(struct author *u)
{
	if (!blind(u))
		return pick(u, "SELECT name FROM machine WHERE model_id = ? ORDER BY name");
	const char *container = dice_one_in(u->dice, 3) ? "/lxd/0" : "";
	return arena_printf(u->a, "%" PRId64 "%s", dice_below(u->dice, 6), container);
}

static const char *pick_container_place(struct author *u)
{
	const char *host = dice_one_in(u->dice, 4) ? NULL : pick_machine(u);
	return host ? arena_printf(u->a, "lxd:%.*s", (int)strcspn(host, "/"), host) : "lxd";
}

/* Parts of commands. Each adds to the text as well. */

PRINTF(2, 3) static void say(struct author *u, const char *fmt, ...)
{
	va_list args;
	va_start(args, fmt);
	const char *words = arena_vprintf(u->a, fmt, args);
	va_end(args);
	u->command.text = arena_printf(u->a, "%s %s", u->command.text, words);
}

static json_t *placement(struct author *u, const char *text)
{
	struct placement parsed;
	struct err e;
	if (!placement_parse(u->a, text, &parsed, &e))
		abort();
	return placement_to_json(&parsed, NULL);
}

static void put_units(struct author *u, json_t *item)
{
	int64_t count = dice_one_in(u->dice, 3) ? 2 : 1;
	if (dice_one_in(u->dice, 12))
		count = 4; /* enough for a rollout to have several batches */
	struct strings places = { 0 };
	while ((int64_t)places.count < count && dice_one_in(u->dice, 2)) {
		const char *place = dice_one_in(u->dice, 3) ? NULL : pick_machine(u);
		strings_add(u->a, &places, place ? place : pick_container_place(u));
		json_push(json_child_array(item, "placement"),
			  placement(u, places.items[places.count - 1]));
	}
	json_put_int(item, "num-units", count);
	say(u, "-n %" PRId64, count);
	if (places.count)
		say(u, "--to %s", strings_join(u->a, places, ","));
}

static void put_constraints(struct author *u, json_t *item, const char *flag)
{
	int64_t cores = 1 << dice_below(u->dice, 4);
	json_put_int(json_child_object(item, "constraints"), "cores", cores);
	say(u, "%scores=%" PRId64, flag, cores);
}

static void put_flag(struct author *u, json_t *item, const char *flag, int64_t odds)
{
	if (!dice_one_in(u->dice, odds))
		return;
	json_put_bool(item, flag, true);
	say(u, "--%s", flag);
}

static void put_removal_flags(struct author *u, json_t *item, int64_t force_odds)
{
	put_flag(u, item, "dry-run", 20);
	put_flag(u, item, "force", force_odds);
	u->command.forced = json_get_bool(item, "force");
	if (u->command.forced && dice_one_in(u->dice, 2)) {
		json_put_int(item, "max-wait", 0);
		say(u, "--no-wait");
	}
}

/* The one item of a bulk call. */
static json_t *add_item(struct author *u, const char *list)
{
	return json_push(json_child_array(u->command.params, list), json_object());
}

static json_t *first_item(json_t *params, const char *list)
{
	return json_array_get(json_object_get(params, list), 0);
}

/* Commands. Each says whether it found something to work on. */

static void complete_deploy(json_t *params, const char *charm_url, UNUSED const char *model_uuid)
{
	json_put_text(first_item(params, "applications"), "charm-url", charm_url);
}

static bool deploy(struct author *u)
{
	const struct application *application = &DICE_PICK(u->dice, applications);
	if (is_deployed(u, application->name) && !blind(u))
		return false;
	json_t *item = add_item(u, "applications");
	u->command.charm = charm_named(application->charm);
	u->command.complete = complete_deploy;
	json_put_text(item, "application", application->name);
	json_put_text(json_child_object(item, "charm-origin"), "source", "local");
	say(u, "./%s %s", application->charm, application->name);
	if (u->command.charm->subordinate)
		return true;
	put_units(u, item);
	if (dice_one_in(u->dice, 6))
		put_constraints(u, item, "--constraints ");
	return true;
}

static bool name_application(struct author *u, json_t *item, const char *name)
{
	json_put_text(item, "application", name);
	say(u, "%s", str_or(name, ""));
	return name != NULL;
}

static bool add_unit(struct author *u)
{
	if (!name_application(u, u->command.params, pick_principal(u)))
		return false;
	put_units(u, u->command.params);
	return true;
}

static bool add_machine(struct author *u)
{
	json_t *item = add_item(u, "params");
	json_put(item, "jobs", json_pack("[s]", "JobHostUnits"));
	if (dice_one_in(u->dice, 2)) {
		const char *place = pick_container_place(u);
		json_put(item, "placement", placement(u, place));
		say(u, "%s", place);
	}
	if (dice_one_in(u->dice, 4))
		put_constraints(u, item, "--constraints ");
	return true;
}

static bool name_endpoints(struct author *u, const char *one, const char *other)
{
	json_put(u->command.params, "endpoints", json_pack("[ss]", one, other));
	say(u, "%s %s", one, other);
	return true;
}

static bool integrate(struct author *u)
{
	const char *const *pair = DICE_PICK(u->dice, pairs);
	bool possible = is_deployed(u, pair[0]) && is_deployed(u, pair[1]);
	return (possible || dice_one_in(u->dice, 5 * BLIND_ODDS)) &&
	       name_endpoints(u, pair[0], pair[1]);
}

static bool remove_relation(struct author *u)
{
	const char *const *pair = DICE_PICK(u->dice, pairs);
	const char *one = pair[0], *other = pair[1];
	if (!blind(u)) {
		const char *key =
			pick(u, "SELECT name FROM relation WHERE model_id = ? AND NOT is_peer"
				" ORDER BY name");
		if (!key || !str_cut(u->a, key, ' ', &one, &other))
			return false;
	}
	name_endpoints(u, one, other);
	put_removal_flags(u, u->command.params, 6);
	return true;
}

static bool remove_entity(struct author *u, const char *list, const char *key, enum tag_kind kind,
			  const char *name)
{
	if (!name)
		return false;
	json_t *item = add_item(u, list);
	json_put_text(item, key, tag_format(u->a, kind, name));
	say(u, "%s", name);
	put_flag(u, item, "keep-machine", 6);
	put_removal_flags(u, item, 8);
	return true;
}

static bool remove_unit(struct author *u)
{
	return remove_entity(u, "units", "unit-tag", TAG_UNIT, pick_unit(u));
}

static bool remove_application(struct author *u)
{
	return remove_entity(u, "applications", "application-tag", TAG_APPLICATION,
			     pick_application(u));
}

static bool remove_machine(struct author *u)
{
	const char *name =
		dice_one_in(u->dice, 2)
			? pick_machine(u)
			: pick(u, "SELECT name FROM machine m WHERE model_id = ? AND NOT EXISTS"
				  " (SELECT 1 FROM unit WHERE machine_id = m.id) ORDER BY name");
	if (!name)
		return false;
	json_put(u->command.params, "machine-tags",
		 json_pack("[s]", tag_format(u->a, TAG_MACHINE, name)));
	say(u, "%s", name);
	put_removal_flags(u, u->command.params, 5);
	return true;
}

static bool config(struct author *u)
{
	static const char *const texts[] = { "red", "green", DEFAULT_TEXT };
	json_t *item = add_item(u, "Args");
	if (!name_application(u, item, pick_application(u)))
		return false;
	const char *text = DICE_PICK(u->dice, texts);
	json_put_text(json_child_object(item, "config-values"), TEXT_KEY, text);
	say(u, TEXT_KEY "=%s", text);
	return true;
}

static bool set_constraints(struct author *u)
{
	if (!name_application(u, u->command.params, pick_principal(u)))
		return false;
	put_constraints(u, u->command.params, "");
	return true;
}

static bool set_base(struct author *u)
{
	json_t *item = add_item(u, "args");
	json_t *named = json_child_object(item, "tag");

	if (!name_application(u, named, pick_principal(u)))
		return false;
	json_put(named, "tag", json_sprintf("application-%s", json_get_text(named, "application")));
	json_put(item, "base", base_to_json(DEFAULT_LTS));
	return true;
}

static bool only_application(struct author *u)
{
	return name_application(u, u->command.params, pick_principal(u));
}

static bool set_model_constraints(struct author *u)
{
	put_constraints(u, u->command.params, "");
	return true;
}

static bool model_config(struct author *u)
{
	bool retry = dice_one_in(u->dice, 2);
	json_put_bool(json_child_object(u->command.params, "config"), "automatically-retry-hooks",
		      retry);
	say(u, "automatically-retry-hooks=%s", retry ? "true" : "false");
	return true;
}

static void complete_destroy_model(json_t *params, UNUSED const char *charm_url,
				   const char *model_uuid)
{
	SCOPED(arena_free) struct arena a = { 0 };
	json_put_text(first_item(params, "models"), "model-tag",
		      tag_format(&a, TAG_MODEL, model_uuid));
}

static bool destroy_model(struct author *u)
{
	say(u, MODEL_NAME);
	put_removal_flags(u, add_item(u, "models"), 3);
	u->command.complete = complete_destroy_model;
	return true;
}

static bool add_model(struct author *u)
{
	say(u, MODEL_NAME);
	json_put_text(u->command.params, "name", MODEL_NAME);
	json_put_text(u->command.params, "owner-tag", ADMIN_TAG);
	return true;
}

static bool name_storage(struct author *u, json_t *item, const char *key)
{
	const char *name =
		blind(u) ? arena_printf(u->a, SIM_STORE "/%" PRId64, dice_below(u->dice, 4))
			 : pick(u, "SELECT name FROM storage WHERE model_id = ? ORDER BY name");
	if (!name)
		return false;
	json_put_text(item, key, storage_tag(u->a, "storage", name));
	say(u, "%s", name);
	return true;
}

static bool name_storage_user(struct author *u, json_t *item, const char *key)
{
	const char *name =
		pick(u, "SELECT name FROM unit JOIN storage_directive d USING (application_id)"
			" WHERE d.model_id = ? ORDER BY name");
	if (!name)
		return false;
	json_put_text(item, key, tag_format(u->a, TAG_UNIT, name));
	say(u, "%s", name);
	return true;
}

static bool add_storage(struct author *u)
{
	json_t *item = add_item(u, "storages");
	json_put_text(item, "name", SIM_STORE);
	return name_storage_user(u, item, "unit");
}

static bool attach_storage(struct author *u)
{
	json_t *item = add_item(u, "ids");
	return name_storage_user(u, item, "unit-tag") && name_storage(u, item, "storage-tag");
}

static bool detach_storage(struct author *u)
{
	json_t *ids = json_child_array(json_child_object(u->command.params, "ids"), "ids");
	return name_storage(u, json_push(ids, json_object()), "storage-tag");
}

static bool remove_storage(struct author *u)
{
	json_t *item = add_item(u, "storage");
	json_put_bool(item, "destroy-storage", true);
	if (!name_storage(u, item, "tag"))
		return false;
	put_removal_flags(u, item, 2);
	return true;
}

static const struct kind {
	const char *name;
	const char *method;
	int weight;
	bool (*write)(struct author *u);
} kinds[] = {
	/* The first is what follows destroy-model, and is never picked otherwise. */
	{ "add-model", "ModelManager.CreateModel", 0, add_model },
	{ "deploy", "Application.Deploy", 60, deploy },
	{ "add-unit", "Application.AddUnits", 14, add_unit },
	{ "add-machine", "MachineManager.AddMachines", 12, add_machine },
	{ "integrate", "Application.AddRelation", 70, integrate },
	{ "config", "Application.SetConfigs", 10, config },
	{ "set-constraints", "Application.SetConstraints", 3, set_constraints },
	{ "set-application-base", "Application.UpdateApplicationBase", 2, set_base },
	{ "expose", "Application.Expose", 2, only_application },
	{ "unexpose", "Application.Unexpose", 1, only_application },
	{ "set-model-constraints", "ModelConfig.SetModelConstraints", 2, set_model_constraints },
	{ "model-config", "ModelConfig.ModelSet", 2, model_config },
	{ "add-storage", "Storage.AddToUnit", 8, add_storage },
	{ "attach-storage", "Storage.Attach", 6, attach_storage },
	{ "detach-storage", "Storage.DetachStorage", 6, detach_storage },
	{ "remove-storage", "Storage.Remove", 4, remove_storage },
	{ "remove-relation", "Application.DestroyRelation", 18, remove_relation },
	{ "remove-unit", "Application.DestroyUnit", 22, remove_unit },
	{ "remove-application", "Application.DestroyApplication", 12, remove_application },
	{ "remove-machine", "MachineManager.DestroyMachineWithParams", 20, remove_machine },
	{ "destroy-model", "ModelManager.DestroyModels", 1, destroy_model },
};

static const struct kind *pick_kind(struct dice *dice)
{
	int64_t total = 0;
	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		total += kinds[i].weight;
	const struct kind *kind = kinds;
	for (int64_t roll = dice_below(dice, total); roll >= kind->weight; kind++)
		roll -= kind->weight;
	return kind;
}

struct sim_command command_invent(struct sim *sim, struct arena *a, struct dice *dice)
{
	struct author u = { sim, a, dice, row_id(model_current(sim, a)) };
	for (;;) {
		const struct kind *kind = u.model ? pick_kind(dice) : kinds;
		u.command = (struct sim_command){ kind->name, kind->method,
						  json_keep(a, json_object()) };
		if (kind->write(&u))
			return u.command;
	}
}
