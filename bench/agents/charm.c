/* What every charm's hooks do, through the calls that the hook tools make. */

#include <stdio.h>

#include "agent/context.h"
#include "swarm.h"

static void require(bool ok, const struct hook_facts *facts, const struct err *e)
{
	if (ok)
		return;
	fprintf(stderr, "%s of %s: %s\n", facts->hook, facts->unit, e->msg);
	exit(EXIT_FAILURE);
}

static void publish(struct hook_context *c, const struct hook_facts *facts)
{
	SCOPED(json_release) json_t *settings = json_object();
	struct err e;

	json_put_text(settings, "hostname", facts->hostname);
	json_put_text(settings, "port", "8080");
	require(context_relation_set(c, facts->relation, false, settings, &e), facts, &e);
	if (context_is_leader(c))
		require(context_relation_set(c, facts->relation, true, settings, &e), facts, &e);
}

void charm_run_hook(struct hook_context *c)
{
	const struct hook_facts *facts = context_facts(c);
	struct err e;

	if (str_ends_with(facts->hook, "-relation-created")) {
		publish(c, facts);
	} else if (str_ends_with(facts->hook, "-relation-changed") && facts->remote_unit) {
		require(context_unit_data(c, facts->relation, facts->remote_unit, &e), facts, &e);
	} else if (str_eq(facts->hook, "config-changed")) {
		const char *text = json_get_or(context_config(c), "text", "");

		require(context_set_status(c, false, "active", text, &e), facts, &e);
	} else if (str_eq(facts->hook, "start")) {
		context_set_workload_version(c, "1.0");
	}
}
