/* What the script that prepares a machine reports, with its agent's login. */

#include "api/rpc/facades.h"
#include "base/clock.h"
#include "base/log.h"
#include "model/machine/instance.h"
#include "proto/calls.h"
#include "spec/names.h"

#define MODULE "geas.setup"

struct setup_report {
	const char *step, *warning, *error;
};

static const struct field report_fields[] = {
	{ "step", AT(struct setup_report, step) },
	{ "warning", AT(struct setup_report, warning) },
	{ "error", AT(struct setup_report, error) },
	{ 0 },
};

static void log_for_machine(struct call *c, enum log_level level, const char *message)
{
	struct arena *a = c->arena;
	struct log_line line = { tag_format(a, TAG_MACHINE, row_text(c->machine, "name")),
				 time_format(a, c->tx->now), log_level_name(level), MODULE,
				 .message = message };

	if (!c->dry_run)
		c->host->log(c->host->context, row_text(c->model, "uuid"),
			     json_keep(a, ENCODE_STRUCT(log_line, &line)));
}

static bool report_setup(struct call *c, UNUSED struct err *e)
{
	const struct setup_report *p = c->params;

	if (p->warning)
		log_for_machine(c, LOG_WARNING, p->warning);
	if (p->error)
		log_for_machine(c, LOG_ERROR, p->error);
	if (p->step || p->error)
		instance_note_setup(c->tx, c->machine, str_or(p->step, NULL), p->error);
	return true;
}

const struct method agent_setup_methods[] = {
	{ "Http", "ReportSetup", ACCESS_AGENT, report_setup,
	  PARAMS(struct setup_report, report_fields) },
	{ 0 },
};
