/* firewall-rules and set-firewall-rule: older names for two settings of a model. */
#include "cli/client/session.h"
#include "cli/command_list.h"
#include "cli/render/table.h"
#include "spec/cidr.h"

static const struct rule {
	const char *service, *setting;
} rules[] = {
	{ "ssh", "ssh-allow" },
	{ "juju-application-offer", "saas-ingress-allow" },
};

static void print_rules(struct invocation *in, const json_t *listing)
{
	struct arena *a = in->arena;
	struct table t = table_new(in, "Service|Allowlist subnets");

	/* Juju sorts its table, but not its list. */
	for (size_t i = json_array_size(listing); i-- > 0;) {
		const json_t *rule = json_array_get(listing, i);
		const json_t *subnets = json_object_get(rule, "allowlist-subnets");

		table_row(&t);
		table_cells(&t, rule, "known-service");
		table_cell(&t, strings_join(a, json_to_strings(a, subnets), ","));
	}
	table_print(&t);
}

static bool firewall_rules(struct invocation *in, struct err *e)
{
	json_t *response = session_call(session_open_model(in, e), "ModelConfig.ModelGet", NULL, e);
	const json_t *config = json_object_get(response, "config");
	json_t *listing = json_keep(in->arena, json_array());

	if (!response)
		return false;
	for (size_t i = 0; i < COUNT_OF(rules); i++) {
		const char *value =
			json_get_text(json_object_get(config, rules[i].setting), "value");
		json_t *rule = json_push(listing, json_object());

		json_put_text(rule, "known-service", rules[i].service);
		STRINGS_EACH (cidr, strings_split(in->arena, value, ", "))
			json_push(json_child_array(rule, "allowlist-subnets"),
				  json_from_text(cidr));
	}
	if (output_is_structured(in))
		output_value(in, listing);
	else
		print_rules(in, listing);
	return true;
}

const struct command cmd_firewall_rules = {
	.name = "firewall-rules",
	.aliases = "list-firewall-rules",
	.usage = "",
	.summary = "Show the subnets that may reach a model's offers, and its SSH.",
	.help = "These are the settings saas-ingress-allow and ssh-allow of model-config.\n",
	.shared = WITH_MODEL,
	.formats = "tabular json yaml",
	.run = firewall_rules,
};

struct set_options {
	const char *allowlist, *whitelist;
};

static bool set_firewall_rule(struct invocation *in, struct err *e)
{
	const struct set_options *options = in->options;
	const char *service = in->args.items[0], *setting = NULL;
	struct strings cidrs =
		strings_split(in->arena, str_or(options->allowlist, options->whitelist), ", ");

	for (size_t i = 0; i < COUNT_OF(rules); i++)
		if (str_eq(rules[i].service, service))
			setting = rules[i].setting;
	if (cidrs.count == 0)
		return err_set(e, ERR_USAGE, "no allowlist subnets specified");
	if (options->allowlist && options->whitelist)
		return err_set(e, ERR_USAGE, "cannot specify both whitelist and allowlist");
	if (!setting)
		return err_set(e, ERR_USAGE, "service \"%s\" not supported", service);
	STRINGS_EACH (cidr, cidrs)
		if (!cidr_valid(cidr))
			return err_set(e, ERR_USAGE, "%s not valid", cidr);

	json_t *params =
		json_pack("{s:{s:s}}", "config", setting, strings_join(in->arena, cidrs, ","));
	json_t *response =
		session_call(session_open_model(in, e), "ModelConfig.ModelSet", params, e);

	result_warn(in, response);
	return response != NULL;
}

static const struct flag set_flags[] = {
	{ "allowlist", 0, "The subnets to allow: a,b", AT(struct set_options, allowlist) },
	{ "whitelist", 0, NULL, AT(struct set_options, whitelist) },
	{ 0 },
};

const struct command cmd_set_firewall_rule = {
	.name = "set-firewall-rule",
	.usage = "<service> --allowlist <cidr>[,...]",
	.summary = "Set the subnets that may reach a model's offers, or its SSH.",
	.help = "The service juju-application-offer is the setting saas-ingress-allow of\n"
		"model-config, and ssh is ssh-allow.\n"
		"\n"
		"Example:\n"
		"    geas set-firewall-rule juju-application-offer --allowlist 10.0.0.0/8\n",
	.min_args = 1,
	.max_args = 1,
	.missing = "no well known service specified",
	.shared = WITH_MODEL | WITH_PREVIEW,
	OPTIONS(struct set_options, set_flags),
	.run = set_firewall_rule,
};
