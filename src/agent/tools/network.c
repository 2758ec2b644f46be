/* unit-get and network-get, which answer from the unit's `network` document. */

#include "agent/tools/interface.h"
#include "agent/tools/table.h"
#include "proto/messages.h"
#include "spec/cidr.h"

static const char *space_of(const struct hook_facts *facts, const char *binding)
{
	const json_t *bindings = facts->network.bindings;

	return json_get_text(bindings, binding) ?: json_get_or(bindings, "", ALPHA_ID);
}

/* A list of bind_address. Without the document, the machine's one address serves every binding. */
static const json_t *addresses_of(const struct tool_call *call, const char *binding)
{
	const struct hook_facts *facts = call->facts;

	if (facts->network.spaces || str_empty(facts->address))
		return json_object_get(facts->network.spaces, space_of(facts, binding));
	return json_keep(call->arena, json_pack("[o]", ENCODE(bind_address, facts->address)));
}

static const char *first_value(const json_t *addresses)
{
	return DECODE(bind_address, json_array_get(addresses, 0)).value;
}

static const char *public_address(const struct hook_facts *facts)
{
	return facts->network.public_address ?: facts->address;
}

static bool unit_get(struct tool_call *call, struct err *e)
{
	const char *setting = tool_arg(call, 0);

	if (str_eq(setting, "public-address"))
		return tool_print_text(call, public_address(call->facts));
	if (!str_eq(setting, "private-address"))
		return err_set(e, ERR_USAGE, "unknown setting \"%s\"", setting);
	return tool_print_text(call,
			       str_or(first_value(addresses_of(call, "")), call->facts->address));
}

const struct tool tool_unit_get = {
	.name = "unit-get",
	.usage = "<private-address | public-address>",
	.summary = "Print the unit's address.",
	.if_no_args = "no setting specified",
	.max_args = 1,
	.output = OUTPUT_SMART,
	.run = unit_get,
};

struct network_options {
	bool bind, ingress, egress, primary;
};

static const struct flag network_flags[] = {
	{ "bind-address", 0, "The address to listen on", AT(struct network_options, bind) },
	{ "ingress-address", 0, "The address to give to others",
	  AT(struct network_options, ingress) },
	{ "egress-subnets", 0, "Where this unit's connections come from",
	  AT(struct network_options, egress) },
	{ "primary-address", 0, "An older name for --bind-address",
	  AT(struct network_options, primary) },
	{ 0 },
};

/* What can be listened on. A name, or an address in front of NAT, is only the last resort. */
static const json_t *bindable(struct arena *a, const json_t *addresses)
{
	json_t *held = json_keep(a, json_array());

	JSON_EACH (address, addresses)
		if (DECODE(bind_address, address).device)
			json_array_append(held, address);
	return json_array_size(held) ? held : addresses;
}

/* A relation counts only for its own endpoint. */
static int64_t relation_of(const struct tool_call *call, const char *binding)
{
	return str_eq(call->relation.endpoint, binding) ? call->relation.id : NO_RELATION;
}

static struct strings ingress_addresses(const struct tool_call *call, const char *binding)
{
	struct strings values = { 0 };

	if (context_relation_model(call->context, relation_of(call, binding)) &&
	    str_eq(space_of(call->facts, binding), ALPHA_ID))
		strings_add(call->arena, &values, public_address(call->facts));
	else
		JSON_EACH (address, addresses_of(call, binding))
			strings_add(call->arena, &values, DECODE(bind_address, address).value);
	return values;
}

static json_t *egress_subnets(const struct tool_call *call, const char *binding,
			      const char *ingress)
{
	struct arena *a = call->arena;
	const char *stated =
		context_relation_via(call->context, relation_of(call, binding))
			?: json_get_or(call->facts->model_config, "egress-subnets", "");
	struct strings subnets = strings_split(a, stated, ", ");

	if (subnets.count == 0)
		strings_add(a, &subnets, cidr_of_host(a, ingress));
	return json_from_strings(subnets);
}

static void add_bind_address(const struct tool_call *call, json_t *devices,
			     struct bind_address address)
{
	/* Juju keeps older spellings in YAML alone. */
	bool spells_twice = !str_eq(call->format, "json");
	struct interface interface =
		address.device
			? (struct interface){ address.device, address.mac_address, address.cidr }
			: interface_holding(call->arena, address.value);
	json_t *device = NULL;

	JSON_EACH (listed, devices)
		if (str_eq(json_get_text(listed, "interface-name"), interface.name))
			device = listed;
	device = device ?: json_push(devices, json_object());
	json_put_text(device, "mac-address", interface.mac_address);
	json_put_text(device, "interface-name", interface.name);

	json_t *entry = json_push(json_child_array(device, "addresses"), json_object());
	json_put_text(entry, "hostname", "");
	json_put_text(entry, "value", address.value);
	json_put_text(entry, "cidr", interface.cidr);
	if (spells_twice) {
		json_put_text(device, "macaddress", interface.mac_address);
		json_put_text(device, "interfacename", interface.name);
		json_put_text(entry, "address", address.value);
	}
}

static bool network_get(struct tool_call *call, struct err *e)
{
	const struct network_options *options = call->options;
	const char *binding = tool_arg(call, 0);
	const json_t *addresses = bindable(call->arena, addresses_of(call, binding));
	if (!*binding)
		return err_set(e, ERR_USAGE, "no binding name specified");
	if (json_array_size(addresses) == 0 || (!strings_contain(call->facts->bindings, binding) &&
						!str_eq(binding, IMPLICIT_ENDPOINT)))
		return err_set(e, ERR_NOT_FOUND, "no network config found for binding \"%s\"",
			       binding);
	if (options->primary && (options->bind || options->ingress || options->egress))
		return err_set(e, ERR_NOT_VALID,
			       "--primary-address must be the only flag specified");

	struct strings ingress = ingress_addresses(call, binding);
	json_t *result = json_keep(call->arena, json_object());
	if (options->bind || options->primary)
		json_put_text(result, "bind-address", first_value(addresses));
	if (options->egress)
		json_put(result, "egress-subnets", egress_subnets(call, binding, ingress.items[0]));
	if (options->ingress)
		json_put_text(result, "ingress-address", ingress.items[0]);

	if (json_object_size(result) == 1)
		return tool_print(call, json_object_iter_value(json_object_iter(result)));
	if (json_object_size(result) == 0) {
		JSON_EACH (address, addresses)
			add_bind_address(call, json_child_array(result, "bind-addresses"),
					 DECODE(bind_address, address));
		json_put(result, "egress-subnets", egress_subnets(call, binding, ingress.items[0]));
		json_put(result, "ingress-addresses", json_from_strings(ingress));
	}
	return tool_print(call, result);
}

const struct tool tool_network_get = {
	.name = "network-get",
	.usage = "<binding>",
	.summary = "Print the addresses of an endpoint or an extra binding.",
	.flags = network_flags,
	.options_size = sizeof(struct network_options),
	.if_no_args = "no arguments specified",
	.max_args = 1,
	.output = OUTPUT_SMART,
	.ordered = true,
	.relation = RELATION_OPTIONAL,
	.run = network_get,
};
