#include "author.h"

#include <inttypes.h>

const struct sim_application sim_applications[] = {
	{ "web", "web" },     { "db", "db" },         { "cache", "db" },
	{ "proxy", "proxy" }, { "logger", "logger" }, { "snmp", "monitor" },
};

const char *const sim_pairs[][2] = {
	{ "web", "db" },          { "web", "cache" },           { "proxy", "web" },
	{ "logger:host", "web" }, { "logger:host", "db" },      { "logger:logs", "db" },
	{ "snmp:host", "web" },   { "snmp:host", "proxy" },     { "logger:logs", "cache" },
	{ "snmp:store", "db" },   { "snmp:metrics", "logger" }, { "proxy", "db:" EXTRA_ENDPOINT },
};

bool blind(struct author *u)
{
	return dice_one_in(u->dice, BLIND_ODDS);
}

const char *pick(struct author *u, const char *query)
{
	struct rows rows = QUERY(u->sim, u->a, query, u->model);
	return rows.count ? row_text(rows.items[dice_below(u->dice, rows.count)], "name") : NULL;
}

bool is_deployed(struct author *u, const char *endpoint)
{
	const char *name = endpoint;
	str_cut(u->a, endpoint, ':', &name, &endpoint);
	return QUERY(u->sim, u->a, "SELECT 1 FROM application WHERE model_id = ? AND name = ?",
		     u->model, name)
		       .count > 0;
}

const char *pick_application(struct author *u)
{
	if (blind(u))
		return DICE_PICK(u->dice, sim_applications).name;
	return pick(
		u,
		"SELECT name FROM application WHERE model_id = ? AND remote IS NULL ORDER BY name");
}

const char *pick_principal(struct author *u)
{
	if (blind(u))
		return DICE_PICK(u->dice, sim_applications).name;
	return pick(u, "SELECT name FROM application WHERE model_id = ? AND NOT subordinate"
		       " AND remote IS NULL ORDER BY name");
}

const char *pick_unit(struct author *u)
{
	if (!blind(u))
		return pick(u, "SELECT name FROM unit WHERE model_id = ? AND principal_id IS NULL"
			       " ORDER BY name");
	const char *application = DICE_PICK(u->dice, sim_applications).name;
	return arena_printf(u->a, "%s/%" PRId64, application, dice_below(u->dice, 3));
}

const char *pick_machine(struct author *u)
{
	if (!blind(u))
		return pick(u, "SELECT name FROM machine WHERE model_id = ? ORDER BY name");
	const char *container = dice_one_in(u->dice, 3) ? "/lxd/0" : "";
	return arena_printf(u->a, "%" PRId64 "%s", dice_below(u->dice, 6), container);
}

const char *pick_text(struct author *u)
{
	static const char *const texts[] = { TEXT_RED, TEXT_GREEN, DEFAULT_TEXT };
	return DICE_PICK(u->dice, texts);
}

void say(struct author *u, const char *fmt, ...)
{
	va_list args;
	va_start(args, fmt);
	const char *words = arena_vprintf(u->a, fmt, args);
	va_end(args);
	u->command.text = arena_printf(u->a, "%s %s", u->command.text, words);
}

bool name_application(struct author *u, json_t *item, const char *name)
{
	json_put_text(item, "application", name);
	say(u, "%s", str_or(name, ""));
	return name != NULL;
}

void put_flag(struct author *u, json_t *item, const char *flag, int64_t odds)
{
	if (!dice_one_in(u->dice, odds))
		return;
	json_put_bool(item, flag, true);
	say(u, "--%s", flag);
}

void put_removal_flags(struct author *u, json_t *item, int64_t force_odds)
{
	put_flag(u, item, "dry-run", 20);
	put_flag(u, item, "force", force_odds);
	u->command.forced = json_get_bool(item, "force");
	if (u->command.forced && dice_one_in(u->dice, 2)) {
		json_put_int(item, "max-wait", 0);
		say(u, "--no-wait");
	}
}

json_t *add_item(struct author *u, const char *list)
{
	return json_push(json_child_array(u->command.params, list), json_object());
}

void add_upload(struct author *u, const char *charm, struct edition edition, json_t *item)
{
	ARENA_PUSH(u->a, u->command.uploads, u->command.upload_count,
		   (struct sim_upload){ charm_named(charm), edition, item });
}
