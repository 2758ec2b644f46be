/* Commands on applications, units, machines and relations. */
#include <inttypes.h>

#include "author.h"
#include "spec/names.h"
#include "spec/os_base.h"
#include "spec/placement.h"

static const char *pick_container_place(struct author *u)
{
	const char *host = dice_one_in(u->dice, 4) ? NULL : pick_machine(u);
	return host ? arena_printf(u->a, "lxd:%.*s", (int)strcspn(host, "/"), host) : "lxd";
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

void put_deployment(struct author *u, const struct sim_application *application)
{
	json_t *item = add_item(u, "applications");
	add_upload(u, application->charm, (struct edition){ 0 }, item);
	json_put_text(item, "application", application->name);
	json_put_text(json_child_object(item, "charm-origin"), "source", "local");
	say(u, "./%s %s", application->charm, application->name);
	if (charm_named(application->charm)->subordinate)
		return;
	put_units(u, item);
	if (dice_one_in(u->dice, 6))
		put_constraints(u, item, "--constraints ");
}

static bool deploy(struct author *u)
{
	const struct sim_application *application = &DICE_PICK(u->dice, sim_applications);
	if (is_deployed(u, application->name) && !blind(u))
		return false;
	put_deployment(u, application);
	return true;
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
	const char *const *pair = DICE_PICK(u->dice, sim_pairs);
	bool possible = is_deployed(u, pair[0]) && is_deployed(u, pair[1]);
	return (possible || dice_one_in(u->dice, 5 * BLIND_ODDS)) &&
	       name_endpoints(u, pair[0], pair[1]);
}

static bool remove_relation(struct author *u)
{
	const char *const *pair = DICE_PICK(u->dice, sim_pairs);
	const char *one = pair[0], *other = pair[1];
	if (!blind(u)) {
		const char *key =
			pick(u, "SELECT name FROM relation WHERE model_id = ? AND NOT is_peer"
				" AND name NOT LIKE '%remote-%' ORDER BY name");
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

bool write_remove_unit(struct author *u)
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

bool write_config(struct author *u)
{
	json_t *item = add_item(u, "Args");
	if (!name_application(u, item, pick_application(u)))
		return false;
	const char *text = pick_text(u);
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

bool write_destroy_model(struct author *u)
{
	say(u, MODEL_NAME);
	u->command.names_model = add_item(u, "models");
	put_removal_flags(u, u->command.names_model, 3);
	return true;
}

const struct command_kind topology_kinds[] = {
	{ "deploy", "Application.Deploy", 60, deploy },
	{ "add-unit", "Application.AddUnits", 14, add_unit },
	{ "add-machine", "MachineManager.AddMachines", 12, add_machine },
	{ "integrate", "Application.AddRelation", 70, integrate },
	{ "config", "Application.SetConfigs", 10, write_config },
	{ "set-constraints", "Application.SetConstraints", 3, set_constraints },
	{ "set-application-base", "Application.UpdateApplicationBase", 2, set_base },
	{ "expose", "Application.Expose", 2, only_application },
	{ "unexpose", "Application.Unexpose", 1, only_application },
	{ "set-model-constraints", "ModelConfig.SetModelConstraints", 2, set_model_constraints },
	{ "model-config", "ModelConfig.ModelSet", 2, model_config },
	{ "remove-relation", "Application.DestroyRelation", 18, remove_relation },
	{ "remove-unit", "Application.DestroyUnit", 22, write_remove_unit },
	{ "remove-application", "Application.DestroyApplication", 12, remove_application },
	{ "remove-machine", "MachineManager.DestroyMachineWithParams", 20, remove_machine },
	{ "destroy-model", "ModelManager.DestroyModels", 1, write_destroy_model },
	{ 0 },
};
