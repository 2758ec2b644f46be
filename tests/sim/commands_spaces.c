/* Commands on spaces and bindings. */
#include <inttypes.h>

#include "author.h"
#include "spec/names.h"

static const char *const names[] = { "inner", "outer", "storage" };

static const char *pick_space(struct author *u)
{
	if (blind(u))
		return dice_one_in(u->dice, 2) ? "alpha" : DICE_PICK(u->dice, names);
	return pick(u, "SELECT name FROM space WHERE model_id = ? AND number ORDER BY name");
}

static bool put_space(struct author *u, json_t *item, const char *key, const char *name)
{
	json_put(item, key, json_sprintf("space-%s", str_or(name, "")));
	say(u, "%s", str_or(name, ""));
	return name != NULL;
}

/* Or NULL. */
static const char *pick_unused_name(struct author *u)
{
	const char *name = DICE_PICK(u->dice, names);

	return QUERY(u->sim, u->a, "SELECT 1 FROM space WHERE model_id = ? AND name = ?", u->model,
		     name)
			       .count
		       ? NULL
		       : name;
}

static bool add_space(struct author *u)
{
	json_t *item = add_item(u, "spaces");
	const char *cidr = arena_printf(u->a, "10.%" PRId64 ".0.0/16", 1 + dice_below(u->dice, 4));
	bool named = put_space(u, item, "space-tag", pick_unused_name(u));

	json_put(item, "cidrs", json_pack("[s]", cidr));
	say(u, "%s", cidr);
	return named;
}

static bool rename_space(struct author *u)
{
	json_t *item = add_item(u, "changes");

	return put_space(u, item, "from-space-tag", pick_space(u)) &&
	       put_space(u, item, "to-space-tag", pick_unused_name(u));
}

static bool remove_space(struct author *u)
{
	json_t *item = add_item(u, "space-param");
	bool named = put_space(u, json_child_object(item, "space"), "tag", pick_space(u));

	put_flag(u, item, "force", 2);
	return named;
}

static bool move_to_space(struct author *u)
{
	json_t *item = add_item(u, "args");
	const char *subnet = pick(u, "SELECT cidr AS name FROM subnet WHERE model_id = ?"
				     " AND cidr != '" OWN_SUBNET "' ORDER BY cidr");

	if (!subnet || !put_space(u, item, "space-tag", pick_space(u)))
		return false;
	u->command.names_subnet = item;
	json_put_text(item, "cidr", subnet);
	say(u, "%s", subnet);
	put_flag(u, item, "force", 3);
	return true;
}

/* The default, or else the endpoint that most charms have. */
static bool put_binding(struct author *u, json_t *bindings)
{
	const char *endpoint = dice_one_in(u->dice, 3) ? PEER_ENDPOINT : "";
	const char *space = pick_space(u);

	json_put_text(bindings, endpoint, space);
	say(u, "%s=%s", endpoint, str_or(space, ""));
	return space != NULL;
}

static bool bind(struct author *u)
{
	json_t *item = add_item(u, "args");
	const char *application = pick_application(u);

	if (!application)
		return false;
	json_put_text(item, "application-tag", tag_format(u->a, TAG_APPLICATION, application));
	say(u, "%s", application);
	put_flag(u, item, "force", 4);
	return put_binding(u, json_child_object(item, "bindings"));
}

static bool deploy(struct author *u)
{
	const struct sim_application *application = &DICE_PICK(u->dice, sim_applications);

	if (is_deployed(u, application->name))
		return false;
	put_deployment(u, application);
	say(u, "--bind");

	json_t *item = json_array_get(json_object_get(u->command.params, "applications"), 0);
	return put_binding(u, json_child_object(item, "endpoint-bindings"));
}

static bool add_machine(struct author *u)
{
	json_t *item = add_item(u, "params");
	const char *space = pick_space(u);

	if (!space)
		return false;
	json_put(item, "jobs", json_pack("[s]", "JobHostUnits"));
	json_put(item, "constraints", json_pack("{s[s]}", "spaces", space));
	say(u, "--constraints spaces=%s", space);
	return true;
}

const struct command_kind space_kinds[] = {
	{ "add-space", "Spaces.CreateSpaces", 50, add_space },
	{ "rename-space", "Spaces.RenameSpace", 8, rename_space },
	{ "remove-space", "Spaces.RemoveSpace", 4, remove_space },
	{ "move-to-space", "Spaces.MoveSubnets", 6, move_to_space },
	{ "bind", "Application.MergeBindings", 16, bind },
	{ "deploy", "Application.Deploy", 50, deploy },
	{ "add-machine", "MachineManager.AddMachines", 6, add_machine },
	{ 0 },
};
