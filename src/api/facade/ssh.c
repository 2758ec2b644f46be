/* The KeyManager and SSHClient facades, and the host keys that agents report. */

#include "api/rpc/facades.h"
#include "model/core/model.h"
#include "model/machine/capability.h"
#include "model/machine/instance.h"
#include "model/machine/machine.h"
#include "model/machine/ssh_keys.h"
#include "model/network/address.h"
#include "proto/calls.h"
#include "spec/names.h"

#define HOST_KEYS_MAX 32

static bool add_key(struct call *c, struct err *e)
{
	return model_key_add(c->tx, call_model_id(c), call_tag(c), e);
}

static bool delete_key(struct call *c, struct err *e)
{
	return model_key_remove(c->tx, call_model_id(c), call_tag(c), e);
}

STATIC_DOCUMENT(list_params, ("entities", OBJECT, entities), ("mode", BOOL, full));

static const char *summarise(struct arena *a, const struct ssh_key *key)
{
	if (str_empty(key->comment))
		return ssh_key_md5(a, key);
	return arena_printf(a, "%s (%s)", ssh_key_md5(a, key), key->comment);
}

/* Keys belong to the model, so every entity has the same ones. */
static bool list_keys(struct call *c, UNUSED struct err *e)
{
	const struct list_params *p = c->params;
	struct ssh_keys keys = model_keys_listed(c->tx, call_model_id(c));
	json_t *results = json_child_array(c->result, "results");
	json_t *shown = json_keep(c->arena, json_array());

	for (const struct ssh_key *key = keys.items; keys.count--; key++)
		json_push(shown, json_from_text(p->full ? key->line : summarise(c->arena, key)));
	JSON_EACH (entity, fields_lookup(p->entities, "entities"))
		json_push(results, json_pack("{s:O}", "result", shown));
	return true;
}

STATIC_DOCUMENT(target_params, ("tag", TEXT, tag, REQUIRED), ("wait", BOOL, wait));

static const struct row *find_machine(struct call *c, struct err *e)
{
	const struct target_params *p = c->params;
	enum tag_kind kind;
	const char *name;

	if (!tag_parse_any(c->arena, p->tag, &kind, &name, e))
		return NULL;
	if (kind == TAG_MACHINE)
		return machine_find(c->tx, call_model_id(c), name, e);
	if (kind == TAG_UNIT)
		return machine_get(c->tx, row_int(call_find_unit(c, p->tag, e), "machine_id"));
	return err_null(e, ERR_REFUSED, "unsupported entity: \"%s\"", p->tag);
}

/* Says that the machine lacks something, or parks the call if it may yet get it. */
static bool lacks(struct call *c, const struct row *machine, const char *what, struct err *e)
{
	const struct target_params *p = c->params;
	const char *name = row_text(machine, "name");

	if (p->wait && is_alive(machine) && machine_has_agent(machine) &&
	    !row_int(instance_get(c->tx, row_id(machine)), "gave_up"))
		return err_set(e, ERR_WAIT, "waiting for the %s of machine %s", what, name);
	return err_set(e, ERR_NOT_FOUND, "machine %s has no %s", name, what);
}

static const char *absence(struct call *c, const struct row *machine)
{
	const char *condition = row_text(instance_get(c->tx, row_id(machine)), "condition");
	const char *name = row_text(machine, "name");

	if (!machine_has_agent(machine) || agent_is_connected(c->host->presence, row_id(machine)))
		return NULL;
	if (condition)
		return arena_printf(c->arena, "the instance of machine %s is \"%s\"", name,
				    condition);
	return arena_printf(c->arena, "the agent of machine %s is not connected", name);
}

/* Adds to the result how its addresses are reached. NULL if it has none. */
static const struct row *find_reachable(struct call *c, struct err *e)
{
	const struct row *machine = find_machine(c, e);
	if (!machine)
		return NULL;
	if (str_empty(row_text(machine, "address"))) {
		lacks(c, machine, "address", e);
		return NULL;
	}

	if (((const struct target_params *)c->params)->wait)
		json_put_nonempty(c->result, "absence", absence(c, machine));

	const struct cloud_type *type = model_cloud_type(instance_get(c->tx, row_id(machine)));
	if (type->shares_host)
		json_put_text(c->result, "sandbox", row_text(machine, "instance_id"));
	else if (type->is_local)
		json_put_bool(c->result, "private-network", true);
	return machine;
}

