/* The route by which the script that prepares a machine says how it gets on. */

#include "controller/daemon/routes.h"

static void on_recorded(struct exchange *x, UNUSED const json_t *response)
{
	exchange_reply_ok(x, json_keep(&x->arena, json_object()));
}

static void on_body(struct exchange *x, const struct err *failure)
{
	struct err e;
	json_t *report = route_small_json(x, failure, &e);

	if (report)
		route_call_then(x, "ReportSetup", report, on_recorded);
	else
		exchange_fail(x, &e);
}

static void on_admitted(struct exchange *x, UNUSED const json_t *response)
{
	route_read_small(x, on_body);
}

/* An empty report checks the login, before any of the body is read. */
void setup_serve(struct exchange *x)
{
	route_call_then(x, "ReportSetup", NULL, on_admitted);
}
