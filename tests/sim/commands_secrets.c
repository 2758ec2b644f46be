/* Commands on users' secrets. */
#include <inttypes.h>

#include "author.h"
#include "secrets.h"

static const char *const names[] = { "token", "key" };

/* NULL if there is none of that name. */
static const struct row *stored(struct author *u, const char *name)
{
	struct rows found = QUERY(u->sim, u->a,
				  "SELECT latest, auto_prune FROM secret"
				  " WHERE model_id = ? AND label = ? AND application_id IS NULL",
				  u->model, name);
	return found.count ? found.items[0] : NULL;
}

static bool name_secret(struct author *u, json_t *item, const char *key, bool existing)
{
	const char *name = DICE_PICK(u->dice, names);
	json_put_text(item, key, name);
	say(u, "%s", name);
	return (stored(u, name) != NULL) == existing || dice_one_in(u->dice, 2 * BLIND_ODDS);
}

/* The description repeats the value, for the checks to read. */
static void put_value(struct author *u, json_t *item)
{
	const char *text = pick_text(u);
	json_put(json_child_object(item, "content"), "data", secret_content_of(u->a, text));
	json_put_text(item, "description", text);
	say(u, TEXT_KEY "=%s", text);
}

static bool add_secret(struct author *u)
{
	json_t *item = add_item(u, "args");
	bool found = name_secret(u, item, "label", false);
	put_value(u, item);
	return found;
}

static bool update_secret(struct author *u)
{
	json_t *item = add_item(u, "args");
	bool found = name_secret(u, item, "existing-label", true);
	if (!dice_one_in(u->dice, 4))
		put_value(u, item);
	if (dice_one_in(u->dice, 2)) {
		bool on = !dice_one_in(u->dice, 3);
		json_put_bool(item, "auto-prune", on);
		say(u, "--auto-prune=%s", on ? "true" : "false");
	}
	if (dice_one_in(u->dice, 8)) {
		json_put_text(item, "label", DICE_PICK(u->dice, names));
		say(u, "--name %s", json_get_text(item, "label"));
	}
	return found;
}

static bool remove_secret(struct author *u)
{
	json_t *item = add_item(u, "args");
	if (!name_secret(u, item, "label", true))
		return false;
	if (dice_one_in(u->dice, 4))
		return true;

	const struct row *secret = stored(u, json_get_text(item, "label"));
	int64_t latest = row_int(secret, "latest");
	int64_t number = dice_one_in(u->dice, 2) ? latest : 1 + dice_below(u->dice, latest + 1);
	/* Otherwise it would race the readers, and decide which revision each is left with. */
	if (number == latest && !row_int(secret, "auto_prune"))
		return false;
	u->command.needs_hooks = number == latest;
	json_push(json_child_array(item, "revisions"), json_integer(number));
	say(u, "--revision %" PRId64, number);
	return true;
}

static bool change_access(struct author *u)
{
	json_t *params = u->command.params;
	if (!name_secret(u, params, "label", true))
		return false;
	json_put_bool(params, "all-or-nothing", true);
	do {
		const char *name = pick_application(u);
		if (!name)
			return false;
		json_push(json_child_array(params, "applications"), json_string(name));
		say(u, "%s", name);
	} while (dice_one_in(u->dice, 3));
	return true;
}

const struct command_kind secret_kinds[] = {
	{ "add-secret", "Secrets.CreateSecrets", 10, add_secret },
	{ "update-secret", "Secrets.UpdateSecrets", 24, update_secret },
	{ "remove-secret", "Secrets.RemoveSecrets", 10, remove_secret },
	{ "grant-secret", "Secrets.GrantSecret", 22, change_access },
	{ "revoke-secret", "Secrets.RevokeSecret", 5, change_access },
	{ 0 },
};
