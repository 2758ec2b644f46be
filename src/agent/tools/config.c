#include <math.h>

#include "agent/tools/table.h"

/* Below this, a double holds every whole number. */
#define EXACT_INTEGERS 0x1p53

struct config_options {
	bool all;
};

static const struct flag config_flags[] = {
	{ "all", 'a', "Include options that have no value", AT(struct config_options, all) },
	{ 0 },
};

/* Juju prints the float 64 as 64, and shell charms do arithmetic on it. */
static json_t *as_printed(json_t *value)
{
	double real = json_real_value(value);
	if (json_is_real(value) && real == trunc(real) && fabs(real) < EXACT_INTEGERS)
		return json_integer((json_int_t)real);
	return json_incref(value);
}

static bool config_get(struct tool_call *call, struct err *e)
{
	const struct config_options *options = call->options;
	const char *wanted = tool_arg(call, 0);
	if (options->all && !str_empty(wanted))
		return err_set(e, ERR_USAGE, "cannot use argument --all together with key \"%s\"",
			       wanted);

	json_t *config = json_keep(call->arena, json_object());
	JSON_EACH_KEY (key, value, context_config(call->context)) {
		if (options->all || !json_is_null(value))
			json_put(config, key, as_printed(value));
	}
	return tool_print(call, str_empty(wanted) ? config : json_object_get(config, wanted));
}

const struct tool tool_config_get = {
	.name = "config-get",
	.usage = "[<key>]",
	.summary = "Print the application's configuration, or one option of it.",
	.flags = config_flags,
	.options_size = sizeof(struct config_options),
	.max_args = 1,
	.output = OUTPUT_SMART,
	.run = config_get,
};