static bool public_address(struct call *c, struct err *e)
{
	const struct row *machine = find_reachable(c, e);

	if (machine)
		json_put_text(c->result, "address", machine_public_address(machine));
	return machine != NULL;
}

static bool private_address(struct call *c, struct err *e)
{
	const struct row *machine = find_reachable(c, e);

	if (machine)
		json_put_text(c->result, "address", row_text(machine, "address"));
	return machine != NULL;
}

static bool all_addresses(struct call *c, struct err *e)
{
	const struct row *machine = find_reachable(c, e);
	if (!machine)
		return false;

	const char *first = machine_public_address(machine);
	json_t *all = json_put(c->result, "addresses", json_pack("[s]", first));

	ADDRESSES_EACH (address, addresses_of(c->tx, machine))
		if (!str_eq(address->value, first))
			json_push(all, json_from_text(address->value));
	return true;
}

static bool public_keys(struct call *c, struct err *e)
{
	const struct row *machine = find_machine(c, e);
	if (!machine)
		return false;

	json_t *keys = row_json(c->arena, machine, "host_keys");
	if (!machine_has_agent(machine) && json_array_size(keys) == 0)
		keys = json_keep(c->arena, json_from_strings(c->host->ssh_host_keys));
	json_object_set(c->result, "public-keys", keys);
	return json_array_size(keys) || lacks(c, machine, "SSH host keys", e);
}

static bool proxy(struct call *c, UNUSED struct err *e)
{
	json_put_bool(c->result, "use-proxy", false);
	return true;
}

/* A debug session is made over SSH, and an older agent would never look for it. */
static bool wait_until_debuggable(struct call *c, struct err *e)
{
	const struct row *unit = call_find_unit(c, call_tag(c), e);
	if (!unit)
		return false;

	const struct row *machine = machine_get(c->tx, row_int(unit, "machine_id"));
	if (!agent_is_connected(c->host->presence, row_id(machine)) ||
	    !machine_has_called_in(machine))
		return err_set(e, ERR_WAIT, "waiting for the agent of machine %s",
			       row_text(machine, "name"));
	return !capability_is_missing(c->tx, row_id(machine), CAPABILITY_DEBUG_HOOKS) ||
	       err_set(e, ERR_NOT_SUPPORTED,
		       "the agent of unit \"%s\" (%s) is too old for debug-hooks and debug-code;"
		       " run \"geas upgrade-model\" first",
		       row_text(unit, "name"), row_text(machine, "agent_version"));
}

/* They end up in clients' known_hosts, so nothing but a type and its data is kept. */
static bool set_host_keys(struct call *c, struct err *e)
{
	const struct host_keys_report *p = c->params;
	json_t *keys = json_keep(c->arena, json_array());

	if (p->keys.count > HOST_KEYS_MAX)
		return err_set(e, ERR_LIMIT, "a machine has at most %d host keys", HOST_KEYS_MAX);
	STRINGS_EACH (text, p->keys) {
		struct ssh_key key;

		if (!ssh_key_parse(c->arena, text, &key, e))
			return false;
		json_push(keys, json_sprintf("%s %s", key.type, key.data));
	}
	machine_set_host_keys(c->tx, c->machine, keys);
	return true;
}

#define KEYS PARAMS_OF(entity_params), .items = "ssh-keys"
#define TARGETS PARAMS_OF(target_params), .items = "entities"

const struct method ssh_methods[] = {
	{ "KeyManager", "AddKeys", ACCESS_ADMIN, add_key, KEYS },
	{ "KeyManager", "DeleteKeys", ACCESS_ADMIN, delete_key, KEYS },
	{ "KeyManager", "ListKeys", ACCESS_READ, list_keys, PARAMS_OF(list_params) },
	{ "SSHClient", "PublicAddress", ACCESS_ADMIN, public_address, TARGETS },
	{ "SSHClient", "PrivateAddress", ACCESS_ADMIN, private_address, TARGETS },
	{ "SSHClient", "AllAddresses", ACCESS_ADMIN, all_addresses, TARGETS },
	{ "SSHClient", "PublicKeys", ACCESS_ADMIN, public_keys, TARGETS },
	{ "SSHClient", "Proxy", ACCESS_ADMIN, proxy },
	{ "Geas", "WaitDebuggable", ACCESS_ADMIN, wait_until_debuggable, ENTITIES },
	{ "Agent", "SetHostKeys", ACCESS_AGENT, set_host_keys, PARAMS_OF(host_keys_report) },
	{ 0 },
};
